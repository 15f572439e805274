/* A program on its way to being started: what is asked for, and what has been made ready. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/start_record.h"

struct credentials;

struct exec_request {
    struct image *image;      /* Taken over by exec_prepare, even if that fails. */
    const char *executable;   /* The guest's absolute name for the image, with no links. */
    const char *path;         /* As the caller named it, for AT_EXECFN and the thread's name. */
    char *const *arguments;   /* From argv[0], ending with a null pointer. */
    char *const *environment; /* Ending with a null pointer, or null. */
};

/* A program that is ready to start. */
struct exec_plan {
    const struct credentials *credentials; /* Those of the thread that asks for it. */
    enum abi_id abi;
    const struct address_plan *addresses;
    struct address_space *space;
    struct cpu *cpu;
    struct start_record start;
    char *executable;
    struct process_name name;
};
