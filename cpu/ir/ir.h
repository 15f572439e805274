/*
 * The intermediate form that every instruction is lifted to, and that both engines run.
 *
 * A block's code is an array of operations. Each yields at most one typed value, named by its index. Guest registers
 * are "slots": byte offsets into the architecture's state, which begins with a struct cpu. Control only skips forward.
 */
#pragma once

#include <string.h>

#include "cpu/fp/fp.h"
#include "cpu/ir/vector.h"

struct cpu;

typedef uint16_t ir_ref;
typedef uint16_t ir_slot;

enum {
    IR_NONE = 0, /* Operation 0 of every block is an IR_NOP, so no value has this index. */
    IR_REF_BITS = 11,
    IR_INSN_BITS = 6,
    IR_MAX_OPS = 1 << IR_REF_BITS,
    IR_MAX_ARGUMENTS = 3,
};

enum ir_type {
    IR_VOID,
    IR_BOOL, /* 0 or 1. Its slot is one byte. */
    IR_I32,
    IR_I64,
    IR_F32, /* These three are bits in a vector register. An operation's own format says how to read them. */
    IR_F64,
    IR_V128,
};

enum ir_opcode {
    IR_NOP,
    IR_CONST,
    IR_GET,      /* slot */
    IR_SET,      /* slot = a */
    IR_LOAD,     /* [a] */
    IR_STORE,    /* [a] = b */
    IR_PREFETCH, /* [a] will soon be used. It changes nothing, and never faults. */
    IR_NOTE,     /* cpu->trace[note] = a, for detailed timing. */

    IR_IF,           /* Unless a, skip to the operation `end_if`. */
    IR_END_IF,       /* No earlier value is used after this. */
    IR_LEAVE_UNLESS, /* Unless a, leave the block for the next instruction. At most one, in the last instruction. */
    IR_TRAP,         /* Stop with `event` and the argument a. The instruction does not retire. */
    IR_CALL,         /* helper(cpu, a, b, c) */

    /* Integers. Operands have the result's type, except that a shift count is an I32 or I64, taken modulo the width. */
    IR_ADD,
    IR_SUB,
    IR_MUL,
    IR_MUL_HIGH_SIGNED,
    IR_MUL_HIGH_UNSIGNED,
    IR_DIV_SIGNED,   /* x / 0 is 0, and the most negative value over -1 is itself. */
    IR_DIV_UNSIGNED, /* x / 0 is 0. */
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_AND_NOT, /* a & ~b */
    IR_SHL,
    IR_SHR,
    IR_SAR,
    IR_ROR,
    IR_LEADING_ZEROS, /* Of 0, the width. */
    IR_TRAILING_ZEROS,
    IR_POPCOUNT,
    IR_BYTE_SWAP,
    IR_BIT_REVERSE,
    IR_SIGN_EXTEND, /* The low `from_bits` of a. */
    IR_RESIZE,      /* The bits of a as another type: cut short, or padded with zeros. */
    IR_COMPARE,     /* Whether `condition` holds for a and b. */
    IR_SELECT,      /* a ? b : c, for any type. */
    IR_IN_SET,      /* Whether `condition` includes the relation a, from IR_FCOMPARE. */

    IR_VECTOR,      /* `vector` names one of the operations in vector.h. */
    IR_VECTOR_CALL, /* vector_helper(a, b, c) */

    /* Floating point: the functions of cpu/fp/fp.h, in the environment cpu->fp. */
    IR_FNEG, /* These two change the sign bit of an F32 or F64 and nothing else. */
    IR_FABS,
    IR_FWIDEN_BITS,
    IR_FNARROW_BITS,
    IR_FADD, /* From here on they may raise flags. */
    IR_FSUB,
    IR_FMUL,
    IR_FDIV,
    IR_FSQRT,
    IR_FMUL_ADD, /* a * b + c */
    IR_FMIN,
    IR_FMAX,
    IR_FCOMPARE, /* An I32 that holds an enum fp_relation. */
    IR_FCONVERT,
    IR_FROUND,
    IR_FTO_INTEGER,
    IR_FFROM_INTEGER,

