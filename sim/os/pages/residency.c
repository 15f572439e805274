/* Gathers resident pages by the rules of residency.h. */
#include "sim/os/pages/residency.h"

#include <unistd.h>

#include "cpu/guest/memory/host_pages.h"
#include "cpu/guest/memory/reservation.h"
#include "cpu/guest/memory/subpages.h"

enum {
    ASSUMED_OF_FILE = 256 << 20,
    ASSUMED_ANONYMOUS = 2 << 20,
    LEAST_FAULTS_BETWEEN_MEASURES = 64,
    PEAK_PRECISION = 32, /* The peak is measured again once it may have grown by one part in so many. */
};

/*
 * An older host takes time for every page that it is asked about. So that all hosts give one answer, a repeatable run
 * looks for data in no region that is larger than this. Only touches make such a region resident.
 */
#define LARGEST_SEARCHED (16ULL << 30)

static void add_pages(void *context, uint64_t start, uint64_t end)
{
    struct address_space *space = context;
    range_set_add(&space->residency.resident, start_of_page(space, start), whole_pages(space, end));
}

/* A part of one anonymous region, in which resident pages are looked for. */
struct search {
    struct address_space *space;
    uint64_t start;
    const uint8_t *host; /* Where `start` is. */
    bool needs_data;     /* It is not enough that the host has a page in memory. */
};

static void add_pages_with_data(const struct search *search, uint64_t start, uint64_t end)
{
    static const uint8_t zeros[MEMORY_PAGE_SIZE];

    while (start < end) {
        const struct memory_range *known = range_map_at(&search->space->residency.resident.ranges, start);
        if (!known && memcmp(search->host + (start - search->start), zeros, sizeof zeros) != 0)
            add_pages(search->space, start, start + sizeof zeros);
        start = known ? known->end : start + sizeof zeros;
    }
}

/* Takes a range that may hold data. */
static void add_candidates(const struct search *search, uint64_t start, uint64_t end)
{
    if (search->needs_data)
        add_pages_with_data(search, start, end);
    else
        add_pages(search->space, start, end);
}

static void visit_host_pages(void *context, uintptr_t host_start, uintptr_t host_end)
{
    const struct search *search = context;
    uint64_t start = search->start + (host_start - (uintptr_t)search->host);

    add_candidates(search, start, start + (host_end - host_start));
}

static void visit_ranges(const struct search *search, const struct range_map *ranges, uint64_t end)
{
    RANGE_MAP_FOR_EACH_IN (const struct memory_range, range, ranges, search->start, end)
        add_candidates(search, MAX(range->start, search->start), MIN(range->end, end));
}

static void search_homes(const struct kernel *kernel, struct address_space *space, struct pagemap pagemap,
                         struct reservation part)
{
    const struct guest_memory *memory = space->memory;
    struct search search = { space, part.start, part.bytes, .needs_data = kernel->repeatable };
    uintptr_t host_start = (uintptr_t)part.bytes, host_end = host_start + (part.end - part.start);

    if (range_set_has_all(&space->residency.resident, part.start, part.end))
        return;
    if (memory->subpages)
        visit_ranges(&search, &memory->subpages->dirty.ranges, part.end);
    else if (!host_pages_scan(pagemap, host_start, host_end, visit_host_pages, &search) &&
             part.end - part.start <= LARGEST_SEARCHED &&
             !host_pages_read(pagemap, host_start, host_end, visit_host_pages, &search))
        add_pages_with_data(&search, part.start, part.end);
    /* Neither shows data that lies in a fork's snapshot. */
    if (kernel->repeatable)
        visit_ranges(&search, &memory->snapshot.views, part.end);
}

/* Rule 4. */
static void assume_touches(const struct kernel *kernel, struct address_space *space, const struct memory_region *region)
{
    uint64_t size = region->end - region->start;

    if (region->is_backed)
        add_pages(space, region->start, region->start + MIN(size, ASSUMED_OF_FILE));
    else if (kernel->repeatable && (region->access & MEMORY_WRITE) && size <= ASSUMED_ANONYMOUS)
        add_pages(space, region->start, region->end);
}

void residency_update(const struct kernel *kernel, struct address_space *space, uint64_t start, uint64_t end)
{
    bool knows_touches = space->engine && engine_records_touches(space->engine);
    struct pagemap pagemap = host_pages_open(false);

    if (knows_touches)
        engine_visit_touches(space->engine, space->code, start, end, add_pages, space);
    MEMORY_FOR_EACH_REGION_IN (region, space->memory, start, end) {
        if (region->access == 0)
            continue;
        if (!knows_touches)
            assume_touches(kernel, space, region);
        if (region->is_backed || !region->was_writable ||
            (kernel->repeatable && region->end - region->start > LARGEST_SEARCHED))
            continue;
        RESERVED_FOR_EACH_PART (part, space->memory, MAX(region->start, start), MIN(region->end, end))
            search_homes(kernel, space, pagemap, part);
    }
    host_pages_close(pagemap);
}

uint64_t residency_size(const struct address_space *space, uint64_t start, uint64_t end)
{
    uint64_t size = 0;

    RANGE_MAP_FOR_EACH_IN (const struct memory_range, range, &space->residency.resident.ranges, start, end)
        size += MIN(range->end, end) - MAX(range->start, start);
    return size;
}

uint64_t residency_track_peak(struct address_space *space)
{
    struct residency *residency = &space->residency;
    uint64_t faults = space->engine ? engine_page_faults(space->engine) : 0;

    if (faults > residency->next_measure) {
        engine_visit_touches(space->engine, space->code, 0, space->user_top, add_pages, space);
        uint64_t size = residency_size(space, 0, space->user_top);
        residency->peak = MAX(residency->peak, size);
        residency->next_measure =
            faults + LEAST_FAULTS_BETWEEN_MEASURES + residency->peak / space->page_size / PEAK_PRECISION;
    }
    return residency->peak;
}

bool residency_populate(struct address_space *space, uint64_t start, uint64_t end)
{
    uint64_t size = memory_span(space->memory, start, end - start, MEMORY_READ);

    if (size > 0)
        add_pages(space, start, start + size);
    return whole_pages(space, size) == end - start;
}

void residency_forget(struct address_space *space, uint64_t start, uint64_t end)
{
    if (start == end)
        return;
    range_set_remove(&space->residency.resident, start, end);
    range_set_remove(&space->residency.forked, start, end);
}

void residency_move(struct address_space *space, uint64_t from, uint64_t to, uint64_t size)
{
    struct range_set *resident = &space->residency.resident;

    residency_forget(space, to, to + size);
    for (const struct memory_range *range;
         (range = range_map_from(&resident->ranges, from)) && range->start < from + size;) {
        uint64_t start = MAX(range->start, from), end = MIN(range->end, from + size);
        residency_forget(space, start, end);
        range_set_add(resident, to + (start - from), to + (end - from));
    }
}

void residency_prepare_fork(const struct kernel *kernel, struct address_space *space)
{
    residency_update(kernel, space, 0, space->user_top);
    range_set_free(&space->residency.forked);
    space->residency.forked = range_set_copy(&space->residency.resident);
}

void residency_inherit(struct address_space *child, const struct address_space *parent)
{
    child->residency.resident = range_set_copy(&parent->residency.resident);
    child->residency.forked = range_set_copy(&parent->residency.resident);
}

void residency_free(struct address_space *space)
{
    range_set_free(&space->residency.resident);
    range_set_free(&space->residency.forked);
}
