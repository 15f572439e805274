#include "profile/compare.h"

#include <string.h>

#include "profile/names.h"
#include "profile/remarks.h"
#include "profile/text/table.h"
#include "support/alloc.h"
#include "support/text.h"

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

/* A name that is made of an offset means the same only in the same build. */
static bool is_in_both(const struct comparison *c, enum side side, const struct profile_object *object)
{
    ARRAY_FOR_EACH (other, &c->profiles[NEW - side]->objects) {
        if (strcmp(other->name, object->name) == 0 && strcmp(other->build_id, object->build_id) == 0)
            return true;
    }
    return false;
}

/* The executables match whatever their names; but the sums of two test suites may merely start with different ones. */
static bool executables_match(const struct comparison *c)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct profile *own = c->profiles[side], *other = c->profiles[NEW - side];
        for (size_t row = 0; own->objects.count > 0 && row < other->objects.count; row++) {
            if (strcmp(own->objects.items[0].name, other->objects.items[row].name) == 0)
                return row == 0;
        }
    }
    return true;
}

static struct member member_for(const struct comparison *c, enum side side, uint32_t row, bool matches_executables)
{
    const struct profile_function *function = &c->profiles[side]->functions.items[row];
    const struct profile_object *object = profile_object_of(c->profiles[side], row);
    bool is_offset = function->is_unnamed && strstr(function->symbol, "+0x") && !is_in_both(c, side, object);
    bool is_executable = matches_executables && strcmp(object->name, c->profiles[side]->objects.items[0].name) == 0;

    return (struct member){
        .name = is_offset ? alloc_string(UNNAMED) : display_original_name(function->symbol),
        .object = display_text(is_executable ? "" : object->name),
        .side = side,
        .row = row,
    };
}

static void add_function(struct comparison *c, const struct member *first)
{
    bool shows_object = first->object[0] && !starts_with(first->name, first->object);

    *ARRAY_PUSH(&c->functions) = (struct compared_function){
        .name = alloc_string(first->name),
        .object = alloc_string(first->object),
        .label = alloc_printf("%s%s%s", first->name, shows_object ? " in " : "", shows_object ? first->object : ""),
        .symbol = c->profiles[first->side]->functions.items[first->row].symbol,
    };
}

static void match_functions(struct comparison *c)
{
    ARRAY(struct member) members = { 0 };
    bool matches_executables = executables_match(c);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        c->rows[side] = alloc_zeroed(c->profiles[side]->functions.count, sizeof *c->rows[side]);
        for (uint32_t row = 0; row < c->profiles[side]->functions.count; row++)
            *ARRAY_PUSH(&members) = member_for(c, side, row, matches_executables);
    }
    ARRAY_SORT(&members, compare_members);
    ARRAY_FOR_EACH (member, &members) {
        if (member == members.items || compare_members(member - 1, member) != 0)
            add_function(c, member);
        c->rows[member->side][member->row] = c->functions.count - 1;
        c->functions.items[c->functions.count - 1].has_run[member->side] = true;
    }
    ARRAY_FOR_EACH (member, &members) {
        free(member->name);
        free(member->object);
    }
    ARRAY_FREE(&members);
}

/* A call from one copy of a function to another is no new call of it. */
static void sum_side(struct comparison *c, enum side side)
{
    const struct profile *profile = c->profiles[side];
    const uint32_t *rows = c->rows[side];
    struct cost_table subtrees = profile_sum_subtrees(profile);
    bool *is_outermost = profile_find_outermost(profile, rows, c->functions.count);

    c->self[side] = cost_table_create(c->functions.count, c->event_count);
    c->inclusive[side] = cost_table_create(c->functions.count, c->event_count);
    c->total[side] = cost_table_create(1, c->event_count);
    for (size_t row = 0; row < profile->pcs.count; row++) {
        cost_row_add(&c->self[side], rows[profile->pcs.items[row].function], cost_row(&profile->pc_costs, row));
        cost_row_add(&c->total[side], 0, cost_row(&profile->pc_costs, row));
    }
    for (size_t row = 0; row < profile->nodes.count; row++) {
        const struct profile_node *node = &profile->nodes.items[row];
        if (node->arc == PROFILE_NONE)
            continue;

        const struct profile_arc *arc = &profile->arcs.items[node->arc];
        bool is_between_copies =
            arc->kind != ARC_ROOT && arc->caller != arc->callee && rows[arc->caller] == rows[arc->callee];
        if (is_outermost[row])
            cost_row_add(&c->inclusive[side], rows[arc->callee], cost_row(&subtrees, row));
        if (arc_enters(arc) && !is_between_copies)
            c->functions.items[rows[arc->callee]].calls[side] += node->entries;
    }
    free(is_outermost);
    free(subtrees.values);
}

