/*
 * A *link* is a jump or a call from one region to another. It is direct, so it costs one host instruction and no
 * lookup. The back end emits it with no target, and the driver aims it (see cpu/jit/driver/links.h).
 */
#pragma once

#include "cpu/jit/code/site.h"

struct link {
    const uint8_t *jump_end; /* The end of the host instruction that is to be aimed. */
    /*
     * Where the code for the transfer starts. All of that code depends on the function at the target, so a jump written
     * here replaces it. Null for the jump after a call, which leads to the block that the call returns to.
     */
    const uint8_t *patch_point;
    struct region_block *from;
    union {
        struct cached_block *target; /* The block that it leads to, until link_add. Null for the jump after a call. */
        struct link *next;           /* After link_add: the next link to the same block. */
    };
    uint8_t way; /* The enum block_way by which it leaves `from`. */
};

/* A site at which the engine follows a link's transfer afresh, and then has the code for the transfer replaced. */
static inline struct site link_replacing_site(const struct link *link, uint64_t target)
{
    return (struct site){
        .kind = SITE_EXIT,
        .way = link->way,
        .linking = LINK_BY_JUMP,
        .is_counted = true,
        .block = link->from,
        .target = target,
        .patch_point = link->patch_point,
    };
}
