/*
 * The interpreter's form of a block. A step points straight at its operands, be they slots, constants or temporary
 * values, and mostly writes straight to a slot. So most of the IR's gets, sets and constants take no step at all.
 *
 * An operand has just the bytes of its type. The host is little-endian, so cutting one short takes no step either.
 */
#pragma once

#include "cpu/ir/usage.h"
#include "cpu/lift/op_uses.h"

/* Steps hold addresses in here, so the running thread's state is copied in. */
struct interp_frame {
    union {
        struct cpu cpu;
        uint8_t state[IR_STATE_SIZE];
    };
    struct ir_value values[IR_MAX_OPS];
};

_Static_assert(sizeof(struct interp_frame) <= UINT16_MAX, "an offset in the frame has 16 bits");

/* A family of steps starts at a multiple of its size, and the bits below that choose the member. */
enum step_bits {
    /* Loads, stores and moves. The low two bits are the logarithm of the size that is read or stored. */
    STEP_SIZE = 3,
    STEP_4_BYTES = 2,
    STEP_8_BYTES = 3,
    STEP_SIGNED = 1 << 2,
    STEP_WIDE_RESULT = 1 << 3, /* 8 bytes and not 4. */
    STEP_BIG_ENDIAN = 1 << 4,
    STEP_WIDE_ADDRESS = 1 << 5,

    /* Integer operations and comparisons. The bits above this one are the opcode less IR_ADD, or the condition. */
    STEP_WIDE = 1,
    STEP_CONDITION_UNSIGNED = 8,
    STEP_FIRST_OTHER_CONDITION = 16,
};

enum step_kind {
    STEP_LOAD = 0,      /* to = [a + b]. `detail` is its instruction, as in a store. */
    STEP_STORE = 64,    /* [a + b] = to */
    STEP_INTEGER = 128, /* to = a op b */
    STEP_COMPARE = 192,
    STEP_EXTEND = 256, /* to = a */
    STEP_COPY_BOOL = 272,
    STEP_COPY_VECTOR,
    STEP_AND_BOOL,
    STEP_OR_BOOL,
    STEP_XOR_BOOL,
    STEP_AND_NOT_BOOL,
    STEP_SELECT_BOOL, /* to = detail ? a : b */
    STEP_SELECT_32,
    STEP_SELECT_64,
    STEP_SKIP_UNLESS, /* Unless a, skip `detail` steps. */
    STEP_LEAVE_UNLESS,
    STEP_END,    /* a is the computed target if there is one, of `detail` bytes. */
    STEP_STOP,   /* Before the instruction `detail`. */
    STEP_VECTOR, /* For speed alone, these two are STEP_GENERAL on whole vectors, and on scalar floats. */
    STEP_FLOAT,
    STEP_GENERAL, /* Any other operation, from the IR. `detail` is the type of a. */
    /* Follows each, and never runs: a is the third operand, b the operation, and `to` and `detail` are the types of b
     * and of it. */
    STEP_OPERANDS = 0437, /* The last of SINGLE_KINDS in interp.c. */

/* The first step of a run stands for it all. The others stay as they were, so a skip may land on them. */
#define RUN(name, ...) STEP_RUN_##name,
#include "cpu/interp/superinstructions.def"
#undef RUN
    STEP_KIND_COUNT,
};

/* Numbers the conditions closely: the orderings first, then the others. */
#define STEP_CONDITION(condition)                                     \
    ((condition) >= IR_SUB_NEGATIVE                                   \
         ? STEP_FIRST_OTHER_CONDITION - IR_SUB_NEGATIVE + (condition) \
         : ((condition) & ~IR_UNSIGNED) + (condition) / IR_UNSIGNED * STEP_CONDITION_UNSIGNED)
#define STEP_COMPARING(condition) (STEP_COMPARE | STEP_CONDITION(condition) << 1)

struct step {
    uint16_t kind;
    ir_ref ref;
    uint16_t to; /* An offset in the frame. */
    uint16_t detail;
    const void *a, *b;
};

enum {
    MAX_STEPS = 4 * IR_MAX_OPS,
    MAX_STEPS_IN_RUN = 6,
    SMALL_CONSTANT_COUNT = 1024,
};

struct step_planner {
    const struct arch *arch;
    struct interp_frame *frame;
    struct ir_op ops[IR_MAX_OPS];
    unsigned op_count;
    struct arena *arena; /* For what steps need of the IR; or null to leave that in `ops`. */
    uint64_t small_constants[SMALL_CONSTANT_COUNT];
    struct op_uses uses;
    const void *places[IR_MAX_OPS];
    unsigned borrower_count;
    ir_ref borrowers[IR_MAX_OPS]; /* Values whose place is a slot. */
    unsigned count;
    struct step steps[MAX_STEPS];
};

/*
 * Fills in `steps` and `count`, for at most `max_insns` of the block's instructions. Without an arena, the steps last
 * only until the next plan.
 */
void steps_plan(struct step_planner *planner, const struct block *block, uint64_t max_insns, struct arena *arena);

/* Marks the runs of runs.def. */
void steps_find_runs(struct step *steps, unsigned count);
