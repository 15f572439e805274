/*
 * Copy on write between address spaces that all live in one host process. Private pages move once into a file in
 * memory, the snapshot, which is never written there again. Parent and child both map them MAP_PRIVATE, and the host
 * copies a page for whichever stores to it.
 *
 * None of this shows in a space's regions, which go on saying that the pages are anonymous. So whatever replaces,
 * discards or moves anonymous pages has to say so here. The snapshot lets go of pages that no space maps any more.
 */
#pragma once

#include "support/base/bits.h"
#include "support/containers/range_map.h"

/* A range of a space, inside regions that are not backed, that maps the space's snapshot. */
struct snapshot_view {
    uint64_t start, end;
    uint64_t offset; /* Where `start` lies in the snapshot. */
};

/* What one address space has of a snapshot. When zeroed, it has nothing. */
struct snapshot_user {
    struct memory_snapshot *file; /* Null until a fork has shared private pages. */
    struct range_map views;       /* Of struct snapshot_view. */
};

/*
 * Moves readable, anonymous pages, which lie at `home` on the host, into the snapshot, and maps them again with the
 * given host protection. It stops where the host has no room or no descriptor for them, and returns how far it got. The
 * range keeps its bytes either way.
 */
uint64_t snapshot_take(struct snapshot_user *user, uint8_t *home, uint64_t start, uint64_t end, int protection);
/* Gives a child, at `home`, the views that its parent has in a range, without what the parent has stored to them since.
 */
bool snapshot_inherit(struct snapshot_user *child, const struct snapshot_user *parent, uint8_t *home, uint64_t start,
                      uint64_t end, int protection);

/* Records that the range has been mapped anew. */
void snapshot_forget(struct snapshot_user *user, uint64_t start, uint64_t end);
/* Records that the host has moved pages, over whatever was at `to`. Their old place must still be forgotten. */
void snapshot_record_move(struct snapshot_user *user, uint64_t from, uint64_t to, uint64_t size);
/* Gives up all views, for a space that ends. */
void snapshot_leave(struct snapshot_user *user);