    IR_OPCODE_COUNT,
};

/* An ordering condition is the set of relations for which it holds, so that AND, OR and NOT of two are set algebra. */
enum ir_condition {
    IR_LT = 1 << FP_LESS,
    IR_EQ = 1 << FP_EQUAL,
    IR_GT = 1 << FP_GREATER,
    IR_UNORDERED = 1 << FP_UNORDERED, /* IR_IN_SET only. */
    IR_UNSIGNED = 1 << 4,
    IR_LE = IR_LT | IR_EQ,
    IR_GE = IR_GT | IR_EQ,
    IR_NE = IR_LT | IR_GT,
    IR_LTU = IR_UNSIGNED | IR_LT,
    IR_LEU = IR_UNSIGNED | IR_LE,
    IR_GTU = IR_UNSIGNED | IR_GT,
    IR_GEU = IR_UNSIGNED | IR_GE,

    /* The flags of arithmetic that are not orderings. Each is followed by its opposite. */
    IR_SUB_NEGATIVE = 1 << 5,
    IR_SUB_NOT_NEGATIVE,
    IR_SUB_OVERFLOWS,
    IR_SUB_FITS,
    IR_ADD_OVERFLOWS,
    IR_ADD_FITS,
    IR_ADD_CARRIES,
    IR_ADD_DOES_NOT_CARRY,
};

struct ir_access {
    uint8_t size; /* In bytes: up to that of the type. Only an integer may be wider than its access. */
    bool is_signed;
    bool big_endian; /* All `size` bytes are reversed, also those of a vector. */
};

enum ir_fp_option {
    IR_FP_NEGATIONS = 7,           /* An enum fp_negation, for IR_FMUL_ADD. */
    IR_FP_SIGNALLING = 1 << 3,     /* IR_FCOMPARE */
    IR_FP_PREFER_NUMBER = 1 << 4,  /* IR_FMIN, IR_FMAX */
    IR_FP_REPORT_INEXACT = 1 << 5, /* IR_FROUND */
    IR_FP_OWN_ROUNDING = 1 << 6,   /* Use `rounding`, not the environment's. */
    IR_FP_STANDARD_MODE = 1 << 7,  /* AArch32 SIMD: flush to zero, default NaN, and nearest unless told otherwise. */
};

struct ir_fp {
    uint8_t format;  /* enum fp_format of the operands, or of the result where there is no floating-point operand. */
    uint8_t to;      /* enum fp_format of the result of IR_FCONVERT. */
    uint8_t options; /* enum ir_fp_option */
    uint8_t rounding;
    struct fp_integer_type integer;
};

struct ir_vector {
    uint8_t operation : 7; /* enum ir_vector_operation */
    /* AltiVec's floating point: no flags, nearest unless told otherwise, and flushing to zero as `non_java` says. */
    bool is_silent : 1;
    union {
        struct {
            uint8_t lane; /* enum ir_lane */
            uint8_t immediate;
        };
        struct ir_fp fp; /* From IR_V_FADD on. */
    };
};

/* A value at run time, zero-extended. `high` means something only in an IR_V128. */
struct ir_value {
    uint64_t low, high;
};

enum ir_helper_effects {
    IR_HELPER_PURE,      /* Uses its arguments alone. */
    IR_HELPER_FP_ENV,    /* Also reads and writes cpu->fp. */
    IR_HELPER_FLAGS,     /* Also the architecture's flags, and state that no IR_GET or IR_SET reaches. */
    IR_HELPER_ANY_STATE, /* Reads and writes any slot. It reaches guest memory only through memory.h's checked calls. */
};

/* C code for a rare instruction. Its arguments and result are any type but IR_V128. */
struct ir_helper {
    const char *name;
    uint64_t (*function)(struct cpu *cpu, uint64_t a, uint64_t b, uint64_t c);
    enum ir_helper_effects effects;
};

