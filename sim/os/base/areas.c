/* Adds, splits and moves areas in a map of ranges. */
#include "sim/os/base/areas.h"

#include "support/base/alloc.h"

struct area *areas_from(const struct areas *areas, uint64_t address)
{
    return range_map_from(&areas->map, address);
}

/* The part of the area from the address on, with its own copy of the path. */
static struct area copy_from(struct area area, uint64_t address)
{
    area.path = area.path ? alloc_string(area.path) : NULL;
    area.offset += address - area.start;
    area.start = address;
    return area;
}

static void insert(struct areas *areas, struct area area)
{
    range_map_add(&areas->map, &area, sizeof area);
}

static void split_at(struct areas *areas, uint64_t address)
{
    struct area *area = areas_from(areas, address);
    if (!area || area->start >= address)
        return;

    struct area upper = copy_from(*area, address);
    range_map_set_end(&areas->map, area, address);
    insert(areas, upper);
}

void areas_remove(struct areas *areas, uint64_t start, uint64_t end)
{
    split_at(areas, start);
    split_at(areas, end);

    for (struct area *area; (area = areas_from(areas, start)) && area->start < end;) {
        free(area->path);
        range_map_remove(&areas->map, area);
    }
}

void areas_add(struct areas *areas, struct area area)
{
    /* The path is copied first, since it may belong to an area that is about to be removed. */
    area = copy_from(area, area.start);
    areas_remove(areas, area.start, area.end);
    insert(areas, area);
}

void areas_move(struct areas *areas, uint64_t from, uint64_t old_size, uint64_t to, uint64_t new_size)
{
    const struct area *area = areas_from(areas, from);
    if (!area || area->start > from) {
        areas_remove(areas, from, from + old_size);
        return;
    }

    struct area moved = copy_from(*area, from);
    moved.start = to;
    moved.end = to + new_size;
    areas_remove(areas, from, from + old_size);
    areas_remove(areas, moved.start, moved.end);
    insert(areas, moved);
}

struct areas areas_copy(const struct areas *areas)
{
    struct areas copy = { 0 };

    AREAS_FOR_EACH (area, areas)
        insert(&copy, copy_from(*area, area->start));
    return copy;
}

void areas_free(struct areas *areas)
{
    AREAS_FOR_EACH (area, areas)
        free(area->path);
    range_map_free(&areas->map);
}
