/* Keeps the placements of an address space disjoint, and maps their addresses to functions. */
#include "loader/catalog/placements.h"

#include "loader/catalog/catalog.h"

/* Adds the part of a placement that lies between two addresses, if there is any. */
static void add_part(struct range_map *placements, struct placement placement, uint64_t start, uint64_t end)
{
    placement.start = MAX(placement.start, start);
    placement.end = MIN(placement.end, end);
    if (placement.start < placement.end)
        placements_add(placements, placement);
}

void placements_add(struct range_map *placements, struct placement placement)
{
    placements_remove(placements, (struct code_range){ placement.start, placement.end }, NULL);
    range_map_add(placements, &placement, sizeof placement);
}

void placements_remove(struct range_map *placements, struct code_range range, struct range_map *removed)
{
    for (struct placement *item; (item = range_map_from(placements, range.start)) && item->start < range.end;) {
        struct placement whole = *item;

        range_map_remove(placements, item);
        add_part(placements, whole, 0, range.start);
        add_part(placements, whole, range.end, UINT64_MAX);
        if (removed && whole.object)
            add_part(removed, whole, range.start, range.end);
    }
}

struct range_map placements_copy(const struct range_map *placements)
{
    struct range_map copy = { 0 };

    RANGE_MAP_FOR_EACH (const struct placement, placement, placements)
        range_map_add(&copy, placement, sizeof *placement);
    return copy;
}

struct function_range placement_find(const struct placement *placement, uint64_t address)
{
    if (!placement->object)
        return (struct function_range){ placement->start, placement->end, .role = ROLE_STUB };

    const struct image *image = placement->object->image;
    uint64_t bias = placement->bias;
    size_t index = image_first_function_from(image, address - bias);
    if (index == image->functions.count)
        return function_gap(address, placement->end);

    const struct image_function *function = &image->functions.items[index];
    if (function->start > address - bias)
        return function_gap(address, MIN(function->start + bias, placement->end));

    /* Compares how far the address lies into the function with how far it lies into the placement. */
    bool starts_before_placement = address - bias - function->start > address - placement->start;
    return (struct function_range){
        .start = starts_before_placement ? placement->start : function->start + bias,
        .end = MIN(function->end + bias, placement->end),
        .bias = bias,
        .function = placement->object->first_function + (function->is_later_part ? function->whole : index),
        .local_entry = function->local_entry,
        .role = function->role,
        .task_register = function->task_register,
        .has_no_entry = function->is_later_part || starts_before_placement,
        .may_hold_several = function->may_hold_several,
    };
}
