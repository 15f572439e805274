/* What the engine asks of the JIT. */
#pragma once

#include "cpu/blocks/stats.h"
#include "cpu/guest/state/cpu.h"
#include "cpu/jit/code/device_link.h"
#include "cpu/jit/watcher.h"

struct insn_mix;
struct standard_model;

struct jit_options {
    bool checks_every_block;      /* A deadline may fall anywhere, and not only at a point of preemption. */
    bool uses_directory;          /* Every space that runs is sparse; see cpu/guest/memory/reservation.h. */
    bool has_probes;              /* Some blocks may run under standard timing. */
    bool may_use_thread;          /* A second host thread may emit regions. */
    enum exact_flags exact_flags; /* Where the guest's flags must be right although it will not read them. */
    uint64_t max_code_kib;        /* Past this much code the JIT is full. 0 leaves only its own limit. */
    /* The one cpu that compiled code runs on, and standard timing's model, which must lie within 1 GiB of it. */
    const struct cpu *cpu;
    struct standard_model *standard;
    struct insn_mix *mix; /* Null, or where each block adds its mix as it begins. It lies as near the cpu. */
    struct device_linker devices;
    const struct jit_watcher *watcher; /* It may be null. */
    struct stats *stats;               /* It may be null. */
};