void comparison_init(struct comparison *comparison, const struct profile *old, const struct profile *new)
{
    size_t shared = 0;

    while (shared < MIN(old->events.count, new->events.count) &&
           strcmp(old->events.items[shared], new->events.items[shared]) == 0)
        shared++;
    *comparison = (struct comparison){ { old, new }, .event_count = shared };
    match_functions(comparison);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        sum_side(comparison, side);
    remark_on_differences(comparison);
}

void comparison_free(struct comparison *comparison)
{
    ARRAY_FOR_EACH (function, &comparison->functions) {
        free(function->name);
        free(function->object);
        free(function->label);
    }
    ARRAY_FREE(&comparison->functions);
    ARRAY_FOR_EACH (remark, &comparison->remarks)
        free(*remark);
    ARRAY_FREE(&comparison->remarks);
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

/* Numbers the stacks of matched functions from 1. A step from one copy of a function to another stays on its stack. */
struct paths {
    struct map children;
    ARRAY(uint32_t) functions; /* The last of each. */
};

static uint32_t extend_path(struct paths *paths, uint32_t path, uint32_t function)
{
    uint64_t key = (uint64_t)path << 32 | function;

    if (path > 0 && path <= paths->functions.count && paths->functions.items[path - 1] == function)
        return path;
    if (!map_get(&paths->children, key)) {
        *ARRAY_PUSH(&paths->functions) = function;
        map_put(&paths->children, key, paths->functions.count);
    }
    return map_get(&paths->children, key);
}

uint64_t *comparison_old_costs(const struct comparison *comparison, const struct stacks *stacks, size_t event)
{
    const struct profile *old = comparison->profiles[OLD];
    struct cost_table subtrees = profile_sum_subtrees(old);
    uint64_t *by_path = alloc_zeroed(old->nodes.count + stacks->nodes.count + 1, sizeof *by_path);
    uint32_t *path_of = alloc_zeroed(MAX(old->nodes.count, stacks->nodes.count), sizeof *path_of);
    uint64_t *costs = alloc_zeroed(stacks->nodes.count, sizeof *costs);
    struct paths paths = { 0 };

    for (size_t row = 0; row < old->nodes.count; row++) {
        const struct profile_node *node = &old->nodes.items[row];
        uint32_t parent = node->parent == PROFILE_NONE ? 0 : path_of[node->parent];
        uint32_t function =
            node->arc == PROFILE_NONE ? PROFILE_NONE : comparison->rows[OLD][old->arcs.items[node->arc].callee];
        path_of[row] = extend_path(&paths, parent, function);
        by_path[path_of[row]] += path_of[row] != parent ? cost_row(&subtrees, row)[event] : 0;
    }

    path_of[0] = 0;
    costs[0] = cost_row(&comparison->total[OLD], 0)[event];
    for (size_t row = 1; row < stacks->nodes.count; row++) {
        const struct stack_node *node = &stacks->nodes.items[row];
        uint32_t function = node->function == PROFILE_NONE ? PROFILE_NONE : comparison->rows[NEW][node->function];
        path_of[row] = extend_path(&paths, path_of[node->parent], function);
        costs[row] = by_path[path_of[row]];

        /* A node within its parent's stack is taken to have changed as the whole did. */
        uint64_t whole = cost_row(&stacks->inclusive, node->parent)[event];
        if (path_of[row] == path_of[node->parent] && whole > 0)
            costs[row] = (uint128)costs[node->parent] * cost_row(&stacks->inclusive, row)[event] / whole;
    }

    map_free(&paths.children);
    ARRAY_FREE(&paths.functions);
    free(path_of);
    free(by_path);
    free(subtrees.values);
    return costs;
}

uint32_t comparison_colour(uint64_t old, uint64_t new)
{
    static const struct {
        double least_percent;
        uint32_t grown, shrunk;
    } shades[] = {
        { 25, 0xe8765c, 0x5ba3d6 },
        { 5, 0xf29e85, 0x8cbfe3 },
        { 1, 0xf8c2ae, 0xb5d6ec },
        { 0, 0xfbded2, 0xd6e8f4 },
    };
    const uint32_t grey = 0xe4e4e4;
    size_t shade = 0;

    if (old == new)
        return grey;
    while (old > 0 && percent_of(MAX(old, new) - MIN(old, new), old) < shades[shade].least_percent)
        shade++;
    return new > old ? shades[shade].grown : shades[shade].shrunk;
}

struct change_text change_amount(uint64_t old, uint64_t new)
{
    struct change_text change;

    snprintf(change.text, sizeof change.text, "%s%s",
             new == old  ? ""
             : new > old ? "+"
                         : "-",
             grouped(MAX(old, new) - MIN(old, new)).text);
    return change;
}

struct change_text change_percent(uint64_t old, uint64_t new)
{
    struct change_text change = { "new" };
    double percent = percent_of(MAX(old, new) - MIN(old, new), old);

    if (old == new)
        strcpy(change.text, "0%");
    else if (old > 0)
        snprintf(change.text, sizeof change.text, "%c%.*f%%", new > old ? '+' : '-', percent < 0.1 ? 4 : 2, percent);
    return change;
}
