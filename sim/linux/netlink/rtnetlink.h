/* The messages of rtnetlink(7), which are in the guest's byte order. A guest may ask, but change nothing. */
#pragma once

#include "sim/posix/net/packets.h"

/* Answers each message of one send, into the queue of the socket that has the port ID. */
void rtnetlink_serve(const struct thread *thread, const uint8_t *bytes, size_t size, uint32_t port_id,
                     struct packet_queue *replies);
