/* Reserves the host's addresses for a guest's, and moves reservations together, by the rules in reservation.h. */
#include "cpu/guest/memory/reservation.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cpu/guest/memory/ranges.h"
#include "cpu/guest/memory/regions.h"
#include "cpu/guest/memory/tlb.h"
#include "support/base/alloc.h"

enum {
    CHUNK_SIZE = 1 << CHUNK_SHIFT,
    FLAT_SPACES_SPARED = 8,  /* Room for so many flat spaces is left to the sparse ones, and to sim itself. */
    GRANULE_SIZE = 64 << 10, /* Reservations start and end at multiples of the largest page that a host has. */
};

_Static_assert((int)GRANULE_SIZE <= MEMORY_GUARD_SIZE, "what a flat space has past its end is never accessible");

/* More than this is the shadow of a sanitizer or the like, of which little is ever touched. */
static const uint64_t largest_covered_at_once = (uint64_t)16 << 30;

static size_t directory_size(const struct guest_memory *memory)
{
    return (memory->size >> CHUNK_SHIFT) * sizeof(uint64_t);
}

/* The chunks that a range touches, and the start of the next. */
static struct memory_range whole_chunks(uint64_t start, uint64_t end)
{
    return (struct memory_range){ align_down(start, CHUNK_SIZE), align_up(end, CHUNK_SIZE) + GRANULE_SIZE };
}

/* ---- One reservation ---- */

static bool reserve(struct reservation *reservation)
{
    uint64_t size = reservation->end - reservation->start + 2 * MEMORY_GUARD_SIZE;
    uint8_t *guard = mmap(NULL, size, PROT_NONE, RESERVATION_FLAGS, -1, 0);

    if (guard == MAP_FAILED)
        return false;
    reservation->bytes = guard + MEMORY_GUARD_SIZE;
    return true;
}

static void release(const struct reservation *reservation)
{
    munmap(reservation->bytes - MEMORY_GUARD_SIZE, reservation->end - reservation->start + 2 * MEMORY_GUARD_SIZE);
}

static struct reservation part_of(const struct reservation *whole, uint64_t start, uint64_t end)
{
    start = MAX(start, whole->start);
    return (struct reservation){ start, MIN(end, whole->end), whole->bytes + (start - whole->start) };
}

/* ---- Moving reservations into one ---- */

/*
 * mremap may refuse pages of more than one host mapping, with EFAULT, and then each half is moved by itself. The old
 * addresses stay mapped, so that no other thread can be given them before they are released.
 */
static bool move_pages(uint8_t *from, uint8_t *to, uint64_t size)
{
    uint64_t half = align_down(size / 2, getpagesize());

    if (mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, to) != MAP_FAILED)
        return true;
    return errno == EFAULT && half > 0 && move_pages(from, to, half) && move_pages(from + half, to + half, size - half);
}

/* Fills in new homes, which are inaccessible zeros so far, for a range that the host is to have in one state. */
static bool furnish_range(const struct guest_memory *memory, struct reservation homes, int protection)
{
    if (mprotect(homes.bytes, homes.end - homes.start, protection) != 0)
        return false;
    RESERVED_FOR_EACH_PART (old, memory, homes.start, homes.end)
        if (!move_pages(old.bytes, homes.bytes + (old.start - homes.start), old.end - old.start))
            return false;
    return true;
}

/* Makes a new reservation hold what the guest has mapped at its addresses. */
static bool furnish(const struct guest_memory *memory, const struct reservation *joined)
{
    if (memory->reservations->open) {
        RANGE_MAP_FOR_EACH_IN (const struct memory_range, open, memory->reservations->open, joined->start, joined->end)
            if (!furnish_range(memory, part_of(joined, open->start, open->end), PROT_READ | PROT_WRITE))
                return false;
        return true;
    }
    MEMORY_FOR_EACH_REGION_IN (region, memory, joined->start, joined->end)
        if (!memory_region_is_blank(region) &&
            !furnish_range(memory, part_of(joined, region->start, region->end), memory_host_protection(region->access)))
            return false;
    return true;
}

