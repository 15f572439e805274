/* Recipes for the vector operations that move lanes: narrowing, shuffles, to and from scalars, and AES. */
#include "cpu/ir/vector_builder.h"
#include "cpu/ir/vector_evaluate.h"
#include "cpu/jit/x86/emit/values.h"
#include "cpu/jit/x86/vector/recipe.h"

enum {
    EVEN_WORDS = 0x88,   /* The immediate with which VSHUFPS takes words 0 and 2 of each operand. */
    ODD_WORDS = 0xdd,    /* The immediate with which VSHUFPS takes words 1 and 3 of each operand. */
    SHUFFLE_ZERO = 0x80, /* An index for which VPSHUFB gives 0. */
};

static struct x86_operand byte_constant(const struct vector_operation *o, union ir_lanes bytes)
{
    return x86_constant(o->as, bytes.value.low, bytes.value.high);
}

/* ---- Narrowing ---- */

/* Limits 64-bit lanes to the values that a 32-bit lane of the type `range` can have. */
static void clamp_64(const struct vector_operation *o, enum x86_register to, enum x86_register from, enum ir_lane range)
{
    uint64_t highest = low_mask(32 - ir_lane_is_signed(range));
    struct x86_operand top = lanes_constant(o->as, o->lane, highest);

    x86_vex(o->as, X86_VPCMPGTQ, VECTOR_SPARE, from, top);
    /* The comparison is signed, so it misses an unsigned lane whose top bit is set. That bit marks the lane. */
    if (!ir_lane_is_signed(o->lane))
        x86_vex(o->as, X86_VPOR, VECTOR_SPARE, VECTOR_SPARE, x86_reg(from));
    lanes_blend(o->as, o->lane, to, from, top, VECTOR_SPARE);

    if (ir_lane_is_signed(o->lane)) {
        struct x86_operand bottom = lanes_constant(o->as, o->lane, ir_lane_is_signed(range) ? ~highest : 0);
        /*
         * The difference is negative just where the lane is below `bottom`, and the blend reads only that sign. It
         * cannot overflow, since `bottom` is not positive and the lane is now at most `highest`.
         */
        x86_vex(o->as, X86_VPSUBQ, VECTOR_SPARE, to, bottom);
        lanes_blend(o->as, o->lane, to, to, bottom, VECTOR_SPARE);
    }
}

static void emit_narrow(const struct vector_operation *o)
{
    bool keeps_sign = o->op->vector.operation == IR_V_NARROW_SATURATE;
    enum ir_lane range = ir_lane_narrower(keeps_sign ? o->lane : ir_lane_unsigned(o->lane));

    if (ir_lane_bits(o->lane) == 64) {
        clamp_64(o, XMM0, o->a, range);
        clamp_64(o, XMM1, o->b, range);
        x86_vex_imm(o->as, X86_VSHUFPS, XMM0, XMM0, x86_reg(XMM1), EVEN_WORDS);
        return;
    }

    /*
     * Signed lanes of these sizes have one host instruction and need no recipe, so these are unsigned. The host would
     * take large ones for negative, so they are limited first.
     */
    struct x86_operand highest = lanes_constant(o->as, o->lane, low_mask(ir_lane_bits(range)));
    lanes_apply(o->as, IR_V_MIN, o->lane, XMM0, o->a, highest);
    lanes_apply(o->as, IR_V_MIN, o->lane, XMM1, o->b, highest);
    lanes_apply(o->as, IR_V_NARROW_TO_UNSIGNED, ir_lane_signed(o->lane), XMM0, XMM0, x86_reg(XMM1));
}

/* ---- Shuffles ---- */

static void emit_unzip(const struct vector_operation *o)
{
    bool odd = o->op->vector.operation == IR_V_UNZIP_ODD;
    enum ir_lane lane = ir_lane_unsigned(o->lane);

    if (lane == IR_LANE_U32) {
        x86_vex_imm(o->as, X86_VSHUFPS, XMM0, o->a, x86_reg(o->b), odd ? ODD_WORDS : EVEN_WORDS);
        return;
    }
    /* The wanted lanes are zero-extended where they stand, so the saturating pack of the two changes no value. */
    if (odd) {
        lanes_extend_odd(o->as, lane, XMM0, o->a);
        lanes_extend_odd(o->as, lane, XMM1, o->b);
    } else {
        lanes_extend_even(o->as, lane, XMM0, o->a);
        lanes_extend_even(o->as, lane, XMM1, o->b);
    }
    lanes_apply(o->as, IR_V_NARROW_TO_UNSIGNED, ir_lane_signed(ir_lane_wider(lane)), XMM0, XMM0, x86_reg(XMM1));
}

