/* Keeps GDB's watchpoints, and tests accesses and memory against them. */
#include "sim/gdb/watchpoints.h"

#include "support/base/alloc.h"
#include "support/base/bits.h"

static const char *const stop_reasons[] = {
    [WATCH_WRITES] = "watch", [WATCH_READS] = "rwatch", [WATCH_BOTH] = "awatch"
};

void watchpoints_add(watchpoint_list *points, struct watchpoint point, const struct guest_memory *memory)
{
    const void *bytes = memory_host(memory, point.address, point.size, MEMORY_READ);

    point.bytes = bytes && point.kind != WATCH_READS ? alloc_copy(bytes, point.size) : NULL;
    *ARRAY_PUSH(points) = point;
}

void watchpoints_remove(watchpoint_list *points, struct watchpoint point)
{
    ARRAY_FOR_EACH (known, points) {
        if (known->kind == point.kind && known->address == point.address && known->size == point.size) {
            free(known->bytes);
            *known = points->items[--points->count];
            return;
        }
    }
}

void watchpoints_free(watchpoint_list *points)
{
    ARRAY_FOR_EACH (point, points)
        free(point->bytes);
    ARRAY_FREE(points);
}

struct watch_hit watchpoints_check_access(const watchpoint_list *points, uint64_t address, unsigned size, bool is_store)
{
    ARRAY_FOR_EACH (point, points) {
        /* Two ranges overlap if either starts inside the other. A negative offset wraps, and so fails its test. */
        bool overlaps = address - point->address < point->size || point->address - address < size;
        if (overlaps && point->kind != (is_store ? WATCH_READS : WATCH_WRITES))
            return (struct watch_hit){ stop_reasons[point->kind], .address = MAX(address, point->address) };
    }
    return (struct watch_hit){ 0 };
}

struct watch_hit watchpoints_find_change(watchpoint_list *points, const struct guest_memory *memory)
{
    ARRAY_FOR_EACH (point, points) {
        const void *bytes = point->bytes ? memory_host(memory, point->address, point->size, MEMORY_READ) : NULL;
        if (bytes && memcmp(bytes, point->bytes, point->size) != 0) {
            memcpy(point->bytes, bytes, point->size);
            return (struct watch_hit){ stop_reasons[point->kind], point->address, .is_after_write = true };
        }
    }
    return (struct watch_hit){ 0 };
}
