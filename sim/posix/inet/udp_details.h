/* The control messages that go with a UDP datagram. */
#pragma once

#include "sim/posix/inet/inet_socket.h"

/* Takes what control messages say of a datagram: those that the host has delivered, or that a guest sends it with. */
void udp_details_read(const struct socket_envelope *envelope, struct packet_arrival *arrival);

/* Adds the control messages that the receiver has asked for. */
void udp_details_write(const struct inet_socket *receiver, const struct packet_arrival *arrival,
                       struct socket_envelope *envelope);

/* Adds the control message of IP_RECVERR or IPV6_RECVERR, for a datagram that found its port closed. */
void udp_details_write_refusal(const struct inet_socket *sender, const struct packet_arrival *arrival,
                               struct socket_envelope *envelope);