static void emit_slice(const struct vector_operation *o)
{
    x86_vex_imm(o->as, X86_VPALIGNR, XMM0, o->b, x86_reg(o->a), o->immediate);
}

/* Looks in the 16 bytes of a table that start at index `first`. Any other index gives 0. */
static void look_up(const struct vector_operation *o, enum x86_register to, ir_ref table, unsigned first,
                    ir_ref indices)
{
    enum x86_register table_register = value_register(o->e, table);
    union ir_lanes known;

    if (ir_vector_is_const(o->e->ops, indices, &known.value)) {
        for (unsigned i = 0; i < 16; i++)
            known.u8[i] = known.u8[i] - first < 16 ? known.u8[i] - first : SHUFFLE_ZERO;
        x86_vex(o->as, X86_VPSHUFB, to, table_register, byte_constant(o, known));
        return;
    }

    enum x86_register from = value_register(o->e, indices);
    if (first) {
        x86_vex(o->as, X86_VPSUBB, to, from, lanes_constant(o->as, IR_LANE_U8, first));
        from = to;
    }

    /* Adding with saturation sets the top bit of every index above 15, and leaves the low four bits of the others. */
    x86_vex(o->as, X86_VPADDUSB, to, from, lanes_constant(o->as, IR_LANE_U8, SHUFFLE_ZERO - 16));
    x86_vex(o->as, X86_VPSHUFB, to, table_register, x86_reg(to));
}

/* IR_V_LOOKUP has a table and indices, and IR_V_LOOKUP_PAIR two tables and indices. Constant indices are not loaded. */
static void emit_lookup(const struct vector_operation *o)
{
    const struct ir_op *op = o->op;
    ir_ref indices = op->c ? op->c : op->b;
    struct ir_value constant;

    value_force(o->e, op->a);
    if (op->c)
        value_force(o->e, op->b);
    if (!ir_vector_is_const(o->e->ops, indices, &constant))
        value_force(o->e, indices);

    look_up(o, XMM0, op->a, 0, indices);
    if (op->c) {
        look_up(o, XMM1, op->b, 16, indices);
        x86_vex(o->as, X86_VPOR, XMM0, XMM0, x86_reg(XMM1));
    }
}

static void emit_keep_low(const struct vector_operation *o)
{
    union ir_lanes mask;

    for (unsigned i = 0; i < 16; i++)
        mask.u8[i] = i < o->immediate ? UINT8_MAX : 0;
    x86_vex(o->as, X86_VPAND, XMM0, o->a, byte_constant(o, mask));
}

/* ---- From scalars ---- */

/* The value in a vector register: its own, or else `scratch`. */
static enum x86_register as_vector(const struct vector_operation *o, enum x86_register reg, enum x86_register scratch)
{
    if (x86_is_vector(reg))
        return reg;
    x86_move(o->as, 8, x86_reg(scratch), x86_reg(reg));
    return scratch;
}

/* Forces one half of an IR_V_JOIN. If that is only a copy out of a vector register, it gives the original instead. */
static ir_ref force_half(struct emitter *e, ir_ref ref)
{
    const struct ir_op *resize = value_lazy(e, ref, IR_RESIZE);
    bool has_wide_source = resize && (resize->operand_type == IR_F64 || resize->operand_type == IR_V128);
    /* A copy that has other users is made anyway, so it is not skipped. */
    bool skips_copy = has_wide_source && e->values.items[ref].uses == 1;

    value_force(e, skips_copy ? resize->a : ref);
    return skips_copy ? resize->a : ref;
}

