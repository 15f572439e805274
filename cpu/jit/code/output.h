/*
 * What comes with a piece of compiled code: its links, and the tables that it needs at run time. A back end only lists
 * them, and the driver takes them in later. So emitting changes nothing that the engine is using, and another thread
 * can do it.
 */
#pragma once

#include "cpu/jit/code/link.h"
#include "cpu/jit/code/memory.h"
#include "cpu/jit/code/target_cache.h"
#include "cpu/jit/plan/flow.h"
#include "cpu/jit/watcher.h"

typedef ARRAY(struct access_site) access_list; /* In order of address. */

/* A zeroed one is empty. */
struct emitted {
    ARRAY(struct link) links;
    access_list accesses[AREA_COUNT];
    edge_counter_list counters;
    ARRAY(struct target_cache *) caches;
    size_t main_bytes, side_bytes; /* The size of the code in the hot area, and in the others. */
    bool is_code_memory_full;      /* The part that the code went into may have no room for another region. */
};

/* The counter of an edge outside the spanning tree. It is made the first time that code needs it. */
uint64_t *emitted_counter(struct emitted *emitted, struct code_memory *code, struct region *region, struct edge *edge);

/* A new, empty target cache in the code's data. */
struct target_cache *emitted_new_cache(struct emitted *emitted, struct code_memory *code, bool keys_are_near);

/* How far each area had been filled at some moment. */
struct code_marks {
    const uint8_t *next[AREA_COUNT];
};

struct code_marks emitted_mark(const struct code_memory *code);

/*
 * Adds up the size of the code since the marks, and shows it to the watcher if there is one. The block is null for the
 * routines that all blocks share.
 */
void emitted_report(struct emitted *emitted, const struct code_memory *code, const struct jit_watcher *watcher,
                    const struct block *block, struct code_marks since);
