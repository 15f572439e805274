/* Enters objects and generated functions in the catalog, and finds them by function number. */
#include "loader/catalog/catalog.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "loader/elf/debug_file.h"
#include "loader/functions/symbols.h"
#include "support/base/alloc.h"

/* The host's inode numbers and times play no part, so that every run finds the same objects. */
static bool is_same_file(const struct image *a, const struct image *b)
{
    return a->size == b->size && a->checksum == b->checksum && strcmp(a->name, b->name) == 0;
}

/* Copies of one file under many names are different objects, so the name is part of the key. */
static uint64_t key_of(const struct image *image)
{
    return (uint64_t)image->checksum << 32 | crc32_z(0, (const uint8_t *)image->name, strlen(image->name));
}

const struct object *catalog_enter(struct catalog *catalog, struct image *image)
{
    uint64_t key = key_of(image);
    struct object *first_with_key = map_get_pointer(&catalog->by_key, key);

    for (const struct object *known = first_with_key; known; known = known->next_with_key) {
        if (is_same_file(known->image, image)) {
            image_close(image);
            return known;
        }
    }

    struct object *object = NEW(struct object);
    image_find_debug_file(image, &catalog->debug_search);
    image_read_functions(image);
    object->image = image;
    object->first_function = catalog_function_count(catalog);
    object->next_with_key = first_with_key;
    if (catalog->stop_symbol)
        object->has_stop_symbol = image_find_symbol(image, catalog->stop_symbol, &object->stop_address);
    catalog->last_function += image->functions.count;
    map_put_pointer(&catalog->by_key, key, object);
    *ARRAY_PUSH(&catalog->objects) = object;
    return object;
}

struct generated_function *catalog_add_generated(struct catalog *catalog, char *name, struct code_range extent)
{
    struct generated_function *generated = *ARRAY_PUSH(&catalog->generated) = NEW(struct generated_function);

    generated->function = (struct image_function){
        .name = name ? name : alloc_printf(GENERATED_NAME "+0x%" PRIx64, extent.start),
        .start = extent.start,
        .end = extent.end,
        .is_unnamed = !name,
    };
    generated->number = ++catalog->last_function;
    generated->lowest = extent.start;
    map_put_pointer(&catalog->generated_by_number, generated->number, generated);
    return generated;
}

void catalog_free(struct catalog *catalog)
{
    ARRAY_FOR_EACH (object, &catalog->objects) {
        image_close((*object)->image);
        free(*object);
    }
    ARRAY_FOR_EACH (generated, &catalog->generated) {
        free((*generated)->function.name);
        free((*generated)->last_bytes);
        free(*generated);
    }
    ARRAY_FREE(&catalog->objects);
    ARRAY_FREE(&catalog->generated);
    map_free(&catalog->by_key);
    map_free(&catalog->generated_by_number);
    map_free(&catalog->copy_index.newest);
    ARRAY_FREE(&catalog->copy_index.earlier);
}

uint32_t catalog_function_count(const struct catalog *catalog)
{
    return catalog->last_function + 1;
}

/* For bsearch: whether a function number lies below an object's numbers, among them, or above them. */
static int compare_with_object(const void *key, const void *item)
{
    uint32_t function = *(const uint32_t *)key;
    const struct object *object = *(struct object *const *)item;

    if (function < object->first_function)
        return -1;
    return function - object->first_function >= object->image->functions.count;
}

const struct object *catalog_object_of(const struct catalog *catalog, uint32_t function)
{
    if (catalog->objects.count == 0)
        return NULL;

    struct object *const *found =
        bsearch(&function, catalog->objects.items, catalog->objects.count, sizeof(void *), compare_with_object);
    return found ? *found : NULL;
}

struct generated_function *catalog_generated(const struct catalog *catalog, uint32_t function)
{
    return map_get_pointer(&catalog->generated_by_number, function);
}

const struct image_function *catalog_function(const struct catalog *catalog, uint32_t function)
{
    const struct object *object = catalog_object_of(catalog, function);
    if (object)
        return &object->image->functions.items[function - object->first_function];

    const struct generated_function *generated = catalog_generated(catalog, function);
    return generated ? &generated->function : NULL;
}
