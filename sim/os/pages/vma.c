/* Cuts a space into pieces wherever a region, a file or a range of flags ends, and joins the pieces that agree. */
#include "sim/os/pages/vma.h"

#include "cpu/guest/memory/memory.h"

/* Gives the map's item at the piece's start, or null, and ends the piece where that changes. */
static const void *cut_by(struct vma *piece, const struct range_map *map)
{
    const struct memory_range *next = range_map_from(map, piece->start);
    bool is_inside = next && next->start <= piece->start;

    if (next)
        piece->end = MIN(piece->end, is_inside ? next->end : next->start);
    return is_inside ? next : NULL;
}

static struct vma first_piece(const struct address_space *space, uint64_t start, uint64_t end)
{
    const struct memory_region *region = memory_region_from(space->memory, start);
    if (!region || MAX(region->start, start) >= end)
        return (struct vma){ 0 };

    struct vma piece = { MAX(region->start, start), MIN(region->end, end), .is_shared = region->is_shared };
    const struct vm_flags_range *range = cut_by(&piece, &space->vm_flags);
    piece.flags = range ? range->flags : 0;
    piece.access = region->access & ~(piece.flags & VM_UNREADABLE ? MEMORY_READ : 0);
    piece.file = cut_by(&piece, &space->files.map);
    if (piece.file)
        piece.offset = piece.file->offset + (piece.start - piece.file->start);
    else if (piece.is_shared)
        piece.offset = region->place.offset + (piece.start - region->start);
    return piece;
}

static bool has_same_source(const struct address_space *space, const struct vma *low, const struct vma *high)
{
    if (low->file && high->file)
        return low->file->device == high->file->device && low->file->inode == high->file->inode;
    return !low->file && !high->file &&
           memory_region_at(space->memory, low->start)->place.inode ==
               memory_region_at(space->memory, high->start)->place.inode;
}

static bool can_join(const struct address_space *space, const struct vma *low, const struct vma *high)
{
    if (low->start == low->end || high->start != low->end || high->access != low->access || high->flags != low->flags ||
        high->is_shared != low->is_shared)
        return false;
    if (vma_is_anonymous(low) && vma_is_anonymous(high))
        return true;
    return high->offset == low->offset + (low->end - low->start) && has_same_source(space, low, high);
}

struct vma vma_first_in(const struct address_space *space, uint64_t start, uint64_t end)
{
    struct vma vma = first_piece(space, start, end);

    while (vma.start < vma.end && vma.end < end) {
        struct vma next = first_piece(space, vma.end, end);
        if (!can_join(space, &vma, &next))
            break;
        vma.end = next.end;
    }
    return vma;
}

bool vma_continues_at(const struct address_space *space, uint64_t address)
{
    struct vma vma = vma_first_in(space, address - 1, address + 1);
    return vma.start < address && address < vma.end;
}

uint64_t vma_start_of(const struct address_space *space, uint64_t address)
{
    const struct vm_flags_range *range = range_map_at(&space->vm_flags, address);
    uint64_t lowest = MAX(memory_region_at(space->memory, address)->start, range ? range->start : 0);

    VMA_FOR_EACH_IN (vma, space, lowest, address + 1)
        lowest = vma.start;
    return lowest;
}

uint64_t vma_end_of_room(const struct address_space *space, uint64_t address)
{
    struct vma next = first_piece(space, address, UINT64_MAX);

    if (next.start == next.end)
        return UINT64_MAX;
    return next.start - (next.flags & VM_GROWSDOWN ? MIN(next.start, VMA_GUARD_PAGES * space->page_size) : 0);
}

bool vma_has_room_for(struct address_space *space, size_t count)
{
    if (space->mappings_to_spare > count)
        return true;

    /* Pages of the system's own, above the stack, do not count. */
    size_t used = 0;
    VMA_FOR_EACH_IN (vma, space, 0, space->user_top)
        used++;
    space->mappings_to_spare = VMA_MAX_COUNT - MIN(used, VMA_MAX_COUNT);
    return used + count <= VMA_MAX_COUNT;
}
