/* Matches the functions of two profiles, adds up their costs on each side, and ranks the changes. */
#include "profile/diff/compare.h"

#include <string.h>

#include "profile/analysis/groups.h"
#include "profile/diff/remarks.h"
#include "profile/diff/shared_names.h"
#include "profile/graph/tree.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

#define UNNAMED "(code with no name)"

/* One function of one profile. */
struct member {
    char *name, *object;
    enum side side;
    uint32_t row;
};

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = strcmp(a->object, b->object);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Whether the other profile has the same build of an object. Only then does a name made of an offset mean the same. */
static bool is_in_both(const struct comparison *c, enum side side, const struct profile_object *object)
{
    ARRAY_FOR_EACH (other, &c->profiles[other_side(side)]->objects) {
        if (strcmp(other->name, object->name) == 0 && strcmp(other->build_id, object->build_id) == 0)
            return true;
    }
    return false;
}

/*
 * Whether to take the two profiles' first objects for one program. They usually are, even under different names. They
 * are not if one's name is that of a later object in the other profile, as when two sums of a test suite start with
 * different programs.
 */
static bool executables_match(const struct comparison *c)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct profile *own = c->profiles[side], *other = c->profiles[other_side(side)];
        for (size_t row = 0; own->objects.count > 0 && row < other->objects.count; row++) {
            if (strcmp(own->objects.items[0].name, other->objects.items[row].name) == 0)
                return row == 0;
        }
    }
    return true;
}

static struct member member_for(const struct comparison *c, const shared_names *shared, enum side side, uint32_t row,
                                bool matches_executables)
{
    const struct profile_function *function = &c->profiles[side]->functions.items[row];
    const struct profile_object *object = profile_object_of(c->profiles[side], row);
    /* Names made of offsets cannot be matched across builds, so all such code of an object counts as one function. */
    bool is_offset = function->is_unnamed && strstr(function->symbol, "+0x") && !is_in_both(c, side, object);
    bool is_executable = matches_executables && strcmp(object->name, c->profiles[side]->objects.items[0].name) == 0;

    return (struct member){
        .name = is_offset ? alloc_string(UNNAMED) : shared_names_leader(shared, function->symbol),
        .object = display_text(is_executable ? "" : object->name),
        .side = side,
        .row = row,
    };
}

static void add_function(struct comparison *c, const struct member *first)
{
    *ARRAY_PUSH(&c->functions) = (struct compared_function){
        .name = alloc_string(first->name),
        .object = alloc_string(first->object),
        .symbol = c->profiles[first->side]->functions.items[first->row].symbol,
    };
}

static void set_label(struct compared_function *function)
{
    /* A name such as libc.so.6+0x1f20 shows its object already. */
    bool shows_object = function->object[0] && !starts_with(function->name, function->object);
    char *title = aliases_title(function->aliases, function->name);

    function->label = alloc_printf("%s%s%s", title, shows_object ? " in " : "", shows_object ? function->object : "");
    free(title);
}

static void match_functions(struct comparison *c)
{
    ARRAY(struct member) members = { 0 };
    bool matches_executables = executables_match(c);
    shared_names shared = shared_names_find(c->profiles[OLD], c->profiles[NEW]);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        c->rows[side] = alloc_zeroed(c->profiles[side]->functions.count, sizeof *c->rows[side]);
        for (uint32_t row = 0; row < c->profiles[side]->functions.count; row++)
            *ARRAY_PUSH(&members) = member_for(c, &shared, side, row, matches_executables);
    }
    ARRAY_SORT(&members, compare_members);
    ARRAY_FOR_EACH (member, &members) {
        if (member == members.items || compare_members(member - 1, member) != 0)
            add_function(c, member);
        c->rows[member->side][member->row] = c->functions.count - 1;
        c->functions.items[c->functions.count - 1].has_run[member->side] = true;
        shared_names_add_member(&c->functions.items[c->functions.count - 1].aliases, member->name,
                                &c->profiles[member->side]->functions.items[member->row]);
    }
    ARRAY_FOR_EACH (function, &c->functions)
        set_label(function);
    shared_names_free(&shared);
    ARRAY_FOR_EACH (member, &members) {
        free(member->name);
        free(member->object);
    }
    ARRAY_FREE(&members);
}

