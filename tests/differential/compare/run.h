/* Runs the fuzzer's batch. Each runner is a child process, so that a crash costs one program and is reported. */
#pragma once

#include "tests/differential/batch/fuzzer.h"

enum {
    RUNNER_CPU_SECONDS = 30, /* For one batch. After that it counts as hung. */
};

/* The interpreter must go first: the others leave out the cases that strayed under it. */
void run_engine(struct fuzzer *fuzzer, enum runner runner);
void run_qemu(struct fuzzer *fuzzer);

static inline uint64_t output_signal(const struct fuzzer *fuzzer, enum runner runner, size_t index)
{
    return record_get(fuzzer->target, &fuzzer->outputs[runner][index], RECORD_SIGNAL);
}

static inline void set_output_signal(struct fuzzer *fuzzer, enum runner runner, size_t index, uint64_t signal)
{
    record_set(fuzzer->target, &fuzzer->outputs[runner][index], RECORD_SIGNAL, signal);
}
