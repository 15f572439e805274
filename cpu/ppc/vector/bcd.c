/*
 * Decimal integers. The packed form has 31 digits and a sign code in the last nibble, the zoned form 16 bytes, and the
 * national form 7 UTF-16 digits and a sign. All are read into binary, and every instruction is done in C. See "Decimal
 * Integer Arithmetic Instructions" in Book I of the Power ISA.
 */
#include <stdlib.h>

#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    PACKED_DIGITS = 31,
    UNSIGNED_DIGITS = 32,
    ZONED_DIGITS = 16,
    NATIONAL_DIGITS = 7,

    FIRST_SIGN_CODE = 0xa, /* A nibble below this is a digit, and is invalid as a sign. */
    OTHER_MINUS_CODE = 0xb,
    PLUS_CODE = 0xc,
    MINUS_CODE = 0xd,
    OTHER_PLUS_CODE = 0xf, /* Preferred if PS is set. */

    ASCII_ZONE = 0x30,
    ASCII_MINUS_BIT = 0x40,
    EBCDIC_ZONE = 0xf0,

    INVALID_OR_OVERFLOW = PPC_FIELD_SO,
};

struct decimal {
    uint128 magnitude;
    bool is_negative; /* Zero has both signs. */
    bool is_invalid;
};

struct operands {
    uint128 a, b;
    bool ps; /* The field PS: the preferred code for a plus sign, or for the zoned form the character set. */
};

struct outcome {
    uint128 value;
    unsigned condition; /* For CR6. */
};

/* ---- Formats ---- */

/* Digits that lie `spacing` bits apart, with `zone` in the bits above each. */
struct layout {
    unsigned count, spacing, zone;
};

static const struct layout packed = { PACKED_DIGITS, 4, 0 };
static const struct layout unsigned_packed = { UNSIGNED_DIGITS, 4, 0 };
static const struct layout national = { NATIONAL_DIGITS, 16, ASCII_ZONE };

static struct layout zoned(bool is_ebcdic)
{
    return (struct layout){ ZONED_DIGITS, 8, is_ebcdic ? EBCDIC_ZONE : ASCII_ZONE };
}

