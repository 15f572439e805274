/* How timing learns which of a program's data an address belongs to, and what it counts for each such piece of data. */
#pragma once

#include <stdint.h>

/* Addresses from `start` up to `end` that all belong to one piece of data, such as a variable or the heap. */
struct data_extent {
    uint64_t start, end;
    uint32_t datum; /* A small number, which means the same in every address space. */
};

/* The data of one address space. */
struct data_map {
    /* The extent that holds the address, which need not be mapped. Timing remembers it, so it should be wide. */
    struct data_extent (*find)(void *context, uint64_t address);
    void *context;
};

enum data_event {
    /*
     * Standard timing counts the cycles that it charges for the misses. Detailed timing cannot tell which of several
     * overlapping misses a stall is due to, so it counts each one's whole latency.
     */
    DATA_MISS_CYCLES,
    DATA_L1D_MISSES,
    DATA_L2_MISSES,   /* Those of loads and stores, and not of fetches. */
    DATA_PAGE_FAULTS, /* Those of fetches too. */
    DATA_EVENT_COUNT,
};

struct data_counts {
    uint64_t counts[DATA_EVENT_COUNT];
};
