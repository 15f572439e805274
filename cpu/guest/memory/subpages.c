/* Finds the bytes of subpages, and changes their mappings, by the rules in subpages.h. */
#include "cpu/guest/memory/subpages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cpu/guest/memory/regions.h"
#include "cpu/guest/memory/reservation.h"
#include "cpu/guest/memory/window.h"
#include "support/base/alloc.h"

_Static_assert(MEMORY_PAGE_SIZE % TLB_PAGE_SIZE == 0,
               "an entry of the TLB covers no more than one of the guest's pages");

void subpages_create(struct guest_memory *memory)
{
    memory->subpages = NEW(struct subpages);
    memory->subpages->host_page_size = getpagesize();
    memory->tlb = &memory->subpages->tlb;
    memory->reservations->open = &memory->subpages->open.ranges;
    memory->access_limit = UINT64_MAX;
}

void subpages_destroy(struct guest_memory *memory)
{
    struct subpages *subpages = memory->subpages;

    subpages_settle(memory);
    regions_forget(memory, 0, memory->size);
    range_set_free(&subpages->open);
    range_set_free(&subpages->dirty);
    range_set_free(&subpages->copied);
    ARRAY_FREE(&subpages->staged_stores);
    ARRAY_FREE(&subpages->file_pages_in_tlb);
    free(subpages);
}

/* The host pages that a range touches. */
static struct memory_range host_pages_of(const struct subpages *subpages, uint64_t start, uint64_t end)
{
    return (struct memory_range){ align_down(start, subpages->host_page_size),
                                  align_up(end, subpages->host_page_size) };
}

static void mark_dirty(struct subpages *subpages, uint64_t start, uint64_t end)
{
    struct memory_range pages = host_pages_of(subpages, start, end);
    range_set_add(&subpages->dirty, pages.start, pages.end);
}

/* ---- Where the bytes are ---- */

static uint64_t file_offset_of(const struct memory_region *region, uint64_t address)
{
    return region->place.offset + (address - region->start);
}

/* Addresses of one region whose bytes lie in a row on the host: all at home, or all in the region's window. */
struct piece {
    uint64_t start, end;
    const struct memory_region *region;
    bool is_home;
    uint8_t *bytes;
};

/* The first piece of a mapped range. */
static struct piece first_piece(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    const struct memory_region *region = memory_region_at(memory, start);
    struct piece piece = { start, MIN(end, region->end), region, .is_home = !region->window };
    const struct memory_range *copied = region->window ? range_map_from(&memory->subpages->copied.ranges, start) : NULL;
    if (copied) {
        piece.is_home = copied->start <= start;
        piece.end = MIN(piece.end, piece.is_home ? copied->end : copied->start);
    }
    piece.bytes = piece.is_home ? home_of(memory, start) : window_byte(region->window, file_offset_of(region, start));
    return piece;
}

/* Steps through the pieces of a range that stops at `end`. To begin, the piece's own `end` is the range's start. */
static bool next_piece(const struct guest_memory *memory, struct piece *piece, uint64_t end)
{
    if (piece->end == end)
        return false;
    *piece = first_piece(memory, piece->end, end);
    return true;
}

static uint64_t file_size_of(struct subpages *subpages, const struct memory_window *window)
{
    uint64_t known = map_get(&subpages->file_sizes, (uintptr_t)window);
    if (known)
        return known - 1;

    uint64_t size = window_file_size(window);
    if (subpages->is_in_turn && size != UINT64_MAX)
        map_put(&subpages->file_sizes, (uintptr_t)window, size + 1);
    return size;
}

bool subpages_is_past_file(const struct guest_memory *memory, uint64_t address)
{
    const struct memory_region *region = memory_region_at(memory, address);
    uint64_t page = align_down(address, MEMORY_PAGE_SIZE);

    return file_offset_of(region, page) >= file_size_of(memory->subpages, region->window);
}

bool subpages_find_address(const struct guest_memory *memory, const void *host, uint64_t *address)
{
    MEMORY_FOR_EACH_REGION (region, memory) {
        uint64_t offset;
        if (region->window && window_find_offset(region->window, host, &offset) &&
            offset - region->place.offset < region->end - region->start) {
            *address = region->start + (offset - region->place.offset);
            return true;
        }
    }
    return false;
}

