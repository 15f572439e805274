/* Chooses the host's instructions for each integer operation, by where its operands are. */
#include "cpu/jit/x86/emit/integer.h"

#include "cpu/jit/x86/emit/values.h"

/* The operation that is being emitted. */
struct operation {
    struct emitter *e;
    struct x86_assembler *as;
    const struct ir_op *op;
    ir_ref ref, a, b;
    unsigned size;
    enum x86_register hint;
};

static enum x86_register define(const struct operation *o)
{
    return value_define(o->e, o->ref, o->hint);
}

static void move_unless_there(struct x86_assembler *as, unsigned size, enum x86_register to, struct x86_operand from)
{
    if (!x86_is_reg(from, to))
        x86_move(as, size, x86_reg(to), from);
}

/* The result's register, holding the first operand, for an instruction that works in place. */
static enum x86_register define_as_first_operand(const struct operation *o)
{
    struct x86_operand a = value_operand(o->e, o->a);
    enum x86_register result = define(o);
    move_unless_there(o->as, o->size, result, a);
    return result;
}

static void emit_unary(const struct operation *o, enum x86_opcode opcode, unsigned size)
{
    struct x86_operand a = value_register_or_memory(o->e, o->a);
    x86_op(o->as, opcode, size, define(o), a);
}

/* Emits the operation in its two-operand form, where `to` is both the first operand and the result. */
static void apply(const struct operation *o, enum x86_register to, struct x86_operand from)
{
    static const enum x86_arithmetic operations[] = {
        [IR_ADD] = X86_ADD, [IR_SUB] = X86_SUB, [IR_AND] = X86_AND, [IR_OR] = X86_OR, [IR_XOR] = X86_XOR,
    };
    if (o->op->opcode == IR_MUL)
        x86_op(o->as, X86_IMUL, o->size, to, from);
    else
        x86_arithmetic(o->as, operations[o->op->opcode], o->size, x86_reg(to), from);
}

static void emit_two_operands(const struct operation *o)
{
    struct x86_operand a = value_operand(o->e, o->a);
    struct x86_operand b = value_operand(o->e, o->b);
    enum x86_register result = define(o);
    bool is_in_place = x86_is_reg(a, result) || x86_is_reg(b, result);

    if (o->op->opcode == IR_ADD && a.kind == X86_REGISTER && !x86_is_memory(b) && !is_in_place) {
        struct x86_operand sum = b.kind == X86_REGISTER ? x86_indexed(a.base, b.base, 0, 0) : x86_mem(a.base, b.value);
        x86_op(o->as, X86_LEA, o->size, result, sum);
    } else if (o->op->opcode == IR_MUL && b.kind == X86_IMMEDIATE) {
        x86_op_imm(o->as, X86_IMUL_IMM, o->size, result, a, b.value);
    } else if (!x86_is_reg(b, result) || x86_is_reg(a, result)) {
        move_unless_there(o->as, o->size, result, a);
        apply(o, result, b);
    } else if (ir_opcode_has(o->op->opcode, IR_COMMUTES)) {
        apply(o, result, a);
    } else {
        /* The result is in b's register, so a - b is worked out as -b + a. */
        x86_op(o->as, X86_NEG, o->size, X86_NONE, b);
        x86_arithmetic(o->as, X86_ADD, o->size, b, a);
    }
}

/* A mask of 8, 16 or 32 ones is a zero-extending move. Any other that fits in 32 bits needs only a 32-bit AND. */
static void emit_and(struct operation *o)
{
    uint64_t mask;

    if (!value_is_const(o->e, o->b, &mask) || mask > UINT32_MAX) {
        emit_two_operands(o);
    } else if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
        struct x86_operand a = value_register_or_memory(o->e, o->a);
        x86_move(o->as, __builtin_popcount(mask) / 8, x86_reg(define(o)), a);
    } else {
        o->size = 4;
        x86_arithmetic(o->as, X86_AND, 4, x86_reg(define_as_first_operand(o)), x86_imm(mask));
    }
}

static void emit_xor(const struct operation *o)
{
    uint64_t mask;

    if (value_is_const(o->e, o->b, &mask) && mask == low_mask(8 * o->size))
        x86_op(o->as, X86_NOT, o->size, X86_NONE, x86_reg(define_as_first_operand(o)));
    else
        emit_two_operands(o);
}

static void emit_and_not(const struct operation *o)
{
    struct x86_operand a = value_register_or_memory(o->e, o->a);
    enum x86_register b = value_register(o->e, o->b);
    x86_vex(o->as, X86_ANDN | (o->size == 8 ? X86_W1 : 0), define(o), b, a);
}

static void emit_shift_by_constant(const struct operation *o, unsigned count)
{
    static const enum x86_opcode opcodes[] = { [IR_SHL] = X86_SHL_IMM, [IR_SHR] = X86_SHR_IMM, [IR_SAR] = X86_SAR_IMM };

    if (o->op->opcode == IR_ROR) {
        struct x86_operand a = value_register_or_memory(o->e, o->a);
        x86_vex_imm(o->as, X86_RORX | (o->size == 8 ? X86_W1 : 0), define(o), X86_NONE, a, count);
    } else {
        x86_op_imm(o->as, opcodes[o->op->opcode], o->size, X86_NONE, x86_reg(define_as_first_operand(o)), count);
    }
}

