/* What Linux keeps for a traced thread. It stays when the tracer goes, since the thread may have a call to finish. */
#pragma once

#include "sim/linux/abi/state.h"

enum trace_stop {
    STOP_AT_SIGNAL, /* The signal has been taken, and the tracer decides what becomes of it. */
    STOP_AT_ENTRY,  /* Before a system call. */
    STOP_AT_EXIT,   /* After a system call. */
    STOP_AT_EVENT,  /* One of PTRACE_EVENT_FORK and its kin. */
    STOP_OF_GROUP,  /* Its process has stopped, and it was not seized. */
};

/* How far the thread is with a system call. */
enum call_phase {
    CALL_IS_NONE,
    CALL_IS_DUE, /* It has stopped at the entry, or for an event that comes before the call. */
    CALL_HAS_BEGUN,
};

/* A call that a signal or a stop has interrupted. It starts again, unless a handler runs first and forbids that. */
struct interrupted_call {
    int error; /* -EINTR, -ERESTARTABLE or -EREPEAT; or 0 if there is no such call. */
    bool is_rewound;
    uint64_t location, next_location;
    uint64_t first_argument;
};

struct trace_state {
    pid_t tracer_id; /* The thread that attached. */
    bool is_seized;
    uint32_t options;    /* PTRACE_O_ flags. */
    bool stops_at_calls; /* It was last resumed by PTRACE_SYSCALL. */

    /* The present stop. */
    enum trace_stop stop;
    int event;
    uint64_t message; /* For PTRACE_GETEVENTMSG. */
    struct signal_info info;
    bool is_listening;

    /* What is due before it runs guest code again. */
    bool has_signal; /* `info` is to be delivered. */
    int fatal_signal;
    bool has_interrupt; /* From PTRACE_INTERRUPT. */
    pid_t vfork_child;  /* For PTRACE_EVENT_VFORK_DONE. */

    /* The present call. */
    enum call_phase phase;
    int32_t number; /* The tracer may change it at the entry. */
    int32_t first_number;
    uint32_t reported_events; /* A bit for each event that it has stopped for, since it begins again after each. */
    uint64_t first_argument;
    struct engine_stop entry;
    struct block_insn entry_insn;
    struct interrupted_call interrupted;
    bool keeps_deadline; /* The next call is an interrupted one, which is to time out when it first would have. */
    uint64_t deadline;
};

static inline struct trace_state *trace_of(const struct thread *thread)
{
    return linux_thread(thread)->trace;
}

static inline struct tracee *tracee_of(const struct thread *thread)
{
    return posix_thread(thread)->tracee;
}
