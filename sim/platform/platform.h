/*
 * What a program runs on: an operating system, or a bare board. This table of operations is all that the machine knows
 * of either. Each one's own state begins with a `struct platform`.
 */
#pragma once

#include "cpu/engine/engine.h"
#include "loader/layout/layout.h"
#include "profile/model/profile.h"

struct platform;

struct run_ending {
    enum profile_ending reason;
    unsigned code; /* The exit status, or the host's number for the signal that killed or interrupted the run. */
};

struct platform_thread {
    uint32_t id;
    const char *name;
    bool is_waiting; /* In a system call. */
    struct engine_thread *code;
    const struct layout *layout;
    const void *auxiliary_vector; /* Null on a board. */
    size_t auxiliary_vector_size;
};

struct platform_operations {
    /*
     * Runs for a short while, and not past the cycle `deadline`, which lies ahead or is CYCLE_NEVER. Returns false,
     * with the ending, if the run has come to one.
     */
    bool (*step)(struct platform *platform, uint64_t deadline, struct run_ending *ending);
    /* The clock that a deadline is on. It counts the cycles that firmware sleeps, too. */
    uint64_t (*cycles)(const struct platform *platform);
    /* Null, or lines that say how the program crashed or got stuck, with backtraces. */
    const char *(*postmortem)(const struct platform *platform);
    /* Adds what only the platform knows, such as the threads. */
    void (*describe)(struct platform *platform, struct profile *profile);
    void (*destroy)(struct platform *platform);

    /* The thread that runs or last ran. Its `code` is null if there is none, or it has ended. */
    struct platform_thread (*running_thread)(const struct platform *platform);
    /* The threads of the program that was started, without its children's. False past the last. */
    bool (*thread_at)(const struct platform *platform, size_t index, struct platform_thread *thread);
    /* Sends a host's signal number to a thread that thread_at gives, between steps. Null on a board. */
    void (*send_signal)(struct platform *platform, uint32_t thread_id, int signal);
    /* Whether the program that was started has failed, and how, though its children may run on. Null on a board. */
    bool (*has_failed)(const struct platform *platform, struct run_ending *ending);
};

/* Hears that the program is about to be killed, while its threads are still there. */
struct death_watch {
    void (*notify)(void *context, uint32_t thread_id, int signal); /* Or null. */
    void *context;
};

struct platform {
    const struct platform_operations *operations;
};
