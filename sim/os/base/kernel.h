/*
 * The state that any operating system has: processes, their threads, a scheduler and a clock. One host thread runs them
 * all, so nothing that a guest can change lives in the host's own process state. A system adds its own state by
 * beginning larger structures with these; see system.h.
 *
 * Here and in the systems, a function that can fail as a system call does returns one of the host's error numbers,
 * negated. A system gives its guest its own numbers.
 *
 * A run is repeatable if the guest's time, randomness and IDs are simulated. Under the command `sim exec`, or `exec`
 * for short, they come from the host.
 */
#pragma once

#include <errno.h>
#include <sys/types.h>

#include "sim/host/console.h"
#include "sim/os/base/address_space.h"
#include "sim/os/base/system.h"
#include "sim/os/base/waiting.h"
#include "sim/platform/options.h"

enum {
    VIRTUAL_PARENT_ID = 999, /* The first process's parent in a repeatable run. Other IDs count up from it. */
    THREAD_NAME_SIZE = 16,
    MAX_GENERAL_REGISTERS = 32,
    PROCESS_NAME_SIZE = 256,
    MAX_THREADS = 16384, /* Of all processes at one time. */
};

/* The kinds of program, which differ in their registers and in how they lay out structures. */
enum abi_id {
    ABI_ARM,
    ABI_AARCH64,
    ABI_PPC,
    ABI_PPC64,
    ABI_COUNT,
};

struct guest_struct;
struct semihosting;

/* ---- Threads ---- */

/* The processor time of a thread or a process. */
struct processor_use {
    uint64_t cycles;
    uint64_t kernel_cycles; /* The part of `cycles` that system calls and page faults took. */
    uint64_t page_faults;
    uint64_t host_nanoseconds; /* The host's processor time, which is counted only under `exec`. */
};

static inline void processor_use_add(struct processor_use *total, const struct processor_use *more)
{
    total->cycles += more->cycles;
    total->kernel_cycles += more->kernel_cycles;
    total->page_faults += more->page_faults;
    total->host_nanoseconds += more->host_nanoseconds;
}

enum thread_state {
    THREAD_NEW,
    THREAD_READY,     /* Running, or in the run queue. */
    THREAD_PARKED,    /* Blocked in a system call. */
    THREAD_SUSPENDED, /* Ready, but it or its process is stopped. */
    THREAD_ENDED,
};

/* The system call that a thread is in. A system starts each call with this zeroed. */
struct call_state {
    bool is_under_way;
    bool is_retry;     /* An earlier attempt parked. */
    uint64_t progress; /* For the handler: what earlier attempts have done. */
    uint64_t location; /* Of the instruction that made the call. */
    bool has_deadline;
    uint64_t deadline; /* When the call times out, on clock_uptime. wait_deadline sets it once for all attempts. */

    /* Null, unless the call follows a variant of its ABI that pads structures differently. It maps their offsets. */
    unsigned (*repack)(const struct guest_struct *layout, unsigned offset);
};

struct thread {
    struct process *process;
    struct cpu *cpu;
    struct engine_thread *code; /* The engine's record of the thread. Null while it has no program to run. */
    pid_t id;
    uint32_t number; /* Its index in the profile. */
    char name[THREAD_NAME_SIZE];
    struct processor_use use;
    uint64_t thread_locals; /* Where memory/data.h has found its thread-local variables, or 0. */

    enum thread_state state;
    bool is_traced;        /* Another guest decides when it stops, so a stop of its process does not hold it. */
    bool is_held;          /* Its tracer has it stopped. */
    struct list_link link; /* In the run queue, or among the scheduler's ended_threads. */
    struct call_state call;
    struct thread_wait wait;
};

/* ---- Processes ---- */

struct process_end {
    int status; /* What it exited with, if `signal` is 0. */
    int signal; /* 0, or the host's number for the signal that stands for what killed it. */
};

/* What a process was started as; see process/names.h. A forked child has its parent's. */
struct process_name {
    char text[PROCESS_NAME_SIZE];
    bool is_kept;                           /* The next program gets it too. */
    uint64_t arguments;                     /* The address of the text of argv[0]. */
    char first_argument[PROCESS_NAME_SIZE]; /* What was there at the start. */
    char thread_name[THREAD_NAME_SIZE];     /* That of its first thread at the start. */
};

