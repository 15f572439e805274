/*
 * The memory of compiled code. It is mapped twice, to run and to write, so that no address allows both. Each thread
 * that emits code has a *part* of its own, and so needs no lock. The parts lie side by side, and each looks like this:
 *
 *     | hot | side | far | cold | data | hot | side | far | cold |
 *       the areas, to run                the same areas, to write
 *
 * The data is what the code reads and counts in. It lies next to the code, so that the host can address it relative to
 * its program counter. Nothing is freed until everything is.
 */
#pragma once

#include "cpu/blocks/cached_block.h"
#include "cpu/ir/ir.h"
#include "support/base/error.h"
#include "support/containers/map.h"

/* Code that branches off goes to another area, which keeps the likely path in one piece. */
enum code_area {
    AREA_HOT,  /* The likely paths. */
    AREA_SIDE, /* What branches off from the hot area, and code that is added after its region. */
    AREA_FAR,  /* What branches off from the side area. */
    AREA_COLD, /* Stubs and slow paths, from which nothing branches off. */
    AREA_COUNT,
};

enum code_part {
    ENGINE_PART,
    WORKER_PART,
    CODE_PART_COUNT,
};

enum {
    CODE_AREAS_IN_PART = AREA_COUNT + 1 + AREA_COUNT, /* A part is as large as this many areas. */
};

/* The back end chooses the sizes, since it knows how far the host's jumps reach and how long its code can be. */
struct code_sizes {
    size_t area;   /* A multiple of HUGE_PAGE_SIZE, and so of the host's page, be that 4, 16 or 64 KiB. */
    size_t region; /* The most that one region can take of an area. */
};

/* One part. */
struct code_memory {
    const uint8_t *next;   /* Where the next instruction will run. */
    ptrdiff_t to_writable; /* The distance from any code to the address at which it can be written. */
    enum code_area area;   /* The area that `next` is in. */

    const uint8_t *next_in[AREA_COUNT]; /* Where each of the other areas goes on. */
    size_t huge_size[AREA_COUNT];       /* How much of each area has been given huge pages. */
    struct code_sizes sizes;
    uint8_t *start;
    uint8_t *next_data;
    struct map constants; /* By a hash of their values. */
    struct ir_value *constant_batch;
    unsigned free_constants; /* How many entries of `constant_batch` are unused. */
    struct arena store;      /* For what C must know about the code. It lasts as long as the code does. */

    uint8_t padding[HOST_LINE_SIZE]; /* Keeps the two threads' parts out of each other's cache lines. */
};

/* Maps all the parts. False if the host refuses. */
bool code_create(struct code_memory parts[CODE_PART_COUNT], struct code_sizes sizes, struct error *err);
void code_destroy(struct code_memory parts[CODE_PART_COUNT]);

/* Forgets all code and data, and frees the store. */
void code_clear(struct code_memory *code);

/* Puts the code so far in huge pages, if there is much of it. A large program would otherwise keep missing the host's
 * TLB. */
void code_use_huge_pages(struct code_memory *code);

/* Whether the largest region might not fit. */
bool code_is_full(const struct code_memory *code);

/*
 * Drops the pages of the writable mapping, which would count as resident a second time. The code stays, and another
 * thread may write meanwhile.
 */
void code_trim_view(const struct code_memory *code);

/* Goes on in another area, and gives the one that it left. */
enum code_area code_switch(struct code_memory *code, enum code_area area);
/* Where the next instruction of an area will run, so that a jump to it can be emitted first. */
const uint8_t *code_next_in(const struct code_memory *code, enum code_area area);
/* The area for code that branches off from the current one. */
enum code_area code_branch_area(const struct code_memory *code);

/* Zeroed data, aligned to its size or to 16 bytes. */
void *code_data(struct code_memory *code, size_t size);
/* Data that holds a 128-bit constant. All code that uses one value shares it, as a rule. */
const struct ir_value *code_constant(struct code_memory *code, uint64_t low, uint64_t high);
