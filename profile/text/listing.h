/* The instructions of a function that ran, in order of address, each below the source line that it is from. */
#pragma once

#include "cpu/lift/disassembler.h"
#include "profile/graph/graph.h"
#include "profile/store/sources.h"

enum listing_kind {
    LISTING_SOURCE,
    LISTING_INSTRUCTION,
    LISTING_GAP, /* Code that never ran, and so is not in the profile. */
};

struct listing_row {
    enum listing_kind kind;
    const struct profile_pc *pc; /* For a source line, the first of its instructions. */
    char *text;                  /* Not yet safe to show. */
    char *note;                  /* What a branch did, and what an instruction waited for. */
};

struct code_listing {
    ARRAY(struct listing_row) rows;
    struct cost_table costs; /* A source line has the sum of the instructions below it. */
    const char *shortcoming; /* As disassembler_shortcoming. */
};

/* `symbols` is null, or flags the inlined functions whose instructions alone are wanted. */
void listing_init(struct code_listing *listing, const struct graph *graph, struct sources *sources, uint32_t function,
                  const bool *symbols);
void listing_free(struct code_listing *listing);

/* Whether the instruction lies in an inlined copy of one of the flagged functions, at any depth. */
bool listing_is_inlined_from(const struct lines *lines, const struct profile_pc *pc, const bool *symbols);
