/*
 * The interpreter's form of a block: an array of *steps*. A step points straight at its operands, be they slots,
 * constants or temporary values, and mostly writes straight to a slot. So most of the IR's gets, sets and constants
 * take no step at all. The five operations of `add r0, r1, #4; mov r2, r0` become two:
 *
 *     STEP_ADD_32    to = r0, a = &r1, b = &4
 *     STEP_MOVE_32   to = r2, a = &r0
 *
 * An operand has just the bytes of its type. The host is little-endian, so cutting one short takes no step either.
 */
#pragma once

#include "cpu/guest/state/cpu.h"
#include "cpu/ir/usage.h"

/*
 * The *frame*: all the memory that steps work on, apart from the guest's. Steps point straight into it, so the running
 * thread's state is copied here.
 */
struct interp_frame {
    union {
        struct cpu cpu;
        uint8_t state[IR_STATE_SIZE];
    };
    struct ir_value values[IR_MAX_OPS]; /* A place for each value that needs one of its own. */
    uint64_t translated;                /* What the last DO_TRANSLATE gave. */
};

_Static_assert(sizeof(struct interp_frame) <= UINT16_MAX, "an offset in the frame has 16 bits");

enum step_kind {
    /*
     * Never runs, but holds what the step before it has no room for. That step has the first two operands, and the
     * type of the first in `detail`. In this one, `a` is the third operand, `b` points to the IR's operation, `to` is
     * the type of the second operand, and `detail` is the type of the third.
     */
    STEP_OPERANDS,

#define STEP(kind, function, ...) kind,
#include "cpu/interp/steps.def"
#undef STEP

/* A superinstruction takes the place of its first step. The others stay as they were, so a skip may land on them. */
#define SUPERINSTRUCTION(kind, function, ...) kind,
#include "cpu/interp/superinstructions.def"
#undef SUPERINSTRUCTION
    STEP_KIND_COUNT,
};

struct step {
    uint16_t kind;   /* enum step_kind */
    ir_ref ref;      /* The operation that it comes from. */
    uint16_t to;     /* The offset in the frame of its result, or of what it stores. */
    uint16_t detail; /* steps.def says what this is for each kind. */
    const void *a, *b;
};

/* What a step does. steps.def describes each action, beside the kinds that have it. 0 means that a kind has no form. */
enum step_action {
    DO_LOAD = 1,
    DO_STORE,
    DO_TRANSLATE,
    DO_PROBE,
    DO_INTEGER,
    DO_COMPARE,
    DO_MOVE,
    DO_MOVE_VECTOR,
    DO_SELECT,
    DO_SKIP_UNLESS,
    DO_LEAVE_UNLESS,
    DO_END,
    DO_STOP,
    DO_GENERAL,
    DO_VECTOR,
    DO_FLOAT,
    DO_BEGIN_INSN,
    DO_CHECKED_ACCESS,
};

enum step_option {
    STEP_SIGNED = 1 << 0, /* The result has the operand's sign extended, and not zeros. */
    STEP_SWAPS = 1 << 1,  /* The bytes in memory are big-endian. */
};

/* All that tells one kind of step from another. Sizes are in bytes, and members that do not apply are 0. */
struct step_form {
    uint8_t action;    /* enum step_action */
    uint8_t operation; /* An enum ir_condition for DO_COMPARE, and otherwise an enum ir_opcode. */
    uint8_t size;      /* Of the operands, or of the value in memory. */
    uint8_t result_size, address_size;
    uint8_t options; /* enum step_option */
};

/* The form of a kind in steps.def. Any other kind has a form of zeros. */
static inline __attribute__((always_inline)) struct step_form step_form_of(enum step_kind kind)
{
    static const struct step_form forms[STEP_KIND_COUNT] = {
#define STEP(name, function, ...) [name] = { __VA_ARGS__ },
#include "cpu/interp/steps.def"
#undef STEP
    };
    return forms[kind];
}

/* The IR's operation, for a step that a STEP_OPERANDS follows. */
static inline const struct ir_op *step_operation(const struct step *step)
{
    return step[1].b;
}
