/* Arm's "Semihosting for AArch32 and AArch64", by which a program with no operating system uses the host's files. */
#pragma once

#include "cpu/lift/arch.h"
#include "sim/host/console.h"
#include "sim/host/start_date.h"
#include "support/containers/array.h"

/* In the order in which SYS_HEAPINFO gives them. */
struct heap_info {
    uint64_t heap_base, heap_limit, stack_base, stack_limit;
};

struct semihosting_options {
    const char *path;
    char *const *arguments;
    bool repeatable;
    struct start_date *date;
    struct console *console;
    struct heap_info heap;
    struct layer *layer;
};

struct semihosting {
    struct semihosting_options options;
    /* Null, or called before memory is written. A board lifts the protection that it has put on code. */
    void (*prepare_store)(void *context, uint64_t address, uint64_t size);
    void *store_context;
    char *command_line;
    ARRAY(struct semihosted_file) files; /* By handle less 1. */
    int error;                           /* The last errno, for SYS_ERRNO. */
    bool has_run_host_command;
    bool has_exited;
    int status; /* The exit status, once `has_exited`. */
};

struct semihosting *semihosting_create(struct semihosting_options options);
void semihosting_destroy(struct semihosting *semihosting);

/* Carries out a CPU_EVENT_SEMIHOSTING. `cycles` is the time since the run began. */
void semihosting_serve(struct semihosting *semihosting, struct cpu *cpu, uint64_t cycles);
