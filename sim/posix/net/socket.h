/*
 * Sockets are of two kinds. Unix sockets between guests are ours, and repeatable. All others are the host's, and an
 * outside input. Both work with the host's addresses, options and constants.
 */
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "sim/posix/file/file.h"

enum {
    SOCKET_MAX_FILES = 253, /* In one message, as in Linux. */
    SOCKET_MAX_NOTES = 8,
    SOCKET_MAX_NOTE_SIZE = 32,
};

struct socket_address {
    socklen_t size; /* 0 for none. */
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_storage storage;
    };
};

/* A control message other than SCM_RIGHTS. */
struct socket_note {
    int level, type;
    size_t size;
    uint8_t data[SOCKET_MAX_NOTE_SIZE];
};

/* What goes with the bytes. */
struct socket_envelope {
    struct socket_address address;
    ARRAY(struct file *) files; /* Retained. */
    struct socket_note notes[SOCKET_MAX_NOTES];
    size_t note_count;
    int flags; /* Of a received message: MSG_TRUNC and so on. */
};

/* Only `connect` parks. The others give -EAGAIN. */
struct socket_operations {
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

extern const struct file_operations host_socket_operations;

/* `type` has no flags in it. */
int host_socket_create(struct kernel *kernel, int domain, int type, int protocol, struct file **file);
int unix_socket_create(struct kernel *kernel, int type, int protocol, struct file **file);
/* Connects two new Unix sockets to each other. */
void unix_socket_join(struct thread *thread, struct file *first, struct file *second);

/* The `read` and `write` of both kinds. */
int64_t socket_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
int64_t socket_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);

void socket_envelope_free(struct socket_envelope *envelope);
/* Sets MSG_CTRUNC instead if there is no room. */
void socket_envelope_add_note(struct socket_envelope *envelope, int level, int type, const void *data, size_t size);
