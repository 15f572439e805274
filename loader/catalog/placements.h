/* Where objects lie in an address space. Their functions stay in their images, so a placement is small. */
#pragma once

#include "cpu/calls/functions/functions.h"
#include "support/containers/range_map.h"

struct object;

/* A range of run-time addresses that holds part of an object. It is an item of a range map. */
struct placement {
    uint64_t start, end;
    const struct object *object; /* Null for the trampolines on a stack, which are all stubs. */
    uint64_t bias;               /* A run-time address less the link-time one. */
    bool is_copy;                /* The guest copied the bytes there, and did not map the file. */
};

/* Adds a placement, in place of whatever was in its range. */
void placements_add(struct range_map *placements, struct placement placement);
/*
 * Clears a range. A placement that reaches outside it keeps that part. The parts of objects that are taken out go to
 * `removed`, unless that is null.
 */
void placements_remove(struct range_map *placements, struct code_range range, struct range_map *removed);
struct range_map placements_copy(const struct range_map *placements);

/* The function at an address within the placement; or the gap up to the next function, if the address has none. */
struct function_range placement_find(const struct placement *placement, uint64_t address);
