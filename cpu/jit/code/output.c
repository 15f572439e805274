/* The bookkeeping that goes with compiled code, whatever the host. */
#include "cpu/jit/code/output.h"

uint64_t *emitted_counter(struct emitted *emitted, struct code_memory *code, struct region *region, struct edge *edge)
{
    if (!edge->counter) {
        int32_t instructions = (int32_t)flow_edge_cost(edge).instructions;
        edge->counter = code_data(code, sizeof *edge->counter);
        *ARRAY_PUSH(&emitted->counters) =
            (struct edge_counter){ edge->counter, region, instructions, edge->is_side_exit };
    }
    return edge->counter;
}

struct target_cache *emitted_new_cache(struct emitted *emitted, struct code_memory *code, bool keys_are_near)
{
    struct target_cache *cache = code_data(code, sizeof *cache);

    target_cache_init(cache, keys_are_near);
    return *ARRAY_PUSH(&emitted->caches) = cache;
}

struct code_marks emitted_mark(const struct code_memory *code)
{
    struct code_marks marks;

    for (unsigned area = 0; area < AREA_COUNT; area++)
        marks.next[area] = code_next_in(code, area);
    return marks;
}

void emitted_report(struct emitted *emitted, const struct code_memory *code, const struct jit_watcher *watcher,
                    const struct block *block, struct code_marks since)
{
    for (unsigned area = 0; area < AREA_COUNT; area++) {
        size_t size = code_next_in(code, area) - since.next[area];
        enum code_role role = area == AREA_HOT ? CODE_MAIN : CODE_SIDE;
        *(role == CODE_MAIN ? &emitted->main_bytes : &emitted->side_bytes) += size;
        if (watcher && size > 0)
            watcher->code_emitted(watcher->owner, block ? role : CODE_RUNTIME, block, since.next[area], size);
    }
}