static void emit_shift(const struct operation *o)
{
    static const enum x86_opcode opcodes[] = { [IR_SHL] = X86_SHLX, [IR_SHR] = X86_SHRX, [IR_SAR] = X86_SARX };
    unsigned width = o->size == 8 ? X86_W1 : 0;
    uint64_t constant;

    if (value_is_const(o->e, o->b, &constant)) {
        emit_shift_by_constant(o, constant % (8 * o->size));
        return;
    }
    struct x86_operand a = value_register_or_memory(o->e, o->a);
    enum x86_register count = value_register(o->e, o->b);
    if (o->op->opcode != IR_ROR) {
        x86_vex(o->as, opcodes[o->op->opcode] | width, define(o), count, a);
        return;
    }

    /* The host's rotation takes its count in CL alone. a >> n | a << -n works with any register. */
    x86_move(o->as, 4, x86_reg(RAX), x86_reg(count));
    x86_op(o->as, X86_NEG, 4, X86_NONE, x86_reg(RAX));
    x86_vex(o->as, X86_SHLX | width, RAX, RAX, a);
    enum x86_register result = define(o);
    x86_vex(o->as, X86_SHRX | width, result, count, a);
    x86_arithmetic(o->as, X86_OR, o->size, x86_reg(result), x86_reg(RAX));
}

static void emit_multiply_high(const struct operation *o)
{
    values_reserve(o->e, RDX);
    struct x86_operand b = value_register_or_memory(o->e, o->b);
    x86_move(o->as, o->size, x86_reg(RAX), value_source(o->e, o->a));
    x86_op(o->as, o->op->opcode == IR_MUL_HIGH_SIGNED ? X86_IMUL_WIDE : X86_MUL_WIDE, o->size, X86_NONE, b);
    move_unless_there(o->as, o->size, define(o), x86_reg(RDX));
}

/* The host would trap on a divisor of 0, and on the most negative value over -1. */
static void emit_divide(const struct operation *o)
{
    struct x86_assembler *as = o->as;
    bool is_signed = o->op->opcode == IR_DIV_SIGNED;

    values_reserve(o->e, RDX);
    struct x86_operand divisor = x86_reg(value_register(o->e, o->b));
    x86_move(as, o->size, x86_reg(RAX), value_source(o->e, o->a));
    if (is_signed) {
        /* As an unsigned number, divisor + 1 is at most 1 only for the divisors 0 and -1. */
        x86_op(as, X86_LEA, o->size, RDX, x86_mem(divisor.base, 1));
        x86_arithmetic(as, X86_CMP, o->size, x86_reg(RDX), x86_imm(1));
    } else {
        x86_test(as, o->size, divisor, divisor);
    }
    x86_jump(as, is_signed ? X86_BE : X86_E, code_next_in(o->e->code, AREA_COLD));
    if (is_signed)
        x86_extend_dividend(as, o->size);
    else
        x86_move(as, 4, x86_reg(RDX), x86_imm(0));
    x86_op(as, is_signed ? X86_IDIV : X86_DIV, o->size, X86_NONE, divisor);

    /* The IR defines a / 0 as 0, and a / -1 is -a, so in both cases the quotient is the product. */
    const uint8_t *done = x86_here(as);
    enum code_area area = code_switch(o->e->code, AREA_COLD);
    x86_op(as, X86_IMUL, o->size, RAX, divisor);
    x86_jump(as, X86_ALWAYS, done);
    code_switch(o->e->code, area);
    value_define_from(o->e, o->ref, o->hint, RAX);
}

/* Reverses the bytes, then within each byte swaps single bits, pairs and nibbles. */
static void emit_bit_reverse(const struct operation *o)
{
    static const uint64_t low_halves[] = { 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f };
    struct x86_operand result = x86_reg(define_as_first_operand(o));

    x86_byte_swap(o->as, o->size, result.base);
    for (unsigned i = 0; i < COUNT(low_halves); i++) {
        x86_move(o->as, o->size, x86_reg(RAX), x86_imm(low_halves[i]));
        x86_arithmetic(o->as, X86_AND, o->size, x86_reg(RAX), result);
        x86_arithmetic(o->as, X86_XOR, o->size, result, x86_reg(RAX));
        x86_op_imm(o->as, X86_SHL_IMM, o->size, X86_NONE, x86_reg(RAX), 1 << i);
        x86_op_imm(o->as, X86_SHR_IMM, o->size, X86_NONE, result, 1 << i);
        x86_arithmetic(o->as, X86_OR, o->size, result, x86_reg(RAX));
    }
}

static void emit_sign_extend(const struct operation *o)
{
    unsigned from_bits = o->op->from_bits;
    emit_unary(o, from_bits == 8 ? X86_MOVSX8 : from_bits == 16 ? X86_MOVSX16 : X86_MOVSX32, o->size);
}

