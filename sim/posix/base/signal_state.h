/*
 * What each process and thread has asked to be done with signals, and which are pending. Numbers, codes and flags are
 * the host's. A set has the bits that signal_bit gives. The functions are in sim/posix/signal.
 */
#pragma once

#include <sys/types.h>

#include "sim/host/signals.h"
#include "sim/os/base/waiting.h"

#define SIGNALS_OF_FAULTS \
    (signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGILL) | signal_bit(SIGTRAP) | signal_bit(SIGFPE))
#define SIGNALS_THAT_STOP (signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU))
#define SIGNALS_UNBLOCKABLE (signal_bit(SIGKILL) | signal_bit(SIGSTOP))

enum {
    /* Real-time signals are queued. A lower signal merges with one of its number that is already pending. */
    SIGNAL_FIRST_REAL_TIME = __SIGRTMIN,
};

/* The values of signal_action.handler that are not addresses: the guest's SIG_DFL and SIG_IGN. */
enum {
    SIGNAL_DEFAULT,
    SIGNAL_IGNORE,
};

struct interval_timer;

struct signal_action {
    uint64_t handler, flags;
    uint64_t restorer; /* Where the handler returns to, on a system that lets a program choose. */
    uint64_t mask;
};

/* The action for each signal, by its number. Processes may share the table. */
struct signal_actions {
    unsigned references;
    struct signal_action of[SIGNAL_COUNT + 1];
};

/* From sigaltstack. There is none if the size is 0. */
struct signal_stack {
    uint64_t base, size;
    int flags;
    /* SS_AUTODISARM: the stack is given up while a handler runs on it, so that the handler may switch contexts. */
    bool disarms;
};

/* A siginfo_t. Its number and code say which other members the guest sees. */
struct signal_info {
    int number, code;
    int error; /* Whatever a guest that queued the signal has put here. */
    pid_t process_id;
    uid_t user_id;
    int status;                     /* A child's exit status if `code` is CLD_EXITED, or else the signal that it got. */
    int64_t user_time, system_time; /* A child's, in clock ticks. */
    uint64_t value;                 /* From sigqueue or a timer. */
    int timer_id, overrun;
    uint64_t address; /* Of a fault. */
    int64_t band;     /* For SIGIO: poll's events. */
    int descriptor;   /* For SIGIO. */
    int call_number;  /* For SIGSYS, which also has the address after the call. */
    unsigned call_architecture;
};

/* Something, such as a timer, that has at most one signal pending, and wants to know when that is taken. */
struct signal_source {
    struct queued_signal *queued;                   /* Or null. */
    void (*on_taken)(struct signal_source *source); /* The signal is about to leave the queue. */
};

struct queued_signal {
    struct signal_info info;
    struct signal_source *source; /* Or null. */
    struct list_link link;
};

struct signal_queue {
    uint64_t set;
    struct list signals;
};

struct thread_signals {
    uint64_t blocked;
    uint64_t awaited; /* The set that the thread waits for in sigtimedwait. */
    bool has_saved_mask;
    uint64_t saved_mask; /* To be put back after the present call. */
    struct signal_queue pending;
    struct signal_stack stack;
};

struct process_signals {
    struct signal_actions *actions;
    struct signal_queue pending; /* For whichever thread can take them. */
    struct wait_queue arrivals;  /* Woken when a signal is queued for the process or one of its threads. */
    ARRAY(struct interval_timer *) timers;
    struct list processor_timers; /* The timers that are running on a clock of processor time. */
    struct list lapsed_timers;    /* The timers whose last signal was dropped, as an ignored one is. */
    int timers_created;
};

/* A handler to enter. */
struct handler_call {
    struct signal_info info;
    struct signal_action action;
    bool wants_info;    /* It has SA_SIGINFO. */
    uint64_t stack_top; /* The frame goes below this address. */
};
