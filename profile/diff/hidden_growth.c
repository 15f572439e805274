/* Works out the worst case for two ways in which a target's cost can hide: inlined unseen, or done by other threads. */
#include "profile/diff/hidden_growth.h"

#include "profile/graph/reach.h"
#include "profile/graph/tree.h"
#include "support/base/alloc.h"

static uint64_t growth_of(int64_t change)
{
    return change > 0 ? (uint64_t)change : 0;
}

/* ---- Inlined where nothing says so ---- */

/* What is known of one of the comparison's functions. */
struct evidence {
    size_t instructions[SIDE_COUNT]; /* How many different instructions of it ran. */
    bool is_reached;                 /* It is part of the target, or the target can lead to it. */
    bool may_hide_copy;              /* It may have gained an inlined copy of the target, which nothing shows. */
};

static bool is_old_build(const struct comparison *c, const struct profile_object *object)
{
    ARRAY_FOR_EACH (old, &c->profiles[OLD]->objects) {
        if (object->build_id[0] && strcmp(old->build_id, object->build_id) == 0)
            return true;
    }
    return false;
}

/* Flags the new profile's objects that hold some of the target, were built again, and do not say what is inlined. */
static bool *find_opaque_objects(const struct comparison *c, const struct target_code *code)
{
    const struct profile *profile = c->profiles[NEW];
    bool *is_opaque = alloc_zeroed(profile->objects.count, sizeof *is_opaque);

    for (uint32_t row = 0; row < profile->functions.count; row++) {
        const struct profile_object *object = profile_object_of(profile, row);
        if (code->functions[row] && object->arch[0] && !is_old_build(c, object))
            is_opaque[profile->functions.items[row].object] = true;
    }
    ARRAY_FOR_EACH (pc, &profile->pcs) {
        if (profile_shows_inlining(profile, pc))
            is_opaque[profile->functions.items[pc->function].object] = false;
    }
    return is_opaque;
}

static void add_evidence(const struct comparison *c, enum side side, const struct target_code *code,
                         struct evidence *functions)
{
    const struct profile *profile = c->profiles[side];
    bool *is_reached = reach_from(profile, code->functions, REACH_CALLEES);

    for (size_t row = 0; row < profile->functions.count; row++)
        functions[c->rows[side][row]].is_reached |= is_reached[row];
    ARRAY_FOR_EACH (pc, &profile->pcs)
        functions[c->rows[side][pc->function]].instructions[side]++;
    free(is_reached);
}

/* A function may hide a new copy if its number of distinct instructions changed, and it ran more instructions. */
static struct evidence *gather_evidence(const struct comparison *c, const struct target_code code[SIDE_COUNT])
{
    const struct profile *profile = c->profiles[NEW];
    struct evidence *functions = alloc_zeroed(c->functions.count, sizeof *functions);
    bool *is_opaque = find_opaque_objects(c, &code[NEW]);

    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_evidence(c, side, &code[side], functions);
    for (size_t row = 0; row < profile->functions.count; row++) {
        struct evidence *evidence = &functions[c->rows[NEW][row]];
        evidence->may_hide_copy |= is_opaque[profile->functions.items[row].object] && !code[NEW].functions[row] &&
                                   evidence->instructions[NEW] != evidence->instructions[OLD] &&
                                   change_in(c->self, c->rows[NEW][row], EVENT_INSTRUCTIONS) > 0;
    }
    free(is_opaque);
    return functions;
}

/*
 * If any function may hide an inlined copy of the target, then at worst all growth belongs to that copy and to what it
 * calls. Functions that the target does not reach each add their own growth. Those that it reaches may pass cost among
 * themselves, so they add only what their sum has grown beyond `seen`.
 *
 * For a limit on calls, each hidden call takes at least one instruction of the function that it is inlined in. So that
 * function's growth in instructions bounds their number.
 */
