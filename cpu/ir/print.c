#include "cpu/ir/print.h"

#include <inttypes.h>

#define OP(name) [IR_##name] = #name
#define VECTOR(name) [IR_V_##name] = #name

/* clang-format off */
static const char *const opcodes[IR_OPCODE_COUNT] = {
    OP(NOP), OP(CONST), OP(GET), OP(SET), OP(LOAD), OP(STORE), OP(PREFETCH), OP(NOTE),
    OP(IF), OP(END_IF), OP(LEAVE_UNLESS), OP(TRAP), OP(CALL),
    OP(ADD), OP(SUB), OP(MUL), OP(MUL_HIGH_SIGNED), OP(MUL_HIGH_UNSIGNED), OP(DIV_SIGNED), OP(DIV_UNSIGNED),
    OP(AND), OP(OR), OP(XOR), OP(AND_NOT), OP(SHL), OP(SHR), OP(SAR), OP(ROR), OP(LEADING_ZEROS), OP(TRAILING_ZEROS),
    OP(POPCOUNT), OP(BYTE_SWAP), OP(BIT_REVERSE), OP(SIGN_EXTEND), OP(RESIZE), OP(COMPARE), OP(SELECT), OP(IN_SET),
    OP(VECTOR), OP(VECTOR_CALL), OP(FNEG), OP(FABS), OP(FWIDEN_BITS), OP(FNARROW_BITS), OP(FADD), OP(FSUB), OP(FMUL),
    OP(FDIV), OP(FSQRT), OP(FMUL_ADD), OP(FMIN), OP(FMAX), OP(FCOMPARE), OP(FCONVERT), OP(FROUND), OP(FTO_INTEGER),
    OP(FFROM_INTEGER),
};

static const char *const vector_operations[IR_V_OPERATION_COUNT] = {
    VECTOR(AND), VECTOR(OR), VECTOR(XOR), VECTOR(AND_NOT), VECTOR(SELECT), VECTOR(ADD), VECTOR(SUB),
    VECTOR(ADD_SATURATE), VECTOR(SUB_SATURATE), VECTOR(MUL), VECTOR(MUL_FRACTION), VECTOR(MIN),
    VECTOR(MAX), VECTOR(ABS), VECTOR(AVERAGE), VECTOR(EQUAL), VECTOR(GREATER), VECTOR(SHL), VECTOR(SHR),
    VECTOR(SHL_IMM), VECTOR(SHR_IMM), VECTOR(POPCOUNT), VECTOR(LEADING_ZEROS), VECTOR(WIDEN_LOW), VECTOR(WIDEN_HIGH),
    VECTOR(ADD_PAIRS), VECTOR(MUL_EVEN), VECTOR(MUL_ADD_PAIRS), VECTOR(CARRYLESS_MUL_EVEN), VECTOR(NARROW_SATURATE),
    VECTOR(NARROW_TO_UNSIGNED), VECTOR(ZIP_LOW), VECTOR(ZIP_HIGH), VECTOR(UNZIP_EVEN), VECTOR(UNZIP_ODD), VECTOR(SLICE),
    VECTOR(LOOKUP), VECTOR(LOOKUP_PAIR), VECTOR(KEEP_LOW), VECTOR(JOIN), VECTOR(SPLAT), VECTOR(INSERT), VECTOR(EXTRACT),
    VECTOR(SUM), VECTOR(SIGN_BITS), VECTOR(AES_SUBSTITUTE), VECTOR(AES_UNSUBSTITUTE), VECTOR(AES_MIX_COLUMNS),
    VECTOR(AES_UNMIX_COLUMNS), VECTOR(FADD), VECTOR(FSUB), VECTOR(FMUL), VECTOR(FDIV), VECTOR(FSQRT), VECTOR(FMUL_ADD),
    VECTOR(FMIN), VECTOR(FMAX), VECTOR(FROUND), VECTOR(FCONVERT), VECTOR(FTO_INTEGER), VECTOR(FFROM_INTEGER),
    VECTOR(FEQUAL), VECTOR(FGREATER), VECTOR(FGREATER_OR_EQUAL), VECTOR(FRECIPROCAL_ESTIMATE),
    VECTOR(FRECIPROCAL_SQRT_ESTIMATE), VECTOR(FRECIPROCAL_EXPONENT), VECTOR(FMUL_EXTENDED), VECTOR(FRECIPROCAL_STEP),
    VECTOR(FRECIPROCAL_SQRT_STEP), VECTOR(FRECIPROCAL_STEP_FUSED), VECTOR(FRECIPROCAL_SQRT_STEP_FUSED),
};
/* clang-format on */

static const char *const types[] = { "void", "bool", "i32", "i64", "f32", "f64", "v128" };

static void print_condition(enum ir_condition condition, FILE *out)
{
    static const char *const flags[] = {
        "sub-negative",  "sub-not-negative", "sub-overflows", "sub-fits",
        "add-overflows", "add-fits",         "add-carries",   "add-does-not-carry",
    };

    if (ir_condition_is_ordering(condition))
        fprintf(out, " %s%s%s%s%s", condition & IR_LT ? "<" : "", condition & IR_GT ? ">" : "",
                condition & IR_EQ ? "=" : "", condition & IR_UNORDERED ? "?" : "", condition & IR_UNSIGNED ? "u" : "");
    else
        fprintf(out, " %s", flags[condition - IR_SUB_NEGATIVE]);
}

static void print_vector(struct ir_vector vector, FILE *out)
{
    fprintf(out, " %s", vector_operations[vector.operation]);
    if (vector.operation < IR_V_FADD)
        fprintf(out, " %c%u n=%u", ir_lane_is_signed(vector.lane) ? 's' : 'u', ir_lane_bits(vector.lane),
                vector.immediate);
}

static void print_detail(const struct ir_op *op, FILE *out)
{
    switch (op->opcode) {
    case IR_CONST:
        fprintf(out, " 0x%" PRIx64, op->constant);
        break;
    case IR_GET:
    case IR_SET:
        fprintf(out, " @%u", op->slot);
        break;
    case IR_LOAD:
    case IR_STORE:
        fprintf(out, " %c%u%s", op->access.is_signed ? 's' : 'u', 8 * op->access.size,
                op->access.big_endian ? "be" : "");
        break;
    case IR_SIGN_EXTEND:
        fprintf(out, " %u", op->from_bits);
        break;
    case IR_COMPARE:
    case IR_IN_SET:
        print_condition(op->condition, out);
        break;
    case IR_CALL:
        fprintf(out, " %s", op->helper->name);
        break;
    case IR_VECTOR_CALL:
        fprintf(out, " %s", op->vector_helper->name);
        break;
    case IR_VECTOR:
        print_vector(op->vector, out);
        break;
    default:
        break;
    }
}

void ir_print_op(const struct ir_op *ops, ir_ref ref, FILE *out)
{
    const struct ir_op *op = &ops[ref];
    const ir_ref operands[IR_MAX_ARGUMENTS] = { op->a, op->b, op->c };

    if (op->type != IR_VOID)
        fprintf(out, "v%u:%s = ", ref, types[op->type]);
    fputs(opcodes[op->opcode], out);
    print_detail(op, out);
    for (unsigned i = 0; i < IR_MAX_ARGUMENTS; i++) {
        if (operands[i] != IR_NONE)
            fprintf(out, " v%u", operands[i]);
    }
}