struct process {
    struct kernel *kernel;
    const struct guest *guest;
    enum abi_id abi;
    struct address_space *space;
    ARRAY(struct thread *) threads;

    pid_t id, parent_id;
    uint32_t number;  /* Its index in the profile. */
    char *executable; /* As the guest names it. */
    struct process_name name;
    struct processor_use use;

    bool is_stopped; /* None of its threads is run. */
    bool has_ended;
    struct process_end end;
    struct list_link link; /* Among the scheduler's ended_processes. */
};

/* ---- What all processes share ---- */

/* The process and the thread that have one ID; either may be null. A process shares its ID with its first thread. */
struct id_entry {
    struct process *process;
    struct thread *thread;
};

/* What decides whether time slices get longer; see sched/run_queue.h. */
struct slice_growth {
    unsigned busy_slices;                      /* How many have run out in a row, halved for each spinning thread. */
    bool is_probing;                           /* The current thread is running a little past its slice. */
    uint64_t registers[MAX_GENERAL_REGISTERS]; /* Its general registers when that began. */
};

struct scheduler {
    struct thread *current;       /* The thread that runs or last ran, or null. */
    struct engine_stop last_stop; /* Why the current thread last left the engine, since it got the processor. */
    uint64_t slice_left;          /* In cycles. It runs down only while another thread is ready. */
    struct slice_growth growth;
    struct list ready; /* The run queue. */
    struct timer_heap timers;
    struct list host_waits;  /* Each wait_entry that has a host descriptor. */
    uint64_t next_host_poll; /* The value of kernel->cycles at which host_waits are next polled. */
    struct host_listeners listeners;
    uint64_t random_state;

    /* Threads and processes that are to be freed when no system call is under way. */
    struct list ended_threads, ended_processes;
};

/* Every thread and process that the run has had, at the index that is its `number`. The names are allocated. */
struct records {
    ARRAY(struct profile_process) processes;
    ARRAY(struct profile_thread) threads;
    run_list failed_children;
};

struct kernel {
    struct platform platform;
    const struct system_operations *system;
    const struct program_options *options;
    bool repeatable;
    struct layer *layer;
    struct catalog *catalog;
    struct engine *engine;
    size_t host_mappings_to_spare; /* See pages/host_mappings.h. */
    bool has_file_tails;           /* Some space may have one mapped; see pages/file_tails.h. */

    ARRAY(struct process *) processes;
    ARRAY(struct id_entry) ids; /* From first_id up. */
    size_t thread_count;
    size_t ended_process_count; /* Processes that have ended, and are not yet freed. */
    struct scheduler scheduler;
    struct records records;
    uint64_t random_state;

    /* The clock. */
    unsigned mhz;
    uint64_t cycles;            /* Of all processes. */
    uint64_t idle_nanoseconds;  /* Skipped while everything slept. */
    uint64_t host_time_charged; /* Under `exec`, how much of our own processor time threads have been given. */

    /* The process that was launched. */
    pid_t first_id;
    struct process_end first_end;
    uint64_t first_end_time; /* TIME_NEVER while it runs. */

    /* How the run is going. */
    bool has_started;
    bool has_failed; /* It cannot go on, and has said why. */
    ARRAY(char *) warnings;
    ARRAY(char *) outside_inputs;
    char *postmortem;       /* Null, or the report of a deadlock or of the first process's crash. */
    unsigned child_crashes; /* How many other processes have died of a fault, to limit the reports. */

    struct semihosting *semihosting; /* Null until a program asks for it. */
    struct console console;          /* For semihosting. */
};

static inline struct kernel *kernel_of(const struct thread *thread)
{
    return thread->process->kernel;
}

static inline struct guest_memory *memory_of(const struct thread *thread)
{
    return thread->process->space->memory;
}

static inline uint64_t kernel_page_size(const struct kernel *kernel)
{
    return kernel->options->page_size ? kernel->options->page_size : MEMORY_PAGE_SIZE;
}

static inline bool thread_is_stopped(const struct thread *thread)
{
    return thread->is_traced ? thread->is_held : thread->process->is_stopped;
}

static inline unsigned word_size_of(const struct thread *thread)
{
    return thread->process->guest->arch->word_size;
}

/* Takes the result of a host call that sets errno, and gives that result, or -errno if the call failed. */
static inline int64_t host_result(int64_t result)
{
    return result < 0 ? -errno : result;
}