static void emit_join(const struct vector_operation *o)
{
    ir_ref low = force_half(o->e, o->op->a);
    ir_ref high = force_half(o->e, o->op->b);
    enum x86_register a = value_register(o->e, low);
    enum x86_register b = value_register(o->e, high);

    a = as_vector(o, a, XMM0);
    x86_vex(o->as, X86_VPUNPCKLQDQ, XMM0, a, x86_reg(as_vector(o, b, XMM1)));
}

static void emit_splat(const struct vector_operation *o)
{
    enum x86_register from = as_vector(o, o->a, XMM0);
    unsigned size = ir_lane_bytes(o->lane);
    union ir_lanes indices;

    for (unsigned i = 0; i < 16; i++)
        indices.u8[i] = o->immediate * size + i % size;
    x86_vex(o->as, X86_VPSHUFB, XMM0, from, byte_constant(o, indices));
}

static void emit_insert(const struct vector_operation *o)
{
    static const enum x86_opcode inserts[] = {
        [IR_LANE_U8] = X86_VPINSRB,
        [IR_LANE_U16] = X86_VPINSRW,
        [IR_LANE_U32] = X86_VPINSRD,
        [IR_LANE_U64] = X86_VPINSRQ,
    };
    enum ir_lane lane = ir_lane_unsigned(o->lane);
    struct x86_operand b = x86_reg(o->b);

    if (!x86_is_vector(o->b)) {
        x86_vex_imm(o->as, inserts[lane], XMM0, o->a, b, o->immediate);
    } else if (lane == IR_LANE_U64) {
        x86_vex(o->as, o->immediate ? X86_VPUNPCKLQDQ : X86_VMOVSD, XMM0, o->a, b);
    } else if (lane == IR_LANE_U32) {
        /* Bits 4 and 5 of the immediate name the lane to write. */
        x86_vex_imm(o->as, X86_VINSERTPS, XMM0, o->a, b, o->immediate << 4);
    } else {
        x86_move(o->as, 4, x86_reg(RAX), b);
        x86_vex_imm(o->as, inserts[lane], XMM0, o->a, x86_reg(RAX), o->immediate);
    }
}

/* ---- To scalars ---- */

static void emit_extract(const struct vector_operation *o)
{
    static const enum x86_opcode extracts[] = {
        [IR_LANE_U8] = X86_VPEXTRB,
        [IR_LANE_U16] = X86_VPEXTRW,
        [IR_LANE_U32] = X86_VPEXTRD,
        [IR_LANE_U64] = X86_VPEXTRQ,
    };
    static const enum x86_opcode sign_extensions[] = {
        [IR_LANE_U8] = X86_MOVSX8,
        [IR_LANE_U16] = X86_MOVSX16,
        [IR_LANE_U32] = X86_MOVSX32,
    };
    enum ir_lane lane = ir_lane_unsigned(o->lane);
    unsigned size = ir_type_size(o->op->type);
    bool is_to_vector = type_is_vector(o->op->type);

    if (is_to_vector && size == ir_lane_bytes(lane)) {
        x86_vex_imm(o->as, X86_VPALIGNR, XMM0, o->a, x86_reg(o->a), o->immediate * size);
        return;
    }
    x86_vex_imm(o->as, extracts[lane], o->a, X86_NONE, x86_reg(RAX), o->immediate);
    if (ir_lane_is_signed(o->lane) && size > ir_lane_bytes(lane))
        x86_op(o->as, sign_extensions[lane], size, RAX, x86_reg(RAX));
    if (is_to_vector)
        x86_move(o->as, size, x86_reg(XMM0), x86_reg(RAX));
}

static void emit_sum(const struct vector_operation *o)
{
    if (o->lane == IR_LANE_U8) {
        /* The absolute differences from 0 are the bytes themselves, and VPSADBW adds them up in each half. */
        x86_vex(o->as, X86_VPSADBW, XMM0, o->a, x86_constant(o->as, 0, 0));
    } else {
        x86_move(o->as, 16, x86_reg(XMM0), x86_reg(o->a));
        for (enum ir_lane lane = o->lane; ir_lane_bits(lane) < 64; lane = ir_lane_wider(lane))
            lanes_add_pairs(o->as, lane, XMM0, XMM0, XMM1);
    }
    x86_vex(o->as, X86_VPUNPCKHQDQ, XMM1, XMM0, x86_reg(XMM0));
    x86_vex(o->as, X86_VPADDQ, XMM0, XMM0, x86_reg(XMM1));
    x86_move(o->as, 8, x86_reg(RAX), x86_reg(XMM0));
}

