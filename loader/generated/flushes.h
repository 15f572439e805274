/*
 * Where the guest's pieces of generated code begin, as its cache maintenance shows. A compiler flushes each piece from
 * its start to its end, so a flush that does not go on from the one before marks the start of a piece.
 */
#pragma once

#include "cpu/calls/functions.h"
#include "support/map.h"

/* A zeroed one has seen none. */
struct flushes {
    struct map starts;         /* By page, a bit for each line in which a piece starts. */
    struct code_range current; /* The lines that have been flushed without a break. */
    uint64_t piece_count;
};

void flushes_note(struct flushes *flushes, struct code_range flushed);
/* Whether two addresses are near each other, and no piece starts between them. */
bool flushes_are_one_piece(const struct flushes *flushes, uint64_t first, uint64_t second);