/* ---- The TLB ---- */

void subpages_flush_tlb(struct subpages *subpages, uint64_t start, uint64_t end)
{
    uint64_t count = MIN((end - start) / TLB_PAGE_SIZE, TLB_ENTRY_COUNT);

    for (uint64_t page = 0; page < count; page++) {
        size_t index = tlb_index(start + page * TLB_PAGE_SIZE);
        subpages->tlb.loads[index].tag = subpages->tlb.stores[index].tag = 0;
    }
}

static void flush_file_pages(struct subpages *subpages)
{
    ARRAY_FOR_EACH (page, &subpages->file_pages_in_tlb)
        subpages_flush_tlb(subpages, *page, *page + TLB_PAGE_SIZE);
    subpages->file_pages_in_tlb.count = 0;
}

/* ---- Staging ---- */

static void copy_home(const struct guest_memory *memory, const struct piece *piece)
{
    memcpy(home_of(memory, piece->start), piece->bytes, piece->end - piece->start);
    mark_dirty(memory->subpages, piece->start, piece->end);
}

/*
 * Copies to their files the bytes that callers have changed in staged pages. Whatever unmaps or moves pages calls
 * subpages_settle first, so the bytes of a staged store are still contiguous in their window.
 */
static void write_back(const struct guest_memory *memory)
{
    ARRAY_FOR_EACH (staged, &memory->subpages->staged_stores) {
        const uint8_t *now = home_of(memory, staged->start);
        uint8_t *file = first_piece(memory, staged->start, staged->end).bytes;

        for (uint64_t i = 0; i < staged->end - staged->start; i++)
            if (now[i] != staged->before[i])
                file[i] = staged->before[i] = now[i];
    }
}

static void end_staged_stores(const struct guest_memory *memory)
{
    write_back(memory);
    ARRAY_FOR_EACH (staged, &memory->subpages->staged_stores)
        free(staged->before);
    memory->subpages->staged_stores.count = 0;
}

void subpages_settle(const struct guest_memory *memory)
{
    end_staged_stores(memory);
    flush_file_pages(memory->subpages);
    map_free(&memory->subpages->file_sizes);
}

/* Copies the parts of a range that are in windows to their homes, by rule 5 of subpages.h. */
static void stage(const struct guest_memory *memory, uint64_t start, uint64_t end, bool is_store)
{
    for (struct piece piece = { .end = start }; next_piece(memory, &piece, end);) {
        if (piece.is_home)
            continue;
        copy_home(memory, &piece);
        if (!is_store)
            continue;
        *ARRAY_PUSH(&memory->subpages->staged_stores) =
            (struct staged_store){ piece.start, piece.end,
                                   alloc_copy(home_of(memory, piece.start), piece.end - piece.start) };
        /* The interpreter's next access to a file then misses, and the miss writes back. */
        flush_file_pages(memory->subpages);
    }
}

void subpages_stage(const struct guest_memory *memory, uint64_t address, uint64_t size)
{
    write_back(memory);
    stage(memory, align_down(address, MEMORY_PAGE_SIZE), align_up(address + size, MEMORY_PAGE_SIZE), false);
}

/* ---- Access ---- */

/* Moves the private pages of a range home, and notes that they may change. */
static void prepare_store(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    struct subpages *subpages = memory->subpages;

    start = align_down(start, MEMORY_PAGE_SIZE);
    end = align_up(end, MEMORY_PAGE_SIZE);
    for (struct piece piece = { .end = start }; next_piece(memory, &piece, end);) {
        if (piece.is_home) {
            mark_dirty(subpages, piece.start, piece.end);
        } else if (!piece.region->is_shared) {
            copy_home(memory, &piece);
            range_set_add(&subpages->copied, piece.start, piece.end);
            subpages_flush_tlb(subpages, piece.start, piece.end);
        }
    }
}

uint8_t *subpages_host(const struct guest_memory *memory, uint64_t address, uint64_t size, bool is_store)
{
    uint64_t end = address + size;

    write_back(memory);
    if (is_store)
        prepare_store(memory, address, end);

    struct piece first = first_piece(memory, address, end);
    for (struct piece piece = first; next_piece(memory, &piece, end);) {
        /* A piece that does not follow on from the earlier ones on the host means that the range must be staged. */
        if ((uintptr_t)piece.bytes - (uintptr_t)first.bytes != piece.start - address) {
            stage(memory, address, end, is_store);
            return home_of(memory, address);
        }
    }
    return first.bytes;
}

