/*
 * Unix sockets between guests. One that is bound to a path also has a twin on the host, in host_fd, so that the name
 * exists and host programs can reach it. One that connects to a host program, or is given to one, becomes the host's.
 */
#pragma once

#include "sim/posix/net/socket.h"
#include "sim/posix/path/lookup.h"

#define UNIX_HOST_INPUT "a host program's socket"

struct unix_socket {
    struct file file;
    int type;
    struct socket_address address, peer_address; /* Of size 0 if it has no name. */
    bool has_borrowed_name;                      /* From the listener that it came from. */
    dev_t name_device;                           /* Of its path, on the host. */
    ino_t name_inode;
    int options[SO_DOMAIN + 1][2]; /* Of SOL_SOCKET, by number. Only SO_LINGER has a second value. */

    bool is_connected;        /* It stays so when the peer closes. */
    struct unix_socket *peer; /* Mutual, except among datagram sockets. */
    struct ucred credentials, peer_credentials;
    bool has_stopped_receiving, has_stopped_sending;

    struct list packets;
    struct ucred last_sender; /* Of the bytes with which the latest read began. */
    size_t charge;            /* What the packets count for, against their senders' SO_SNDBUF. */

    struct list callers; /* A listener's connections that have not been accepted. It owns them. */
    size_t caller_count, backlog;
    struct list_link in_callers;
};

extern const struct socket_operations host_socket_calls;

static inline struct unix_socket *as_unix_socket(struct file *file)
{
    return (struct unix_socket *)file;
}

static inline bool unix_address_is_path(const struct socket_address *address)
{
    return address->size > sizeof(sa_family_t) && address->any.sa_family == AF_UNIX && address->local.sun_path[0];
}

/* The one after `file` in the kernel's list, or the first. */
struct unix_socket *unix_next(const struct kernel *kernel, const struct file *file);
/* Gives the socket a twin, unless it has one. */
int unix_need_twin(struct unix_socket *local);
/* Tells the sockets that might send to this one. With `is_gone` they also forget it. */
void unix_notify_senders(struct unix_socket *socket, unsigned events, bool is_gone);
struct ucred unix_credentials(const struct thread *thread);

/* From unix_names.c. */
int unix_bind(struct thread *thread, struct file *file, const struct socket_address *address);
int unix_address_resolve(struct thread *thread, const struct socket_address *address, int flags, struct path *path);
/* The guest's socket that has the name, which must be of this one's type. Null if only the host could have one. */
int unix_find(struct thread *thread, const struct unix_socket *socket, const struct socket_address *address,
              struct unix_socket **found);

/* From unix_queue.c. */
int64_t unix_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                  const struct socket_envelope *envelope);
int64_t unix_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                     struct socket_envelope *envelope);
bool unix_has_room(const struct unix_socket *sender, const struct unix_socket *receiver);
/* For FIONREAD. */
size_t unix_readable_size(const struct unix_socket *socket);
/* Empties the queue. Unless `host_sender` is -1, its packets are sent through that. */
void unix_drain(struct unix_socket *socket, int host_sender);
