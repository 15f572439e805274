/* The tables of descriptors that refer to a process's open files. A guest descriptor is never a host descriptor. */
#pragma once

#include "sim/posix/file/file.h"

struct descriptor {
    struct file *file; /* Null if it is closed. */
    bool closes_on_exec;
};

struct descriptor_table {
    unsigned references;
    ARRAY(struct descriptor) entries;
    int all_open_below; /* Where the search for a free number can start. */
};

/* ---- Tables ---- */
struct descriptor_table *descriptors_create(void);
void descriptors_release(struct descriptor_table *table);

/* Gives the process a table of its own, if it shares one. */
void descriptors_unshare(struct process *process);

void descriptors_close_on_exec(struct process *process);

/* Closes the descriptors from `first` to `last`, now or at the next execve. */
void descriptors_close_range(struct process *process, uint32_t first, uint32_t last, bool only_on_exec);

/* ---- One descriptor ---- */

/* Null if it is not open. */
struct descriptor *descriptor_find(const struct process *process, int64_t number);

/* Null if it is not open. */
struct file *descriptor_file(const struct process *process, int64_t number);

/* Whether descriptor_add would find a number. */
bool descriptor_is_available(const struct process *process);

/* Gives the file the first free number from `lowest` up. It takes over the caller's reference, even when it fails. */
int descriptor_add(struct process *process, struct file *file, int lowest, bool closes_on_exec);

/* As dup2. It takes over the caller's reference, even when it fails. */
int descriptor_set(struct process *process, struct file *file, int number, bool closes_on_exec);

/* As descriptor_set, but it ignores RLIMIT_NOFILE: an inherited descriptor may lie past the limit. */
void descriptor_put(struct process *process, struct file *file, int number, bool closes_on_exec);

/* As fcntl with F_DUPFD. */
int descriptor_duplicate(struct process *process, struct file *file, uint32_t lowest, bool closes_on_exec);

int descriptor_close(struct process *process, int number);

/* As ioctl. `file` is what the descriptor `number` refers to. */
int64_t descriptor_ioctl(struct thread *thread, int number, struct file *file, const struct ioctl_call *call);
