/* Open files, and what can be done with one of any kind. */
#pragma once

#include <fcntl.h>
#include <poll.h>

#include "sim/os/base/kernel.h"
#include "sim/posix/file/listing.h"

enum {
    PATH_OF_OPEN_FILE_SIZE = 32,
    FILE_POSITION = -1, /* As an offset: use the file's own position, and move it. */
    FILE_CHANGEABLE_FLAGS = O_APPEND | O_NONBLOCK | O_NOATIME,
    FILE_ALL_EVENTS = POLLIN | POLLOUT | POLLPRI | POLLRDHUP | POLLHUP | POLLERR,
};

struct code_names;
struct descriptor_table;
struct file;
struct file_owner;
struct inode;
struct socket_operations;

/* A request of ioctl, with its operand in the host's form. */
struct ioctl_call {
    uint32_t request; /* The host's number. */
    enum ioctl_direction {
        IOCTL_VALUE, /* The argument is a plain number, or there is none. */
        IOCTL_IN,
        IOCTL_OUT,
    } direction;
    uint64_t value; /* For IOCTL_VALUE. */
    void *operand;  /* For IOCTL_IN it is null if the guest's could not be read, and the request then gives -EFAULT. */
};

/* Something that follows a file's events for longer than one call, as an entry of epoll or kqueue does. */
struct file_watcher {
    /* The events may have come. They count as new for an edge-triggered watcher. It may be null. */
    void (*on_events)(struct file_watcher *watcher, unsigned events);
    void (*on_close)(struct file_watcher *watcher); /* The file is closing, and has dropped the watcher. */
    struct list_link link;
    bool wants_only_changes; /* It follows a host descriptor for itself, so file_notify_watchers passes it over. */
};

/* One for each kind of file. Only `stat` is required; a call that needs another fails as POSIX says. */
struct file_operations {
    /* `read` and `write` do what they can at once, and give -EAGAIN if that is nothing. transfer.h does the waiting. */
    int64_t (*read)(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
    int64_t (*write)(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);
    int64_t (*seek)(struct file *file, int64_t offset, int whence); /* Without it, offsets are always FILE_POSITION. */
    int (*stat)(struct file *file, struct stat *status);
    int64_t (*ioctl)(struct thread *thread, struct file *file, const struct ioctl_call *call);
    /* Adds a directory's entries to the file's listing. */
    int (*list)(struct thread *thread, struct file *file);
    /* Which of poll's events hold now; at least, which of those wanted. Without it, a file is always ready. */
    unsigned (*poll)(struct thread *thread, struct file *file, unsigned wanted);
    /* Only for a kind that can become ready with no file_notify: adds what else a thread must wait on. */
    void (*watch)(struct thread *thread, struct file *file, unsigned wanted);
    /* Makes host_fd fit to be given to a host program, which may turn the file into another kind. */
    int (*share)(struct file *file);
    /* A descriptor for the file is being closed, though it may not be the last. */
    void (*flush)(struct file *file, const struct descriptor_table *table);
    /* Prints the lines that the kind adds to the description of a descriptor in /proc. */
    void (*describe)(const struct file *file, FILE *out);
    /* Frees what the kind has added to struct file. */
    void (*close)(struct file *file);
    const struct socket_operations *socket; /* Null unless the file is a socket. */
    bool sends_sigio;                       /* It takes O_ASYNC, though it is no pipe, socket or terminal. */
    bool is_host_file;                      /* Calls with no operation here, such as fchmod, may be made on host_fd. */
};

/* An open file description. A kind that needs more state begins its own structure with this one. */
struct file {
    const struct file_operations *operations;
    struct kernel *kernel;
    unsigned references;
    int flags;                 /* As F_GETFL gives them, with the host's values. */
    int host_fd;               /* Owned unless borrowed, or -1. */
    char *path;                /* The guest's absolute name for it, or null. */
    struct listing listing;    /* Of a directory that is being read. */
    struct file *next, **link; /* In the kernel's list; `link` is the pointer that points here. */
    /* Null unless the guest writes names for its generated code to this file, as to a perf map. */
    struct code_names *names;
    struct inode *inode; /* Null for a host file under `sim exec`. */

