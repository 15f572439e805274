/* A core's caches, predictor and special rules. Fast timing ignores most of them. docs/cores.md describes each. */
#pragma once

#include <stdbool.h>

#include "cpu/guest/state/events.h"
#include "cpu/guest/state/kernel_cost.h"

enum {
    CORE_MAX_OVERLAP = 32,
    CORE_MAX_PREFETCH = 16,
    CORE_MAX_WINDOW = 1024,
    CORE_MAX_RETURN_STACK = 64,
    CORE_MAX_PREDICTOR_ENTRIES = 1 << 20, /* Of counters, and of targets. */
};

enum cache_level {
    CACHE_L1I,
    CACHE_L1D,
    CACHE_L2,
    CACHE_LEVEL_COUNT,
};

struct cache_figures {
    unsigned size;           /* 0 if there is none. */
    unsigned ways, line;     /* `line` is in bytes. */
    unsigned latency;        /* For L2: the cycles that a hit there adds to a hit in L1. */
    unsigned prefetch;       /* How many lines are fetched ahead. */
    unsigned write_allocate; /* If 0, a store that misses goes to a write buffer. */
};

struct tlb_figures {
    unsigned entries;             /* 0 if there is none. */
    unsigned ways, page, latency; /* `page` is in bytes, and `latency` is the cycles that a miss costs. */
};

enum predictor_kind {
    PREDICTOR_NONE, /* Branches cost what `exits` says, and none is mispredicted. */
    PREDICTOR_STATIC,
    PREDICTOR_BIMODAL,
    PREDICTOR_HISTORY,
};

struct predictor_figures {
    unsigned kind;                  /* enum predictor_kind */
    unsigned entries;               /* Two-bit counters. */
    unsigned history;               /* The bits of global history that help to index the counters. */
    unsigned targets, return_stack; /* The entries of the target buffer, and of the return stack. */
    unsigned penalty;               /* The cycles for a misprediction. */
    unsigned target_miss;           /* The cycles for a direct branch that is not in the target buffer. */
};

/* Every member is unsigned, so that one table can describe them all. */
struct core_parts {
    struct cache_figures caches[CACHE_LEVEL_COUNT];
    struct tlb_figures itlb, dtlb;
    struct predictor_figures predictor;
    unsigned memory_latency;
    unsigned overlap;          /* The misses that can be under way at once. With 0, a miss stops the core. */
    unsigned splits_unaligned; /* Every unaligned access is slower, and not only one across two lines. */

    unsigned window;            /* The instructions in flight, out of order. */
    unsigned younger_reads;     /* The most registers that the second of a pair may read. */
    unsigned load_overlap;      /* A load overlaps the next access. */
    unsigned indexed_store;     /* The cycles added to a store with a register offset. */
    unsigned folds_it;          /* Thumb's IT is free after a 16-bit instruction. */
    unsigned wide_thumb;        /* The cycles added to a 32-bit Thumb instruction. */
    unsigned misaligned_target; /* The cycles added to a branch to a misaligned 32-bit Thumb instruction. */
    unsigned trivial_divide;    /* 0, or the latency of a division with a zero operand. */
    /* The keys of [exceptions]: three costs in cycles, and how many bits of an interrupt's priority the core has. */
    unsigned exception_entry, exception_return, tail_chain, priority_bits;
    unsigned kernel[WORK_COUNT]; /* The cycles for each enum kernel_work. */
};
