/* Adds rows to a ledger, and puts them in order. */
#include "profile/model/ledger.h"

#include "support/base/alloc.h"
#include "support/containers/sort.h"

void profile_ledger_add(struct profile_ledger *ledger, size_t event_count, struct ledger_row row, const uint64_t *self,
                        const uint64_t *inclusive)
{
    size_t index = ledger->rows.count, capacity = ledger->rows.capacity;

    *ARRAY_PUSH(&ledger->rows) = row;
    /* The tables of costs grow in step with `rows`, and always have room for its whole capacity. */
    if (ledger->rows.capacity != capacity) {
        ledger->self.event_count = ledger->inclusive.event_count = event_count;
        ledger->self.values = alloc_resize(ledger->self.values, ledger->rows.capacity, event_count * sizeof *self);
        ledger->inclusive.values =
            alloc_resize(ledger->inclusive.values, ledger->rows.capacity, event_count * sizeof *inclusive);
    }
    for (size_t event = 0; event < event_count; event++) {
        cost_row(&ledger->self, index)[event] = self[event];
        cost_row(&ledger->inclusive, index)[event] = row.nesting == NESTING_RECURSIVE ? 0 : inclusive[event];
    }
}

void profile_ledger_copy(struct profile_ledger *ledger, const struct profile_ledger *other, size_t row, uint32_t thread,
                         uint32_t arc)
{
    struct ledger_row copy = other->rows.items[row];

    copy.thread = thread;
    copy.arc = arc;
    profile_ledger_add(ledger, other->self.event_count, copy, cost_row(&other->self, row),
                       cost_row(&other->inclusive, row));
}

static bool last_row_is_empty(const struct profile_ledger *ledger)
{
    size_t last = ledger->rows.count - 1;
    uint64_t any = ledger->rows.items[last].entries;

    for (size_t event = 0; event < ledger->self.event_count; event++)
        any |= cost_row(&ledger->self, last)[event] | cost_row(&ledger->inclusive, last)[event];
    return any == 0;
}

void profile_ledger_normalise(struct profile_ledger *ledger)
{
    size_t count = ledger->rows.count;
    uint64_t *keys = alloc_zeroed(count, sizeof *keys);
    struct profile_ledger sum = { 0 };

    for (size_t i = 0; i < count; i++) {
        const struct ledger_row *row = &ledger->rows.items[i];
        /* Rows with no thread come first, because PROFILE_NONE plus 1 wraps to 0. */
        keys[i] = ((uint64_t)(row->thread + 1) << 32) + (uint64_t)row->arc * NESTING_COUNT + row->nesting;
    }

    uint32_t *order = sort_order(keys, count);
    for (size_t i = 0; i < count;) {
        uint32_t first = order[i];
        size_t last = sum.rows.count;
        profile_ledger_copy(&sum, ledger, first, ledger->rows.items[first].thread, ledger->rows.items[first].arc);
        for (i++; i < count && keys[order[i]] == keys[first]; i++) {
            sum.rows.items[last].entries += ledger->rows.items[order[i]].entries;
            cost_row_add(&sum.self, last, cost_row(&ledger->self, order[i]));
            cost_row_add(&sum.inclusive, last, cost_row(&ledger->inclusive, order[i]));
        }
        if (last_row_is_empty(&sum))
            sum.rows.count--;
    }
    free(order);
    free(keys);
    profile_ledger_free(ledger);
    *ledger = sum;
}

void profile_ledger_free(struct profile_ledger *ledger)
{
    free(ledger->rows.items);
    free(ledger->self.values);
    free(ledger->inclusive.values);
    *ledger = (struct profile_ledger){ 0 };
}
