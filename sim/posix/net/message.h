/* A send or a receive as the guest sees it: a transfer, with an envelope and the flags of send and recv. */
#pragma once

#include "sim/posix/file/transfer.h"
#include "sim/posix/net/socket.h"

struct message {
    struct io_transfer transfer;
    int flags;
    struct socket_envelope envelope;
};

/*
 * The caller fills in the parts, their total and the envelope to send, and then calls io_transfer_perform. Afterwards
 * it frees the envelope.
 */
struct message message_begin(struct file *file, unsigned direction, int flags, struct io_part *parts);
