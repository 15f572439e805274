/*
 * Where the guest's pieces of generated code begin, as its cache maintenance shows. A *piece* is what a just-in-time
 * compiler emits at one time, usually a function. The compiler flushes each piece from its start to its end, so a flush
 * that does not continue the one before marks the start of a piece.
 */
#pragma once

#include "cpu/calls/functions/functions.h"
#include "support/containers/map.h"

/* What the flushes so far have shown. A zeroed one has seen none. */
struct flushes {
    struct map starts;         /* By page: a bit for each cache line in which a piece starts. */
    struct map last_pieces;    /* By page: what `piece_count` was at the page's latest flush. */
    struct code_range current; /* The latest piece so far, in numbers of cache lines. */
    uint64_t piece_count;
};

struct flushes flushes_copy(const struct flushes *original);
void flushes_free(struct flushes *flushes);

void flushes_record(struct flushes *flushes, struct code_range flushed);
/* Whether two addresses are near enough to be in one function. */
bool flushes_are_near(uint64_t first, uint64_t second);
/* Whether two addresses are near, and no piece starts between them. */
bool flushes_are_one_piece(const struct flushes *flushes, uint64_t first, uint64_t second);
/* The number, counted from 1, of the latest piece that was flushed in the address's page; or 0 if there was none. */
uint64_t flushes_last_piece_in_page(const struct flushes *flushes, uint64_t address);
