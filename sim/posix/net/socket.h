/*
 * Sockets are of two kinds. Those between guests are simulated, and repeatable. All others are the host's, and an
 * outside input. Both work with the host's addresses, options and constants.
 */
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "sim/posix/file/file.h"

enum {
    SOCKET_MAX_FILES = 253, /* In one message, as Linux's SCM_MAX_FD. */
    SOCKET_MAX_CONTROLS = 8,
    SOCKET_MAX_CONTROL_SIZE = 48,
};

struct socket_address {
    socklen_t size; /* 0 for none. */
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
        struct sockaddr_storage storage;
    };
};

/* A control message other than SCM_RIGHTS. */
struct control_message {
    int level, type;
    size_t size;
    uint8_t data[SOCKET_MAX_CONTROL_SIZE];
};

/* What goes with the bytes of a message: its address, and its ancillary data. */
struct socket_envelope {
    struct socket_address address;
    ARRAY(struct file *) files; /* Retained. */
    struct control_message controls[SOCKET_MAX_CONTROLS];
    size_t control_count;
    int flags; /* Of a received message: MSG_TRUNC and so on. */
};

enum socket_kind {
    SOCKET_OF_HOST,
    SOCKET_UNIX,      /* The file is a struct unix_socket. */
    SOCKET_INET,      /* The file is a struct inet_socket. */
    SOCKET_OF_SYSTEM, /* It is of a family that only one system has. */
};

/* Only `connect` parks, a `send` to an address and a `receive` with MSG_WAITALL. Others give -EAGAIN instead. */
struct socket_operations {
    enum socket_kind kind;
    int (*bind)(struct thread *thread, struct file *file, const struct socket_address *address);
    int (*listen)(struct thread *thread, struct file *file, int backlog);
    int (*connect)(struct thread *thread, struct file *file, const struct socket_address *address);
    int (*accept)(struct thread *thread, struct file *file, struct file **accepted);
    int (*name)(struct file *file, bool is_peer, struct socket_address *address);
    int (*shutdown)(struct file *file, int how);
    int64_t (*send)(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                    const struct socket_envelope *envelope);
    int64_t (*receive)(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                       struct socket_envelope *envelope);
    int (*get_option)(struct file *file, int level, int name, void *value, socklen_t *size);
    int (*set_option)(struct file *file, int level, int name, const void *value, socklen_t size);
};

static inline bool file_is_socket_of_kind(const struct file *file, enum socket_kind kind)
{
    return file->operations->socket && file->operations->socket->kind == kind;
}

static inline void socket_inherit_timeouts(struct file *connection, const struct file *listener)
{
    connection->receive_timeout = listener->receive_timeout;
    connection->send_timeout = listener->send_timeout;
}

/* An option of SOL_SOCKET that is an int. */
int socket_option_of(struct file *file, int name);

/* The `listen` and `accept` operations of a socket that has no connections. */
int socket_cannot_listen(struct thread *thread, struct file *file, int backlog);
int socket_cannot_accept(struct thread *thread, struct file *file, struct file **accepted);

/* The `read` operation of either kind. */
int64_t socket_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);

/* The `write` operation of either kind. */
int64_t socket_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);

/* The `stat` operation of a simulated socket. */
int socket_stat(struct file *file, struct stat *status);

/* Drops the envelope's files and control messages. It keeps its address, and may be used again. */
void socket_envelope_free(struct socket_envelope *envelope);

/* Adds a control message, or sets MSG_CTRUNC if there is no room for it. */
void socket_envelope_add_control(struct socket_envelope *envelope, int level, int type, const void *data, size_t size);
