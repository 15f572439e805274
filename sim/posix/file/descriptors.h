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

struct descriptor_table *descriptors_create(void);
void descriptors_release(struct descriptor_table *table);
/* Gives the process a table of its own, if it shares one. */
void descriptors_unshare(struct process *process);
void descriptors_close_on_exec(struct process *process);

/* Both give null if the descriptor is not open. */
struct descriptor *descriptor_find(const struct process *process, int64_t number);
struct file *descriptor_file(const struct process *process, int64_t number);

/* Whether descriptor_add would find a number. */
bool descriptor_is_available(const struct process *process);
/* These take over the caller's reference, even when they fail. The first picks the lowest free number it can. */
int descriptor_add(struct process *process, struct file *file, int lowest, bool closes_on_exec);
int descriptor_set(struct process *process, struct file *file, int number, bool closes_on_exec);
/* The same, even past the limit, as for one that was open before the limit was lowered. */
void descriptor_put(struct process *process, struct file *file, int number, bool closes_on_exec);
int descriptor_close(struct process *process, int number);
/* Adds both or neither, and stores their numbers in the guest's array of two. */
int descriptor_add_pair(struct thread *thread, struct file *first, struct file *second, bool closes_on_exec,
                        uint64_t address);
