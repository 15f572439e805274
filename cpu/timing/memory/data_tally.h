/* The misses and page faults of each piece of a program's data (see data_map.h). A zeroed tally is empty. */
#pragma once

#include "cpu/timing/memory/data_map.h"
#include "support/containers/array.h"

enum {
    /* Extents are remembered in a direct-mapped table, by pieces of memory of this size. */
    DATA_TALLY_PIECE_SIZE = 1024,
    DATA_TALLY_EXTENTS = 1024,
};

struct unplaced_counts {
    uint64_t address;
    struct data_counts counts;
};

struct data_tally {
    struct data_map map;                    /* Of the address space that is running. `find` is null if it has none. */
    ARRAY(struct data_counts) counts;       /* By datum. */
    ARRAY(struct unplaced_counts) unplaced; /* What has been added at addresses whose extents were not known. */
    uint32_t version;                       /* It changes when the extents that are remembered go out of date. */
    struct known_extent {
        uint64_t start, size;
        uint32_t datum, version;
    } known[DATA_TALLY_EXTENTS];
};

/* Forgets the extents that the map has given. */
void data_tally_forget(struct data_tally *tally);
void data_tally_clear_counts(struct data_tally *tally);
/* Asks the map about the addresses that were not known. Only then are `counts` complete. */
void data_tally_settle(struct data_tally *tally);

static inline void data_counts_add(struct data_counts *sum, const struct data_counts *more)
{
#pragma GCC unroll 4
    for (unsigned event = 0; event < DATA_EVENT_COUNT; event++)
        sum->counts[event] += more->counts[event];
}

static inline struct known_extent *data_tally_slot(struct data_tally *tally, uint64_t address)
{
    return &tally->known[address / DATA_TALLY_PIECE_SIZE % DATA_TALLY_EXTENTS];
}

static inline bool data_tally_knows(const struct data_tally *tally, const struct known_extent *known, uint64_t address)
{
    return address - known->start < known->size && known->version == tally->version;
}

/* This never calls the map, so any host thread may do it. */
static inline void data_tally_add(struct data_tally *tally, uint64_t address, const struct data_counts *counts)
{
    const struct known_extent *known = data_tally_slot(tally, address);

    if (data_tally_knows(tally, known, address))
        data_counts_add(&tally->counts.items[known->datum], counts);
    else if (tally->map.find)
        *ARRAY_PUSH(&tally->unplaced) = (struct unplaced_counts){ address, *counts };
}