static void emit_halfword_sign_bits(const struct vector_operation *o)
{
    x86_vex(o->as, X86_VPACKSSWB, XMM0, o->a, x86_constant(o->as, 0, 0));
    x86_vex(o->as, X86_VPMOVMSKB, RAX, X86_NONE, x86_reg(XMM0));
}

/*
 * The host does whole rounds of AES, but a last round has no MixColumns, and a key of 0 changes nothing. MixColumns
 * alone is a last round of decryption and then a round of encryption, whose other steps cancel out.
 */
static void emit_aes(const struct vector_operation *o)
{
    enum ir_vector_operation operation = o->op->vector.operation;
    struct x86_operand no_key = x86_constant(o->as, 0, 0);

    if (operation == IR_V_AES_UNMIX_COLUMNS) {
        x86_vex(o->as, X86_VAESIMC, XMM0, X86_NONE, x86_reg(o->a));
        return;
    }
    x86_vex(o->as, operation == IR_V_AES_SUBSTITUTE ? X86_VAESENCLAST : X86_VAESDECLAST, XMM0, o->a, no_key);
    if (operation == IR_V_AES_MIX_COLUMNS)
        x86_vex(o->as, X86_VAESENC, XMM0, XMM0, no_key);
}

/* clang-format off */
/*
 * Each row has the function, the lanes that it serves, and its options. A recipe is tried only where lanes_opcode has
 * no single instruction, so even with LANES_ALL it never sees those lanes. For IR_V_SIGN_BITS, that leaves halfwords.
 */
const struct vector_recipe vector_move_recipes[IR_V_OPERATION_COUNT] = {
    [IR_V_NARROW_SATURATE]    = { emit_narrow,             LANES_ALL, RECIPE_NEEDS_SPARE },
    [IR_V_NARROW_TO_UNSIGNED] = { emit_narrow,             LANES_ALL, RECIPE_NEEDS_SPARE },
    [IR_V_UNZIP_EVEN]         = { emit_unzip,              LANES_ALL, 0 },
    [IR_V_UNZIP_ODD]          = { emit_unzip,              LANES_ALL, 0 },
    [IR_V_SLICE]              = { emit_slice,              LANES_ALL, 0 },
    [IR_V_LOOKUP]             = { emit_lookup,             LANES_ALL, RECIPE_LOADS_OPERANDS },
    [IR_V_LOOKUP_PAIR]        = { emit_lookup,             LANES_ALL, RECIPE_LOADS_OPERANDS },
    [IR_V_KEEP_LOW]           = { emit_keep_low,           LANES_ALL, 0 },
    [IR_V_JOIN]               = { emit_join,               LANES_ALL, RECIPE_LOADS_OPERANDS },
    [IR_V_SPLAT]              = { emit_splat,              LANES_ALL, 0 },
    [IR_V_INSERT]             = { emit_insert,             LANES_ALL, 0 },
    [IR_V_EXTRACT]            = { emit_extract,            LANES_ALL, 0 },
    [IR_V_SUM]                = { emit_sum,                LANES_ALL, 0 },
    [IR_V_SIGN_BITS]          = { emit_halfword_sign_bits, LANES_ALL, 0 },
    [IR_V_AES_SUBSTITUTE]     = { emit_aes,                LANES_ALL, RECIPE_NEEDS_CRYPTO },
    [IR_V_AES_UNSUBSTITUTE]   = { emit_aes,                LANES_ALL, RECIPE_NEEDS_CRYPTO },
    [IR_V_AES_MIX_COLUMNS]    = { emit_aes,                LANES_ALL, RECIPE_NEEDS_CRYPTO },
    [IR_V_AES_UNMIX_COLUMNS]  = { emit_aes,                LANES_ALL, RECIPE_NEEDS_CRYPTO },
};
/* clang-format on */
