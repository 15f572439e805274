#include "cpu/calls/arcs.h"

#include "support/alloc.h"

enum {
    ARCS_PER_CHUNK = 256,
};

void call_arcs_free(struct call_arcs *arcs)
{
    for (size_t id = 0; id < arcs->by_id.count; id += ARCS_PER_CHUNK)
        free(arcs->by_id.items[id]);
    ARRAY_FREE(&arcs->by_id);
    map_free(&arcs->by_key);
    map_free(&arcs->callees);
    map_free(&arcs->first_of_family);
}

static bool is_same_arc(const struct call_arc *a, const struct call_arc *b)
{
    return a->kind == b->kind && a->caller == b->caller && a->callee == b->callee && a->site == b->site &&
           a->target == b->target && a->root_kind == b->root_kind && a->callee_role == b->callee_role &&
           a->passes_on == b->passes_on;
}

static void number_callee(struct call_arcs *arcs, struct call_arc *arc)
{
    const struct call_arc *first = map_get_pointer(&arcs->callees, arc->callee);

    if (first) {
        arc->callee_index = first->callee_index;
        arc->family_index = first->family_index;
        return;
    }
    arc->callee_index = arc->family_index = arcs->callees.count;
    map_put_pointer(&arcs->callees, arc->callee, arc);
    if (!arcs->families.key_of)
        return;

    uint64_t key = arcs->families.key_of(arcs->families.context, arc->callee);
    const struct call_arc *relative = map_get_pointer(&arcs->first_of_family, key);
    if (relative)
        arc->family_index = relative->family_index;
    else
        map_put_pointer(&arcs->first_of_family, key, arc);
}

struct call_arc *call_arcs_add(struct call_arcs *arcs, struct call_arc arc)
{
    uint64_t key = arc.site << 32 ^ arc.target;

    arc.next_with_key = map_get_pointer(&arcs->by_key, key);
    for (struct call_arc *known = arc.next_with_key; known; known = known->next_with_key) {
        if (is_same_arc(known, &arc))
            return known;
    }
    arc.id = arcs->by_id.count;
    arc.last_out = arc.last_joined = NULL;

    struct call_arc *copy =
        arc.id % ARCS_PER_CHUNK ? arcs->by_id.items[arc.id - 1] + 1 : alloc_resize(NULL, ARCS_PER_CHUNK, sizeof arc);
    *copy = arc;
    *ARRAY_PUSH(&arcs->by_id) = copy;
    map_put_pointer(&arcs->by_key, key, copy);
    number_callee(arcs, copy);
    return copy;
}

struct call_arc *call_arcs_join(struct call_arcs *arcs, struct call_arc *in, struct call_arc *out)
{
    if (in->last_out == out)
        return in->last_joined;

    struct call_arc joined = *out;
    joined.caller = in->caller;
    joined.site = in->site;
    joined.passes_on = false;
    if (in->kind != ARC_TAIL_CALL && out->kind != ARC_CALL)
        joined.kind = in->kind;
    in->last_out = out;
    in->last_joined = call_arcs_add(arcs, joined);
    return in->last_joined;
}
