/*
 * The lifters of packed and saturating arithmetic in general registers. See "Parallel addition and subtraction
 * instructions" and "Saturating instructions" in the ARMv7-A Architecture Reference Manual.
 *
 * All lanes of a word are worked on at once, since the C library's string functions run on these instructions. Each
 * lane's top bit is left out of the addition, so that no carry crosses into the next lane, and put back with XOR.
 */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/lift/operands.h"

/* The values of the field `kind` in Thumb. In A32 each is one higher. */
enum parallel_kind {
    PARALLEL_WRAPPING = 0,
    PARALLEL_SATURATING = 1,
    PARALLEL_HALVING = 2,
};

struct lanes {
    ir_ref result;
    ir_ref ge; /* The GE flags, as all ones in each lane whose flag is set. */
};

/*
 * The exact result of a lane needs one more bit than the lane has. `wrapped` lacks that bit. `extra_bit` and
 * `out_of_range` each hold one flag for each lane, in the lane's top bit.
 */
struct lane_sums {
    ir_ref wrapped;
    ir_ref extra_bit;
    ir_ref out_of_range;
};

static uint32_t top_bits(unsigned width)
{
    return width == 8 ? 0x80808080 : 0x80008000;
}

/* Turns each lane whose top bit is set into all ones; `tops` has no other bits. A byte's ones are 0x100 - 1. */
static ir_ref fill_lanes(struct ir_builder *ir, ir_ref tops, unsigned width)
{
    ir_ref above = ir_shl_imm(ir, tops, 1);
    return ir_sub(ir, above, ir_shr_imm(ir, tops, width - 1));
}

/*
 * Adds or subtracts a and b in lanes of `width` bits. A subtraction sets the top bit of each lane of a beforehand, so
 * that no borrow leaves the lane.
 */
static struct lane_sums sum_lanes(struct ir_builder *ir, ir_ref a, ir_ref b, unsigned width, bool subtract,
                                  bool is_unsigned)
{
    uint32_t tops = top_bits(width);
    ir_ref rest_of_b = ir_and_imm(ir, b, ~tops);
    ir_ref differing = ir_xor(ir, a, b);
    /* Where a lane's top bits add up to 1 (b's being inverted to subtract), the carry from below passes through. */
    ir_ref passes = ir_and_imm(ir, subtract ? ir_not(ir, differing) : differing, tops);
    ir_ref partial =
        subtract ? ir_sub(ir, ir_or_imm(ir, a, tops), rest_of_b) : ir_add(ir, ir_and_imm(ir, a, ~tops), rest_of_b);
    struct lane_sums sums = { .wrapped = ir_xor(ir, partial, passes) };

    /* Where no carry passes through, the operands alone decide the extra bit. */
    ir_ref decided = ir_binary(ir, IR_AND_NOT, ir_and_imm(ir, is_unsigned ? b : a, tops), passes);
    /*
     * Where the carry passes through, it is the extra bit of an unsigned sum, and `partial` has it. In every other case
     * the extra bit there equals the result's top bit.
     */
    ir_ref passed = ir_and(ir, passes, is_unsigned && !subtract ? partial : sums.wrapped);
    sums.extra_bit = ir_or(ir, decided, passed);
    /* An unsigned result fits if its extra bit is clear, and a signed one if that bit equals its top bit. */
    sums.out_of_range = is_unsigned ? sums.extra_bit : ir_and_imm(ir, ir_xor(ir, sums.extra_bit, sums.wrapped), tops);
    return sums;
}

static ir_ref blend(struct ir_builder *ir, ir_ref mask, ir_ref chosen, ir_ref other)
{
    return ir_xor(ir, other, ir_and(ir, ir_xor(ir, chosen, other), mask));
}

