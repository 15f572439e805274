/*
 * Signals: what each process and thread has asked to be done with them, sending them, and acting on them. Their
 * numbers, codes and flags are the host's in every ABI.
 */
#pragma once

#include "sim/host/signals.h"
#include "sim/os/base/kernel.h"

struct interval_timer;
struct process;

enum {

    SIGNAL_FIRST_REAL_TIME = 32, /* From here up, signals are queued. Below, a second one merges with the first. */
    SIGNAL_DEFAULT = 0,          /* As a handler. */
    SIGNAL_IGNORE = 1,
    SIGNAL_HAS_RESTORER = 0x04000000, /* SA_RESTORER, which the C library does not name. */
};

struct signal_action {
    uint64_t handler, flags, restorer, mask;
};

/* What CLONE_SIGHAND shares. */
struct signal_actions {
    unsigned references;
    struct signal_action of[SIGNAL_COUNT + 1];
};

/* From sigaltstack. There is none if the size is 0. */
struct signal_stack {
    uint64_t base, size;
    int flags;
};

/* A siginfo_t. Its number and code say which other members the guest sees. */
struct signal_info {
    int number, error, code;
    pid_t process_id;
    uid_t user_id;
    int status;                     /* Of a child, */
    int64_t user_time, system_time; /* and its times in ticks. */
    uint64_t value;                 /* From sigqueue or a timer. */
    int timer_id, overrun;
    uint64_t address; /* Of a fault. */
    int64_t band;     /* For SIGIO, with the descriptor. */
    int descriptor;
};

struct queued_signal {
    struct signal_info info;
    struct interval_timer *timer; /* That waits for it to be taken, or null. */
    struct list_link link;
};

struct signal_queue {
    uint64_t set;
    struct list signals;
};

struct thread_signals {
    uint64_t blocked;
    uint64_t awaited; /* In sigtimedwait. */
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
    struct list processor_timers; /* Those that are running on a clock of processor time. */
    struct list lapsed_timers;    /* Those whose last signal was dropped, as one that is ignored is. */
    int timers_created;
};

/* What a signal that a thread sends says of itself. */
struct signal_info signal_info_from(const struct thread *sender, int number, int code);

/* ---- Sending. Each may end or stop the receiver at once. They fail only with -EAGAIN, on a full queue. ---- */

int signal_send_to_process(struct process *process, const struct signal_info *info);
int signal_send_to_thread(struct thread *thread, const struct signal_info *info);
/* From the thread to itself, as for SIGPIPE. */
void signal_send(struct thread *thread, int signal);
/* To the timer's process, or to a thread of it. */
void signal_send_for_timer(struct interval_timer *timer, struct thread *target);
/* A signal that can be neither blocked nor ignored: if it is, it kills. */
void signal_force(struct thread *thread, const struct signal_info *info);
/* For an instruction that could not retire. */
void signal_raise_fault(struct thread *thread, const struct engine_stop *stop);
/* Finds other threads for the process's pending signals, after the one that was to take them has not. */
void signal_offer_again(struct process *process);

/* ---- Receiving ---- */

/* The thread's and its process's, blocked or not. */
uint64_t signal_pending(const struct thread *thread);
/* Takes the first pending signal that is in the set, as sigtimedwait and signalfd do. */
bool signal_take(struct thread *thread, uint64_t set, struct signal_info *info);
/* Replaces the mask until the present call is over, as ppoll does. A handler that interrupts it runs with this one. */
void signal_mask_during_call(struct thread *thread, uint64_t mask);
void signal_set_mask(struct thread *thread, uint64_t mask);
/* Undoes signal_mask_during_call, if there was one. */
void signal_restore_mask(struct thread *thread);

/* Acts on the unblocked signals that have no handler. Returns the action of the first that has one, or null. */
const struct signal_action *signal_awaits_handler(struct thread *thread);
/* Acts on all unblocked signals. Call it before the thread goes back to guest code. */
void signal_deliver(struct thread *thread);
/* rt_sigreturn, or else sigreturn. */
void signal_return(struct thread *thread, bool has_info);

/*
 * A frame shows the condition flags, which compiled code keeps exact only at system calls. These two make it keep them
 * at preemption too, once a handler could come there: when there are both handlers and other senders than the thread
 * itself. A second thread counts as both, since it may install a handler while the first is preempted.
 */
void signal_expect_handlers(struct kernel *kernel);
void signal_expect_senders(struct kernel *kernel);

/* ---- In the life of a process ---- */

/* Gives a new process its actions: its parent's, as clone's flags say, or the defaults if `parent` is null. */
void signals_fork(struct process *child, const struct process *parent, uint64_t clone_flags);
/* For execve: forgets handlers, the alternate stack and the timers of timer_create. */
void signals_exec(struct thread *thread);
void signals_release(struct process *process);
void signal_queue_free(struct kernel *kernel, struct signal_queue *queue);
