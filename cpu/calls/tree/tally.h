/*
 * Sums of the calls that the call tree has folded. A cost here is a vector of `width` numbers: cycles, instructions,
 * the kernel's events, and beyond fast timing the events of timing too.
 */
#pragma once

#include "cpu/calls/tree/arcs.h"
#include "cpu/guest/state/events.h"
#include "cpu/guest/state/kernel_cost.h"

enum {
    VECTOR_CYCLES, /* Including the kernel's cycles. */
    VECTOR_INSTRUCTIONS,
    VECTOR_KERNEL,
    VECTOR_EVENTS = VECTOR_KERNEL + KERNEL_EVENT_COUNT,
    VECTOR_MAX_WIDTH = VECTOR_EVENTS + TIMING_EVENT_COUNT,
};

/* Every vector has at least VECTOR_EVENTS numbers, so the first loop has a constant length and can be unrolled. */
static inline void cost_vector_add(uint64_t *sum, const uint64_t *more, unsigned width)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < VECTOR_EVENTS; i++)
        sum[i] += more[i];
    for (unsigned i = VECTOR_EVENTS; i < width; i++)
        sum[i] += more[i];
}

/* The events of timing are not tested, since none occurs without cycles or instructions. */
static inline bool cost_vector_is_zero(const uint64_t *vector)
{
    for (unsigned i = 0; i < VECTOR_EVENTS; i++) {
        if (vector[i] != 0)
            return false;
    }
    return true;
}

struct tally_key {
    /* What the table divides calls by, beside their arc: a thread in the ledger, and a parent's row in the pool. */
    uint32_t owner;
    uint32_t arc : 30;
    uint32_t nesting : 2; /* enum nesting */
};

struct call_tally {
    struct tally_key key;
    uint64_t entries;
    uint64_t costs[]; /* Two vectors: the callee's own cost, and its inclusive one. */
};

/* Some calls along one arc. */
struct call_figures {
    uint64_t entries;
    const uint64_t *self, *inclusive;
};

/* A table of tallies, in the order in which they were added. With only its width set, it is empty. */
struct tally_table {
    unsigned width;
    size_t count, capacity;
    char *rows;
    struct map by_key; /* By key: the row plus 1. */
};

/* Frees the rows, and leaves the table empty. */
void tally_table_clear(struct tally_table *table);

/* The key's row, which is added with no calls if it is new. That may move the others. */
uint32_t tally_table_find(struct tally_table *table, struct tally_key key);

static inline size_t tally_size(const struct tally_table *table)
{
    return sizeof(struct call_tally) + 2 * table->width * sizeof(uint64_t);
}

static inline struct call_tally *tally_at(const struct tally_table *table, size_t row)
{
    return (struct call_tally *)(table->rows + row * tally_size(table));
}

static inline struct call_figures tally_figures(const struct tally_table *table, size_t row)
{
    const struct call_tally *tally = tally_at(table, row);
    return (struct call_figures){ tally->entries, tally->costs, tally->costs + table->width };
}

static inline void tally_add(struct tally_table *table, size_t row, struct call_figures figures)
{
    struct call_tally *tally = tally_at(table, row);

    tally->entries += figures.entries;
    cost_vector_add(tally->costs, figures.self, table->width);
    cost_vector_add(tally->costs + table->width, figures.inclusive, table->width);
}
