/* What the user has asked of a run, as far as it concerns the system that the program runs on. */
#pragma once

#include <stdio.h>

#include "sim/host/inheritance.h"
#include "sim/host/progress.h"
#include "sim/host/start_date.h"
#include "sim/platform/platform.h"

struct data_catalog;
struct kernel_handover;
struct layer;
struct program_location;

enum {
    DEFAULT_CPUS = 4, /* As on most boards, so that a program starts the threads that it would there. */
    MAX_CPUS = 1024,
};

/* A length of guest time, in one of two units. All zeros means none. */
struct guest_duration {
    uint64_t nanoseconds, cycles;
};

static inline bool guest_duration_is_given(struct guest_duration duration)
{
    return duration.nanoseconds != 0 || duration.cycles != 0;
}

/* What decides whether a run of firmware has passed; see docs/firmware/verdict.md. */
struct verdict_options {
    text_list expected_texts, fail_symbols;
    struct guest_duration run_for;
};

struct program_options {
    const char *path;         /* Of the program, as the user gave it. */
    char *const *arguments;   /* After the program's name, ending with a null pointer. */
    char *const *environment; /* Ending with a null pointer. */
    bool repeatable;          /* `run`, not `exec`: time, randomness, identities and paths are virtual. */
    uint64_t seed;
    unsigned cpus;      /* How many processors the program is told of. 0 for DEFAULT_CPUS. */
    unsigned page_size; /* 0 unless the user has chosen one. */
    struct start_date *date;
    struct inheritance inherited;
    /* sim has the host process to itself, and is not a library in another's, so may take its signals. */
    bool owns_process;
    void (*warn)(const char *message);
    FILE *strace;                 /* Null, or where to print each system call. */
    const char *output_directory; /* Null, or where the profile goes. */
    bool profiles;                /* The run collects a profile. */
    const char *sysroot;          /* Null, or the root's directory as the user gave it. */
    bool writes_root;             /* The root's system folders are written for real. */
    bool is_isolated;             /* No file is written for real. */

    bool may_lack_sysroot; /* If `sysroot` is no directory, the host's own files are used, as by qemu-user. */
    const struct kernel_handover *handover; /* Null unless the host's kernel has started sim for the program. */

    bool is_strict; /* Firmware's unknown registers are not learned. */

    const char *first_argument; /* argv[0], or null for the program's name. */
    const char *kernel_release; /* What uname reports, or null for the usual release. */
    uint64_t address_bits;      /* The size of a 64-bit address space, or 0 for the usual one. */
    uint64_t stack_size;        /* 0 for the usual size. */

    struct verdict_options verdict;
    struct death_watch death_watch;
    struct progress *progress; /* Null, or the line that gives way to the program's output. */

    /* ---- Filled in by the machine ---- */

    const struct program_location *location; /* Where `path` and `sysroot` have led. */
    struct layer *layer;                     /* Covers what `writes_root` and `is_isolated` say. */
    struct data_catalog *data;               /* Null unless the run counts misses by data. */
    bool has_fixed_clock;                    /* The user has set core.mhz, so firmware cannot change it. */
    /* Asked when an instruction needs a feature that the core lacks. True if the core has it now. */
    bool (*lend_feature)(void *context, unsigned feature);
    void *lend_context;
};
