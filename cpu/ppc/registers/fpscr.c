#include "cpu/ppc/registers/fpscr.h"

#include <assert.h>

#include "cpu/ir/evaluate.h"
#include "cpu/timing/core/core.h"
#include "support/containers/array.h"

enum {
    NO_RELATION = FP_UNORDERED + 1, /* Nothing has been compared since the recorded operation. */
    LITERAL_CODE = 1 << 4,          /* In place of a relation: the four bits below it are FPCC. */
    FPCC_SHIFT = 12,
    ENABLE_TO_EXCEPTION = 22, /* How far each exception bit lies above its enable bit. */
};

/* An IR operation in one word, so that one constant records it. */
union operation {
    struct {
        unsigned opcode : 8; /* IR_NOP if there has been none since the register was written. */
        unsigned options : 8;
        unsigned format : 3;
        unsigned to : 3;
        unsigned rounding : 3;
        unsigned integer_is_wide : 1;
        unsigned integer_is_signed : 1;
    };
    uint32_t word;
};

static_assert(offsetof(struct ppc_fp_record, operation) == offsetof(struct ppc_fp_record, relation) + 4,
              "one write records an operation and forgets the last comparison");

/* ---- Putting the register together ---- */

uint32_t ppc_result_flags(enum fp_format format, fp_bits result)
{
    bool is_negative = fp_is_negative(format, result);
    uint32_t sign = is_negative ? FPSCR_FL : FPSCR_FG;

    switch (fp_classify(format, result)) {
    case FP_CLASS_ZERO:
        return is_negative ? FPSCR_C | FPSCR_FE : FPSCR_FE;
    case FP_CLASS_DENORMAL:
        return FPSCR_C | sign;
    case FP_CLASS_NORMAL:
        return sign;
    case FP_CLASS_INFINITY:
        return FPSCR_FU | sign;
    default:
        return FPSCR_C | FPSCR_FU;
    }
}

static struct ir_op unpack_operation(union operation operation)
{
    return (struct ir_op){
        .opcode = operation.opcode,
        .type = IR_V128, /* Wide enough for any result. */
        .fp = {
            .format = operation.format,
            .to = operation.to,
            .options = operation.options,
            .rounding = operation.rounding,
            .integer = { .width = operation.integer_is_wide ? 64 : 32, .is_signed = operation.integer_is_signed },
        },
    };
}

static fp_bits evaluate(const struct ir_op *op, struct fp_env *env, const struct ir_value operands[])
{
    struct ir_value result = ir_evaluate(op, env, operands);
    return (fp_bits)result.high << 64 | result.low;
}

/* FPRF, FR and FI. The rounding mode is still the operation's own, since writing it ends the record. */
static uint32_t replay(const struct ppc_state *state)
{
    const struct ppc_fp_record *record = &state->flags.fp;
    struct ir_op op = unpack_operation((union operation){ .word = record->operation });
    struct fp_env env = { .rounding = state->cpu.fp.rounding, .nan_rules = FP_NANS_PPC };
    struct ir_value operands[IR_MAX_ARGUMENTS];
    bool is_narrow = op.fp.format == FP_SINGLE && op.opcode != IR_FFROM_INTEGER;

    for (unsigned i = 0; i < IR_MAX_ARGUMENTS; i++)
        operands[i] = is_narrow ? (struct ir_value){ .low = (uint32_t)record->operands[i].low } : record->operands[i];

    fp_bits result = evaluate(&op, &env, operands);
    uint32_t status = 0; /* FPRF is undefined after a conversion to an integer. */
    if (op.opcode != IR_FTO_INTEGER)
        status = ppc_result_flags(op.opcode == IR_FCONVERT ? op.fp.to : op.fp.format, result);
    if (!(env.flags & FP_INEXACT))
        return status;

    /* FR says that rounding raised the magnitude, which is when truncating gives another result. */
    op.fp.options |= IR_FP_OWN_ROUNDING;
    op.fp.rounding = FP_ROUND_TO_ZERO;
    return status | FPSCR_FI | (evaluate(&op, &env, operands) != result ? FPSCR_FR : 0);
}

static uint32_t exceptions_from(uint32_t flags)
{
    static const struct {
        enum fp_flag flag;
        uint32_t exception;
    } exceptions[] = {
        { FP_INEXACT, FPSCR_XX },
        { FP_UNDERFLOW, FPSCR_UX },
        { FP_OVERFLOW, FPSCR_OX },
        { FP_DIVIDE_BY_ZERO, FPSCR_ZX },
        { FP_INVALID_SNAN, FPSCR_VXSNAN },
        { FP_INVALID_INF_MINUS_INF, FPSCR_VXISI },
        { FP_INVALID_INF_OVER_INF, FPSCR_VXIDI },
        { FP_INVALID_ZERO_OVER_ZERO, FPSCR_VXZDZ },
        { FP_INVALID_INF_TIMES_ZERO, FPSCR_VXIMZ },
        { FP_INVALID_COMPARE, FPSCR_VXVC },
        { FP_INVALID_SQRT, FPSCR_VXSQRT },
        { FP_INVALID_CONVERT, FPSCR_VXCVI },
    };
    uint32_t result = 0;

    for (size_t i = 0; flags != 0 && i < COUNT(exceptions); i++) {
        result |= flags & exceptions[i].flag ? exceptions[i].exception : 0;
        flags &= ~exceptions[i].flag;
    }
    return result;
}

