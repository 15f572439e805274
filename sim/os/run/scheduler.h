/*
 * Gives the threads of all processes their turns on the one host thread, in the order that they became ready. A turn's
 * length is in guest cycles and comes from the seed, so nothing about the host can change an interleaving.
 */
#pragma once

#include "cpu/engine/engine.h"
#include "sim/os/sched/wait.h"

enum thread_state {
    THREAD_NEW,
    THREAD_READY, /* Running, or in the queue for a turn. */
    THREAD_PARKED,
    THREAD_HELD, /* Ready, but its process is stopped. */
    THREAD_ENDED,
};

/* Turns last from 2^12 to 2^19 cycles, and each doubling is as likely as the next. */
enum {
    SCHEDULER_SHORTEST_TURN_BITS = 12,
    SCHEDULER_TURN_DOUBLINGS = 7,
    SCHEDULER_LONGEST_TURN = 1 << (SCHEDULER_SHORTEST_TURN_BITS + SCHEDULER_TURN_DOUBLINGS),
};

/* What a thread has asked for. It is only recorded. */
struct thread_policy {
    int kind;
    uint64_t excluded_processors;
};

struct scheduler {
    struct thread *current;       /* Whose turn it is or last was, or null. */
    struct engine_stop last_stop; /* Of the current thread, in this turn. */
    uint64_t turn_left;           /* In cycles. It runs down only while another thread is ready. */
    struct list ready;
    struct timer_heap timers;
    struct list host_waits;
    uint64_t next_host_poll; /* On the kernel's count of cycles. */
    uint64_t random_state;

    /* To be cleared away when no system call is under way. */
    struct list ended_threads, ended_processes;
};

enum scheduler_news {
    SCHEDULER_GOES_ON,
    SCHEDULER_ALL_ENDED,
    SCHEDULER_DEADLOCK, /* Some threads are left, and nothing can wake them. */
    SCHEDULER_STOP_ADDRESS,
};

/* Does a short piece of the run: some guest code and what it asks for, or a wait that a host signal cuts short. */
enum scheduler_news scheduler_step(struct kernel *kernel);

/* Puts a thread at the back of the queue. */
void scheduler_make_ready(struct thread *thread);
/* Ends the current thread's turn. */
void scheduler_yield(struct kernel *kernel);
