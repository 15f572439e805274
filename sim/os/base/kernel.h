/*
 * What Linux keeps for its processes. One host thread runs them all, so nothing that a guest can change lives in the
 * host's own process state. Parts that clone can share are counted by reference.
 *
 * Throughout sim/linux, a function that can fail as a system call does returns a negated error number.
 */
#pragma once

#include <errno.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/old_arm.h"
#include "sim/linux/process/futex.h"
#include "sim/os/base/areas.h"
#include "sim/os/process/records.h"
#include "sim/os/run/scheduler.h"
#include "sim/platform/options.h"
#include "sim/platform/semihosting.h"
#include "sim/posix/base/family.h"
#include "sim/posix/base/signal_state.h"
#include "sim/posix/base/start_record.h"
#include "sim/posix/path/missing_library.h"
#include "support/base/alloc.h"
#include "support/containers/map.h"

#define VIRTUAL_HOST "sim"
#define VIRTUAL_RELEASE "6.1.0"

struct kernel;

enum {
    VIRTUAL_PARENT_ID = 999, /* Process and thread IDs follow it. */
    VIRTUAL_USER_ID = 1000,  /* Also the group's. */
    THREAD_NAME_SIZE = 16,
    PROCESSOR_COUNT = 4, /* In an affinity mask, so that programs start threads as they would on a real board. */
    MAX_THREADS = 16384, /* Of all processes at one time, each zombie counting as one. */
    MAX_QUEUED_SIGNALS = 16384,
    SYSCALL_MAX_PARAMETERS = 7,
};

struct process_end {
    int status;
    int signal;
};

/* What has an ID. A process and its first thread have the same one. IDs are never used again. */
struct id_entry {
    struct process *process;
    struct thread *thread;
};

/* Shared by all processes. */
struct kernel {
    const struct program_options *options;
    bool repeatable;
    FILE *strace;
    struct progress *progress;
    const char *release; /* Null for the usual one. */
    void (*warn)(const char *message);
    ARRAY(char *) warnings;
    ARRAY(char *) outside_inputs;

    struct syscall_index *syscalls;
    struct catalog *catalog;
    struct mounts *mounts;
    struct layer *layer;
    struct inodes *inodes;
    struct claims *claims;
    struct file *open_files; /* The head of a list. */
    size_t files_in_flight;  /* Sent over Unix sockets, and not yet received. */
    ARRAY(struct process *) processes;
    ARRAY(struct locked_file *) locked_files;
    struct list terminals; /* Those that control a session. */
    struct wait_queue fifo_openings;
    ARRAY(struct segment *) segments; /* Of System V shared memory. */
    int segments_made;

    struct engine *engine;
    struct scheduler scheduler;
    struct futex_table futexes;
    ARRAY(struct id_entry) ids; /* From first_id up. */
    size_t thread_count, zombie_count, queued_signal_count;
    bool has_signal_handlers, has_signal_senders; /* At any time so far. */
    bool has_told_id;                             /* A program has asked for its process or thread ID. */
    bool has_failed;                              /* The run cannot go on, and has said why. */
    struct census census;
    unsigned child_crashes;
    struct semihosting *semihosting; /* Null until a program asks for it. */
    struct console console;

    /* The process that was launched. */
    pid_t first_id;
    struct process_end first_end;
    uint64_t first_end_time; /* TIME_NEVER until then. */
    struct death_watch death_watch;
    char *crash_report; /* Null unless a signal killed it. */

    unsigned mhz;
    uint64_t cycles;            /* Of all processes. */
    uint64_t idle_nanoseconds;  /* Skipped while everything slept. */
    uint64_t host_time_charged; /* Under `exec`, how much of our own processor time threads have been given. */
    uint64_t random_state;
};

struct address_space {
    unsigned references;
    struct guest_memory *memory;
    struct layout layout;
    struct engine *engine; /* Null until a thread has started in it. */
    struct engine_space *code;
    uint64_t heap_start, heap_end;
    uint64_t stack_bottom;
    uint64_t mapping_top; /* Mappings are placed downwards from here. */
    struct start_record start;
    bool is_forked; /* Its mappings may then not be as their files have them. */
    bool reads_imply_execute;
    bool has_old_arm_abi; /* By its program's ELF header. */
    struct areas files;
    struct areas not_forked, wiped_on_fork; /* From madvise. */
    struct library_searches searches;
};

/* What CLONE_FS shares. */
struct file_context {
    unsigned references;
    struct file *directory;
    mode_t umask;
};

