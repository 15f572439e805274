/*
 * The rows and lifters of integer addition, comparison, selection, multiplication and division. See "Data processing -
 * immediate" and "Data processing - register" in the A-profile Architecture Reference Manual.
 */
#include "cpu/arm/a64/base/tables.h"
#include "cpu/arm/a64/lift/flags.h"
#include "cpu/arm/a64/lift/operands.h"

enum {
    ADRP_PAGE_SIZE = 4096, /* ADRP counts in these, whatever the size of the system's pages. */
    MAX_EXTEND_SHIFT = 4,
};

static void lift_adr(struct lifter *l, const struct a64_fields *f)
{
    a64_set_x(l, f->Rd, ir_const(l->ir, IR_I64, l->pc + (int64_t)f->immhi * 4 + f->immlo));
}

static void lift_adrp(struct lifter *l, const struct a64_fields *f)
{
    int64_t pages = (int64_t)f->immhi * 4 + f->immlo;
    a64_set_x(l, f->Rd, ir_const(l->ir, IR_I64, align_down(l->pc, ADRP_PAGE_SIZE) + pages * ADRP_PAGE_SIZE));
}

static struct ir_sum sum_or_difference(struct lifter *l, bool subtracts, ir_ref a, ir_ref b)
{
    return subtracts ? ir_sub_with_flags(l->ir, a, b) : ir_add_with_flags(l->ir, a, b);
}

/*
 * ADD, ADDS, SUB and SUBS; `op` subtracts. In the forms that allow SP, register 31 is SP as the first operand, and as
 * the result if no flags are set. Anywhere else it is the zero register.
 */
static void add_or_subtract(struct lifter *l, const struct a64_fields *f, bool allows_sp, ir_ref operand2)
{
    enum ir_type type = a64_type(f->sf);
    ir_ref operand1 = allows_sp ? a64_x_or_sp(l, type, f->Rn) : a64_x(l, type, f->Rn);

    if (f->S) {
        struct ir_sum sum = sum_or_difference(l, f->op, operand1, operand2);
        a64_set_flags(l, sum);
        a64_set_x(l, f->Rd, sum.result);
    } else if (allows_sp || f->Rd != A64_ZR) {
        a64_set_x_or_sp(l, f->Rd, ir_binary(l->ir, f->op ? IR_SUB : IR_ADD, operand1, operand2));
    }
}

/* With `shift`, the immediate is moved 12 bits left. */
static void lift_add_immediate(struct lifter *l, const struct a64_fields *f)
{
    add_or_subtract(l, f, true, ir_const(l->ir, a64_type(f->sf), (uint64_t)f->imm << (12 * f->shift)));
}

static void lift_add_shifted(struct lifter *l, const struct a64_fields *f)
{
    if (!f->sf && f->imm >= 32)
        lift_undefined(l);
    else
        add_or_subtract(l, f, false, a64_shifted_register(l, f));
}

static void lift_add_extended(struct lifter *l, const struct a64_fields *f)
{
    if (f->imm > MAX_EXTEND_SHIFT)
        lift_undefined(l);
    else
        add_or_subtract(l, f, true, a64_extended_register(l, f, a64_type(f->sf), f->imm));
}

static void lift_add_with_carry(struct lifter *l, const struct a64_fields *f)
{
    enum ir_type type = a64_type(f->sf);
    ir_ref operand1 = a64_x(l, type, f->Rn);
    ir_ref operand2 = a64_x(l, type, f->Rm);
    ir_ref carry = ir_get(l->ir, IR_BOOL, A64_SLOT(flags.c));
    struct ir_sum sum = ir_add_with_carry(l->ir, operand1, f->op ? ir_not(l->ir, operand2) : operand2, carry);

    if (f->S)
        a64_set_flags(l, sum);
    a64_set_x(l, f->Rd, sum.result);
}

