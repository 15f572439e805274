/*
 * Where the guest's pieces of generated code begin, as its cache maintenance shows. A compiler flushes each piece from
 * its start to its end, so a flush that does not go on from the one before marks the start of a piece.
 */
#pragma once

#include "cpu/calls/functions/functions.h"
#include "support/containers/map.h"

/* A zeroed one has seen none. */
struct flushes {
    struct map starts;         /* By page, a bit for each line in which a piece starts. */
    struct map last_pieces;    /* By page, the piece count at its latest flush. */
    struct code_range current; /* The lines that have been flushed without a break. */
    uint64_t piece_count;
};

struct flushes flushes_copy(const struct flushes *original);
void flushes_free(struct flushes *flushes);

void flushes_note(struct flushes *flushes, struct code_range flushed);
/* Whether two addresses are near enough to be in one function. */
bool flushes_are_near(uint64_t first, uint64_t second);
/* Whether they are near, and no piece starts between them. */
bool flushes_are_one_piece(const struct flushes *flushes, uint64_t first, uint64_t second);
/* 0 if no piece has been flushed in the address's page. */
uint64_t flushes_last_piece_in_page(const struct flushes *flushes, uint64_t address);
