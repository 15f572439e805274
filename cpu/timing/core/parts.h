/* A core's caches, predictor and special rules. Most are for detailed timing alone. docs/cores.md describes each. */
#pragma once

#include <stdbool.h>

#include "cpu/guest/state/kernel_cost.h"

enum {
    CORE_MAX_OVERLAP = 32,
    CORE_MAX_WINDOW = 1024,
    CORE_MAX_RETURN_STACK = 64,
};

enum cache_level {
    CACHE_L1I,
    CACHE_L1D,
    CACHE_L2,
    CACHE_LEVEL_COUNT,
};

struct cache_figures {
    unsigned size; /* 0 if there is none. */
    unsigned ways, line;
    unsigned latency; /* For L2: the cycles that a hit there adds to a hit in L1. */
    unsigned prefetch;
    unsigned write_allocate;
};

struct tlb_figures {
    unsigned entries; /* 0 if there is none. */
    unsigned ways, page, latency;
};

enum predictor_kind {
    PREDICTOR_NONE, /* Branches cost what `exits` says, and none is mispredicted. */
    PREDICTOR_STATIC,
    PREDICTOR_BIMODAL,
    PREDICTOR_HISTORY,
};

struct predictor_figures {
    unsigned kind; /* enum predictor_kind */
    unsigned entries, history, targets, return_stack;
    unsigned penalty, target_miss;
};

/* Every member is unsigned, so that one table can describe them all. */
struct core_parts {
    struct cache_figures caches[CACHE_LEVEL_COUNT];
    struct tlb_figures itlb, dtlb;
    struct predictor_figures predictor;
    unsigned memory_latency, overlap, splits_unaligned;

    unsigned window;
    unsigned younger_reads;
    unsigned load_overlap, indexed_store, folds_it, wide_thumb, misaligned_target, trivial_divide;
    unsigned exception_entry, exception_return, tail_chain, priority_bits;
    unsigned kernel[WORK_COUNT]; /* The cycles for each enum kernel_work. */
};