/* CCMN, and with `op` CCMP. If the condition fails, the flags come from the field `nzcv`. */
static void compare_conditionally(struct lifter *l, const struct a64_fields *f, ir_ref operand2)
{
    ir_ref holds = a64_condition(l, f->cond);
    ir_ref operand1 = a64_x(l, a64_type(f->sf), f->Rn);
    a64_set_flags_or_else(l, holds, sum_or_difference(l, f->op, operand1, operand2), f->nzcv);
}

static void lift_ccmp_register(struct lifter *l, const struct a64_fields *f)
{
    compare_conditionally(l, f, a64_x(l, a64_type(f->sf), f->Rm));
}

static void lift_ccmp_immediate(struct lifter *l, const struct a64_fields *f)
{
    compare_conditionally(l, f, ir_const(l->ir, a64_type(f->sf), f->imm));
}

static void select_rn_or_else(struct lifter *l, const struct a64_fields *f, ir_ref otherwise)
{
    ir_ref holds = a64_condition(l, f->cond);
    a64_set_x(l, f->Rd, ir_select(l->ir, holds, a64_x(l, a64_type(f->sf), f->Rn), otherwise));
}

static void lift_csel(struct lifter *l, const struct a64_fields *f)
{
    select_rn_or_else(l, f, a64_x(l, a64_type(f->sf), f->Rm));
}

static void lift_csinc(struct lifter *l, const struct a64_fields *f)
{
    enum ir_type type = a64_type(f->sf);
    ir_ref operand2 = a64_x(l, type, f->Rm);

    if (f->Rn == f->Rm) { /* CSET and CINC: add 1 if the condition fails, with no selection. */
        ir_ref fails = ir_not(l->ir, a64_condition(l, f->cond));
        a64_set_x(l, f->Rd, ir_add(l->ir, operand2, ir_resize(l->ir, type, fails)));
    } else {
        select_rn_or_else(l, f, ir_add_imm(l->ir, operand2, 1));
    }
}

static void lift_csinv(struct lifter *l, const struct a64_fields *f)
{
    select_rn_or_else(l, f, ir_not(l->ir, a64_x(l, a64_type(f->sf), f->Rm)));
}

static void lift_csneg(struct lifter *l, const struct a64_fields *f)
{
    select_rn_or_else(l, f, ir_negate(l->ir, a64_x(l, a64_type(f->sf), f->Rm)));
}

static ir_ref rn_with_rm(struct lifter *l, const struct a64_fields *f, enum ir_opcode opcode)
{
    ir_ref operand1 = a64_x(l, a64_type(f->sf), f->Rn);
    return ir_binary(l->ir, opcode, operand1, a64_x(l, a64_type(f->sf), f->Rm));
}

/* Adds the product to Ra, or with `op` subtracts it. */
static void accumulate(struct lifter *l, const struct a64_fields *f, ir_ref product)
{
    ir_ref addend = a64_x(l, ir_type_of(l->ir, product), f->Ra);
    a64_set_x(l, f->Rd, ir_binary(l->ir, f->op ? IR_SUB : IR_ADD, addend, product));
}

static void lift_madd(struct lifter *l, const struct a64_fields *f)
{
    accumulate(l, f, rn_with_rm(l, f, IR_MUL));
}

static ir_ref widened(struct lifter *l, unsigned n, bool is_unsigned)
{
    ir_ref word = a64_x(l, IR_I32, n);
    return is_unsigned ? ir_resize(l->ir, IR_I64, word) : ir_sign_extend(l->ir, IR_I64, word, 32);
}

static void lift_madd_long(struct lifter *l, const struct a64_fields *f)
{
    ir_ref operand1 = widened(l, f->Rn, f->U);
    accumulate(l, f, ir_mul(l->ir, operand1, widened(l, f->Rm, f->U)));
}