uint64_t subpages_translate(const struct guest_memory *memory, uint64_t address, unsigned size, bool is_store)
{
    struct subpages *subpages = memory->subpages;

    end_staged_stores(memory);
    uint64_t offset = (uintptr_t)subpages_host(memory, address, size, is_store) - (uintptr_t)memory->base;
    /* An access across two pages may have been staged, so its offset holds for neither page as a whole. */
    if (tlb_tag(address) != tlb_tag(address + size - 1))
        return offset;

    if (memory_region_at(memory, address)->is_backed) {
        if (subpages->file_pages_in_tlb.count == TLB_ENTRY_COUNT) /* This bounds the list, however long a turn is. */
            flush_file_pages(subpages);
        *ARRAY_PUSH(&subpages->file_pages_in_tlb) = align_down(address, TLB_PAGE_SIZE);
    }
    struct tlb_entry *entries = is_store ? subpages->tlb.stores : subpages->tlb.loads;
    entries[tlb_index(address)] = (struct tlb_entry){ tlb_tag(address), offset - address };
    return offset;
}

/* ---- Opening and clearing homes ---- */

static bool open_homes(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    struct memory_range pages = host_pages_of(memory->subpages, start, end);

    if (range_set_has_all(&memory->subpages->open, pages.start, pages.end))
        return true;
    if (!reservation_protect(memory, pages.start, pages.end, PROT_READ | PROT_WRITE))
        return false;
    range_set_add(&memory->subpages->open, pages.start, pages.end);
    return true;
}

/* Whether the host page that holds an address may have anything but zeros. If so, it is open. */
static bool may_hold_data(const struct guest_memory *memory, uint64_t address)
{
    return range_set_has_any(&memory->subpages->dirty, address, address + 1) ||
           range_map_at(&memory->snapshot.views, address);
}

static void clear_part_of_host_page(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    if (start < end && may_hold_data(memory, start)) {
        memset(home_of(memory, start), 0, end - start);
        mark_dirty(memory->subpages, start, end);
    }
}

/* Fills the homes of a range with zeros. Those that are whole host pages go back to the host, and are closed. */
static bool clear_homes(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    struct subpages *subpages = memory->subpages;
    uint64_t whole_start = MIN(align_up(start, subpages->host_page_size), end);
    uint64_t whole_end = MAX(align_down(end, subpages->host_page_size), whole_start);

    subpages_settle(memory);
    if (range_set_has_any(&subpages->open, whole_start, whole_end)) {
        if (!reservation_reset(memory, whole_start, whole_end))
            return false;
        snapshot_forget(&memory->snapshot, whole_start, whole_end);
        range_set_remove(&subpages->open, whole_start, whole_end);
        range_set_remove(&subpages->dirty, whole_start, whole_end);
    }
    clear_part_of_host_page(memory, start, whole_start);
    clear_part_of_host_page(memory, whole_end, end);
    range_set_remove(&subpages->copied, start, end);
    subpages_flush_tlb(subpages, start, end);
    return true;
}

/* ---- Changing the mappings ---- */

bool subpages_unmap(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    /* Free neighbours are cleared too, so that a host page is closed with the last of its subpages. */
    struct memory_range pages = host_pages_of(memory->subpages, start, end);
    uint64_t low = regions_overlap(memory, pages.start, start) ? start : pages.start;
    uint64_t high = regions_overlap(memory, end, pages.end) ? end : pages.end;

    if (!clear_homes(memory, low, high))
        return false;
    regions_forget(memory, start, end);
    return true;
}

/* Leaves a region's homes with zeros, and open if it has any access. If they cannot be opened, it is unmapped. */
static bool renew_homes(struct guest_memory *memory, const struct memory_region *region)
{
    if (regions_overlap(memory, region->start, region->end) && !clear_homes(memory, region->start, region->end))
        return false;
    if (region->access == 0 || open_homes(memory, region->start, region->end))
        return true;
    regions_forget(memory, region->start, region->end);
    return false;
}