static void forget(const struct guest_memory *memory, struct reservation *old)
{
    uint64_t *directory = (uint64_t *)memory->base;

    for (uint64_t chunk = old->start >> CHUNK_SHIFT; chunk < old->end >> CHUNK_SHIFT; chunk++)
        directory[chunk] = 0;
    if (memory->tlb)
        tlb_flush_all(memory->tlb);
    release(old);
    range_map_remove(&memory->reservations->map, old);
    memory->reservations->move_count++;
}

static bool is_covered(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    const struct reservation *reservation = range_map_at(&memory->reservations->map, start);
    return reservation && end <= reservation->end;
}

/*
 * A heap grows many times in one direction. So a reservation that has to grow takes half as much again on that side, as
 * far as its neighbour allows, which keeps the cost of all the moves in proportion to its size.
 */
static void add_headroom(const struct guest_memory *memory, struct reservation *joined, struct memory_range old)
{
    const struct reservation *below = range_map_below(&memory->reservations->map, joined->start);
    const struct reservation *above = range_map_from(&memory->reservations->map, joined->end);
    uint64_t headroom = align_down((old.end - old.start) / 2, CHUNK_SIZE);

    if (joined->start < old.start)
        joined->start -= MIN(headroom, joined->start - (below ? below->end : 0));
    if (joined->end > old.end)
        joined->end = MIN(joined->end + headroom, above ? above->start : memory->size + GRANULE_SIZE);
}

/* Puts a range of a sparse space in one reservation, together with those that it overlaps. */
static bool join(const struct guest_memory *memory, struct memory_range range)
{
    struct range_map *map = &memory->reservations->map;
    struct memory_range covered = { UINT64_MAX, 0 };
    struct reservation *old;

    if (is_covered(memory, range.start, range.end))
        return true;
    RANGE_MAP_FOR_EACH_IN (const struct reservation, overlapped, map, range.start, range.end)
        covered = (struct memory_range){ MIN(covered.start, overlapped->start), overlapped->end };

    struct reservation joined = { .start = MIN(range.start, covered.start), .end = MAX(range.end, covered.end) };
    if (covered.end != 0)
        add_headroom(memory, &joined, covered);
    if (!reserve(&joined))
        return false;
    if (!furnish(memory, &joined))
        alloc_fail(); /* Some pages have moved and some have not. */
    while ((old = range_map_from(map, joined.start)) && old->start < joined.end)
        forget(memory, old);
    range_map_add(map, &joined, sizeof joined);
    return true;
}

/* ---- A space's reservations ---- */

bool reservation_has_room_for_flat(uint64_t size)
{
    struct reservation trial = { .end = FLAT_SPACES_SPARED * size };

    if (!reserve(&trial))
        return false;
    release(&trial);
    return true;
}

bool reservation_begin_flat(struct guest_memory *memory, uint64_t size)
{
    struct reservation first = { .end = size + GRANULE_SIZE };

    if (!reserve(&first))
        return false;
    range_map_add(&memory->reservations->map, &first, sizeof first);
    memory->base = first.bytes;
    memory->flat_size = memory->access_limit = size;
    return true;
}

void reservation_make_sparse(struct guest_memory *memory)
{
    if (memory->is_sparse)
        return;
    memory->base = alloc_pages(directory_size(memory));
    memory->is_sparse = true;
    if (memory->tlb)
        tlb_flush_all(memory->tlb);
    else
        memory->access_limit = 0;
}

void reservation_trim(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    struct reservation *reservation;

    while (memory->is_sparse && (reservation = range_map_from(&memory->reservations->map, start)) &&
           reservation->start < end) {
        start = reservation->end;
        if (!regions_overlap(memory, reservation->start, reservation->end))
            forget(memory, reservation);
    }
}

