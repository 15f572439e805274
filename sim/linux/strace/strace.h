/* Prints system calls, one to a line, in the manner of strace. */
#pragma once

#include "sim/linux/syscall/row.h"

/* Before the handler runs. It prints only execve and execveat, whose arguments are gone afterwards. */
void strace_start(const struct thread *thread, const struct syscall *row, const struct argument *arg);
/* For a call that has to wait, and may never return. */
void strace_unfinished(const struct thread *thread, const struct syscall *row, const struct argument *arg);
/* After the handler, when output arguments have their values. */
void strace_call(const struct thread *thread, const struct syscall *row, const struct argument *arg, int64_t result);
/* As the signal's handler is entered. */
void strace_signal(const struct thread *thread, const struct signal_info *info);
/* For a call that has no row. */
void strace_unknown(const struct thread *thread, const char *name, int error);
/* For a call that a seccomp filter has kept from being made. */
void strace_filtered(const struct thread *thread, const char *name, const char *action, uint16_t data);
