/*
 * The data of a run, and the numbers by which timing knows them. A *datum* is anything that misses are counted for: a
 * variable, the rest of a section, a mapped file, the heap or a stack. Its number means the same in every address
 * space. An object's data are entered when an address first falls in it, since most runs miss in few objects.
 */
#pragma once

#include "cpu/timing/memory/data_map.h"
#include "loader/catalog/catalog.h"
#include "loader/data/datum_kind.h"

/* The numbers of the data that every run has. */
enum {
    DATUM_OF_OTHER_MEMORY,
    DATUM_OF_HEAP,
    DATUM_OF_STACK,
    DATUM_OF_THREAD_STACKS,
};

struct datum {
    enum datum_kind kind;
    const char *name;            /* A variable's symbol, a section's name, a file's path, or a name in brackets. */
    const struct object *object; /* Null unless the datum is a part of an object. */
    /*
     * In an object, the link-time address; for a thread-local variable, its offset among the object's. Outside objects
     * both are 0, except in a slice of a board's memory.
     */
    uint64_t address, size;
};

struct data_catalog {
    ARRAY(struct datum) data;          /* By number. */
    ARRAY(struct object_data) objects; /* In the order of entry. */
    struct map by_object;              /* From an object's address on the host to its index in `objects`, plus 1. */
    struct map by_path;                /* From a checksum of a file's path to its datum. */
    struct map by_slice;               /* From the address of a slice of a board's memory to its datum. */
    owned_texts names;                 /* Those of sections and files. */
};

void data_catalog_init(struct data_catalog *catalog);
void data_catalog_free(struct data_catalog *catalog);

/*
 * Enters an object's data now, and not at their first use. Call it for an object that has been copied into the guest,
 * whose file may be overwritten while the guest runs on.
 */
void data_catalog_enter(struct data_catalog *catalog, const struct object *object);
/* The datum of a mapped file. The path is the guest's, and is empty if the file has none. */
uint32_t data_catalog_file(struct data_catalog *catalog, const char *path);
/*
 * The datum of a slice of a board's memory that is not known to be stack yet. It takes its kind and name from the datum
 * `like`. Firmware's stacks are only measured as it runs, so the profile decides at the end which slices they cover.
 */
uint32_t data_catalog_slice(struct data_catalog *catalog, struct data_extent slice, uint32_t like);

/* Where some of an object's data lie in an address space. */
struct data_placement {
    const struct object *object;
    uint64_t bias;        /* A run-time address less the `address` of the datum there. */
    bool is_thread_local; /* It is one thread's copy of the object's thread-local variables. */
};

/* Gives the part of `within` around the address that has one datum. The placement covers all of `within`. */
struct data_extent data_catalog_find(struct data_catalog *catalog, struct data_placement placement,
                                     struct data_extent within, uint64_t address);

/*
 * Whether the address lies between `start` and `end`. The extent holds the address, and is narrowed so that the answer
 * is the same for all of it.
 */
static inline bool extent_narrow(struct data_extent *extent, uint64_t address, uint64_t start, uint64_t end)
{
    if (address < start) {
        extent->end = MIN(extent->end, start);
        return false;
    }
    if (address >= end) {
        extent->start = MAX(extent->start, end);
        return false;
    }
    extent->start = MAX(extent->start, start);
    extent->end = MIN(extent->end, end);
    return true;
}
