/* Rebuilds every table of costs in a profile with other columns. */
#include "profile/model/event_order.h"

#include "support/base/alloc.h"

uint32_t profile_find_event(const struct profile *profile, const char *name)
{
    for (uint32_t event = 0; event < profile->events.count; event++) {
        if (strcmp(profile->events.items[event], name) == 0)
            return event;
    }
    return PROFILE_NONE;
}

static void keep_columns(struct cost_table *table, size_t rows, const uint32_t *columns, size_t count)
{
    struct cost_table kept = cost_table_create(rows, count);

    for (size_t row = 0; row < rows; row++) {
        for (size_t event = 0; event < count; event++)
            cost_row(&kept, row)[event] = cost_row(table, row)[columns[event]];
    }
    free(table->values);
    *table = kept;
}

void profile_keep_events(struct profile *profile, const text_list *names)
{
    struct profile_ledger *ledgers[] = { &profile->ledger, &profile->thread_ledger };
    uint32_t *columns = alloc_zeroed(names->count, sizeof *columns);
    text_list events = { 0 };

    for (size_t event = 0; event < names->count; event++) {
        columns[event] = profile_find_event(profile, names->items[event]);
        *ARRAY_PUSH(&events) = profile->events.items[columns[event]];
    }
    keep_columns(&profile->pc_costs, profile->pcs.count, columns, names->count);
    keep_columns(&profile->node_costs, profile->nodes.count, columns, names->count);
    keep_columns(&profile->share_costs, profile->shares.count, columns, names->count);
    for (size_t i = 0; i < COUNT(ledgers); i++) {
        keep_columns(&ledgers[i]->self, ledgers[i]->rows.count, columns, names->count);
        keep_columns(&ledgers[i]->inclusive, ledgers[i]->rows.count, columns, names->count);
    }
    ARRAY_FREE(&profile->events);
    profile->events = events;
    free(columns);
}

/* Lists the events of `own` that `other` counts too, or those that it does not. */
static void list_events(text_list *names, const struct profile *own, const struct profile *other, bool are_shared)
{
    ARRAY_FOR_EACH (name, &own->events) {
        if ((profile_find_event(other, *name) != PROFILE_NONE) == are_shared)
            *ARRAY_PUSH(names) = *name;
    }
}

void profiles_align_events(struct profile *old, struct profile *new)
{
    text_list old_names = { 0 }, new_names = { 0 };

    list_events(&old_names, new, old, true);
    list_events(&old_names, old, new, false);
    list_events(&new_names, new, old, true);
    list_events(&new_names, new, old, false);
    profile_keep_events(old, &old_names);
    profile_keep_events(new, &new_names);
    ARRAY_FREE(&old_names);
    ARRAY_FREE(&new_names);
}
