/*
 * Builds the IR that many PowerPC lifters need: for the condition register, XER, record forms and pairs of registers.
 */
#include "cpu/ppc/lift/operands.h"

enum ppc_use ppc_last_use(const struct lifter *l, unsigned n)
{
    const struct ir_known_slots *known = &l->ir->known;
    enum ppc_use use = PPC_NOT_USED;

    for (unsigned i = 0; i < known->count; i++) {
        if (known->entries[i].slot == vsr_slot(n) && ir_type_of(l->ir, known->entries[i].value) == IR_V128)
            return PPC_USED_AS_VECTOR;
        if (known->entries[i].slot == fpr_slot(n))
            use = PPC_USED_AS_SCALAR;
    }
    return use;
}

void ppc_set_cr_field(struct lifter *l, unsigned field, ir_ref lt, ir_ref gt, ir_ref eq, ir_ref so)
{
    unsigned first = field * PPC_CR_FIELD_BITS;

    set_cr_bit(l, first + PPC_CR_LT, lt);
    set_cr_bit(l, first + PPC_CR_GT, gt);
    set_cr_bit(l, first + PPC_CR_EQ, eq);
    set_cr_bit(l, first + PPC_CR_SO, so);
}

void ppc_unpack_cr_field(struct lifter *l, unsigned field, ir_ref value, unsigned low)
{
    for (unsigned i = 0; i < PPC_CR_FIELD_BITS; i++)
        set_cr_bit(l, field * PPC_CR_FIELD_BITS + i, ir_test_bit(l->ir, value, low + PPC_CR_SO - i));
}

void ppc_compare_into(struct lifter *l, unsigned field, unsigned signedness, ir_ref a, ir_ref b)
{
    ir_ref so = get_flag(l, PPC_SLOT(so));
    ir_ref lt = ir_compare(l->ir, signedness | IR_LT, a, b);
    ir_ref gt = ir_compare(l->ir, signedness | IR_GT, a, b);
    ppc_set_cr_field(l, field, lt, gt, ir_compare(l->ir, IR_EQ, a, b), so);
}

void ppc_set_result(struct lifter *l, unsigned n, ir_ref value, bool record)
{
    ir_ref word = ir_resize(l->ir, word_type(l), value);

    set_gpr(l, n, word);
    if (record)
        ppc_compare_into(l, PPC_CR0, 0, word, word_const(l, 0));
}

void ppc_set_carry(struct lifter *l, ir_ref ca, ir_ref ca32)
{
    ir_set(l->ir, PPC_SLOT(flags.ca), ca);
    if (lift_has_feature(l, PPC_V3_0))
        ir_set(l->ir, PPC_SLOT(flags.ca32), ca32);
}

void ppc_set_overflow(struct lifter *l, ir_ref ov, ir_ref ov32)
{
    ir_set(l->ir, PPC_SLOT(flags.ov), ov);
    ir_set(l->ir, PPC_SLOT(so), ir_or(l->ir, get_flag(l, PPC_SLOT(so)), ov));
    if (lift_has_feature(l, PPC_V3_0))
        ir_set(l->ir, PPC_SLOT(flags.ov32), ov32);
}

ir_ref ppc_logic(struct lifter *l, unsigned variant, ir_ref a, ir_ref b)
{
    ir_ref result = ir_binary(l->ir, variant & ~PPC_NOT, a, b);
    return variant & PPC_NOT ? ir_not(l->ir, result) : result;
}

void ppc_lift_nothing(struct lifter *l, const struct ppc_fields *f)
{
    (void)l;
    (void)f;
}

/* Adding 0x7f to a byte's low seven bits carries into the eighth unless they are all 0. */
ir_ref ppc_zero_bytes(struct ir_builder *ir, ir_ref value)
{
    ir_ref carried = ir_add_imm(ir, ir_and_imm(ir, value, EACH_BYTE(0x7f)), EACH_BYTE(0x7f));
    return ir_and_imm(ir, ir_not(ir, ir_or(ir, carried, value)), EACH_BYTE(0x80));
}

struct ppc_pair ppc_load_pair(struct lifter *l, enum ir_type type, ir_ref address)
{
    ir_ref first = ir_load(l->ir, type, IR_U64, address);
    ir_ref second = ir_load(l->ir, type, IR_U64, ir_add_imm(l->ir, address, 8));
    return l->guest->big_endian ? (struct ppc_pair){ first, second } : (struct ppc_pair){ second, first };
}

void ppc_store_pair(struct lifter *l, ir_ref address, struct ppc_pair pair)
{
    ir_store(l->ir, IR_U64, address, l->guest->big_endian ? pair.even : pair.odd);
    ir_store(l->ir, IR_U64, ir_add_imm(l->ir, address, 8), l->guest->big_endian ? pair.odd : pair.even);
}
