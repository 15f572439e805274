/*
 * The code that has run in one address space outside its objects. A byte gets its function as it first runs, and keeps
 * it until other code is written there. So a new function disturbs no block that has been lifted.
 *
 *     memory     | f ............ |   | g ...... |      f and g have been called, and not all of f has run
 *     runs       |ffff|    |ff|       |ggggg|
 *
 * division.h chooses the function, and names.h names it.
 */
#pragma once

#include "cpu/guest/memory.h"
#include "loader/catalog/catalog.h"
#include "loader/generated/flushes.h"

/* Consecutive instructions of one function. An item of a range map. */
struct code_run {
    uint64_t start, end;
    struct generated_function *function;
    uint8_t *bytes;    /* As they were when they first ran. */
    bool ends_in_call; /* The address after it is then likely a return address. */
    bool may_be_entry; /* The jump that first led here may have been a tail call. */
};

/* Addresses that have a name, whether or not they have run. An item of a range map. */
struct named_range {
    uint64_t start, end;
    struct generated_function *function;
};

/* Set the first three, and the rest starts as zeros. */
struct generated_code {
    struct catalog *catalog;
    const struct guest_memory *memory;
    struct function_map *functions; /* To list changes in. */

    struct range_map runs, named;
    struct flushes flushes;
    struct map nameless_by_page; /* The newest function with its entry there that has awaited a name. */
    struct map rewrites;         /* By entry, how many functions without a name have been replaced there. */
    bool expects_names;
};

/* Fills in all but the first three members. */
void generated_copy(struct generated_code *code, const struct generated_code *original);
void generated_free(struct generated_code *code);

struct function_range generated_find(const struct generated_code *code, uint64_t address);
/* The addresses around this one that have neither run nor been named. */
struct code_range generated_gap_at(const struct generated_code *code, uint64_t address);
/* Where a block has to end that starts in a run. */
uint64_t generated_block_limit(const struct generated_code *code, uint64_t address);

/* A function that the guest may yet name. This takes over the name that it has until then, which may be null. */
struct generated_function *generated_add_nameless(struct generated_code *code, char *name, struct code_range extent);
/* Gives a function one executable byte that has none. Unless it starts a run, it may go on with the run before it. */
struct code_run *generated_claim(struct generated_code *code, struct generated_function *function, uint64_t address,
                                 bool starts_run);
/* Gives the rest of a block to the function of its first byte. */
void generated_add_block(struct generated_code *code, struct code_range block, bool ends_in_call);

/* Takes the code from an address on out of a run, or the whole run. */
void generated_cut_run(struct generated_code *code, struct code_run *run, uint64_t address);
/* Takes all of a function's code from it, and its name from the addresses. */
void generated_retire(struct generated_code *code, struct generated_function *function);
/* Retires the functions in memory that is being unmapped. */
void generated_remove(struct generated_code *code, struct code_range range);
/* Retires the functions that have been overwritten, and not merely patched. */
void generated_note_flush(struct generated_code *code, struct code_range flushed);
