/* Keeps one copy of each arc, and numbers the arcs, their callees and the families of those. */
#include "cpu/calls/tree/arcs.h"

#include <assert.h>

static_assert(sizeof(struct call_arc) == 64, "an arc fills one cache line");

void call_arcs_free(struct call_arcs *arcs)
{
    arena_free(&arcs->store);
    ARRAY_FREE(&arcs->chunks);
    map_free(&arcs->by_key);
    map_free(&arcs->callees);
    map_free(&arcs->counts_out);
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
    arc.id = arcs->count;
    arc.last_out = arc.last_joined = 0;
    arc.ordinal = map_get(&arcs->counts_out, arc.caller);
    map_put(&arcs->counts_out, arc.caller, arc.ordinal + 1);

    if (arc.id % ARCS_PER_CHUNK == 0)
        *ARRAY_PUSH(&arcs->chunks) = arena_take_aligned(&arcs->store, sizeof arc, ARCS_PER_CHUNK * sizeof arc);

    struct call_arc *copy = call_arcs_at(arcs, arcs->count++);
    *copy = arc;
    map_put_pointer(&arcs->by_key, key, copy);
    number_callee(arcs, copy);
    return copy;
}

struct call_arc *call_arcs_join(struct call_arcs *arcs, struct call_arc *in, struct call_arc *out)
{
    if (in->last_out == out->id + 1)
        return call_arcs_at(arcs, in->last_joined - 1);

    struct call_arc joined = *out;
    joined.caller = in->caller;
    joined.site = in->site;
    joined.passes_on = false;
    /*
     * A stub's jump does not change how it was entered, so a call through a stub stays a call, and a slide a slide. The
     * way out decides only if it is a call, or if the stub was entered by a tail call.
     */
    if (in->kind != ARC_TAIL_CALL && out->kind != ARC_CALL)
        joined.kind = in->kind;

    struct call_arc *added = call_arcs_add(arcs, joined);
    in->last_out = out->id + 1;
    in->last_joined = added->id + 1;
    return added;
}