static ir_ref saturate_lanes(struct ir_builder *ir, struct lane_sums sums, unsigned width, bool subtract,
                             bool is_unsigned)
{
    ir_ref saturated = fill_lanes(ir, sums.out_of_range, width);

    if (is_unsigned)
        return ir_binary(ir, subtract ? IR_AND_NOT : IR_OR, sums.wrapped, saturated);
    /* A byte saturates to 0x7f, or to 0x80 if its exact result is negative; a halfword to 0x7fff or 0x8000. */
    ir_ref limits = ir_add_imm(ir, ir_shr_imm(ir, sums.extra_bit, width - 1), ~top_bits(width));
    return blend(ir, saturated, limits, sums.wrapped);
}

static enum parallel_kind kind_of(const struct lifter *l, const struct a32_fields *f)
{
    return a32_is_thumb(l) ? f->kind : f->kind - 1;
}

static struct lanes parallel(struct lifter *l, const struct a32_fields *f, ir_ref m, unsigned width, bool subtract)
{
    struct ir_builder *ir = l->ir;
    struct lane_sums sums = sum_lanes(ir, a32_get(l, f->Rn), m, width, subtract, f->U);
    ir_ref extra_bits = fill_lanes(ir, sums.extra_bit, width);
    /* GE is the carry out of an unsigned addition. In all other cases it says that the result is not negative. */
    struct lanes lanes = { .result = sums.wrapped, .ge = f->U && !subtract ? extra_bits : ir_not(ir, extra_bits) };

    if (kind_of(l, f) == PARALLEL_SATURATING)
        lanes.result = saturate_lanes(ir, sums, width, subtract, f->U);
    else if (kind_of(l, f) == PARALLEL_HALVING)
        lanes.result = ir_or(ir, ir_and_imm(ir, ir_shr_imm(ir, sums.wrapped, 1), ~top_bits(width)), sums.extra_bit);
    return lanes;
}

static void finish_parallel(struct lifter *l, const struct a32_fields *f, struct lanes lanes)
{
    if (kind_of(l, f) == PARALLEL_WRAPPING)
        ir_set(l->ir, A32_SLOT(ge), lanes.ge);
    a32_set(l, f->Rd, lanes.result);
}

void a32_add8(struct lifter *l, const struct a32_fields *f)
{
    finish_parallel(l, f, parallel(l, f, a32_get(l, f->Rm), 8, false));
}

void a32_sub8(struct lifter *l, const struct a32_fields *f)
{
    finish_parallel(l, f, parallel(l, f, a32_get(l, f->Rm), 8, true));
}

void a32_add16(struct lifter *l, const struct a32_fields *f)
{
    finish_parallel(l, f, parallel(l, f, a32_get(l, f->Rm), 16, false));
}

void a32_sub16(struct lifter *l, const struct a32_fields *f)
{
    finish_parallel(l, f, parallel(l, f, a32_get(l, f->Rm), 16, true));
}

/* Exchanges Rm's halves, then adds in the half that the mask covers and subtracts in the other. */
static void add_and_subtract(struct lifter *l, const struct a32_fields *f, uint32_t adding_half)
{
    struct ir_builder *ir = l->ir;
    ir_ref exchanged = ir_binary_imm(ir, IR_ROR, a32_get(l, f->Rm), 16);
    struct lanes sums = parallel(l, f, exchanged, 16, false);
    struct lanes lanes = parallel(l, f, exchanged, 16, true);
    ir_ref mask = a32_const(l, adding_half);

    lanes.result = blend(ir, mask, sums.result, lanes.result);
    lanes.ge = blend(ir, mask, sums.ge, lanes.ge);
    finish_parallel(l, f, lanes);
}

void a32_asx(struct lifter *l, const struct a32_fields *f)
{
    add_and_subtract(l, f, 0xffff0000);
}

void a32_sax(struct lifter *l, const struct a32_fields *f)
{
    add_and_subtract(l, f, 0x0000ffff);
}

