/*
 * The objects of a run, and the numbers by which the engine knows their functions. A file is entered once, however many
 * processes map it and wherever, so a number means the same in every address space. Functions of generated code take
 * their numbers from the same sequence.
 */
#pragma once

#include "loader/functions/functions.h"
#include "support/containers/map.h"

#define GENERATED_NAME "[generated]" /* In place of an object's name. */

/* An executable or a library that some process of the run has mapped. */
struct object {
    struct image *image;
    uint32_t first_function; /* The number of the image's first function. Those of the others follow. */
    bool has_stop_symbol;
    uint64_t stop_address;        /* The link-time address of the catalog's `stop_symbol`, if the object has that. */
    struct object *next_with_key; /* Null, or another object with the same key in the catalog's `by_key`. */
};

/* A function that no file holds. Its addresses are run-time ones, and `function.start` is its entry. */
struct generated_function {
    struct image_function function;
    uint32_t number;
    uint64_t lowest; /* The lowest address of its code, which may lie below its entry. */
    /* How many pieces of code (see generated/flushes.h) the guest had flushed when this first ran. */
    uint64_t pieces_before;

    /*
     * The guest may name code after that code has run. Such a *late name* gets a function of its own, and the function
     * that ran points to it with `named_as`.
     */
    bool awaits_name;                    /* It has run, and no name has come for it yet. */
    bool has_late_name;                  /* It was made for a name that came after the code had run. */
    struct generated_function *named_as; /* Null, or the function whose name it takes. */
    /* Null, or the previous function that awaited a name and has its entry in the same page. */
    struct generated_function *earlier_in_page;

    /* Set once other code has replaced the function. Those that were replaced together have equal retirements. */
    uint64_t retirement; /* 0 until then; afterwards the `piece_count` of that moment, plus 1. */
    uint8_t *last_bytes; /* If it still awaited a name, the code at its entry, by which to recognise that name. */
    size_t last_size;
};

static inline const char *generated_name(const struct generated_function *generated)
{
    return (generated->named_as ? generated->named_as : generated)->function.name;
}

/* The objects' functions by their first bytes. generated/copies.c fills it in, once code runs outside all objects. */
struct copy_index {
    struct map newest;       /* From a hash of the first bytes to the highest function number that has it. */
    ARRAY(uint32_t) earlier; /* By function number: the previous function with that hash, or FUNCTION_UNKNOWN. */
    size_t object_count;     /* How many of the catalog's objects have been indexed. */
};

/* A zeroed catalog is empty. */
struct catalog {
    ARRAY(struct object *) objects;               /* The launched executable comes first. */
    ARRAY(struct generated_function *) generated; /* In order of function number, as `objects` is. */
    uint32_t last_function;                       /* The highest function number so far. */
    struct map by_key;                            /* From a hash of an object's name and contents to the object. */
    struct map generated_by_number;
    struct copy_index copy_index;
    const char *stop_symbol; /* Null, or a name to look for in each object as it is entered. */
    struct debug_search debug_search;
};

/*
 * Takes over the image, and finds its debug file and functions. If an earlier object has the same name and contents, it
 * closes the image and gives that object.
 */
const struct object *catalog_enter(struct catalog *catalog, struct image *image);
/* Adds a generated function, and takes over the name. If that is null, the function is named by its address. */
struct generated_function *catalog_add_generated(struct catalog *catalog, char *name, struct code_range extent);
void catalog_free(struct catalog *catalog);

/* One more than the highest function number. */
uint32_t catalog_function_count(const struct catalog *catalog);

/* The object that holds a function; null for generated code and for FUNCTION_UNKNOWN. */
const struct object *catalog_object_of(const struct catalog *catalog, uint32_t function);
/* Null unless the number is that of a generated function. */
struct generated_function *catalog_generated(const struct catalog *catalog, uint32_t function);
/* A function of either kind, by its number. Null for FUNCTION_UNKNOWN. */
const struct image_function *catalog_function(const struct catalog *catalog, uint32_t function);