    struct wait_queue changes; /* Woken by file_notify. */
    struct list watchers;
    struct file_owner *owner; /* Null until it is needed; see notify/owner.h. */
    bool has_watches;         /* It has had one, so to wait for it may be to wait for a host program; see changes.h. */
    bool was_full;            /* A writer has found no room, and the owner has not been told of room since. */
    bool has_sent_sigurg;     /* The owner has been told of the urgent byte that is waiting. */
    uint64_t receive_timeout, send_timeout; /* In nanoseconds, or 0 for none. */
    size_t receive_low_water;               /* SO_RCVLOWAT, of a Unix stream socket. */

    /* ---- What host_fd leads to ---- */

    dev_t host_device;
    ino_t host_inode;
    off_t first_size; /* The file's size when it was opened. */
    bool is_terminal;
    bool was_created;     /* By the call that opened it. */
    bool borrows_host_fd; /* It is one of our own standard streams, which stay open. */
    bool never_blocks;    /* The host has O_NONBLOCK on it, whatever the guest thinks. */
};

static inline bool file_is_same_on_host(const struct file *file, dev_t device, ino_t inode)
{
    return file->host_device == device && file->host_inode == inode;
}

/* The descriptor on which the host may be asked to act, or -1. */
static inline int file_host_fd(const struct file *file)
{
    return file->operations->is_host_file ? file->host_fd : -1;
}

/* ---- Making and sharing ---- */

/* `size` is that of the kind's structure. The file starts with one reference. */
struct file *file_create(struct kernel *kernel, const struct file_operations *operations, size_t size, int flags);

/* As file_create, for a file that has no name. It gets an inode of its own. */
struct file *file_create_anonymous(struct kernel *kernel, const struct file_operations *operations, size_t size,
                                   int flags);

struct file *file_retain(struct file *file);

/* Accepts null. */
void file_release(struct file *file);

/* The host descriptor that a host program may be given for the file, which still owns it. */
int file_share(struct file *file);

/* ---- Using ---- */

/* One attempt, which checks the access mode. */
int64_t file_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);

/* One attempt, which checks the access mode, and raises SIGPIPE when it should. */
int64_t file_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);

int64_t file_seek(struct file *file, int64_t offset, int whence);
int file_set_flags(struct file *file, int flags);

/* S_IFREG and so on. */
mode_t file_type(struct file *file);

/* Lists a directory into `listing`, unless that has been done. */
int file_fill_listing(struct thread *thread, struct file *file);

/* What to call the file in a profile: the last name of its path, if it has one. */
const char *file_name(const struct file *file);

/*
 * A name by which the host can reach the file, even if it has no other. `buffer` holds PATH_OF_OPEN_FILE_SIZE bytes,
 * and may be returned.
 */
const char *path_of_open_file(const struct file *file, char *buffer);

/* ---- Waiting for poll's events ---- */

/* The wanted events that hold now. POLLHUP and POLLERR are reported even if they are not wanted. */
unsigned file_poll(struct thread *thread, struct file *file, unsigned wanted);

/* Makes the thread's next wait_park end when the events may have come. */
void file_watch(struct thread *thread, struct file *file, unsigned wanted);

/* What a call does about -EAGAIN: it parks until POLLIN or POLLOUT, unless the file has O_NONBLOCK or times out. */
int file_wait(struct thread *thread, struct file *file, unsigned event);

/* Tells waiting threads and watchers that the events may have come. The file may be null. */
void file_notify(struct file *file, unsigned events);

/* The file's first watcher that has this function, or null. */
struct file_watcher *file_find_watcher(const struct file *file, void (*on_close)(struct file_watcher *watcher));

/* Tells only the watchers. It is for a host descriptor, whose waiting threads the scheduler wakes. */
void file_notify_watchers(struct file *file, unsigned events);

/* The file has been opened, read, written or closed. `event` is IN_OPEN or one of its kin; see file/changes.h. */
void file_report_use(struct file *file, uint32_t event);

/* ---- Operations that several kinds use ---- */

/* The `stat` of a file that is not on the host, such as an eventfd. The file must have its `inode`. */
int file_stat_anonymous(struct file *file, struct stat *status);

/* As file_stat_anonymous, for a pipe. */
int file_stat_pipe(struct file *file, struct stat *status);

/* The `seek` of a directory. */
int64_t file_seek_listing(struct file *file, int64_t offset, int whence);
