/* The types that a guest's address space consists of. memory.h has the functions that work on them. */
#pragma once

#include "cpu/guest/memory/snapshot.h"
#include "support/base/bits.h"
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
    bool was_writable;            /* If false, the region holds nothing but zeros or its file's bytes. */
    struct memory_place place;    /* Where a backed region's first byte comes from. */
    struct memory_window *window; /* Where a backed region's bytes are, in a space with subpages. Otherwise null. */
};

/* What a mapping holds, when it is not private zeros. */
struct memory_backing {
    int fd; /* On the host, or -1 for zeros. */
    uint64_t offset;
    bool is_shared;
    bool has_fixed_size; /* Nobody else has the file, so it will neither grow nor shrink. */
};

struct guest_memory {
    uint8_t *base;
    uint64_t size;            /* A power of two: 4 GiB for a 32-bit guest. */
    struct range_map regions; /* Of struct memory_region. */
    uint64_t mapped_size;     /* The bytes in all regions. */
    uint64_t data_size;       /* The bytes in regions that are private and writable. */

    struct snapshot_user snapshot; /* The private pages that a fork has shared. */

    /* `subpages` and `tlb` are null unless the host's pages are larger than the guest's. */
    struct subpages *subpages;
    const struct memory_tlb *tlb;
    /*
     * An engine must refuse an access at base + N itself unless N is below this limit. It is `size`; but with a TLB it
     * is UINT64_MAX, since an offset that the TLB gives may lead anywhere on the host.
     */
    uint64_t access_limit;
};
