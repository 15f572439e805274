/*
 * A guest address space: one flat reservation on the host, where guest address A is at base + A and the host's own
 * page protection catches bad accesses. The engines use `base` directly; everyone else uses the checked calls.
 */
#pragma once

#include "cpu/guest/memory_snapshot.h"
#include "support/base/bits.h"
#include "support/base/error.h"
#include "support/containers/array.h"
#include "support/containers/range_map.h"

enum {
    MEMORY_PAGE_SIZE = 4096,
    /*
     * Bytes on each side of the reservation that are never mapped, so that an address in range plus a small offset
     * faults.
     */
    MEMORY_GUARD_SIZE = 1 << 20,
};

enum memory_access {
    MEMORY_READ = 1 << 0,
    MEMORY_WRITE = 1 << 1,
    MEMORY_EXECUTE = 1 << 2,
};

/* A byte of a file or of shared memory, named so that every address space that maps it agrees. */
struct memory_place {
    uint64_t device, inode; /* The host's numbers, which are only good for comparing. */
    uint64_t offset;
};

/* A range of addresses that is mapped in one way. */
struct memory_region {
    uint64_t start, end;
    unsigned access; /* Any access includes MEMORY_READ, as it does on ARM and PowerPC hardware. */
    bool is_backed;  /* By a file or by shared memory, which may end before the region does. */
    bool is_shared;
    bool was_writable;         /* If false, the region holds nothing but zeros or its file's bytes. */
    struct memory_place place; /* Where a backed region's first byte comes from. */
};

/* What a mapping holds, when it is not private zeros. */
struct memory_backing {
    int fd; /* On the host, or -1 for zeros. */
    uint64_t offset;
    bool is_shared;
};

struct guest_memory {
    uint8_t *base;
    uint64_t size;            /* A power of two: 4 GiB for a 32-bit guest. */
    struct range_map regions; /* Of struct memory_region. */
    uint64_t mapped_size;     /* The bytes in all regions. */
    uint64_t data_size;       /* The bytes in regions that are private and writable. */

    struct snapshot_user snapshot; /* The private pages that a fork has shared. */
};

/* Visit the regions, or those that overlap a range, from the lowest up. */
#define MEMORY_FOR_EACH_REGION(region, memory) \
    RANGE_MAP_FOR_EACH (const struct memory_region, region, &(memory)->regions)
#define MEMORY_FOR_EACH_REGION_IN(region, memory, low, high) \
    RANGE_MAP_FOR_EACH_IN (const struct memory_region, region, &(memory)->regions, low, high)

static inline bool memory_region_is_data(const struct memory_region *region)
{
    return (region->access & MEMORY_WRITE) && !region->is_shared;
}

/* What the host's pages allow, given what the guest's do. */
int memory_host_protection(unsigned access);

struct guest_memory *memory_create(uint64_t size, struct error *err);
void memory_destroy(struct guest_memory *memory);
/* A copy for a child process, which has shared mappings in common with the original. Null if the host has no room. */
struct guest_memory *memory_fork(struct guest_memory *memory);
/* About how many of the host's mappings the space takes, of which the host allows us a limited number. */
size_t memory_host_mapping_count(const struct guest_memory *memory);

/* memory_read and memory_write copy nothing, and give false, unless the guest has the access to the whole range. */
bool memory_read(const struct guest_memory *memory, uint64_t address, void *bytes, size_t size);
bool memory_write(struct guest_memory *memory, uint64_t address, const void *bytes, size_t size);

bool memory_allows(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/* The range's place on the host, or null unless the guest has the access to all of it. */
void *memory_host(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/* How many of the range's first bytes have the access. An access of 0 asks how many are mapped. */
uint64_t memory_span(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/* Null if the address is unmapped. Valid until the mappings next change. */
const struct memory_region *memory_region_at(const struct guest_memory *memory, uint64_t address);
/* The first region that ends above the address, or null. */
const struct memory_region *memory_region_from(const struct guest_memory *memory, uint64_t address);

/* False unless the address lies in a shared mapping. */
bool memory_shared_place(const struct guest_memory *memory, uint64_t address, struct memory_place *place);

bool memory_is_free(const struct guest_memory *memory, uint64_t address, uint64_t size);
/* The highest free range that lies between `low` and `high`. */
bool memory_find_free(const struct guest_memory *memory, uint64_t size, uint64_t low, uint64_t high, uint64_t *address);

/*
 * ---- Changing the mappings ----
 *
 * Each function takes whole pages, and sets errno when it returns false. None tells the engine that code has changed. A
 * new mapping replaces whatever was in its range.
 */
bool memory_map(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
bool memory_map_backed(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access,
                       struct memory_backing backing);
bool memory_unmap(struct guest_memory *memory, uint64_t address, uint64_t size);
bool memory_protect(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/* Moves pages of one region, without copying them, to a range that does not overlap them. */
bool memory_move(struct guest_memory *memory, uint64_t from, uint64_t to, uint64_t size);
/* Extends the mapping that stops at `end` over the free pages after it. */
bool memory_grow(struct guest_memory *memory, uint64_t end, uint64_t size);
/* Takes private pages back to zeros, or to what their file holds. */
bool memory_discard(struct guest_memory *memory, uint64_t address, uint64_t size);
