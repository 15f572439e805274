/*
 * The lifters of logic, addition and comparison, whose second operand is an immediate or a shifted register. See
 * "Standard data-processing instructions" in the ARMv7-A Architecture Reference Manual.
 */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/lift/operands.h"

/* Thumb's MOVW and MOVT have the immediate imm4:i:imm. Other rows name only `imm`, and leave `imm4` and `i` 0. */
static uint32_t plain_immediate(const struct a32_fields *f)
{
    return f->imm4 << 12 | f->i << 11 | f->imm;
}

/*
 * The manual's ARMExpandImm_C and ThumbExpandImm_C in one. An A32 row fills in `imm` and `rot`, and a Thumb row
 * `modified`; the fields that a row leaves out are 0.
 */
static ir_ref immediate(struct lifter *l, const struct a32_fields *f, ir_ref *carry)
{
    static const uint32_t repeats[] = { 0x00000001, 0x00010001, 0x01000100, 0x01010101 };
    uint32_t value = plain_immediate(f);
    unsigned rotation = f->rot;

    /* Thumb's 12 bits are a rotation and a byte whose top bit is implied, or else a choice of `repeats` and a byte. */
    if (bits(f->modified, 11, 10) != 0) {
        value = 0x80 | bits(f->modified, 6, 0);
        rotation = bits(f->modified, 11, 7);
    } else if (f->modified != 0) {
        value = bits(f->modified, 7, 0) * repeats[bits(f->modified, 9, 8)];
    }

    ir_ref result = ir_binary_imm(l->ir, IR_ROR, a32_const(l, value), rotation);
    if (carry && rotation != 0)
        *carry = ir_test_bit(l->ir, result, 31);
    return result;
}

static bool has_constant_shift(const struct a32_fields *f)
{
    return !f->I && !f->R && (f->type != A32_LSL || f->shift != 0);
}

/*
 * The immediate or the shifted Rm. `carry`, unless null, gets the shifter's carry out if there is one. One row serves a
 * register with a constant shift and with none, so the shift's timing class is chosen here.
 */
static ir_ref second_operand(struct lifter *l, const struct a32_fields *f, ir_ref *carry)
{
    if (has_constant_shift(f))
        l->timing_class = TIMING_ALU_SHIFTED;
    return f->I ? immediate(l, f, carry) : a32_shifted(l, f, f->Rm, carry);
}

/*
 * Writes Rd, and returns whether the caller may go on to set flags. A flag-setting form that writes the PC is a return
 * from an exception: a processor model carries it out, and under Linux it is a privileged instruction.
 */
static bool write_result(struct lifter *l, const struct a32_fields *f, ir_ref result, unsigned branch_flags)
{
    if (f->Rd != ARM_PC) {
        a32_set(l, f->Rd, result);
    } else if (f->S && l->guest->model) {
        lift_event(l, CPU_EVENT_EXCEPTION_RETURN, result);
        return false;
    } else if (f->S) {
        a32_privileged(l, f);
        return false;
    } else {
        a32_alu_write_pc(l, result, branch_flags);
    }
    return true;
}

/* ---- Logical operations ---- */

struct logical {
    ir_ref result;
    ir_ref carry; /* IR_NONE if C stays as it is. */
};

static struct logical shifter_output(struct lifter *l, const struct a32_fields *f)
{
    struct logical output = { IR_NONE, IR_NONE };
    output.result = second_operand(l, f, f->S ? &output.carry : NULL);
    return output;
}

static struct logical combine(struct lifter *l, const struct a32_fields *f, enum ir_opcode opcode)
{
    struct logical output = shifter_output(l, f);
    output.result = ir_binary(l->ir, opcode, a32_get(l, f->Rn), output.result);
    return output;
}

static void set_logical_flags(struct lifter *l, struct logical output)
{
    a32_set_nz(l, output.result);
    if (output.carry != IR_NONE)
        ir_set(l->ir, A32_SLOT(flags.c), output.carry);
}

static void finish_logical(struct lifter *l, const struct a32_fields *f, struct logical output)
{
    if (write_result(l, f, output.result, 0) && f->S)
        set_logical_flags(l, output);
}

void a32_and(struct lifter *l, const struct a32_fields *f)
{
    finish_logical(l, f, combine(l, f, IR_AND));
}

