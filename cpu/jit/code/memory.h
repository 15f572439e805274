/*
 * The memory of generated code. It is mapped twice, to run and to write, so that no address allows both. Its data lies
 * next to it, within reach of RIP-relative operands. Each thread that emits code has a part of its own.
 */
#pragma once

#include "cpu/ir/ir.h"
#include "cpu/jit/x86/asm/assembler.h"
#include "support/base/error.h"
#include "support/containers/map.h"

/* Code that branches off goes one area further out, which keeps the likely path in one piece. */
enum code_area {
    AREA_HOT,
    AREA_SIDE,
    AREA_FAR,
    AREA_COLD, /* Stubs that branch off no further. */
    AREA_COUNT,
};

struct code_memory {
    struct x86_assembler as;
    enum code_area area;
    const uint8_t *next[AREA_COUNT]; /* That of the current area is in the assembler. */
    uint8_t *start;
    uint8_t *next_data;
    struct map constants;
    struct ir_value *constant_batch;
    unsigned free_constants;
};

enum code_part {
    ENGINE_PART,
    WORKER_PART,
    CODE_PART_COUNT,
};

/* Reserves the addresses for all parts. Null if the host refuses. */
uint8_t *code_reserve(struct error *err);
void code_release(uint8_t *reservation);

void code_init(struct code_memory *code, uint8_t *reservation, enum code_part part);
void code_free(struct code_memory *code);

/* Forgets all code and data. */
void code_clear(struct code_memory *code);

/* Whether the largest region might not fit. */
bool code_is_full(const struct code_memory *code);

/* Empties the views to write, whose pages count as resident a second time. It is safe while another thread writes. */
void code_trim_views(uint8_t *reservation);

/* Goes on in another area, and gives the one that it left. */
enum code_area code_switch(struct code_memory *code, enum code_area area);
const uint8_t *code_next_in(const struct code_memory *code, enum code_area area);

/* Zeroed data, aligned to its size or to 16 bytes. */
void *code_data(struct code_memory *code, size_t size);
struct x86_operand code_constant(struct code_memory *code, uint64_t low, uint64_t high);
