/* Ranges of an address space about which more is known than their access, such as the files that they show. */
#pragma once

#include "loader/catalog/catalog.h"
#include "support/containers/range_map.h"

struct area {
    uint64_t start, end;

    /* ---- Only for an area that shows a file ---- */

    char *path;                  /* The guest's name for the file when it was mapped, or empty if it had none. */
    uint64_t device, inode;      /* The file's, as the guest sees them. */
    uint64_t offset;             /* In the file, of `start`. */
    const struct object *object; /* Null unless it is an ELF file that has been executable here. */
};

/* A set of areas that do not overlap. A zeroed set is empty. */
struct areas {
    struct range_map map;
};

#define AREAS_FOR_EACH(item, areas) RANGE_MAP_FOR_EACH (struct area, item, &(areas)->map)

/* Replaces whatever was in its range. The path is copied. */
void areas_add(struct areas *areas, struct area area);
void areas_remove(struct areas *areas, uint64_t start, uint64_t end);
/* Follows one mapping to its new place and size, which may be the old place. */
void areas_move(struct areas *areas, uint64_t from, uint64_t old_size, uint64_t to, uint64_t new_size);
/* The first area that ends above the address, or null. Valid until the areas next change. */
struct area *areas_from(const struct areas *areas, uint64_t address);

struct areas areas_copy(const struct areas *areas);
void areas_free(struct areas *areas);