struct processor_use {
    uint64_t cycles;
    uint64_t kernel_cycles;    /* Among those. */
    uint64_t host_nanoseconds; /* Only under `exec`. */
};

struct process {
    struct kernel *kernel;
    const struct guest *guest;
    const struct abi *abi;
    struct address_space *space;
    struct descriptor_table *descriptors;
    struct file_context *context;
    ARRAY(struct thread *) threads;

    pid_t id, parent_id, group_id, session_id;
    uint32_t number;  /* In the profile. */
    char *executable; /* As the guest names it. */
    struct rlimit limits[RLIMIT_NLIMITS];
    struct process_signals signals;
    int niceness;
    uint32_t personality;
    struct processor_use use;
    struct processor_use children_use; /* Of those that it has waited for. */
    struct family family;

    bool is_stopped;
    bool has_ended;
    struct process_end end;
    struct list_link link; /* Among the scheduler's ended_processes. */
};

/* The system call that a thread is in. Each one starts with this zeroed. */
struct call_state {
    bool is_under_way;
    bool is_retry;      /* An earlier attempt parked. */
    uint64_t progress;  /* For the handler: what earlier attempts have done. */
    uint64_t location;  /* Of the instruction that made it, */
    uint64_t immediate; /* and that one's operand. */
    const struct syscall *row;
    struct old_arm_call old_arm;
    bool is_redirected; /* Its arguments are then these words, not registers. */
    uint64_t words[SYSCALL_MAX_PARAMETERS];
    struct file *files[SYSCALL_MAX_PARAMETERS]; /* Retained while it is parked. */
    bool has_deadline;
    uint64_t deadline;
};

struct thread {
    struct process *process;
    struct cpu *cpu;
    struct engine_thread *code;
    pid_t id;
    uint32_t number; /* In the profile. */
    char name[THREAD_NAME_SIZE];
    struct processor_use use;

    enum thread_state state;
    struct list_link link; /* In the scheduler's queue, or among its ended_threads. */
    struct thread_policy policy;
    struct call_state call;
    struct thread_wait wait;
    struct thread_signals signals;
    struct futex_waiter futex;
    uint64_t clear_id_address; /* From set_tid_address. */
    uint64_t robust_list;
};

/* The engine must outlive it. */
struct kernel *kernel_create(const struct program_options *options, struct engine *engine, unsigned mhz,
                             struct error *err);
/* Frees the processes that are left. */
void kernel_destroy(struct kernel *kernel);

/* Says each different thing once. */
void kernel_warn(struct kernel *kernel, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Records that the run may not repeat. */
void kernel_note_outside_input(struct kernel *kernel, const char *what);
void kernel_random(struct kernel *kernel, void *bytes, size_t size);
/* The next of a sequence that only the seed in `state` decides. */
uint64_t random_next(uint64_t *state);

pid_t kernel_new_id(struct kernel *kernel);
/* Null for an ID that was never given out. */
struct id_entry *kernel_id_entry(const struct kernel *kernel, pid_t id);
/* What a call's argument names, where 0 is the caller. Null if there is none. A thread's ID serves for its process. */
struct process *kernel_find_process(struct thread *thread, pid_t id);
struct thread *kernel_find_thread(struct thread *thread, pid_t id);

uid_t kernel_user_id(const struct kernel *kernel);
gid_t kernel_group_id(const struct kernel *kernel);

/* A process with an ID and nothing else. */
struct process *process_allocate(struct kernel *kernel);
/* Lets go of all that a zombie does not need: memory, descriptors, directory and signal actions. */
void process_release(struct process *process);
void process_free(struct process *process);

uint64_t thread_stack_pointer(const struct thread *thread);
uint64_t thread_register(const struct thread *thread, unsigned number);
void thread_set_register(struct thread *thread, unsigned number, uint64_t value);

static inline struct kernel *kernel_of(const struct thread *thread)
{
    return thread->process->kernel;
}

/* Whether the host's timing still has to be kept from the guest. */
static inline bool kernel_still_repeats(const struct kernel *kernel)
{
    return kernel->repeatable && kernel->outside_inputs.count == 0;
}

static inline struct guest_memory *memory_of(const struct thread *thread)
{
    return thread->process->space->memory;
}

static inline unsigned word_size_of(const struct thread *thread)
{
    return thread->process->guest->arch->word_size;
}

/* Turns the result of a host call that sets errno into ours. */
static inline int64_t host_result(int64_t result)
{
    return result < 0 ? -errno : result;
}

bool process_launch(struct kernel *kernel, const struct guest *guest, struct image *image,
                    const struct program_options *options, struct error *err);