/* A call from one copy of a function to another is no new call of it. */
static void add_calls(struct comparison *c, enum side side, uint32_t arc_row, uint64_t entries)
{
    const struct profile_arc *arc = &c->profiles[side]->arcs.items[arc_row];
    const uint32_t *rows = c->rows[side];
    bool is_between_copies =
        arc->kind != ARC_ROOT && arc->caller != arc->callee && rows[arc->caller] == rows[arc->callee];

    if (arc_enters(arc) && !is_between_copies)
        c->functions.items[rows[arc->callee]].calls[side] += entries;
}

static void sum_side(struct comparison *c, enum side side)
{
    const struct profile *profile = c->profiles[side];
    const uint32_t *rows = c->rows[side];
    struct group_costs groups = profile_sum_groups(profile, rows, c->functions.count);

    c->self[side] = cost_table_create(c->functions.count, c->event_count);
    c->inclusive[side] = cost_table_create(c->functions.count, c->event_count);
    c->total[side] = cost_table_create(1, c->event_count);
    for (size_t row = 0; row < profile->pcs.count; row++) {
        cost_row_add(&c->self[side], rows[profile->pcs.items[row].function], cost_row(&profile->pc_costs, row));
        cost_row_add(&c->total[side], 0, cost_row(&profile->pc_costs, row));
    }
    for (size_t row = 0; row < c->functions.count; row++) {
        cost_row_add(&c->inclusive[side], row, cost_row(&groups.inclusive, row));
        c->functions.items[row].has_inexact_inclusive |= groups.is_inexact[row];
    }

    uint64_t *entries = profile_count_arc_entries(profile);
    for (uint32_t arc = 0; arc < profile->arcs.count; arc++)
        add_calls(c, side, arc, entries[arc]);
    free(entries);
    group_costs_free(&groups);
}

static bool has_inexact_inclusive(const struct comparison *c)
{
    ARRAY_FOR_EACH (function, &c->functions) {
        if (function->has_inexact_inclusive)
            return true;
    }
    return false;
}

void comparison_init(struct comparison *comparison, const struct profile *old, const struct profile *new)
{
    size_t shared = 0;

    while (shared < MIN(old->events.count, new->events.count) &&
           strcmp(old->events.items[shared], new->events.items[shared]) == 0)
        shared++;
    *comparison = (struct comparison){ .profiles = { [OLD] = old, [NEW] = new }, .event_count = shared };
    match_functions(comparison);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        sum_side(comparison, side);
    remark_on_differences(&comparison->remarks, comparison->profiles);
    if (has_inexact_inclusive(comparison))
        remarks_add(&comparison->remarks,
                    "A run had no room for all its stacks, so the inclusive costs that have a ~ are inexact.");
}

void comparison_free(struct comparison *comparison)
{
    ARRAY_FOR_EACH (function, &comparison->functions) {
        free(function->aliases.symbols);
        free(function->name);
        free(function->object);
        free(function->label);
    }
    ARRAY_FREE(&comparison->functions);
    owned_texts_free(&comparison->remarks);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(comparison->rows[side]);
        free(comparison->self[side].values);
        free(comparison->inclusive[side].values);
        free(comparison->total[side].values);
    }
}

struct ranked_event {
    const struct comparison *comparison;
    size_t event;
};

static int compare_changes(const void *left, const void *right, void *context)
{
    const struct ranked_event *by = context;
    const struct comparison *c = by->comparison;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = COMPARE(llabs(change_in(c->self, b, by->event)), llabs(change_in(c->self, a, by->event)));

    if (order == 0)
        order = COMPARE(llabs(change_in(c->inclusive, b, by->event)), llabs(change_in(c->inclusive, a, by->event)));
    return order != 0 ? order : COMPARE(a, b);
}

row_list comparison_rank(const struct comparison *comparison, size_t event)
{
    row_list rows = { 0 };

    for (uint32_t row = 0; row < comparison->functions.count; row++) {
        const struct compared_function *function = &comparison->functions.items[row];
        if (change_in(comparison->self, row, event) != 0 || change_in(comparison->inclusive, row, event) != 0 ||
            function->calls[OLD] != function->calls[NEW] || function->has_run[OLD] != function->has_run[NEW])
            *ARRAY_PUSH(&rows) = row;
    }
    if (rows.count > 0)
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_changes,
                &(struct ranked_event){ comparison, event });
    return rows;
}
