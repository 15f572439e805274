/* Compares a mapping's pages with those that other spaces have at the same addresses. */
#include "sim/os/pages/sharing.h"

#include "cpu/guest/memory/reservation.h"
#include "sim/os/pages/residency.h"

enum {
    LARGEST_PAGE_SIZE = 64 << 10,
};

typedef ARRAY(struct address_space *) space_list;

enum page_kind page_kind_of(const struct vma *vma)
{
    if (vma->is_shared)
        return vma->file && vma->file->path[0] ? PAGE_OF_FILE : PAGE_OF_SHARED_MEMORY;
    return vma->file && !(vma->access & MEMORY_WRITE) ? PAGE_OF_FILE : PAGE_ANONYMOUS;
}

static bool shows_the_same(const struct address_space *space, const struct address_space *other, const struct vma *vma)
{
    struct vma theirs = vma_first_in(other, vma->start, vma->start + 1);
    struct memory_place place, their_place;

    if (theirs.start == theirs.end || theirs.offset != vma->offset || page_kind_of(&theirs) != page_kind_of(vma))
        return false;
    if (memory_shared_place(space->memory, vma->start, &place))
        return memory_shared_place(other->memory, vma->start, &their_place) && place.device == their_place.device &&
               place.inode == their_place.inode;
    return theirs.file->device == vma->file->device && theirs.file->inode == vma->file->inode;
}

static bool is_listed(const space_list *spaces, const struct address_space *space)
{
    ARRAY_FOR_EACH (listed, spaces)
        if (*listed == space)
            return true;
    return false;
}

/* The other spaces that may have some of the mapping's pages. */
static space_list find_peers(const struct kernel *kernel, const struct address_space *space, const struct vma *vma)
{
    bool is_private = page_kind_of(vma) == PAGE_ANONYMOUS;
    space_list peers = { 0 };

    ARRAY_FOR_EACH (process, &kernel->processes) {
        struct address_space *other = (*process)->space;
        if (!other || other == space || (other->references > 1 && is_listed(&peers, other)))
            continue;
        if (is_private
                ? other->program != space->program || !range_set_has_any(&other->residency.forked, vma->start, vma->end)
                : !shows_the_same(space, other, vma))
            continue;
        if (!is_private)
            residency_update(kernel, other, vma->start, vma->end);
        *ARRAY_PUSH(&peers) = other;
    }
    return peers;
}

/* Null if the page cannot be read. It is given no home, since that could move a buffer that the caller holds. */
static const void *bytes_of(const struct address_space *space, uint64_t page)
{
    static const uint8_t zeros[LARGEST_PAGE_SIZE];

    if (!memory_allows(space->memory, page, space->page_size, MEMORY_READ))
        return NULL;
    if (!reservation_part(space->memory, page, page + 1).bytes)
        return zeros;
    return memory_host(space->memory, page, space->page_size, MEMORY_READ);
}

/* A page that cannot be read cannot be written either, so it is taken to be as the fork left it. */
static bool have_one_copy(const struct address_space *space, const struct address_space *other, uint64_t page)
{
    uint64_t size = space->page_size;
    if (!range_set_has_all(&space->residency.forked, page, page + size) ||
        !range_set_has_all(&other->residency.forked, page, page + size))
        return false;

    const void *ours = bytes_of(space, page), *theirs = bytes_of(other, page);
    return !ours || !theirs || memcmp(ours, theirs, size) == 0;
}

static unsigned count_users(const struct address_space *space, const space_list *peers, bool is_private, uint64_t page)
{
    unsigned users = 1;

    ARRAY_FOR_EACH (peer, peers)
        users += is_private ? have_one_copy(space, *peer, page)
                            : range_set_has_any(&(*peer)->residency.resident, page, page + 1);
    return users;
}

void sharing_visit(const struct kernel *kernel, const struct address_space *space, const struct vma *vma,
                   sharing_visitor *visit, void *context)
{
    if (!range_set_has_any(&space->residency.resident, vma->start, vma->end))
        return;

    bool is_private = page_kind_of(vma) == PAGE_ANONYMOUS;
    space_list peers = find_peers(kernel, space, vma);
    RANGE_MAP_FOR_EACH_IN (const struct memory_range, range, &space->residency.resident.ranges, vma->start, vma->end) {
        uint64_t start = MAX(range->start, vma->start), end = MIN(range->end, vma->end);
        uint64_t step = peers.count == 0 ? end - start : space->page_size;

        for (uint64_t page = start; page < end; page += step)
            visit(context, page, page + step, count_users(space, &peers, is_private, page));
    }
    ARRAY_FREE(&peers);
}
