/* The state of the fuzzer on one target, and the batch of cases that it is working on. */
#pragma once

#include "cpu/guest/memory/memory.h"
#include "tests/differential/batch/program.h"

enum runner {
    RUNNER_INTERP,
    RUNNER_JIT,
    RUNNER_QEMU,
    RUNNER_COUNT,
};

enum {
    BATCH_STATES = 8, /* The most that one program is run on. */
    BATCH_CASES = BATCH_STATES * SLOT_COUNT,

    /* In place of a signal's number. */
    SIGNAL_STRAYED = 100, /* It ran code that is not its own, or did not end. */
    SIGNAL_WILD_ACCESS,   /* A data fault. qemu-user may have its stack there, so only our engines run the case. */
    SIGNAL_CRASHED,       /* The runner itself died or hung. */
    SIGNAL_NOT_RUN,
};

/* A case on which a runner differed from the interpreter. */
struct difference {
    struct program program;
    enum runner runner;
    struct record input, interp, other;
    bool differs[MAX_PLACES];
};

struct row {
    struct decode_encoding encoding;
    const struct decode_set *set;
    struct random random;
    bool is_selected;
    const char *why_not_run;      /* Null if it can run in isolation. */
    const char *why_no_reference; /* Null unless only our engines can be compared on it. */
    size_t tried, compared, failed;
    struct difference *first_difference;
};

static inline const char *row_name(const struct row *row)
{
    return row->encoding.row->name;
}

/* An encoding that sim refuses and qemu-user runs. */
struct refusal {
    struct insn insn;
    const struct row *row; /* The row that it was derived from. */
};

struct options {
    uint64_t seed;
    size_t cases, sequences;
    unsigned states; /* For each program. */
    bool skips_jit, is_verbose;
    char **globs;
    size_t glob_count;
    const char *target_glob, *harness_directory, *explained_path;
};

struct fuzzer {
    const struct options *options;
    const struct target *target;
    const struct values *values;
    const struct explanations *explanations;
    struct core core;
    struct guest guest;
    struct place places[MAX_PLACES];
    size_t place_count;
    ARRAY(struct row) rows;

    /* The code area is mapped here, to be lifted while it is written. */
    struct guest_memory *memory;
    struct translator *translator;
    uint8_t *code;

    struct program programs[SLOT_COUNT];
    size_t program_count, case_count;
    struct record *inputs;
    struct record *outputs[RUNNER_COUNT]; /* Shared with child processes. */

    size_t sequences_compared, sequences_failed;
    ARRAY(struct difference) sequence_differences;
    size_t refusals_compared;
    ARRAY(struct refusal) refusals;
};

/* Null if the target has no such row. */
const struct row *fuzzer_find_row(const struct fuzzer *fuzzer, const struct decode_row *source);

/* Ends the fuzzer with status 2. */
_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
