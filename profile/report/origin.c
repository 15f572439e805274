/* Looks up where an instruction came from. */
#include "profile/report/origin.h"

#include "profile/names/names.h"
#include "support/base/alloc.h"

struct origin origin_of(const struct profile *profile, uint32_t place)
{
    if (place == LINES_NONE)
        return (struct origin){ .symbol = LINES_NONE };

    const struct source_place *row = &profile->lines.places.items[place];
    const struct source_file *file = row->file == LINES_NONE ? NULL : &profile->lines.files.items[row->file];
    return (struct origin){ file, row->line, row->symbol };
}

char *origin_function_name(const struct graph *graph, const struct profile_pc *pc)
{
    uint32_t symbol = origin_of(graph->profile, pc->place).symbol;

    if (symbol == LINES_NONE)
        return alloc_string(graph->functions[pc->function].label);
    return display_name(graph->profile->lines.symbols.items[symbol]);
}
