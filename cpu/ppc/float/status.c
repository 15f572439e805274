/* Builds the IR that records floating-point operations for the FPSCR, and that reads and writes the register. */
#include "cpu/ppc/float/status.h"

static_assert(offsetof(struct ppc_fp_record, operation) == offsetof(struct ppc_fp_record, relation) + 4,
              "one write records an operation and forgets the last comparison");

ir_ref ppc_float(struct lifter *l, enum ir_opcode opcode, struct ir_fp fp, ir_ref a, ir_ref b, ir_ref c)
{
    const ir_ref operands[IR_MAX_ARGUMENTS] = { a, b, c };
    union ppc_fp_operation operation = { .word = 0 };

    operation.opcode = opcode;
    operation.options = fp.options;
    operation.format = fp.format;
    operation.to = fp.to;
    operation.rounding = fp.rounding;
    operation.integer_is_wide = fp.integer.width == 64;
    operation.integer_is_signed = fp.integer.is_signed;

    /*
     * One write sets both `relation` and `operation`. The record is made before the operation, so that compiled code
     * need not keep the operands after it.
     */
    ir_set(l->ir, PPC_SLOT(flags.fp.relation),
           ir_const(l->ir, IR_I64, (uint64_t)operation.word << 32 | FPSCR_NO_RELATION));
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
    ir_set(l->ir, PPC_SLOT(flags.fp.relation), ir_or_imm(l->ir, code, FPSCR_LITERAL_FPCC));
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

/*
 * A read is an exchange with an empty mask. Writing the register back spares the next read from replaying the recorded
 * operation.
 */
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
