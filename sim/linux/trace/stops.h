/*
 * Stops a traced thread for its tracer, and lets it go on. As on Linux, a thread that waits in a call leaves the call
 * to stop, and starts it again afterwards. So its registers always say all that it will do next.
 */
#pragma once

#include "sim/linux/trace/state.h"

typedef void call_starter(struct thread *thread, const struct engine_stop *stop);

/* ---- For the dispatcher. All but trace_deliver may be called for any thread. ---- */

/* Returns true if the thread has stopped, in which case trace_deliver begins the call later. */
bool trace_stops_at_entry(struct thread *thread, const struct engine_stop *stop);
/* As trace_stops_at_entry, for a call that a filter has given SECCOMP_RET_TRACE with this data. */
bool trace_stops_for_seccomp(struct thread *thread, uint16_t data);
/* Whether the present call has had its PTRACE_EVENT_SECCOMP, so that SECCOMP_RET_TRACE now allows it. */
bool trace_has_stopped_for_seccomp(const struct thread *thread);
/* As trace_stops_at_entry, for the PTRACE_EVENT_EXIT of a call that ends the thread. */
bool trace_stops_before_exit(struct thread *thread);
/* As a call begins: if it is one that starts again, gives it the deadline that it had. */
void trace_restore_deadline(struct thread *thread);
/* Whether the thread must leave its call to stop, although it has no signal. */
bool trace_wants_stop(const struct thread *thread);
/* As a call ends. Returns true if the call was interrupted, and trace_deliver is to settle its result. */
bool trace_defers_interruption(struct thread *thread, int64_t result);
/* Does what is due before a thread with a trace_state runs guest code. False if it has stopped, parked or ended. */
bool trace_deliver(struct thread *thread, call_starter *begin_call);

/* ---- For the rest of ptrace ---- */

/* Gives the tracer a change to wait for, and sends it SIGCHLD. `code` and `status` are as for that signal. */
void trace_report(struct thread *thread, int code, int status);
/* Whether the tracer has set the option for one of the PTRACE_EVENT_ values. */
bool trace_wants_event(const struct thread *thread, int event);
void trace_stop_at_event(struct thread *thread, int event, uint64_t message);
/* Lets a stopped thread go on. At a signal's stop, `signal` is the one to deliver, or 0 for none. */
void trace_resume(struct thread *thread, int signal);
/* For PTRACE_LISTEN: the thread stays stopped until its process continues or the tracer interrupts it. */
void trace_listen(struct thread *thread);
void trace_interrupt(struct thread *thread);
