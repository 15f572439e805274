/* What emitting leaves for the engine's thread to do, since it may happen on another. A zeroed one is empty. */
#pragma once

#include "cpu/jit/code/site.h"
#include "cpu/jit/plan/flow.h"

/* A jump or call from one region to another. links.h keeps them. */
struct link {
    const uint8_t *jump_end;
    /*
     * Where the code for a transfer starts. All of that depends on the function at the target, so a jump written here
     * replaces it. Null for the jump after a call.
     */
    const uint8_t *origin;
    struct region_block *from;
    union {
        struct cached_block *target; /* Of a transfer, until the link is added. */
        struct link *next;
    };
    uint8_t way; /* enum block_way */
};

typedef ARRAY(struct access_site) access_list; /* In order of address. */

struct emitted {
    ARRAY(struct link) links;
    access_list accesses[AREA_COUNT];
    tally_list tallies;
    ARRAY(struct site_cache *) caches;
    size_t main_bytes, side_bytes;
    bool has_filled_memory;
};
