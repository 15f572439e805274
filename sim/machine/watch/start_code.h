/* The code that --start-at names: functions as --only takes them, their inlined copies, and labels. */
#pragma once

#include "cpu/engine/window.h"
#include "sim/machine/watch/selection.h"

struct start_code {
    struct selection selection;
    uint64_t address_mask;
    size_t objects_searched; /* How many of the catalog's objects have been searched for `places`. */
    struct map places;       /* The labels and the entries of inlined copies, keyed by object and address. */
    bool is_at_entry;        /* What was found last is a function's first block, and not one of `places`. */
    bool names_ifunc;        /* A pattern has matched the resolver of a GNU indirect function. */
};

/* The `find` of struct awaited_code, whose context is a struct start_code. */
unsigned start_code_find(void *context, const struct block *block);

/* Fails if a pattern matches nothing in the objects that have been loaded so far. */
bool start_code_check(struct start_code *code, struct error *err);

void start_code_free(struct start_code *code);
