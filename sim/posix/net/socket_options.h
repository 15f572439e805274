/* The options of the level SOL_SOCKET, as a simulated socket of any family keeps them. */
#pragma once

#include "sim/posix/net/socket.h"

/* The host's usual settings, so that a socket behaves alike before and after it becomes the host's. */
enum {
    SOCKET_DEFAULT_BUFFER_SIZE = 212992, /* Linux's net.core.wmem_default and rmem_default. */
    SOCKET_MAX_BUFFER_REQUEST = 212992,  /* Linux's net.core.wmem_max and rmem_max. */
    SOCKET_MAX_BACKLOG = 4096,           /* Linux's net.core.somaxconn. */
};

struct socket_options {
    int of[SO_TIMESTAMPNS_NEW + 1]; /* By the host's numbers. */
    int linger_seconds;
};

void socket_options_init(struct socket_options *options, int domain, int type, int protocol);
int socket_options_get(struct socket_options *options, int name, void *value, socklen_t *size);
int socket_options_set(struct socket_options *options, struct file *file, int name, const void *value, socklen_t size);

/* Adds a datagram's time as a control message, if SO_TIMESTAMP or one of its kin is on. */
void socket_options_add_time(const struct socket_options *options, struct timespec time,
                             struct socket_envelope *envelope);

/* Clears SO_ERROR, and gives it negated. */
int socket_options_take_error(struct socket_options *options);

/* Ends a `get_option`: gives as much of the answer as there is room for, and returns 0. */
int socket_option_answer(void *value, socklen_t *size, const void *answer, size_t answer_size);
