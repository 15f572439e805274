/* Checks and interprets programs. Jumps go only forwards, so a program takes at most one step for each instruction. */
#include "sim/linux/security/bpf.h"

enum {
    WORD_SIZE = sizeof(uint32_t),
    WORD_BITS = 32,
    ALL_MEMORY = (1 << BPF_MEMWORDS) - 1,
};

/* `rest` counts the instructions after this one. */
static bool is_valid_instruction(const struct sock_filter *insn, size_t rest, size_t input_size)
{
    /* clang-format off */
    switch (insn->code) {
    /* NOLINTBEGIN(misc-redundant-expression): several of BPF's constants are 0. */
    case BPF_LD | BPF_W | BPF_ABS:
        return insn->k < input_size && insn->k % WORD_SIZE == 0;
    case BPF_LD | BPF_MEM:          case BPF_LDX | BPF_MEM:
    case BPF_ST:                    case BPF_STX:
        return insn->k < BPF_MEMWORDS;
    case BPF_ALU | BPF_DIV | BPF_K:
        return insn->k != 0;
    case BPF_ALU | BPF_LSH | BPF_K: case BPF_ALU | BPF_RSH | BPF_K:
        return insn->k < WORD_BITS;
    case BPF_JMP | BPF_JA:
        return insn->k < rest;
    case BPF_JMP | BPF_JEQ | BPF_K:  case BPF_JMP | BPF_JEQ | BPF_X:
    case BPF_JMP | BPF_JGE | BPF_K:  case BPF_JMP | BPF_JGE | BPF_X:
    case BPF_JMP | BPF_JGT | BPF_K:  case BPF_JMP | BPF_JGT | BPF_X:
    case BPF_JMP | BPF_JSET | BPF_K: case BPF_JMP | BPF_JSET | BPF_X:
        return insn->jt < rest && insn->jf < rest;
    case BPF_LD | BPF_IMM:          case BPF_LDX | BPF_IMM:
    case BPF_LD | BPF_W | BPF_LEN:  case BPF_LDX | BPF_W | BPF_LEN:
    case BPF_ALU | BPF_ADD | BPF_K: case BPF_ALU | BPF_ADD | BPF_X:
    case BPF_ALU | BPF_SUB | BPF_K: case BPF_ALU | BPF_SUB | BPF_X:
    case BPF_ALU | BPF_MUL | BPF_K: case BPF_ALU | BPF_MUL | BPF_X:
    case BPF_ALU | BPF_AND | BPF_K: case BPF_ALU | BPF_AND | BPF_X:
    case BPF_ALU | BPF_OR | BPF_K:  case BPF_ALU | BPF_OR | BPF_X:
    case BPF_ALU | BPF_XOR | BPF_K: case BPF_ALU | BPF_XOR | BPF_X:
    case BPF_ALU | BPF_LSH | BPF_X: case BPF_ALU | BPF_RSH | BPF_X:
    case BPF_ALU | BPF_DIV | BPF_X: case BPF_ALU | BPF_NEG:
    case BPF_MISC | BPF_TAX:        case BPF_MISC | BPF_TXA:
    case BPF_RET | BPF_K:           case BPF_RET | BPF_A:
        return true;
    /* NOLINTEND(misc-redundant-expression) */
    default:
        return false;
    }
    /* clang-format on */
}

/* One pass is enough, since every way into an instruction comes from an earlier one. */
static bool reads_only_written_memory(const struct sock_filter *program, size_t length)
{
    uint16_t unwritten_at[BPF_MAXINSNS] = { 0 }; /* The words that some jump to the instruction has not written. */
    unsigned unwritten = ALL_MEMORY;

    for (size_t pc = 0; pc < length; pc++) {
        const struct sock_filter *insn = &program[pc];
        unwritten |= unwritten_at[pc];

        if (insn->code == BPF_ST || insn->code == BPF_STX) {
            unwritten &= ~(1U << insn->k);
        } else if (insn->code == (BPF_LD | BPF_MEM) || insn->code == (BPF_LDX | BPF_MEM)) {
            if (unwritten & (1U << insn->k))
                return false;
        } else if (BPF_CLASS(insn->code) == BPF_JMP) {
            bool is_always = BPF_OP(insn->code) == BPF_JA;
            unwritten_at[pc + 1 + (is_always ? insn->k : insn->jt)] |= unwritten;
            unwritten_at[pc + 1 + (is_always ? insn->k : insn->jf)] |= unwritten;
            unwritten = 0; /* Only jumps lead to the next instruction. */
        }
    }
    return true;
}

