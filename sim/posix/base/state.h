/*
 * What a POSIX system adds to the kernel, processes and threads of sim/os. Parts that processes can share are counted
 * by reference.
 *
 * All of sim/posix works with the host's structures and with its values for flags, errors and signals. A system's own
 * folder translates those of its guests.
 */
#pragma once

#include <unistd.h>

#include "sim/posix/base/family.h"
#include "sim/posix/base/ipc_state.h"
#include "sim/posix/base/rights.h"
#include "sim/posix/base/signal_state.h"
#include "sim/posix/base/start_record.h"
#include "sim/posix/base/tracee.h"

enum {
    VIRTUAL_USER_ID = 1000, /* The user of a repeatable run, and that user's group. */
    MAX_QUEUED_SIGNALS = 16384,
    CALL_MAX_PARAMETERS = 7,
};

struct changes;
struct claims;
struct descriptor_table;
struct file;
struct inodes;
struct library_search;
struct locked_file;
struct mounts;
struct network;
struct posix_operations;

struct posix_kernel {
    struct kernel kernel;
    const struct posix_operations *operations;

    struct mounts *mounts;
    struct file *handed_program; /* Null, or the first program if only the kernel that started us could open it. */
    struct inodes *inodes;
    struct claims *claims;
    bool has_told_id; /* A program has asked for its process or thread ID, and may put that in a file's name. */

    struct file *open_files; /* The head of the list of all open files. */
    /* The host's inode number for each standard stream that has been made to look like a pipe. */
    ino_t disguised_streams[STREAM_COUNT];
    size_t files_in_flight;  /* Sent over Unix sockets, and not yet received. */
    struct network *network; /* Null until a repeatable run makes an IP socket. */
    ARRAY(struct locked_file *) locked_files;
    struct list leases;
    struct changes *changes; /* Null until a file is watched; see file/changes.h. */
    /* Null while no file is watched. Open files report through a pointer, because file/changes.c depends on them. */
    void (*on_file_use)(struct file *file, uint32_t event);
    struct list terminals; /* The controlling terminals of sessions. */
    struct wait_queue fifo_openings;
    /*
     * Points to host_file_adopt, which makes an open file of a descriptor that a socket has got from the host. The
     * socket code calls it through this pointer because fs/adopt.c knows every kind of file, and so depends on that
     * code.
     */
    struct file *(*adopt_host_fd)(struct kernel *kernel, int host_fd, int flags);

    struct ipc_state ipc;

    struct credentials *first_credentials; /* The first thread's, which under `exec` are sim's own. */
    struct credentials *shown_credentials; /* Those that the host sees in place of sim's, or null. */

    size_t queued_signal_count;
    bool has_signal_handlers, has_signal_senders; /* At any time so far; see signal_expect_handlers. */
};

/* The current directory and the umask. */
struct file_context {
    unsigned references;
    struct file *directory;
    mode_t umask;
};

struct posix_process {
    struct process process;
    struct descriptor_table *descriptors;
    struct file_context *context;
    struct family family;
    struct process_signals signals;
    struct rlimit limits[RLIMIT_NLIMITS];
    int niceness;
    struct credentials *credentials; /* Its first thread's. */
    bool is_undumpable;              /* Only a privileged thread may look into it. */
    uint64_t undo_owner;             /* 0, or the number under which its adjustments of semaphores are kept. */
    struct start_record start;
    ARRAY(struct library_search) library_searches; /* For libraries that its program has not found. */
};

struct posix_thread {
    struct thread thread;
    struct thread_signals signals;
    struct tracee *tracee; /* Null unless it has a tracer. */
    struct credentials *credentials;
    struct ipc_sleeper sleeper;

    /* What a parked call holds. */
    struct file *call_files[CALL_MAX_PARAMETERS]; /* The files that its arguments name, by position. */
    struct file *opening_fifo;                    /* An end of a FIFO that waits for the other end. */
};

/* Each of posix_kernel, posix_process and posix_thread begins with its part from sim/os, so a cast finds it. */
static inline struct posix_kernel *posix_kernel(const struct kernel *kernel)
{
    return (struct posix_kernel *)kernel;
}

static inline struct posix_process *posix_process(const struct process *process)
{
    return (struct posix_process *)process;
}

static inline struct posix_thread *posix_thread(const struct thread *thread)
{
    return (struct posix_thread *)thread;
}

/* ---- Short ways to the parts that are used most ---- */

static inline struct mounts *mounts_of(const struct kernel *kernel)
{
    return posix_kernel(kernel)->mounts;
}

static inline struct descriptor_table *descriptors_of(const struct process *process)
{
    return posix_process(process)->descriptors;
}

static inline struct file_context *context_of(const struct process *process)
{
    return posix_process(process)->context;
}

static inline struct family *family_of(const struct process *process)
{
    return &posix_process(process)->family;
}

static inline struct rlimit *limits_of(const struct process *process)
{
    return posix_process(process)->limits;
}

static inline struct process_signals *process_signals(const struct process *process)
{
    return &posix_process(process)->signals;
}

static inline struct thread_signals *thread_signals(const struct thread *thread)
{
    return &posix_thread(thread)->signals;
}

/* ---- The IDs that the host sees, which own the guest's files. credentials.h has a thread's own. ---- */

static inline uid_t kernel_user_id(const struct kernel *kernel)
{
    return kernel->repeatable ? VIRTUAL_USER_ID : geteuid();
}

static inline gid_t kernel_group_id(const struct kernel *kernel)
{
    return kernel->repeatable ? VIRTUAL_USER_ID : getegid();
}

/* The process that has this link in its parent's list of children. */
static inline struct process *sibling_at(struct list_link *link)
{
    return &CONTAINER_OF(link, struct posix_process, family.sibling)->process;
}
