/*
 * The state of a Unix socket between guests. One that is bound to a path also has a host socket, in host_fd, so that
 * the name exists and host programs can reach it. One that connects to a host program, or is given to one, becomes the
 * host's.
 */
#pragma once

#include "sim/posix/net/packets.h"
#include "sim/posix/net/socket_options.h"

#define UNIX_HOST_INPUT "a host program's socket"

struct unix_socket {
    struct file file;
    int type;
    struct socket_address address, peer_address; /* Of size 0 if it has no name. */
    bool has_borrowed_name;                      /* `address` is that of the listener that it came from. */
    dev_t name_device;                           /* Of its path, on the host. */
    ino_t name_inode;
    struct socket_options options;

    bool is_connected;        /* It stays so when the peer closes. */
    struct unix_socket *peer; /* Mutual, except among datagram sockets. */
    struct ucred credentials, peer_credentials;
    bool has_stopped_receiving, has_stopped_sending;

    struct packet_queue queue;
    struct ucred last_sender; /* Of the bytes with which the latest read began. */

    struct list pending; /* A listener's connections that have not been accepted. It owns them. */
    size_t pending_count, backlog;
    struct list_link in_pending; /* The socket's place in its listener's `pending`. */
};

static inline struct unix_socket *as_unix_socket(struct file *file)
{
    return (struct unix_socket *)file;
}

/* The next Unix socket after `file` in the kernel's list of open files, or the first if `file` is null. */
struct unix_socket *unix_next(const struct kernel *kernel, const struct file *file);

struct ucred unix_credentials(const struct thread *thread);

/* Gives the socket a host socket, unless it has one. */
int unix_need_host_socket(struct unix_socket *local);

/* Tells the sockets that might send to this one. With `is_gone` they also forget it. */
void unix_notify_senders(struct unix_socket *socket, unsigned events, bool is_gone);
