/*
 * The code that has run in one address space outside its objects. A byte gets its function as it first runs, and keeps
 * it until other code is written there. So a new function disturbs no block that has been lifted.
 *
 * Only code that has run is known, so a function is a set of *chunks*, each of consecutive instructions:
 *
 *     memory     | f ............ |   | g ...... |      f and g have been called, and not all of f has run
 *     chunks     |ffff|    |ff|       |ggggg|
 *
 * discovery.h chooses the function, and names.h names it.
 */
#pragma once

#include "cpu/guest/memory/memory.h"
#include "loader/catalog/catalog.h"
#include "loader/generated/flushes.h"

/* Consecutive instructions of one function. An item of a range map. */
struct code_chunk {
    uint64_t start, end;
    struct generated_function *function;
    uint8_t *bytes;    /* The chunk's code as it was when it first ran. */
    bool ends_in_call; /* The address after the chunk is then likely a return address. */
    bool may_be_entry; /* The jump that first led here may have been a tail call. */
};

/* Addresses that have a name, whether or not they have run. An item of a range map. */
struct named_range {
    uint64_t start, end;
    struct generated_function *function;
};

/* Set `catalog`, `memory` and `functions`, and leave the rest zero. */
struct generated_code {
    struct catalog *catalog;
    const struct guest_memory *memory;
    struct function_map *functions; /* Its `changes` get the addresses that lose their function. */

    struct range_map chunks; /* Of struct code_chunk. */
    struct range_map named;  /* Of struct named_range. */
    struct flushes flushes;
    struct map nameless_by_page; /* By page: the newest function that has its entry there and has awaited a name. */
    struct map rewrites;         /* By entry, how many functions without a name have been replaced there. */
    bool expects_names;          /* The guest has opened a file for the names of its code. */
};

/* Copies another address space's code, for a fork. `catalog`, `memory` and `functions` must be set already. */
void generated_copy(struct generated_code *code, const struct generated_code *original);
void generated_free(struct generated_code *code);

/* The function at an address, or the gap up to the next chunk. */
struct function_range generated_find(const struct generated_code *code, uint64_t address);
/* The addresses around this one that have neither run nor been named. */
struct code_range generated_gap_at(const struct generated_code *code, uint64_t address);
/*
 * The address by which a block must end, so that it stays in one function and under one name. The block starts at
 * `address`, which must lie in a chunk.
 */
uint64_t generated_block_limit(const struct generated_code *code, uint64_t address);

/* Adds a function that the guest may yet name. `name` is null, or a provisional name, which the function takes over. */
struct generated_function *generated_add_nameless(struct generated_code *code, char *name, struct code_range extent);
/*
 * Gives the executable byte at the address, which has no function yet, to this function. Unless `starts_chunk`, the
 * byte may extend the chunk before it. Returns the chunk that holds it. generated_add_block later adds the rest of the
 * block.
 */
struct code_chunk *generated_claim(struct generated_code *code, struct generated_function *function, uint64_t address,
                                   bool starts_chunk);
/* Gives the rest of a block to the function of its first byte. */
void generated_add_block(struct generated_code *code, struct code_range block, bool ends_in_call);

/* Takes the code from an address onwards out of a chunk. If that is all of it, the chunk is removed. */
void generated_cut_chunk(struct generated_code *code, struct code_chunk *chunk, uint64_t address);
/* Removes all of a function's chunks and its named range. The function stays in the catalog, with its counts. */
void generated_retire(struct generated_code *code, struct generated_function *function);
/* Retires the functions in memory that is being unmapped. */
void generated_remove(struct generated_code *code, struct code_range range);
/*
 * Handles a flush of the instruction cache: retires the functions that have been overwritten, and not merely patched.
 */
void generated_handle_flush(struct generated_code *code, struct code_range flushed);