/* The same for vectors. It uses its arguments alone, and they and its result are IR_V128. */
struct ir_vector_helper {
    const char *name;
    struct ir_value (*function)(struct ir_value a, struct ir_value b, struct ir_value c);
};

struct ir_op {
    uint8_t opcode;
    uint8_t type; /* Of the result. */
    ir_ref a;     /* The operands, which are IR_NONE where unused. */
    unsigned b : IR_REF_BITS, c : IR_REF_BITS;
    unsigned operand_type : 4;    /* Of the first operand; for IR_STORE, of the value stored. */
    unsigned insn : IR_INSN_BITS; /* Which of the block's instructions it belongs to. */
    union {
        uint64_t constant; /* Zero-extended. */
        ir_slot slot;
        ir_ref end_if;
        int16_t note;
        uint8_t event; /* enum cpu_event */
        uint8_t from_bits;
        uint8_t condition;
        struct ir_access access;
        struct ir_fp fp;
        struct ir_vector vector;
        const struct ir_helper *helper;
        const struct ir_vector_helper *vector_helper;
    };
};

_Static_assert(sizeof(struct ir_op) == 16, "operations are the largest part of the memory that a block takes");

/*
 * All of an operation that comes before its union, as one number. A pass that copies many changes them by arithmetic on
 * this, since a host is slow to read back whole what it has just written in parts.
 */
static inline uint64_t ir_header(const struct ir_op *op)
{
    uint64_t header;
    memcpy(&header, op, sizeof header);
    return header;
}

static inline uint64_t ir_header_with_operands(const struct ir_op *op, uint64_t a, uint64_t b, uint64_t c)
{
    return ir_header(op) + (a - op->a) * ir_header(&(struct ir_op){ .a = 1 }) +
           (b - op->b) * ir_header(&(struct ir_op){ .b = 1 }) + (c - op->c) * ir_header(&(struct ir_op){ .c = 1 });
}

static inline void ir_write_op(struct ir_op *op, uint64_t header, uint64_t constant)
{
    memcpy(op, &header, sizeof header);
    op->constant = constant;
}

static inline unsigned ir_type_size(enum ir_type type)
{
    static const uint8_t sizes[] = {
        [IR_BOOL] = 1, [IR_I32] = 4, [IR_I64] = 8, [IR_F32] = 4, [IR_F64] = 8, [IR_V128] = 16,
    };
    return sizes[type];
}

/* The bits that a value of the type may have in its low half. */
static inline uint64_t ir_type_mask(enum ir_type type)
{
    static const uint64_t masks[] = {
        [IR_BOOL] = 1,         [IR_I32] = UINT32_MAX, [IR_I64] = UINT64_MAX,
        [IR_F32] = UINT32_MAX, [IR_F64] = UINT64_MAX, [IR_V128] = UINT64_MAX,
    };
    return masks[type];
}

static inline bool ir_type_is_integer(enum ir_type type)
{
    return type == IR_BOOL || type == IR_I32 || type == IR_I64;
}

static inline bool ir_is_commutative(enum ir_opcode opcode)
{
    return opcode == IR_ADD || (opcode >= IR_MUL && opcode <= IR_MUL_HIGH_UNSIGNED) ||
           (opcode >= IR_AND && opcode <= IR_XOR);
}

static inline bool ir_condition_is_ordering(enum ir_condition condition)
{
    return condition < IR_SUB_NEGATIVE;
}

static inline enum ir_condition ir_condition_opposite(enum ir_condition condition)
{
    return condition ^ (ir_condition_is_ordering(condition) ? IR_LT | IR_EQ | IR_GT : 1);
}

/* Whether the operation must run even if nothing uses its value, and must not run unless the guest gets there. */
static inline bool ir_has_effect(const struct ir_op *op)
{
    if (op->opcode == IR_CALL)
        return op->helper->effects != IR_HELPER_PURE;
    if (op->opcode == IR_VECTOR)
        return op->vector.operation >= IR_V_FADD && !op->vector.is_silent;
    return (op->opcode >= IR_SET && op->opcode <= IR_TRAP) | (op->opcode >= IR_FADD); /* With no branch. */
}
