/*
 * Guest memory on a host whose pages are larger than the guest's, such as 16K or 64K beside 4K. Each guest page is then
 * a *subpage* of a host page, which the host can neither protect nor map by itself. So the space's list of mappings
 * alone says what the guest may do, and the interpreter asks a TLB (tlb.h) before each access. The bytes are kept by
 * these rules:
 *
 * 1. A page has a *home* (reservation.h), as on any host. Anonymous pages live there. A host page is *opened* for
 *    reading and writing when any subpage of it is accessible, and is closed when it has been wholly unmapped or
 *    discarded.
 * 2. The home of a free page holds zeros.
 * 3. The pages of a file live in a window (window.h), so a shared mapping is the file itself at any offset.
 * 4. A page of a private mapping moves home at the first store to it, which is copy on write at the guest's page size.
 * 5. A caller that needs contiguous bytes, of a range whose pages live apart, gets copies *staged* in their homes. What
 *    it stores to a staged page of a shared mapping is written back before anything else can look at that page.
 *
 * memory.c checks all arguments first, and these functions do the rest of its work. Those that fail set errno.
 */
#pragma once

#include <sys/stat.h>

#include "cpu/guest/memory/ranges.h"
#include "cpu/guest/memory/tlb.h"
#include "cpu/guest/memory/types.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

/* A staged part of a shared mapping that a caller may be storing to. */
struct staged_store {
    uint64_t start, end;
    uint8_t *before; /* The bytes as they were last written back, so that only changes reach the file. */
};

struct subpages {
    struct memory_tlb tlb;
    uint64_t host_page_size;
    struct range_set open;   /* The host pages that can be read and written. */
    struct range_set dirty;  /* The host pages that may differ from the zeros or the snapshot that they map. */
    struct range_set copied; /* The guest pages of private file mappings that have moved home. */
    ARRAY(struct staged_store) staged_stores;

    /*
     * A guest can change a file's size only between two turns (memory.h). So `file_pages_in_tlb` and `file_sizes` are
     * emptied as each turn begins and ends.
     */
    bool is_in_turn;
    ARRAY(uint64_t) file_pages_in_tlb; /* The addresses of the TLB's entries for mapped files. */
    struct map file_sizes;             /* By window: the size of its file, plus 1. */
};

void subpages_create(struct guest_memory *memory);
void subpages_destroy(struct guest_memory *memory);

/* ---- Access ---- */

/* Whether an address of a backed region is in a page that lies wholly past the end of the file. */
bool subpages_is_past_file(const struct guest_memory *memory, uint64_t address);
/* Where a range that the guest may access is on the host, in one piece. */
uint8_t *subpages_host(const struct guest_memory *memory, uint64_t address, uint64_t size, bool is_store);
/* Makes the homes of a readable range's pages hold their present bytes. */
void subpages_stage(const struct guest_memory *memory, uint64_t address, uint64_t size);
/* As subpages_host, for an access by the interpreter. It fills the TLB, and gives the host's address minus `base`. */
uint64_t subpages_translate(const struct guest_memory *memory, uint64_t address, unsigned size, bool is_store);
/* Finds the guest's address for a host address in one of the space's windows. */
bool subpages_find_address(const struct guest_memory *memory, const void *host, uint64_t *address);

/* Writes back staged stores for the last time, and forgets where the pages of files are and where the files end. */
void subpages_settle(const struct guest_memory *memory);
void subpages_flush_tlb(struct subpages *subpages, uint64_t start, uint64_t end);

/* ---- Changing the mappings ---- */

/* `file` is the status of the backing's descriptor. */
bool subpages_map(struct guest_memory *memory, struct memory_region region, struct memory_backing backing,
                  const struct stat *file);
bool subpages_unmap(struct guest_memory *memory, uint64_t start, uint64_t end);
/* Prepares for part of a region to get the access that `part` has. The caller records it. */
bool subpages_protect(struct guest_memory *memory, const struct memory_region *part);
bool subpages_move(struct guest_memory *memory, uint64_t from, struct memory_region target);
/* Prepares for a backed region, which ends at `old_end`, to become `grown`. The caller records it. */
bool subpages_grow(struct guest_memory *memory, const struct memory_region *grown, uint64_t old_end);
bool subpages_discard(struct guest_memory *memory, uint64_t start, uint64_t end);
bool subpages_sync(struct guest_memory *memory, uint64_t start, uint64_t end, int flags);
bool subpages_punch_hole(struct guest_memory *memory, uint64_t start, uint64_t end);
