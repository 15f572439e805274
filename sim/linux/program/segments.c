#include "sim/linux/program/segments.h"

#include <inttypes.h>

#include "sim/linux/space.h"

static bool segment_error(const struct image *image, uint64_t address, const char *reason, struct error *err)
{
    return error_set_kind(err, ERROR_CANNOT_RUN, "cannot load %s: its segment at 0x%" PRIx64 " %s", image->name,
                          address, reason);
}

/*
 * The bytes are copied, so that rebuilding the program during a run changes nothing. As with Linux's mmap, the first
 * page also shows what precedes the segment in the file, and a page that two segments share has the later one's access.
 */
static bool map_segment(struct address_space *space, const struct image *image, const struct image_segment *segment,
                        uint64_t address)
{
    struct guest_memory *memory = space->memory;
    uint64_t start = align_down(address, MEMORY_PAGE_SIZE), end = whole_pages(address + segment->memory_size);
    uint64_t shared = memory_span(memory, start, end - start, 0);
    if (start + shared < end && !memory_map(memory, start + shared, end - start - shared, MEMORY_WRITE))
        return false;
    if (shared > 0 && !memory_protect(memory, start, shared, MEMORY_WRITE))
        return false;

    uint64_t lead = shared > 0 || segment->file_size == 0 ? 0 : MIN(address - start, segment->file_offset);
    memory_write(memory, address - lead, image->bytes + segment->file_offset - lead, lead + segment->file_size);
    return memory_protect(memory, start, end - start, space_access(space, segment->access));
}

bool segments_load(struct address_space *space, const struct image *image, uint64_t bias, struct error *err)
{
    ARRAY_FOR_EACH (segment, &image->segments) {
        uint64_t address = segment->address + bias;
        if (segment->memory_size == 0)
            continue;
        if (address > space->stack_bottom || segment->memory_size > space->stack_bottom - address)
            return segment_error(image, address, "lies outside the addresses that Linux gives a program", err);
        if (!map_segment(space, image, segment, address))
            return segment_error(image, address, "needs more memory than the host allows; see ulimit -v and -d", err);
    }
    return true;
}

void segments_describe(struct address_space *space, struct area file, uint64_t bias)
{
    ARRAY_FOR_EACH (segment, &file.object->image->segments) {
        uint64_t address = segment->address + bias;
        file.start = align_down(address, MEMORY_PAGE_SIZE);
        file.end = whole_pages(address + segment->file_size);
        file.offset = align_down(segment->file_offset, MEMORY_PAGE_SIZE);
        if (segment->file_size > 0)
            areas_add(&space->files, file);
    }
}
