/* Calls a function map's operations, with the answers for a map that lacks them. */
#include "cpu/calls/functions/functions.h"

static bool follows_generated_code(const struct function_map *map)
{
    return map->operations && map->operations->reach;
}

struct function_range function_gap(uint64_t start, uint64_t end)
{
    return (struct function_range){
        .start = start,
        .end = end,
        .function = FUNCTION_UNKNOWN,
        .has_no_entry = true,
        .may_hold_several = true,
    };
}

struct function_range function_map_find(const struct function_map *map, uint64_t address)
{
    return map->operations ? map->operations->find(map, address) : function_gap(0, UINT64_MAX);
}

struct function_range function_map_reach(struct function_map *map, struct code_arrival arrival)
{
    return follows_generated_code(map) ? map->operations->reach(map, arrival) : function_map_find(map, arrival.target);
}

void function_map_report_block(struct function_map *map, struct code_range block, bool ends_in_call)
{
    map->operations->report_block(map, block, ends_in_call);
}

void function_map_report_flush(struct function_map *map, struct code_range flushed)
{
    if (follows_generated_code(map))
        map->operations->report_flush(map, flushed);
}
