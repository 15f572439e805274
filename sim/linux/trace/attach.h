/* Who traces whom, and what becomes of that as threads start, run other programs and end. */
#pragma once

#include "sim/os/base/kernel.h"

/* For PTRACE_TRACEME. */
int trace_by_parent(struct thread *thread);
/* For PTRACE_ATTACH, or PTRACE_SEIZE if `seizes`. */
int trace_attach(const struct thread *tracer, struct thread *thread, bool seizes, uint32_t options);
/* Resumes the thread if it is stopped; see trace_resume for `signal`. */
void trace_detach(struct thread *thread, int signal);

/* The thread that traces this one, or 0. */
pid_t trace_tracer_id(const struct thread *thread);

/* For PR_SET_DUMPABLE. */
int trace_set_dumpable(struct process *process, uint64_t value);
/* For PR_SET_PTRACER. Any guest may trace any other, so it only checks its argument. */
int trace_allow_tracer(struct thread *thread, uint64_t id);

/* The child has been started. `flags` are clone's. */
void trace_on_clone(struct thread *parent, struct thread *child, uint64_t flags, int exit_signal);
/* The thread has got another program, and with it the ID of its process. */
void trace_on_exec(struct thread *thread, pid_t former_id);
void trace_on_thread_leaving(struct thread *thread);
void trace_on_process_ending(struct process *process, bool is_run_over);
void trace_free_thread(struct thread *thread);
