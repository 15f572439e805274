/* Copies or maps each of an image's segments. */
#include "sim/os/memory/segments.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "sim/host/path_text.h"
#include "sim/os/memory/space.h"

static bool segment_error(const struct image *image, uint64_t address, const char *reason, struct error *err)
{
    return error_set_kind(err, ERROR_CANNOT_RUN, "cannot load %s: its segment at 0x%" PRIx64 " %s", image->name,
                          address, reason);
}

/*
 * As when a kernel maps the file, the first page also shows what precedes the segment in the file, and a page that two
 * segments share has the later one's access.
 */
static bool copy_segment(struct address_space *space, const struct image *image, const struct image_segment *segment,
                         uint64_t address)
{
    struct guest_memory *memory = space->memory;
    uint64_t start = align_down(address, MEMORY_PAGE_SIZE), end = whole_pages(address + segment->memory_size);
    uint64_t shared = memory_span(memory, start, end - start, 0); /* The bytes that an earlier segment has mapped. */
    if (start + shared < end && !memory_map(memory, start + shared, end - start - shared, MEMORY_WRITE))
        return false;
    if (shared > 0 && !memory_protect(memory, start, shared, MEMORY_WRITE))
        return false;

    /* The bytes of the file before the segment, in its first page. They must not overwrite an earlier segment. */
    uint64_t preceding = shared > 0 || segment->file_size == 0 ? 0 : MIN(address - start, segment->file_offset);
    memory_write(memory, address - preceding, image->bytes + segment->file_offset - preceding,
                 preceding + segment->file_size);
    return memory_protect(memory, start, end - start, space_access(space, segment->access));
}

/* Whether the segment's pages are just pages of its file: nothing to clear, and no other segment in them. */
static bool is_plain_part_of_file(const struct image *image, const struct image_segment *segment)
{
    uint64_t start = align_down(segment->address, MEMORY_PAGE_SIZE);
    uint64_t end = whole_pages(segment->address + segment->memory_size);

    ARRAY_FOR_EACH (other, &image->segments)
        if (other != segment && other->address < end && other->address + other->memory_size > start)
            return false;
    return segment->file_size == segment->memory_size &&
           (segment->address - segment->file_offset) % MEMORY_PAGE_SIZE == 0;
}

static bool map_segment(struct address_space *space, const struct image_segment *segment, uint64_t address, int fd)
{
    uint64_t start = align_down(address, MEMORY_PAGE_SIZE), end = whole_pages(address + segment->memory_size);
    struct memory_backing backing = { .fd = fd, .offset = align_down(segment->file_offset, MEMORY_PAGE_SIZE) };
    return memory_map_backed(space->memory, start, end - start, space_access(space, segment->access), backing);
}

/* `fd` is the image's file, or -1 to have every segment copied. */
static bool load_segments(struct address_space *space, const struct image *image, uint64_t bias, int fd,
                          struct error *err)
{
    ARRAY_FOR_EACH (segment, &image->segments) {
        uint64_t address = segment->address + bias;
        if (segment->memory_size == 0)
            continue;
        if (address > space->stack_bottom || segment->memory_size > space->stack_bottom - address)
            return segment_error(image, address, "lies outside the addresses that the system gives a program", err);

        bool maps_file = fd >= 0 && is_plain_part_of_file(image, segment);
        if (maps_file ? !map_segment(space, segment, address, fd) : !copy_segment(space, image, segment, address))
            return segment_error(image, address, "needs more memory than the host allows; see ulimit -v and -d", err);
    }
    return true;
}

/* Whether the image is installed in one of the root's system folders. */
static bool is_part_of_system(const struct image *image, const struct sysroot *root)
{
    static const char *const directories[] = { "/usr", "/bin", "/sbin", "/lib", "/lib64" };
    const char *path = root && image->path ? path_after(image->path, root->directory) : NULL;

    for (size_t i = 0; path && i < COUNT(directories); i++)
        if (path_after(path, directories[i]))
            return true;
    return false;
}

bool segments_load(struct address_space *space, const struct image *image, uint64_t bias, const struct sysroot *root,
                   struct error *err)
{
    int fd = is_part_of_system(image, root) ? open(image->path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_loaded = load_segments(space, image, bias, fd, err);

    if (fd >= 0)
        close(fd);
    return is_loaded;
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