/* Emits a + (b << 1, 2 or 3) as one LEA. Returns false if the operation is not such a sum. */
static bool emit_scaled_sum(struct operation *o)
{
    const struct ir_op *shift = value_lazy(o->e, o->b, IR_SHL);
    uint64_t scale;

    if (o->op->opcode != IR_ADD || !shift || !value_is_const(o->e, shift->b, &scale) || scale > 3)
        return false;
    value_force_low(o->e, o->a);
    if (!value_lazy(o->e, o->b, IR_SHL)) /* Forcing a has forced the shift too. */
        return false;
    value_force_low(o->e, shift->a);

    enum x86_register base_register = value_register(o->e, o->a);
    enum x86_register index_register = value_register(o->e, shift->a);
    x86_op(o->as, X86_LEA, o->size, define(o), x86_indexed(base_register, index_register, scale, 0));
    return true;
}

/*
 * If the first operand has no other use and there is no second variable operand, the first is computed straight into
 * the hinted register. A chain of such operations then works in that one register, with no moves.
 */
static void force_operands(const struct operation *o)
{
    uint64_t constant;
    ir_ref a = value_untruncated(o->e, o->a);
    bool is_chain = o->e->values.items[a].uses == 1 && (!o->b || value_is_const(o->e, o->b, &constant));

    value_force_into(o->e, a, is_chain ? o->hint : X86_NONE);
    value_force_low(o->e, o->b);
}

void emit_integer(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    const struct ir_op *op = &e->ops[ref];
    struct operation o = {
        .e = e,
        .as = e->as,
        .op = op,
        .ref = ref,
        .a = op->a,
        .b = op->b,
        .size = register_size(op->type),
        .hint = hint,
    };

    /* ARM counts trailing zeros by reversing the bits and counting the leading zeros. */
    const struct ir_op *reversal = op->opcode == IR_LEADING_ZEROS ? value_lazy(e, op->a, IR_BIT_REVERSE) : NULL;
    if (reversal)
        o.a = reversal->a;
    if (emit_scaled_sum(&o))
        return;
    force_operands(&o);

    switch (op->opcode) {
    case IR_MUL_HIGH_SIGNED:
    case IR_MUL_HIGH_UNSIGNED:
        emit_multiply_high(&o);
        break;
    case IR_DIV_SIGNED:
    case IR_DIV_UNSIGNED:
        emit_divide(&o);
        break;
    case IR_AND:
        emit_and(&o);
        break;
    case IR_XOR:
        emit_xor(&o);
        break;
    case IR_AND_NOT:
        emit_and_not(&o);
        break;
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
    case IR_ROR:
        emit_shift(&o);
        break;
    case IR_LEADING_ZEROS:
        emit_unary(&o, reversal ? X86_TZCNT : X86_LZCNT, o.size);
        break;
    case IR_TRAILING_ZEROS:
        emit_unary(&o, X86_TZCNT, o.size);
        break;
    case IR_POPCOUNT:
        emit_unary(&o, X86_POPCNT, o.size);
        break;
    case IR_BYTE_SWAP:
        x86_byte_swap(o.as, o.size, define_as_first_operand(&o));
        break;
    case IR_BIT_REVERSE:
        emit_bit_reverse(&o);
        break;
    case IR_SIGN_EXTEND:
        emit_sign_extend(&o);
        break;
    default:
        emit_two_operands(&o);
        break;
    }
}

/* A vector register's bits above its value are unspecified, so widening has to clear them. */
static void widen_in_vector_register(struct x86_assembler *as, unsigned size, enum x86_register to,
                                     enum x86_register from)
{
    enum {
        KEEP_ONLY_LANE_0 = 0x0e /* The immediate with which VINSERTPS clears lanes 1 to 3. */
    };

    if (size == 8)
        x86_vex(as, X86_VMOVQ, to, X86_NONE, x86_reg(from));
    else
        x86_vex_imm(as, X86_VINSERTPS, to, from, x86_reg(from), KEEP_ONLY_LANE_0);
}

void emit_resize(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    const struct ir_op *op = &e->ops[ref];
    bool widens = ir_type_size(op->type) > ir_type_size(op->operand_type);
    bool is_to_vector = type_is_vector(op->type);
    unsigned size = MIN(register_size(op->type), register_size(op->operand_type));
    ir_ref a = value_untruncated(e, op->a);

    value_force_into(e, a, e->values.items[a].uses == 1 ? hint : X86_NONE);
    struct x86_operand source = value_register_or_memory(e, a);
    enum x86_register result = value_define(e, ref, hint);

    /*
     * If this operation truncates, or has looked through a lazy truncation, the source has bits to lose. The move that
     * clears them is then needed even from a register to itself.
     */
    bool must_clear_top = !is_to_vector && (!widens || a != op->a);
    if (widens && is_to_vector && source.kind == X86_REGISTER && x86_is_vector(source.base))
        widen_in_vector_register(e->as, size, result, source.base);
    else if (!x86_is_reg(source, result) || must_clear_top)
        x86_move(e->as, size, x86_reg(result), source);
    if (op->type == IR_BOOL)
        x86_arithmetic(e->as, X86_AND, 4, x86_reg(result), x86_imm(1));
}
