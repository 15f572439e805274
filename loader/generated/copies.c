/* Finds copies through an index of the first bytes of every object's functions, and measures them by comparing. */
#include "loader/generated/copies.h"

#include <zlib.h>

#include "loader/generated/similarity.h"

enum {
    KEY_SIZE = 16,         /* How many bytes are hashed. Shorter functions are too much alike. */
    MAX_CANDIDATES = 1024, /* How many functions with one hash are tried, since many begin alike. */
    /* While a file is indexed, its pages are dropped from memory after each RELEASE_SIZE bytes. */
    RELEASE_SIZE = 4 << 20,
};

static uint64_t key_of(const uint8_t *bytes)
{
    return crc32_z(0, bytes, KEY_SIZE);
}

static void add_object(struct copy_index *index, const struct object *object)
{
    const struct image *image = object->image;
    const uint8_t *unreleased = NULL;

    while (index->earlier.count < object->first_function + image->functions.count)
        (void)ARRAY_PUSH(&index->earlier);
    for (size_t i = 0; i < image->functions.count; i++) {
        const struct image_function *function = &image->functions.items[i];
        const uint8_t *bytes = image_bytes_at(image, function->start, KEY_SIZE);
        if (!bytes || function->end - function->start < KEY_SIZE || function->role == ROLE_STUB)
            continue;

        uint64_t key = key_of(bytes);
        index->earlier.items[object->first_function + i] = map_get(&index->newest, key);
        map_put(&index->newest, key, object->first_function + i);
        if (!unreleased)
            unreleased = bytes;
        if (bytes - unreleased >= RELEASE_SIZE) {
            image_release_pages(image);
            unreleased = bytes;
        }
    }
}

/* Compares two bytes at a time, which is the size of the shortest instruction. */
struct placement copy_measure(const struct guest_memory *memory, const struct object *object, uint64_t bias,
                              uint64_t address)
{
    struct placement copy = { .start = address, .end = address, .object = object, .bias = bias, .is_copy = true };
    const struct image_segment *segment = image_segment_at(object->image, address - bias);
    const struct memory_region *region = memory_region_at(memory, address);
    if (!segment || !region || address - bias - segment->address >= segment->file_size)
        return copy;

    uint64_t offset = address - bias - segment->address;
    const uint8_t *original = object->image->bytes + segment->file_offset + offset;
    uint64_t max_before = MIN(offset, address - region->start), before = 0, after = 0;
    uint64_t max_after = memory_span(memory, address, segment->file_size - offset, MEMORY_READ);
    if (max_after == 0)
        return copy;

    const uint8_t *around = memory_host(memory, address - max_before, max_before + max_after, MEMORY_READ);
    const uint8_t *now = around + max_before;
    while (after + 2 <= max_after && memcmp(original + after, now + after, 2) == 0)
        after += 2;
    while (after > 0 && before + 2 <= max_before && memcmp(original - before - 2, now - before - 2, 2) == 0)
        before += 2;
    copy.start -= before;
    copy.end += after;
    return copy;
}

const struct image_function *copy_find(struct catalog *catalog, const struct guest_memory *memory, uint64_t address,
                                       struct placement *copy)
{
    struct copy_index *index = &catalog->copy_index;
    const uint8_t *bytes = memory_host(memory, address, KEY_SIZE, MEMORY_READ);
    const struct image_function *best = NULL;

    for (; index->object_count < catalog->objects.count; index->object_count++)
        add_object(index, catalog->objects.items[index->object_count]);

    uint32_t number = bytes ? map_get(&index->newest, key_of(bytes)) : FUNCTION_UNKNOWN;
    for (unsigned seen = 0; number != FUNCTION_UNKNOWN && seen < MAX_CANDIDATES; seen++) {
        const struct object *object = catalog_object_of(catalog, number);
        const struct image_function *function = &object->image->functions.items[number - object->first_function];
        struct placement match = copy_measure(memory, object, address - function->start, address);
        bool is_whole = match.end - address >= function->end - function->start;

        if (is_whole && (!best || match.end - match.start >= copy->end - copy->start)) {
            best = function;
            *copy = match;
        }
        number = index->earlier.items[number];
    }
    return best;
}

bool copy_is_rewritten(const struct guest_memory *memory, const struct placement *copy, struct code_range part)
{
    uint64_t start = MAX(part.start, copy->start), size = MIN(part.end, copy->end) - start;
    const uint8_t *original = image_bytes_at(copy->object->image, start - copy->bias, size);
    const uint8_t *now = memory_host(memory, start, size, MEMORY_READ);
    struct similarity similarity = { 0 };

    if (original && now)
        similarity_add(&similarity, original, now, size);
    return similarity_is_other_code(similarity);
}
