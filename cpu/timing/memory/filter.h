/*
 * The *filter* of a first-level cache: a direct-mapped table of lines that are known to hit, both in that cache and in
 * its TLB. Nearly every fetch and access finds its line here, and compiled code makes that test in line.
 *
 * A hit also has to make its line the most recently used. Reordering a set would take a search and a branch that the
 * host cannot predict. So a hit only stores a *use number*, which grows with every use, and the cache compares those
 * when it has to replace a line. That is exact LRU replacement for one store.
 *
 * The filter may lack a line that the cache has, as when two lines share a slot. That costs time and changes no result.
 */
#pragma once

#include "support/base/bits.h"

enum {
    FILTER_SLOTS = 1 << 14,
};

struct filter_slot {
    uint64_t address;  /* Of the line's first byte, in the address space that is running. */
    uint64_t last_use; /* A use number. */
};

struct line_filter {
    uint64_t line_size;
    unsigned line_shift;
    struct filter_slot slots[FILTER_SLOTS];
};

static inline struct filter_slot *filter_slot_of(struct line_filter *filter, uint64_t address)
{
    return &filter->slots[(address >> filter->line_shift) % FILTER_SLOTS];
}

/* An empty slot holds the address of a line that belongs in another slot, so no test can match it. */
static inline void filter_clear_slot(struct line_filter *filter, struct filter_slot *slot)
{
    slot->address = (uint64_t)((slot - filter->slots) ^ FILTER_SLOTS / 2) << filter->line_shift;
}

static inline bool filter_slot_is_used(struct line_filter *filter, const struct filter_slot *slot)
{
    return filter_slot_of(filter, slot->address) == slot;
}

/* If the bytes all lie in one line of the filter, uses that line and gives true. `uses` is the latest use number. */
static inline bool filter_hit(struct line_filter *filter, uint64_t *uses, uint64_t address, uint64_t size)
{
    struct filter_slot *slot = filter_slot_of(filter, address);

    if (size > filter->line_size || address - slot->address > filter->line_size - size)
        return false;
    slot->last_use = ++*uses;
    return true;
}