static uint128 power_of_ten(unsigned exponent)
{
    uint128 power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

static struct decimal read_digits(struct layout layout, uint128 field)
{
    struct decimal number = { 0 };

    for (unsigned i = layout.count; i-- > 0;) {
        /* XOR removes the right zone. A wrong zone leaves high bits set, and so makes the digit invalid. */
        unsigned digit = (field >> (i * layout.spacing) & low_mask(layout.spacing)) ^ layout.zone;
        number.is_invalid |= digit > 9;
        number.magnitude = 10 * number.magnitude + digit;
    }
    return number;
}

/* Digits that do not fit are lost. */
static uint128 write_digits(struct layout layout, uint128 magnitude)
{
    uint128 field = 0;

    for (unsigned i = 0; i < layout.count; i++, magnitude /= 10)
        field |= (magnitude % 10 | layout.zone) << (i * layout.spacing);
    return field;
}

static struct decimal with_sign_code(struct decimal number, unsigned code)
{
    number.is_negative = code == MINUS_CODE || code == OTHER_MINUS_CODE;
    number.is_invalid |= code < FIRST_SIGN_CODE;
    return number;
}

static struct decimal read_packed(uint128 value)
{
    return with_sign_code(read_digits(packed, value >> 4), value & 15);
}

static uint128 write_packed(struct decimal number, bool ps)
{
    unsigned plus = ps ? OTHER_PLUS_CODE : PLUS_CODE;
    return write_digits(packed, number.magnitude) << 4 | (number.is_negative ? MINUS_CODE : plus);
}

/* CR6 compares `tested` with zero. After an invalid operand the result is undefined. */
static struct outcome outcome(uint128 value, struct decimal tested, bool overflows)
{
    if (tested.is_invalid)
        return (struct outcome){ 0, INVALID_OR_OVERFLOW };

    unsigned sign = tested.is_negative ? PPC_FIELD_LT : PPC_FIELD_GT;
    unsigned relation = tested.magnitude == 0 ? PPC_FIELD_EQ : sign;
    return (struct outcome){ value, relation | (overflows ? INVALID_OR_OVERFLOW : 0) };
}

static struct outcome packed_outcome(struct decimal number, bool ps)
{
    return outcome(write_packed(number, ps), number, number.magnitude >= power_of_ten(PACKED_DIGITS));
}

/* ---- Arithmetic and signs ---- */

static uint128 to_binary(struct decimal number)
{
    return number.is_negative ? -number.magnitude : number.magnitude;
}

static struct decimal from_binary(uint128 value)
{
    bool is_negative = value >> 127;
    return (struct decimal){ .magnitude = is_negative ? -value : value, .is_negative = is_negative };
}

static struct outcome sum(struct operands in, bool subtracts)
{
    struct decimal a = read_packed(in.a);
    struct decimal b = read_packed(in.b);
    struct decimal result = from_binary(subtracts ? to_binary(a) - to_binary(b) : to_binary(a) + to_binary(b));

    result.is_invalid = a.is_invalid || b.is_invalid;
    return packed_outcome(result, in.ps);
}

static struct outcome bcdadd(struct operands in)
{
    return sum(in, false);
}

static struct outcome bcdsub(struct operands in)
{
    return sum(in, true);
}

static struct outcome bcdcpsgn(struct operands in)
{
    uint128 value = (in.a & ~(uint128)15) | (in.b & 15);
    struct decimal result = read_packed(value);

    result.is_invalid = read_packed(in.a).is_invalid || read_packed(in.b).is_invalid;
    return outcome(value, result, false);
}

static struct outcome bcdsetsgn(struct operands in)
{
    return packed_outcome(read_packed(in.b), in.ps);
}

/* ---- Conversions ---- */

static struct outcome bcdcfn(struct operands in)
{
    struct decimal number = read_digits(national, in.b >> 16);
    uint16_t sign = in.b;

    number.is_negative = sign == '-';
    number.is_invalid |= sign != '-' && sign != '+';
    return packed_outcome(number, in.ps);
}

static struct outcome bcdctn(struct operands in)
{
    struct decimal number = read_packed(in.b);
    uint128 value = write_digits(national, number.magnitude) << 16 | (number.is_negative ? '-' : '+');
    return outcome(value, number, number.magnitude >= power_of_ten(NATIONAL_DIGITS));
}

/* In the zoned form the last zone holds the sign. For bcdcfz and bcdctz, PS chooses EBCDIC over ASCII. */
static uint128 with_last_zone(uint128 value, unsigned zone)
{
    return (value & ~(uint128)0xf0) | zone;
}

static struct outcome bcdcfz(struct operands in)
{
    struct layout layout = zoned(in.ps);
    struct decimal number = read_digits(layout, with_last_zone(in.b, layout.zone));

    if (in.ps)
        number = with_sign_code(number, in.b >> 4 & 15);
    else
        number.is_negative = in.b & ASCII_MINUS_BIT;
    return packed_outcome(number, false);
}

static struct outcome bcdctz(struct operands in)
{
    struct decimal number = read_packed(in.b);
    unsigned ascii_sign = ASCII_ZONE | (number.is_negative ? ASCII_MINUS_BIT : 0);
    unsigned ebcdic_sign = (number.is_negative ? MINUS_CODE : PLUS_CODE) << 4;
    uint128 value = with_last_zone(write_digits(zoned(in.ps), number.magnitude), in.ps ? ebcdic_sign : ascii_sign);

    return outcome(value, number, number.magnitude >= power_of_ten(ZONED_DIGITS));
}

static struct outcome bcdcfsq(struct operands in)
{
    return packed_outcome(from_binary(in.b), in.ps);
}

static struct outcome bcdctsq(struct operands in)
{
    struct decimal number = read_packed(in.b);
    return outcome(to_binary(number), number, false);
}

/* ---- Shifts and truncations. The end of VRA's doubleword 0 gives the count, and CR6 describes the source. ---- */

/* Keeps the low digits, and returns whether any other was not zero. */
static bool keep_digits(struct decimal *number, unsigned count)
{
    uint128 limit = power_of_ten(count);
    bool loses_digits = number->magnitude >= limit;

    number->magnitude %= limit;
    return loses_digits;
}

/* A positive count shifts left. Returns whether that overflows. */
static bool shift_digits(struct decimal *number, struct operands in, unsigned width, bool rounds)
{
    int signed_count = (int)sign_extend(in.a >> 64, 8);
    bool is_right = signed_count < 0;
    unsigned count = MIN((unsigned)abs(signed_count), width);
    uint128 power = power_of_ten(count);

    if (is_right) {
        number->magnitude = (number->magnitude + (rounds ? power / 2 : 0)) / power;
        return false;
    }
    bool overflows = keep_digits(number, width - count);
    number->magnitude *= power;
    return overflows;
}

static struct outcome shift_packed(struct operands in, bool rounds)
{
    struct decimal source = read_packed(in.b);
    struct decimal result = source;
    bool overflows = shift_digits(&result, in, PACKED_DIGITS, rounds);
    return outcome(write_packed(result, in.ps), source, overflows);
}

static struct outcome bcds(struct operands in)
{
    return shift_packed(in, false);
}

static struct outcome bcdsr(struct operands in)
{
    return shift_packed(in, true);
}

static struct outcome bcdus(struct operands in)
{
    struct decimal source = read_digits(unsigned_packed, in.b);
    struct decimal result = source;
    bool overflows = shift_digits(&result, in, UNSIGNED_DIGITS, false);
    return outcome(write_digits(unsigned_packed, result.magnitude), source, overflows);
}

static struct outcome bcdtrunc(struct operands in)
{
    struct decimal source = read_packed(in.b);
    struct decimal result = source;
    bool overflows = keep_digits(&result, MIN((uint16_t)(in.a >> 64), PACKED_DIGITS));
    return outcome(write_packed(result, in.ps), source, overflows);
}

static struct outcome bcdutrunc(struct operands in)
{
    struct decimal source = read_digits(unsigned_packed, in.b);
    struct decimal result = source;
    bool overflows = keep_digits(&result, MIN((uint16_t)(in.a >> 64), UNSIGNED_DIGITS));
    return outcome(write_digits(unsigned_packed, result.magnitude), source, overflows);
}

/* ---- Lifting. A variant is an index into `instructions`. ---- */

enum {
    ADD,
    SUB,
    CPSGN,
    SETSGN,
    CFN,
    CTN,
    CFZ,
    CTZ,
    CFSQ,
    CTSQ,
    SHIFT,
    SHIFT_ROUND,
    SHIFT_UNSIGNED,
    TRUNC,
    TRUNC_UNSIGNED,
};

static const struct {
    struct outcome (*run)(struct operands in);
    bool reads_vra;
} instructions[] = {
    /* clang-format off */
    [ADD]            = { bcdadd,    .reads_vra = true },
    [SUB]            = { bcdsub,    .reads_vra = true },
    [CPSGN]          = { bcdcpsgn,  .reads_vra = true },
    [SETSGN]         = { bcdsetsgn, .reads_vra = false },
    [CFN]            = { bcdcfn,    .reads_vra = false },
    [CTN]            = { bcdctn,    .reads_vra = false },
    [CFZ]            = { bcdcfz,    .reads_vra = false },
    [CTZ]            = { bcdctz,    .reads_vra = false },
    [CFSQ]           = { bcdcfsq,   .reads_vra = false },
    [CTSQ]           = { bcdctsq,   .reads_vra = false },
    [SHIFT]          = { bcds,      .reads_vra = true },
    [SHIFT_ROUND]    = { bcdsr,     .reads_vra = true },
    [SHIFT_UNSIGNED] = { bcdus,     .reads_vra = true },
    [TRUNC]          = { bcdtrunc,  .reads_vra = true },
    [TRUNC_UNSIGNED] = { bcdutrunc, .reads_vra = true },
    /* clang-format on */
};

/*
 * A helper has one result, so each instruction runs twice: for VRT, and for CR6. The low half of `choice` is the
 * variant, and its high half is PS.
 */
static struct outcome run(struct ir_value a, struct ir_value b, struct ir_value choice)
{
    return instructions[choice.low].run((struct operands){ to_uint128(a), to_uint128(b), choice.high });
}

static struct ir_value bcd_value(struct ir_value a, struct ir_value b, struct ir_value choice)
{
    return from_uint128(run(a, b, choice).value);
}

static struct ir_value bcd_condition(struct ir_value a, struct ir_value b, struct ir_value choice)
{
    return from_uint128(run(a, b, choice).condition);
}

static void lift_bcd(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_vector_helper value = { "bcd_value", bcd_value };
    static const struct ir_vector_helper condition = { "bcd_condition", bcd_condition };
    struct ir_builder *ir = l->ir;
    ir_ref b = vr(l, f->VRB);
    ir_ref a = instructions[f->variant].reads_vra ? vr(l, f->VRA) : b;
    ir_ref choice = ir_vconst(ir, f->variant, f->PS);

    ppc_unpack_cr_field(l, PPC_CR6, ir_resize(ir, IR_I32, ir_vcall(ir, &condition, a, b, choice)), 0);
    set_vr(l, f->VRT, ir_vcall(ir, &value, a, b, choice));
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("bcdadd.",    "000100 VRT:5 VRA:5 VRB:5 1 PS:1 000000001", VECTOR_COMPLEX, V2_07, lift_bcd, ADD),
    INSN("bcdsub.",    "000100 VRT:5 VRA:5 VRB:5 1 PS:1 001000001", VECTOR_COMPLEX, V2_07, lift_bcd, SUB),
    INSN("bcds.",      "000100 VRT:5 VRA:5 VRB:5 1 PS:1 011000001", VECTOR_COMPLEX, V3_0,  lift_bcd, SHIFT),
    INSN("bcdsr.",     "000100 VRT:5 VRA:5 VRB:5 1 PS:1 111000001", VECTOR_COMPLEX, V3_0,  lift_bcd, SHIFT_ROUND),
    INSN("bcdtrunc.",  "000100 VRT:5 VRA:5 VRB:5 1 PS:1 100000001", VECTOR_COMPLEX, V3_0,  lift_bcd, TRUNC),
    INSN("bcdus.",     "000100 VRT:5 VRA:5 VRB:5 1 0 010000001",    VECTOR_COMPLEX, V3_0,  lift_bcd, SHIFT_UNSIGNED),
    INSN("bcdutrunc.", "000100 VRT:5 VRA:5 VRB:5 1 0 101000001",    VECTOR_COMPLEX, V3_0,  lift_bcd, TRUNC_UNSIGNED),
    INSN("bcdcpsgn.",  "000100 VRT:5 VRA:5 VRB:5 01101000001",      VECTOR_COMPLEX, V3_0,  lift_bcd, CPSGN),
    INSN("bcdsetsgn.", "000100 VRT:5 11111 VRB:5 1 PS:1 110000001", VECTOR_COMPLEX, V3_0,  lift_bcd, SETSGN),
    INSN("bcdcfn.",    "000100 VRT:5 00111 VRB:5 1 PS:1 110000001", VECTOR_COMPLEX, V3_0,  lift_bcd, CFN),
    INSN("bcdcfz.",    "000100 VRT:5 00110 VRB:5 1 PS:1 110000001", VECTOR_COMPLEX, V3_0,  lift_bcd, CFZ),
    INSN("bcdctz.",    "000100 VRT:5 00100 VRB:5 1 PS:1 110000001", VECTOR_COMPLEX, V3_0,  lift_bcd, CTZ),
    INSN("bcdcfsq.",   "000100 VRT:5 00010 VRB:5 1 PS:1 110000001", FP_QUAD_DIV,    V3_0,  lift_bcd, CFSQ),
    INSN("bcdctn.",    "000100 VRT:5 00101 VRB:5 1 0 110000001",    VECTOR_COMPLEX, V3_0,  lift_bcd, CTN),
    INSN("bcdctsq.",   "000100 VRT:5 00000 VRB:5 1 0 110000001",    FP_QUAD,        V3_0,  lift_bcd, CTSQ),
};
/* clang-format on */

const struct decode_table ppc_vector_bcd_table = DECODE_TABLE(rows);