bool bpf_is_valid(const struct sock_filter *program, size_t length, size_t input_size)
{
    if (length == 0 || length > BPF_MAXINSNS || BPF_CLASS(program[length - 1].code) != BPF_RET)
        return false;
    for (size_t pc = 0; pc < length; pc++)
        if (!is_valid_instruction(&program[pc], length - pc - 1, input_size))
            return false;
    return reads_only_written_memory(program, length);
}

/* ---- Running ---- */

struct machine {
    uint32_t a, x; /* The accumulator and the index register. */
    uint32_t memory[BPF_MEMWORDS];
    const uint32_t *input;
    size_t input_size;
};

static uint32_t load(const struct machine *machine, const struct sock_filter *insn)
{
    switch (BPF_MODE(insn->code)) {
    case BPF_ABS:
        return machine->input[insn->k / WORD_SIZE];
    case BPF_MEM:
        return machine->memory[insn->k];
    case BPF_LEN:
        return machine->input_size;
    default:
        return insn->k;
    }
}

static uint32_t calculate(unsigned operation, uint32_t a, uint32_t operand)
{
    /* clang-format off */
    switch (operation) {
    case BPF_ADD: return a + operand;
    case BPF_SUB: return a - operand;
    case BPF_MUL: return a * operand;
    case BPF_DIV: return a / operand;
    case BPF_AND: return a & operand;
    case BPF_OR:  return a | operand;
    case BPF_XOR: return a ^ operand;
    case BPF_LSH: return a << operand % WORD_BITS;
    case BPF_RSH: return a >> operand % WORD_BITS;
    default:      return -a;
    }
    /* clang-format on */
}

/* How many instructions a jump passes over. */
static uint32_t distance(const struct sock_filter *insn, uint32_t a, uint32_t operand)
{
    /* clang-format off */
    switch (BPF_OP(insn->code)) {
    case BPF_JEQ:  return a == operand ? insn->jt : insn->jf;
    case BPF_JGE:  return a >= operand ? insn->jt : insn->jf;
    case BPF_JGT:  return a > operand ? insn->jt : insn->jf;
    case BPF_JSET: return a & operand ? insn->jt : insn->jf;
    default:       return insn->k;
    }
    /* clang-format on */
}

uint32_t bpf_run(const struct sock_filter *program, const uint32_t *input, size_t input_size)
{
    struct machine machine = { .input = input, .input_size = input_size };

    for (const struct sock_filter *insn = program;; insn++) {
        uint32_t operand = BPF_SRC(insn->code) == BPF_X ? machine.x : insn->k;

        switch (BPF_CLASS(insn->code)) {
        case BPF_LD:
            machine.a = load(&machine, insn);
            break;
        case BPF_LDX:
            machine.x = load(&machine, insn);
            break;
        case BPF_ST:
            machine.memory[insn->k] = machine.a;
            break;
        case BPF_STX:
            machine.memory[insn->k] = machine.x;
            break;
        case BPF_ALU:
            if (BPF_OP(insn->code) == BPF_DIV && operand == 0) /* Division by zero ends the program. */
                return 0;
            machine.a = calculate(BPF_OP(insn->code), machine.a, operand);
            break;
        case BPF_JMP:
            insn += distance(insn, machine.a, operand);
            break;
        case BPF_MISC:
            if (BPF_MISCOP(insn->code) == BPF_TAX)
                machine.x = machine.a;
            else
                machine.a = machine.x;
            break;
        default:
            return BPF_RVAL(insn->code) == BPF_A ? machine.a : insn->k;
        }
    }
}