static void lift_multiply_high(struct lifter *l, const struct a64_fields *f)
{
    a64_set_x(l, f->Rd, rn_with_rm(l, f, f->U ? IR_MUL_HIGH_UNSIGNED : IR_MUL_HIGH_SIGNED));
}

static void lift_divide(struct lifter *l, const struct a64_fields *f)
{
    a64_set_x(l, f->Rd, rn_with_rm(l, f, f->U ? IR_DIV_UNSIGNED : IR_DIV_SIGNED));
}

static const struct a64_row rows[] = {
    /* clang-format off */
    INSN(ADR,  "0 immlo:2 10000 immhi:s19 Rd:5", lift_adr,  ALU)
    INSN(ADRP, "1 immlo:2 10000 immhi:s19 Rd:5", lift_adrp, ALU)

    INSN(CMN,  "sf:1 0 1 100010 shift:1 imm:12 Rn:5 11111 S=1 Rd=31",      lift_add_immediate, COMPARE)
    INSN(CMP,  "sf:1 1 1 100010 shift:1 imm:12 Rn:5 11111 S=1 Rd=31 op=1", lift_add_immediate, COMPARE)
    INSN(ADD,  "sf:1 0 0 100010 shift:1 imm:12 Rn:5 Rd:5",                 lift_add_immediate, ALU)
    INSN(ADDS, "sf:1 0 1 100010 shift:1 imm:12 Rn:5 Rd:5 S=1",             lift_add_immediate, ALU)
    INSN(SUB,  "sf:1 1 0 100010 shift:1 imm:12 Rn:5 Rd:5 op=1",            lift_add_immediate, ALU)
    INSN(SUBS, "sf:1 1 1 100010 shift:1 imm:12 Rn:5 Rd:5 S=1 op=1",        lift_add_immediate, ALU)

    INSN(CMN,  "sf:1 0 1 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 11111 S=1 Rd=31",      lift_add_shifted, COMPARE)
    INSN(CMP,  "sf:1 1 1 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 11111 S=1 Rd=31 op=1", lift_add_shifted, COMPARE)
    INSN(ADD,  "sf:1 0 0 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 Rd:5",                 lift_add_shifted, ALU)
    INSN(ADDS, "sf:1 0 1 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 Rd:5 S=1",             lift_add_shifted, ALU)
    INSN(SUB,  "sf:1 1 0 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 Rd:5 op=1",            lift_add_shifted, ALU)
    INSN(SUBS, "sf:1 1 1 01011 shift:2!=3 0 Rm:5 imm:6 Rn:5 Rd:5 S=1 op=1",        lift_add_shifted, ALU)

    INSN(ADD,  "sf:1 0 0 01011 001 Rm:5 option:3 imm:3 Rn:5 Rd:5",          lift_add_extended, ALU_SHIFTED)
    INSN(ADDS, "sf:1 0 1 01011 001 Rm:5 option:3 imm:3 Rn:5 Rd:5 S=1",      lift_add_extended, ALU_SHIFTED)
    INSN(SUB,  "sf:1 1 0 01011 001 Rm:5 option:3 imm:3 Rn:5 Rd:5 op=1",     lift_add_extended, ALU_SHIFTED)
    INSN(SUBS, "sf:1 1 1 01011 001 Rm:5 option:3 imm:3 Rn:5 Rd:5 S=1 op=1", lift_add_extended, ALU_SHIFTED)

    INSN(ADC,  "sf:1 0 0 11010000 Rm:5 000000 Rn:5 Rd:5",          lift_add_with_carry, ALU)
    INSN(ADCS, "sf:1 0 1 11010000 Rm:5 000000 Rn:5 Rd:5 S=1",      lift_add_with_carry, ALU)
    INSN(SBC,  "sf:1 1 0 11010000 Rm:5 000000 Rn:5 Rd:5 op=1",     lift_add_with_carry, ALU)
    INSN(SBCS, "sf:1 1 1 11010000 Rm:5 000000 Rn:5 Rd:5 S=1 op=1", lift_add_with_carry, ALU)

    INSN(CCMN, "sf:1 0 1 11010010 Rm:5 cond:4 0 0 Rn:5 0 nzcv:4",       lift_ccmp_register,  COMPARE)
    INSN(CCMP, "sf:1 1 1 11010010 Rm:5 cond:4 0 0 Rn:5 0 nzcv:4 op=1",  lift_ccmp_register,  COMPARE)
    INSN(CCMN, "sf:1 0 1 11010010 imm:5 cond:4 1 0 Rn:5 0 nzcv:4",      lift_ccmp_immediate, COMPARE)
    INSN(CCMP, "sf:1 1 1 11010010 imm:5 cond:4 1 0 Rn:5 0 nzcv:4 op=1", lift_ccmp_immediate, COMPARE)

    INSN(CSEL,  "sf:1 0 0 11010100 Rm:5 cond:4 00 Rn:5 Rd:5", lift_csel,  ALU)
    INSN(CSINC, "sf:1 0 0 11010100 Rm:5 cond:4 01 Rn:5 Rd:5", lift_csinc, ALU)
    INSN(CSINV, "sf:1 1 0 11010100 Rm:5 cond:4 00 Rn:5 Rd:5", lift_csinv, ALU)
    INSN(CSNEG, "sf:1 1 0 11010100 Rm:5 cond:4 01 Rn:5 Rd:5", lift_csneg, ALU)

    INSN(MADD,   "0 00 11011 000 Rm:5 0 Ra:5 Rn:5 Rd:5",           lift_madd,          MUL)
    INSN(MSUB,   "0 00 11011 000 Rm:5 1 Ra:5 Rn:5 Rd:5 op=1",      lift_madd,          MUL)
    INSN(MADD,   "1 00 11011 000 Rm:5 0 Ra:5 Rn:5 Rd:5 sf=1",      lift_madd,          MUL_64)
    INSN(MSUB,   "1 00 11011 000 Rm:5 1 Ra:5 Rn:5 Rd:5 sf=1 op=1", lift_madd,          MUL_64)
    INSN(SMADDL, "1 00 11011 001 Rm:5 0 Ra:5 Rn:5 Rd:5",           lift_madd_long,     MUL_LONG)
    INSN(SMSUBL, "1 00 11011 001 Rm:5 1 Ra:5 Rn:5 Rd:5 op=1",      lift_madd_long,     MUL_LONG)
    INSN(UMADDL, "1 00 11011 101 Rm:5 0 Ra:5 Rn:5 Rd:5 U=1",       lift_madd_long,     MUL_LONG)
    INSN(UMSUBL, "1 00 11011 101 Rm:5 1 Ra:5 Rn:5 Rd:5 U=1 op=1",  lift_madd_long,     MUL_LONG)
    INSN(SMULH,  "1 00 11011 010 Rm:5 0 11111 Rn:5 Rd:5 sf=1",     lift_multiply_high, MUL_HIGH_64)
    INSN(UMULH,  "1 00 11011 110 Rm:5 0 11111 Rn:5 Rd:5 sf=1 U=1", lift_multiply_high, MUL_HIGH_64)

    INSN(UDIV, "0 0 0 11010110 Rm:5 000010 Rn:5 Rd:5 U=1",      lift_divide, DIV)
    INSN(SDIV, "0 0 0 11010110 Rm:5 000011 Rn:5 Rd:5",          lift_divide, DIV)
    INSN(UDIV, "1 0 0 11010110 Rm:5 000010 Rn:5 Rd:5 sf=1 U=1", lift_divide, DIV_64)
    INSN(SDIV, "1 0 0 11010110 Rm:5 000011 Rn:5 Rd:5 sf=1",     lift_divide, DIV_64)
    /* clang-format on */
};

const struct decode_table a64_arithmetic_table = DECODE_TABLE(rows);
