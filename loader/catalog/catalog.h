/*
 * The objects of a run, and the numbers by which the engine knows their functions. A file is entered once, however many
 * processes map it and wherever, so a number means the same in every address space. Functions of generated code take
 * their numbers from the same sequence.
 */
#pragma once

#include "loader/functions/functions.h"
#include "support/containers/map.h"

#define GENERATED_NAME "[generated]" /* In place of an object's name. */

struct object {
    struct image *image;
    uint32_t first_function; /* The number of image->functions.items[0]. */
    bool has_stop_symbol;
    uint64_t stop_address; /* At link time. */
    struct object *next_with_key;
};

/* A function that no file holds. Its addresses are run-time ones, and `function.start` is its entry. */
struct generated_function {
    struct image_function function;
    uint32_t number;
    uint64_t lowest;        /* A part of it may lie below its entry. */
    uint64_t pieces_before; /* How many pieces of code the guest had flushed when it first ran. */

    /* A function that ran before the guest named it takes the name of the one that came with it. */
    bool awaits_name;
    bool came_late;                             /* It is the one that came with such a name. */
    struct generated_function *named_as;        /* Null, or that function. */
    struct generated_function *earlier_in_page; /* Null, or another that has awaited a name. */

    /* Once other code has replaced it. */
    uint64_t retirement; /* Not 0, and the same for those that were replaced together. */
    uint8_t *last_bytes; /* What it had at its entry, if it still awaited a name. */
    size_t last_size;
};

static inline const char *generated_name(const struct generated_function *generated)
{
    return (generated->named_as ? generated->named_as : generated)->function.name;
}

/* The objects' functions by their first bytes. generated/copies.c fills it in, once code runs outside all objects. */
struct copy_index {
    struct map newest;
    ARRAY(uint32_t) earlier; /* By function: another with the same key, or FUNCTION_UNKNOWN. */
    size_t object_count;
};

/* A zeroed one is empty. */
struct catalog {
    ARRAY(struct object *) objects;               /* The launched executable comes first. */
    ARRAY(struct generated_function *) generated; /* Both lists are in order of number. */
    uint32_t last_function;
    struct map by_key, generated_by_number;
    struct copy_index copy_index;
    const char *stop_symbol; /* Null, or a name to look for in each object as it is entered. */
    struct debug_search debug_search;
};

/* Takes over the image, and closes it if an earlier one has the same name and contents. */
const struct object *catalog_enter(struct catalog *catalog, struct image *image);
/* Takes over the name. Without one, the function is named by its address. */
struct generated_function *catalog_add_generated(struct catalog *catalog, char *name, struct code_range extent);
void catalog_free(struct catalog *catalog);

/* One more than the highest function number. */
uint32_t catalog_function_count(const struct catalog *catalog);

/* Each gives null unless the function is of its kind. */
const struct object *catalog_object_of(const struct catalog *catalog, uint32_t function);
struct generated_function *catalog_generated(const struct catalog *catalog, uint32_t function);
/* Null for FUNCTION_UNKNOWN. */
const struct image_function *catalog_function(const struct catalog *catalog, uint32_t function);