static const struct memory_window *find_window_on(const struct guest_memory *memory, const struct memory_place *place)
{
    MEMORY_FOR_EACH_REGION (region, memory)
        if (region->window && region->place.device == place->device && region->place.inode == place->inode)
            return region->window;
    return NULL;
}

bool subpages_map(struct guest_memory *memory, struct memory_region region, struct memory_backing backing,
                  const struct stat *file)
{
    if (region.is_backed) {
        region.window = window_open(&(struct window_request){
            .fd = backing.fd,
            .status = file,
            .offset = backing.offset,
            .size = region.end - region.start,
            .is_shared = backing.is_shared,
            .is_writable = backing.is_shared && (region.access & MEMORY_WRITE),
            .has_fixed_size = backing.has_fixed_size,
            .sibling = backing.has_fixed_size ? NULL : find_window_on(memory, &region.place),
        });
        if (!region.window)
            return false;
    }
    if (!renew_homes(memory, &region)) {
        if (region.window)
            window_count_use(region.window, 0); /* Nothing uses it, so this closes it. */
        return false;
    }
    regions_record(memory, region);
    return true;
}

bool subpages_protect(struct guest_memory *memory, const struct memory_region *part)
{
    write_back(memory);
    subpages_flush_tlb(memory->subpages, part->start, part->end);
    if (part->is_shared && (part->access & MEMORY_WRITE) && !window_allow_stores(part->window))
        return false;
    return part->access == 0 || open_homes(memory, part->start, part->end);
}

/* Copies what the homes of a range hold to homes that hold zeros, and leaves alone those that would not change. */
static bool copy_homes(struct guest_memory *memory, uint64_t from, uint64_t to, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += MEMORY_PAGE_SIZE) {
        if (!may_hold_data(memory, from + done) || reservation_holds_zeros(memory, from + done, MEMORY_PAGE_SIZE))
            continue;
        if (!open_homes(memory, to + done, to + done + MEMORY_PAGE_SIZE))
            return false;
        memcpy(home_of(memory, to + done), home_of(memory, from + done), MEMORY_PAGE_SIZE);
        mark_dirty(memory->subpages, to + done, to + done + MEMORY_PAGE_SIZE);
    }
    return true;
}

bool subpages_move(struct guest_memory *memory, uint64_t from, struct memory_region target)
{
    uint64_t to = target.start, size = target.end - target.start;

    if (!renew_homes(memory, &target))
        return false;
    if (!copy_homes(memory, from, to, size)) {
        subpages_unmap(memory, to, to + size);
        errno = ENOMEM;
        return false;
    }
    /* The pages of a file that had moved home (rule 4 of subpages.h) are at home in their new place too. */
    for (struct piece piece = { .end = from }; next_piece(memory, &piece, from + size);)
        if (piece.is_home && target.is_backed)
            range_set_add(&memory->subpages->copied, to + (piece.start - from), to + (piece.end - from));
    regions_record(memory, target);
    return subpages_unmap(memory, from, from + size);
}

bool subpages_grow(struct guest_memory *memory, const struct memory_region *grown, uint64_t old_end)
{
    subpages_settle(memory);
    return window_grow(grown->window, file_offset_of(grown, grown->end)) &&
           (grown->access == 0 || open_homes(memory, old_end, grown->end));
}

bool subpages_discard(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    for (struct memory_region part; start < end; start = part.end) {
        part = regions_first_part(memory, start, end);
        if (!part.is_shared && !renew_homes(memory, &part))
            return false;
    }
    return true;
}

bool subpages_sync(struct guest_memory *memory, uint64_t start, uint64_t end, int flags)
{
    write_back(memory);
    for (struct memory_region part; start < end; start = part.end) {
        part = regions_first_part(memory, start, end);
        if (part.is_shared && !window_sync(part.window, part.place.offset, file_offset_of(&part, part.end), flags))
            return false;
    }
    return true;
}

bool subpages_punch_hole(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    write_back(memory);
    for (struct memory_region part; start < end; start = part.end) {
        part = regions_first_part(memory, start, end);
        if (!part.is_shared) {
            /* The errors of Linux's MADV_REMOVE for a private mapping of a file, and for anonymous memory. */
            errno = part.is_backed ? EACCES : EINVAL;
            return false;
        }
        if (!window_punch_hole(part.window, part.place.offset, file_offset_of(&part, part.end)))
            return false;
    }
    return true;
}
