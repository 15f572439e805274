/*
 * Starting a program: its segments, its first stack and its registers. The new address space is complete before the old
 * one is touched, so that execve can still fail.
 *
 * These set the error as well as returning its number. A system call wants the number, and the first program the text.
 */
#pragma once

#include "sim/posix/base/start_record.h"
#include "sim/posix/path/lookup.h"

struct exec_request {
    struct image *image;      /* Taken over by exec_prepare, even if that fails. */
    const char *executable;   /* The guest's absolute name for the image, with no links. */
    const char *path;         /* As the caller named it, for AT_EXECFN and the thread's name. */
    char *const *arguments;   /* From argv[0], ending with a null pointer. */
    char *const *environment; /* The same, or null. */
};

/* A program that is ready to start. */
struct exec_plan {
    enum abi_id abi;
    struct address_space *space;
    struct cpu *cpu;
    struct start_record start;
    char *executable;
    char name[THREAD_NAME_SIZE];
};

/* -ENOEXEC stands for any file that the process's processor cannot run, scripts and the host's programs among them. */
int exec_open(struct thread *thread, const struct path *path, struct image **image, struct error *err);
/* Leaves the thread and its process as they are. The process must have its `guest` and its limits. */
int exec_prepare(struct thread *thread, const struct exec_request *request, struct exec_plan *plan, struct error *err);
/*
 * Gives the thread the plan's cpu and name, and its process the address space, and lets go of any that they had. The
 * engine must be done with the old cpu. Other threads, descriptors and signals are the caller's business.
 */
void exec_commit(struct thread *thread, const struct exec_plan *plan);