void reservation_free_all(struct guest_memory *memory)
{
    RANGE_MAP_FOR_EACH (const struct reservation, reservation, &memory->reservations->map)
        release(reservation);
    range_map_free(&memory->reservations->map);
    if (memory->is_sparse)
        munmap(memory->base, directory_size(memory));
}

/* Whether the space is flat, and can stay so with accessible memory up to this address. If not, it is now sparse. */
static bool stays_flat(struct guest_memory *memory, uint64_t end)
{
    if (end > memory->flat_size)
        reservation_make_sparse(memory);
    return !memory->is_sparse;
}

bool reservation_cover(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    return stays_flat(memory, end) || join(memory, whole_chunks(start, end));
}

bool reservation_expect(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    return stays_flat(memory, end) || end - start > largest_covered_at_once || reservation_cover(memory, start, end);
}

/* It takes no more than it must, so that it moves no neighbour whose homes the caller may be holding. */
void reservation_touch(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    if (memory->is_sparse &&
        !join(memory, (struct memory_range){ align_down(start, GRANULE_SIZE), align_up(end, GRANULE_SIZE) }))
        alloc_fail();
}

uint64_t reservation_fill_entry(const struct guest_memory *memory, uint64_t address)
{
    const struct memory_region *region = memory_region_at(memory, address);

    if (!region || region->access == 0)
        return 0;
    if (!join(memory, whole_chunks(address, address + 1)))
        alloc_fail();

    uint64_t *entry = (uint64_t *)memory->base + (address >> CHUNK_SHIFT);
    *entry = (uintptr_t)home_of(memory, address) - ((uintptr_t)memory->base + address) + DIRECTORY_PRESENT;
    return *entry;
}

bool reservation_inherit(struct guest_memory *child, const struct guest_memory *parent, uint64_t start, uint64_t end)
{
    struct memory_range chunks = whole_chunks(start, end);

    if (!child->is_sparse)
        return true;
    RESERVED_FOR_EACH_PART (part, parent, chunks.start, chunks.end)
        if (!join(child, (struct memory_range){ part.start, part.end }))
            return false;
    return true;
}

/* ---- Finding homes, and changing them ---- */

struct reservation reservation_part(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    const struct reservation *whole = start < end ? range_map_from(&memory->reservations->map, start) : NULL;

    return whole && whole->start < end ? part_of(whole, start, end) : (struct reservation){ 0 };
}

uint64_t reservation_address_of(const struct guest_memory *memory, const void *host)
{
    RANGE_MAP_FOR_EACH (const struct reservation, reservation, &memory->reservations->map) {
        uint64_t offset = (uintptr_t)host - (uintptr_t)reservation->bytes;
        if (offset + MEMORY_GUARD_SIZE < reservation->end - reservation->start + 2 * MEMORY_GUARD_SIZE)
            return reservation->start + offset;
    }
    return (uintptr_t)host - (uintptr_t)memory->base;
}

bool reservation_protect(const struct guest_memory *memory, uint64_t start, uint64_t end, int protection)
{
    RESERVED_FOR_EACH_PART (part, memory, start, end)
        if (mprotect(part.bytes, part.end - part.start, protection) != 0)
            return false;
    return true;
}

bool reservation_reset(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    RESERVED_FOR_EACH_PART (part, memory, start, end)
        if (mmap(part.bytes, part.end - part.start, PROT_NONE, RESERVATION_FLAGS | MAP_FIXED, -1, 0) == MAP_FAILED)
            return false;
    return true;
}

bool reservation_holds_zeros(const struct guest_memory *memory, uint64_t address, uint64_t size)
{
    static const uint8_t zeros[MEMORY_PAGE_SIZE];
    const uint8_t *bytes = home_of(memory, address);

    for (uint64_t done = 0; done < size; done += MEMORY_PAGE_SIZE)
        if (memcmp(bytes + done, zeros, MEMORY_PAGE_SIZE) != 0)
            return false;
    return true;
}