void a32_sel(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = a32_get(l, f->Rn);
    ir_ref m = a32_get(l, f->Rm);
    a32_set(l, f->Rd, blend(l->ir, ir_get(l->ir, IR_I32, A32_SLOT(ge)), n, m));
}

/* USADA8, which is USAD8 when Ra is the PC. */
void a32_usada8(struct lifter *l, const struct a32_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref total = f->Ra == ARM_PC ? a32_const(l, 0) : a32_get(l, f->Ra);

    for (unsigned low = 0; low < 32; low += 8) {
        ir_ref n = ir_extract(ir, a32_get(l, f->Rn), low, 8);
        ir_ref difference = ir_sub(ir, n, ir_extract(ir, a32_get(l, f->Rm), low, 8));
        ir_ref sign = ir_sar_imm(ir, difference, 31);
        total = ir_add(ir, total, ir_sub(ir, ir_xor(ir, difference, sign), sign)); /* Adds the absolute value. */
    }
    a32_set(l, f->Rd, total);
}

/* ---- Saturation of whole words, which sets Q ---- */

static ir_ref saturate_sum(struct lifter *l, struct ir_sum sum)
{
    /* An overflow leaves the wrong sign: a negative result saturates to INT32_MAX, and any other to INT32_MIN. */
    ir_ref limit = ir_binary_imm(l->ir, IR_XOR, ir_sar_imm(l->ir, sum.result, 31), 0x80000000);

    a32_set_q_if(l, sum.overflow);
    return ir_select(l->ir, sum.overflow, limit, sum.result);
}

static ir_ref doubled_rn(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = a32_get(l, f->Rn);
    return saturate_sum(l, ir_add_with_flags(l->ir, n, n));
}

static void saturating_add(struct lifter *l, const struct a32_fields *f, ir_ref operand)
{
    a32_set(l, f->Rd, saturate_sum(l, ir_add_with_flags(l->ir, a32_get(l, f->Rm), operand)));
}

static void saturating_subtract(struct lifter *l, const struct a32_fields *f, ir_ref operand)
{
    a32_set(l, f->Rd, saturate_sum(l, ir_sub_with_flags(l->ir, a32_get(l, f->Rm), operand)));
}

void a32_qadd(struct lifter *l, const struct a32_fields *f)
{
    saturating_add(l, f, a32_get(l, f->Rn));
}

void a32_qsub(struct lifter *l, const struct a32_fields *f)
{
    saturating_subtract(l, f, a32_get(l, f->Rn));
}

void a32_qdadd(struct lifter *l, const struct a32_fields *f)
{
    saturating_add(l, f, doubled_rn(l, f));
}

void a32_qdsub(struct lifter *l, const struct a32_fields *f)
{
    saturating_subtract(l, f, doubled_rn(l, f));
}

/* Saturates the value, and sets Q if that changes it. The field `sat` counts the range's bits, without a sign. */
static ir_ref clamp(struct lifter *l, const struct a32_fields *f, ir_ref value)
{
    struct ir_builder *ir = l->ir;
    ir_ref highest = a32_const(l, low_mask(f->sat));
    ir_ref lowest = a32_const(l, f->U ? 0 : ~low_mask(f->sat));
    ir_ref result = ir_select(ir, ir_compare(ir, IR_GT, value, highest), highest, value);

    result = ir_select(ir, ir_compare(ir, IR_LT, value, lowest), lowest, result);
    a32_set_q_if(l, ir_compare(ir, IR_NE, result, value));
    return result;
}

void a32_sat(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, clamp(l, f, a32_shifted(l, f, f->Rn, NULL)));
}

void a32_sat16(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = a32_get(l, f->Rn);
    ir_ref bottom = ir_and_imm(l->ir, clamp(l, f, a32_signed_half(l, n, false)), 0xffff);
    ir_ref top = ir_shl_imm(l->ir, clamp(l, f, a32_signed_half(l, n, true)), 16);
    a32_set(l, f->Rd, ir_or(l->ir, top, bottom));
}