void a32_eor(struct lifter *l, const struct a32_fields *f)
{
    finish_logical(l, f, combine(l, f, IR_XOR));
}

void a32_orr(struct lifter *l, const struct a32_fields *f)
{
    finish_logical(l, f, combine(l, f, IR_OR));
}

void a32_bic(struct lifter *l, const struct a32_fields *f)
{
    finish_logical(l, f, combine(l, f, IR_AND_NOT));
}

void a32_orn(struct lifter *l, const struct a32_fields *f)
{
    struct logical output = shifter_output(l, f);
    ir_ref inverted = ir_not(l->ir, output.result);

    output.result = ir_or(l->ir, a32_get(l, f->Rn), inverted);
    finish_logical(l, f, output);
}

/* MOV, and also LSL, LSR, ASR, ROR and RRX, which are moves of a shifted register. */
void a32_mov(struct lifter *l, const struct a32_fields *f)
{
    struct logical output = shifter_output(l, f);
    bool is_return = !f->I && f->Rm == ARM_LR;

    if (has_constant_shift(f))
        l->timing_class = TIMING_SHIFT;
    if (write_result(l, f, output.result, is_return ? BRANCH_RETURNS : 0) && f->S)
        set_logical_flags(l, output);
}

void a32_mvn(struct lifter *l, const struct a32_fields *f)
{
    struct logical output = shifter_output(l, f);
    output.result = ir_not(l->ir, output.result);
    finish_logical(l, f, output);
}

void a32_tst(struct lifter *l, const struct a32_fields *f)
{
    set_logical_flags(l, combine(l, f, IR_AND));
}

void a32_teq(struct lifter *l, const struct a32_fields *f)
{
    set_logical_flags(l, combine(l, f, IR_XOR));
}

void a32_movt(struct lifter *l, const struct a32_fields *f)
{
    ir_ref bottom = ir_and_imm(l->ir, a32_get(l, f->Rd), 0xffff);
    a32_set(l, f->Rd, ir_or_imm(l->ir, bottom, plain_immediate(f) << 16));
}

/* ---- Arithmetic. The IR's builder drops the flags of a sum that does not set them. ---- */

static void finish_sum(struct lifter *l, const struct a32_fields *f, struct ir_sum sum)
{
    if (write_result(l, f, sum.result, 0) && f->S)
        arm_set_flags(l->ir, A32_SLOT(flags), sum);
}

void a32_add(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    finish_sum(l, f, ir_add_with_flags(l->ir, a32_get(l, f->Rn), operand));
}

void a32_sub(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    finish_sum(l, f, ir_sub_with_flags(l->ir, a32_get(l, f->Rn), operand));
}

void a32_rsb(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    finish_sum(l, f, ir_sub_with_flags(l->ir, operand, a32_get(l, f->Rn)));
}

static void add_with_carry(struct lifter *l, const struct a32_fields *f, ir_ref a, ir_ref b)
{
    finish_sum(l, f, ir_add_with_carry(l->ir, a, b, a32_carry(l)));
}

void a32_adc(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    add_with_carry(l, f, a32_get(l, f->Rn), operand);
}

/* Subtraction with carry is, as in the manual, an addition of the inverted operand. */
void a32_sbc(struct lifter *l, const struct a32_fields *f)
{
    ir_ref inverted = ir_not(l->ir, second_operand(l, f, NULL));
    add_with_carry(l, f, a32_get(l, f->Rn), inverted);
}

void a32_rsc(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    add_with_carry(l, f, ir_not(l->ir, a32_get(l, f->Rn)), operand);
}

void a32_cmp(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    arm_set_flags(l->ir, A32_SLOT(flags), ir_sub_with_flags(l->ir, a32_get(l, f->Rn), operand));
}

void a32_cmn(struct lifter *l, const struct a32_fields *f)
{
    ir_ref operand = second_operand(l, f, NULL);
    arm_set_flags(l->ir, A32_SLOT(flags), ir_add_with_flags(l->ir, a32_get(l, f->Rn), operand));
}

void a32_adr(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, ir_add_imm(l->ir, a32_get_base(l, ARM_PC), f->U ? f->imm : -f->imm));
}