uint64_t ppc_get_fpscr(const struct cpu *cpu)
{
    static const uint32_t condition_codes[] = {
        [FP_LESS] = FPSCR_FL,
        [FP_EQUAL] = FPSCR_FE,
        [FP_GREATER] = FPSCR_FG,
        [FP_UNORDERED] = FPSCR_FU,
    };
    const struct ppc_state *state = ppc_const_state(cpu);
    const struct ppc_fp_record *record = &state->flags.fp;
    uint64_t value = state->flags.fpscr;

    if (record->operation != IR_NOP)
        value = (value & ~(uint64_t)(FPSCR_FR | FPSCR_FI | FPSCR_FPRF)) | replay(state);
    if (record->relation & LITERAL_CODE)
        value = (value & ~(uint64_t)FPSCR_FPCC) | (record->relation << FPCC_SHIFT & FPSCR_FPCC);
    else if (record->relation != NO_RELATION)
        value = (value & ~(uint64_t)FPSCR_FPCC) | condition_codes[record->relation];

    uint64_t raised = exceptions_from(cpu->fp.flags);
    if (raised & ~value)
        value |= raised | FPSCR_FX;
    if (value & FPSCR_INVALID)
        value |= FPSCR_VX;
    if (value >> ENABLE_TO_EXCEPTION & value & FPSCR_ENABLES)
        value |= FPSCR_FEX;
    return value;
}

void ppc_set_fpscr(struct cpu *cpu, uint64_t value)
{
    static const enum fp_rounding modes[] = { FP_ROUND_NEAREST_EVEN, FP_ROUND_TO_ZERO, FP_ROUND_UP, FP_ROUND_DOWN };
    struct ppc_state *state = ppc_state(cpu);
    uint64_t writable = UINT32_MAX & ~(FPSCR_FEX | FPSCR_VX | FPSCR_RESERVED);

    if (core_has_feature(cpu->guest->core, PPC_V2_05))
        writable |= FPSCR_DRN;
    state->flags.fpscr = value & writable;
    state->flags.fp = (struct ppc_fp_record){ .relation = NO_RELATION };
    cpu->fp.flags = 0;
    cpu->fp.rounding = modes[value & FPSCR_RN];
}

/* ---- For lifters ---- */

ir_ref ppc_float(struct lifter *l, enum ir_opcode opcode, struct ir_fp fp, ir_ref a, ir_ref b, ir_ref c)
{
    const ir_ref operands[IR_MAX_ARGUMENTS] = { a, b, c };
    union operation operation = { .word = 0 };

    operation.opcode = opcode;
    operation.options = fp.options;
    operation.format = fp.format;
    operation.to = fp.to;
    operation.rounding = fp.rounding;
    operation.integer_is_wide = fp.integer.width == 64;
    operation.integer_is_signed = fp.integer.is_signed;

    /* Recorded first, so that the operands can die at the operation. */
    ir_set(l->ir, PPC_SLOT(flags.fp.relation), ir_const(l->ir, IR_I64, (uint64_t)operation.word << 32 | NO_RELATION));
    for (unsigned i = 0; i < IR_MAX_ARGUMENTS && operands[i] != IR_NONE; i++)
        ir_set(l->ir, PPC_SLOT(flags.fp.operands) + i * sizeof(struct ir_value), operands[i]);
    return ir_float(l->ir, opcode, fp, a, b, c);
}

void ppc_set_relation(struct lifter *l, unsigned field, ir_ref relation)
{
    static const enum ir_condition conditions[PPC_CR_FIELD_BITS] = { IR_LT, IR_GT, IR_EQ, IR_UNORDERED };

    ir_set(l->ir, PPC_SLOT(flags.fp.relation), relation);
    for (unsigned i = 0; i < PPC_CR_FIELD_BITS; i++)
        set_cr_bit(l, field * PPC_CR_FIELD_BITS + i, ir_in_set(l->ir, conditions[i], relation));
}

void ppc_set_condition_code(struct lifter *l, unsigned field, ir_ref code)
{
    ir_set(l->ir, PPC_SLOT(flags.fp.relation), ir_or_imm(l->ir, code, LITERAL_CODE));
    ppc_unpack_cr_field(l, field, code, 0);
}

/* Returns the value from before the write. */
static uint64_t exchange_fpscr(struct cpu *cpu, uint64_t value, uint64_t mask, uint64_t unused)
{
    uint64_t old = ppc_get_fpscr(cpu);

    (void)unused;
    ppc_set_fpscr(cpu, (old & ~mask) | (value & mask));
    return old;
}

static const struct ir_helper exchange_helper = { "exchange_fpscr", exchange_fpscr, IR_HELPER_FLAGS };

/* Writing the register back spares the next read from running the same operation again. */
ir_ref ppc_read_fpscr(struct lifter *l)
{
    ir_ref nothing = ir_const(l->ir, IR_I64, 0);
    return ir_call(l->ir, &exchange_helper, IR_I64, nothing, nothing, IR_NONE);
}

void ppc_write_fpscr(struct lifter *l, ir_ref value, uint64_t mask)
{
    ir_call(l->ir, &exchange_helper, IR_VOID, value, ir_const(l->ir, IR_I64, mask), IR_NONE);
}

void ppc_record_fpscr(struct lifter *l, const struct ppc_fields *f)
{
    if (f->Rc)
        ppc_unpack_cr_field(l, PPC_CR1, ppc_read_fpscr(l), fpscr_field_shift(0));
}
