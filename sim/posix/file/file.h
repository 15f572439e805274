/* Open files, and what can be done with one of any kind. */
#pragma once

#include <fcntl.h>
#include <poll.h>

#include "sim/posix/disk/inodes.h"

enum {
    FILE_POSITION = -1, /* As an offset: use the file's own position, and move it. */
    FILE_CHANGEABLE_FLAGS = O_APPEND | O_NONBLOCK | O_NOATIME,
    FILE_ALL_EVENTS = POLLIN | POLLOUT | POLLPRI | POLLRDHUP | POLLHUP | POLLERR,
};

struct file;
struct socket_operations;

/* One for each kind of file. Only `stat` is required; a call that needs another fails as it does in Linux. */
struct file_operations {
    /* These do what they can at once, and give -EAGAIN if that is nothing. io/transfer.h does the waiting. */
    int64_t (*read)(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
    int64_t (*write)(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);
    int64_t (*seek)(struct file *file, int64_t offset, int whence); /* Without it, offsets are always FILE_POSITION. */
    int (*stat)(struct file *file, struct stat *status);
    int64_t (*ioctl)(struct thread *thread, struct file *file, uint32_t request, uint64_t argument);
    /* Adds a directory's entries with directory_add. */
    int (*list)(struct thread *thread, struct file *file);
    /* Which of poll's events hold now; at least, which of those wanted. Without it, a file is always ready. */
    unsigned (*poll)(struct thread *thread, struct file *file, unsigned wanted);
    /* Only for a kind that can become ready with no file_notify: adds what else a thread must wait on. */
    void (*watch)(struct thread *thread, struct file *file, unsigned wanted);
    /* Makes host_fd fit to be given to a host program, which may turn the file into another kind. */
    int (*share)(struct file *file);
    /* Frees what the kind has added to struct file. */
    void (*close)(struct file *file);
    const struct socket_operations *socket; /* Null unless it is one. */
    bool is_host_file;                      /* Any other call may be applied to host_fd. */
};

/* An open file description. A kind that needs more state begins its own structure with this one. */
struct file {
    const struct file_operations *operations;
    struct kernel *kernel;
    unsigned references;
    int flags;                 /* As F_GETFL gives them, with the host's values. */
    int host_fd;               /* Owned unless borrowed, or -1. */
    char *path;                /* The guest's absolute name for it, or null. */
    struct listing *listing;   /* Of a directory that is being read. */
    struct file *next, **link; /* In the kernel's list; `link` is the pointer that points here. */
    struct code_names *names;  /* Null unless it names generated code. */
    struct inode *inode;       /* Null for a host file under `exec`. */

    struct wait_queue changes;
    struct list epoll_items;                /* That watch it. */
    uint64_t receive_timeout, send_timeout; /* In nanoseconds, or 0 for none. */
    size_t receive_low_water;               /* SO_RCVLOWAT, of a Unix stream socket. */

    /* About host_fd. */
    dev_t host_device;
    ino_t host_inode;
    off_t first_size; /* When it was opened. */
    bool is_terminal;
    bool borrows_host_fd; /* It is one of our own standard streams, which stay open. */
    bool never_blocks;    /* The host has O_NONBLOCK on it, whatever the guest thinks. */
};

/* `size` is that of the kind's structure. The file starts with one reference. */
struct file *file_create(struct kernel *kernel, const struct file_operations *operations, size_t size, int flags);
/* The same, with an inode of its own: for a file that has no name. */
struct file *file_create_anonymous(struct kernel *kernel, const struct file_operations *operations, size_t size,
                                   int flags);
struct file *file_retain(struct file *file);
void file_release(struct file *file);

/* A `stat` for the kinds that have only a number, which must be in `inode`. */
int file_stat_anonymous(struct file *file, struct stat *status);

/* One attempt. These check the access mode, and writing raises SIGPIPE when it should. */
int64_t file_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
int64_t file_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);

/* S_IFREG and so on. */
mode_t file_type(struct file *file);
int file_set_flags(struct file *file, int flags);

/* Those of the wanted events that hold, with POLLHUP and POLLERR. */
unsigned file_poll(struct thread *thread, struct file *file, unsigned wanted);
/* Makes the thread's next wait_park end when the events may have come. */
void file_watch(struct thread *thread, struct file *file, unsigned wanted);
/* What a call does about -EAGAIN: it parks until POLLIN or POLLOUT, unless the file has O_NONBLOCK or times out. */
int file_wait(struct thread *thread, struct file *file, unsigned event);
/* Says that the events may have come. The file may be null. */
void file_notify(struct file *file, unsigned events);

/* The host descriptor that a host program may be given for the file, which still owns it. */
int file_share(struct file *file);

static inline bool file_is_same_on_host(const struct file *file, dev_t device, ino_t inode)
{
    return file->host_device == device && file->host_inode == inode;
}

/* The descriptor on which the host may be asked to act, or -1. */
static inline int file_host_fd(const struct file *file)
{
    return file->operations->is_host_file ? file->host_fd : -1;
}
