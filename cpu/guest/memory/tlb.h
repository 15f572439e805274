/*
 * A software TLB, for hosts whose own page protection is too coarse for the guest. It remembers which pages the guest
 * may load from or store to, and where their bytes are. memory_translate fills it, and a change to a mapping
 * flushes the entries of its pages.
 */
#pragma once

#include <string.h>

#include "support/base/bits.h"

enum {
    TLB_PAGE_SIZE = 4096, /* The smallest page of any guest. A larger page takes several entries. */
    TLB_ENTRY_COUNT = 4096,
};

struct tlb_entry {
    uint64_t tag;          /* The page's last address. So 0, which marks an empty entry, matches nothing. */
    uint64_t displacement; /* How far the page's bytes are from base + address, modulo 2^64. */
};

struct memory_tlb {
    struct tlb_entry loads[TLB_ENTRY_COUNT], stores[TLB_ENTRY_COUNT];
};

static inline size_t tlb_index(uint64_t address)
{
    return address / TLB_PAGE_SIZE % TLB_ENTRY_COUNT;
}

static inline uint64_t tlb_tag(uint64_t address)
{
    return address | (TLB_PAGE_SIZE - 1);
}

static inline void tlb_flush_all(struct memory_tlb *tlb)
{
    memset(tlb, 0, sizeof *tlb);
}

/*
 * The entry that allows an access, or null. The index comes from the first byte and the tag from the last, so an access
 * that crosses into the next page always misses.
 */
static inline const struct tlb_entry *tlb_find(const struct memory_tlb *tlb, uint64_t address, unsigned size,
                                               bool is_store)
{
    const struct tlb_entry *entry = &(is_store ? tlb->stores : tlb->loads)[tlb_index(address)];
    return entry->tag == tlb_tag(address + size - 1) ? entry : NULL;
}
