/* Gives each instruction a key by the unit, and adds up those with equal keys. */
#include "profile/report/breakdown.h"

#include "profile/report/origin.h"
#include "support/base/alloc.h"

/* Code with no line falls back on a coarser unit: its function or its object. The top bit keeps those keys apart. */
static uint64_t key_of(const struct profile *profile, const struct profile_pc *pc, enum report_unit unit)
{
    const uint64_t coarse = (uint64_t)1 << 63;
    struct origin origin = origin_of(profile, pc->place);
    uint64_t file = origin.file ? origin.file - profile->lines.files.items : 0;
    uint32_t object = profile->functions.items[pc->function].object;

    switch (unit) {
    case BY_PC:
        return pc - profile->pcs.items;
    case BY_LINE:
        return origin.file ? file << 32 | origin.line : coarse | pc->function;
    case BY_INLINE:
        return origin.symbol != LINES_NONE ? origin.symbol : coarse | pc->function;
    case BY_FILE:
        return origin.file ? file : coarse | object;
    default:
        return object;
    }
}

static bool passes_filters(const struct report *report, const struct profile_pc *pc)
{
    const struct source_file *file = origin_of(report->profile, pc->place).file;
    const bool *files = report->options.files;

    return report_shows_function(report, pc->function) &&
           (!files || (file && files[file - report->profile->lines.files.items]));
}

/*
 * For each object, whether it has a function whose own cost is inexact. Narrowing may have left such a function no rows
 * in `pcs`, so looking at the instructions alone would miss it.
 */
static bool *find_inexact_objects(const struct profile *profile)
{
    bool *is_inexact = alloc_zeroed(profile->objects.count, sizeof *is_inexact);

    ARRAY_FOR_EACH (function, &profile->functions)
        is_inexact[function->object] |= function->precision == INEXACT_ALL;
    return is_inexact;
}

void breakdown_init(struct breakdown *breakdown, const struct report *report)
{
    const struct profile *profile = report->profile;
    struct map rows = { 0 }; /* From a key to its row plus 1. */
    bool *inexact_objects = find_inexact_objects(profile);
    bool is_coarse = report->options.unit == BY_OBJECT || report->options.unit == BY_FILE;

    *breakdown = (struct breakdown){
        .unit = report->options.unit,
        .costs = cost_table_create(profile->pcs.count, profile->events.count),
        .is_inexact = alloc_zeroed(profile->pcs.count, sizeof(bool)),
    };
    ARRAY_FOR_EACH (pc, &profile->pcs) {
        if (!passes_filters(report, pc))
            continue;

        uint64_t key = key_of(profile, pc, breakdown->unit);
        if (!map_get(&rows, key)) {
            *ARRAY_PUSH(&breakdown->rows) = pc;
            map_put(&rows, key, breakdown->rows.count);
        }

        const struct profile_function *function = &profile->functions.items[pc->function];
        size_t row = map_get(&rows, key) - 1;
        cost_row_add(&breakdown->costs, row, cost_row(&profile->pc_costs, pc - profile->pcs.items));
        breakdown->is_inexact[row] |=
            is_coarse ? inexact_objects[function->object] : function->precision == INEXACT_ALL;
    }
    free(inexact_objects);
    map_free(&rows);
}

void breakdown_free(struct breakdown *breakdown)
{
    ARRAY_FREE(&breakdown->rows);
    free(breakdown->costs.values);
    free(breakdown->is_inexact);
}
