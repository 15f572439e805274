/* The misses and page faults of each piece of a program's data (see data_map.h). A zeroed tally is empty. */
#pragma once

#include "cpu/timing/memory/data_map.h"
#include "support/containers/array.h"

enum {
    /* Extents are remembered in a direct-mapped table, by pieces of memory of this size. */
    DATA_TALLY_PIECE_SIZE = 1024,
    DATA_TALLY_EXTENTS = 1024,
};

struct data_tally {
    struct data_map map;              /* Of the address space that is running. `find` is null if it has none. */
    ARRAY(struct data_counts) counts; /* By datum. */
    uint32_t version;                 /* It changes when the extents that are remembered go out of date. */
    struct known_extent {
        uint64_t start, size;
        uint32_t datum, version;
    } known[DATA_TALLY_EXTENTS];
};

/* Forgets the extents that the map has given. */
void data_tally_forget(struct data_tally *tally);
void data_tally_clear_counts(struct data_tally *tally);
/* Asks the map for an address's extent. Only data_tally_add needs to call it. */
void data_tally_look_up(struct data_tally *tally, uint64_t address, struct known_extent *known);

static inline void data_counts_add(struct data_counts *sum, const struct data_counts *more)
{
#pragma GCC unroll 4
    for (unsigned event = 0; event < DATA_EVENT_COUNT; event++)
        sum->counts[event] += more->counts[event];
}

static inline void data_tally_add(struct data_tally *tally, uint64_t address, const struct data_counts *counts)
{
    struct known_extent *known = &tally->known[address / DATA_TALLY_PIECE_SIZE % DATA_TALLY_EXTENTS];

    if (!tally->map.find)
        return;
    if (address - known->start >= known->size || known->version != tally->version)
        data_tally_look_up(tally, address, known);
    data_counts_add(&tally->counts.items[known->datum], counts);
}