void hidden_growth_find_inlined(const struct comparison *c, const struct target_code code[SIDE_COUNT], size_t event,
                                int64_t seen, struct hidden_growth *growth)
{
    struct evidence *functions = gather_evidence(c, code);
    uint64_t hidden = 0; /* The growth of the functions that the target does not reach. */
    int64_t reached = 0; /* The net change of those that it reaches. */
    int64_t largest = 0; /* The most instructions that a function which may hide a copy has gained. */

    for (size_t row = 0; row < c->functions.count; row++) {
        const struct evidence *evidence = &functions[row];
        int64_t instructions = evidence->may_hide_copy ? change_in(c->self, row, EVENT_INSTRUCTIONS) : 0;

        if (instructions > largest) {
            largest = instructions;
            growth->container = c->functions.items[row].label;
        }
        if (event == CALLS_AS_EVENT)
            hidden += evidence->is_reached ? 0 : instructions;
        else if (evidence->is_reached)
            reached += change_in(c->self, row, event);
        else
            hidden += growth_of(change_in(c->self, row, event));
    }
    if (largest > 0)
        growth->inlined = hidden + (event == CALLS_AS_EVENT ? 0 : growth_of(reached - seen));
    free(functions);
}

/* ---- Handed to other threads ---- */

/* A profile keeps only the instructions and cycles of what --only left out. Instructions stand in for other events. */
uint64_t hidden_growth_while_waiting(const struct comparison *c, size_t event)
{
    size_t kept = event < EVENT_BASIC_COUNT ? event : EVENT_INSTRUCTIONS;
    return growth_of(
        (int64_t)(c->profiles[NEW]->uncounted_in_waits[kept] - c->profiles[OLD]->uncounted_in_waits[kept]));
}

/* The state of cost_of_other_threads. */
struct thread_costs {
    const struct profile *profile;
    bool *holds_target; /* For each function: it is in the target, or has some of the target inlined. */
    bool *is_inside;    /* For each node: it lies below one of the target's functions, as a forked child may. */
    struct thread_cost {
        uint64_t outside; /* The thread's cost in nodes that are not inside the target. */
        bool calls_target;
    } * threads;
};

static void add_to_thread(struct thread_costs *s, struct profile_share share, uint64_t cost)
{
    uint32_t function = profile_node_function(s->profile, share.node);

    s->threads[share.thread].calls_target |= function != PROFILE_NONE && s->holds_target[function] && share.entries > 0;
    s->threads[share.thread].outside += s->is_inside[share.node] ? 0 : cost;
}

/* The cost of the threads that never called the target. A sum has no threads, so there each root stands for one. */
static uint64_t cost_of_other_threads(const struct profile *profile, const struct target_code *code, size_t event)
{
    size_t thread_count = profile->shares.count > 0 ? profile->threads.count : profile->nodes.count;
    struct thread_costs s = {
        .profile = profile,
        .holds_target = alloc_copy(code->functions, profile->functions.count * sizeof(bool)),
        .is_inside = profile_find_nodes_within(profile, code->functions),
        .threads = alloc_zeroed(thread_count, sizeof *s.threads),
    };
    uint64_t cost = 0;

    ARRAY_FOR_EACH (pc, &profile->pcs)
        s.holds_target[pc->function] |= profile_pc_is_at(pc, code->places);
    for (uint32_t row = 0, root = 0; row < profile->nodes.count; row++) {
        const struct profile_node *node = &profile->nodes.items[row];

        root = node->parent == PROFILE_NONE ? row : root;
        if (profile->shares.count == 0)
            add_to_thread(&s, (struct profile_share){ .node = row, .thread = root, .entries = node->entries },
                          cost_row(&profile->node_costs, row)[event]);
    }
    for (size_t row = 0; row < profile->shares.count; row++)
        add_to_thread(&s, profile->shares.items[row], cost_row(&profile->share_costs, row)[event]);
    for (size_t thread = 0; thread < thread_count; thread++)
        cost += s.threads[thread].calls_target ? 0 : s.threads[thread].outside;

    free(s.threads);
    free(s.is_inside);
    free(s.holds_target);
    return cost;
}

uint64_t hidden_growth_in_threads(const struct comparison *c, const struct target_code code[SIDE_COUNT], size_t event)
{
    uint64_t old = cost_of_other_threads(c->profiles[OLD], &code[OLD], event);
    uint64_t new = cost_of_other_threads(c->profiles[NEW], &code[NEW], event);

    return growth_of((int64_t)(new - old)) + hidden_growth_while_waiting(c, event);
}
