#include "cpu/interp/interp.h"

#include <stdatomic.h>
#include <string.h>

#include "cpu/guest/memory.h"
#include "cpu/ir/evaluate.h"
#include "cpu/ir/floating.h"
#include "cpu/ir/integer.h"
#include "cpu/ir/vector_evaluate.h"
#include "cpu/lift/block_map.h"

/* A function that takes a kind of step is inlined into one copy for each, where every test of the kind folds away. */
#define FOR_EACH_KIND static inline __attribute__((always_inline))

/* What the steps of one run work on. */
struct run {
    struct interp *interp;
    uint8_t *frame;
    uint8_t *memory;
    uint64_t memory_size;
    const struct block *block;
};

void interp_init(struct interp *interp, const struct arch *arch)
{
    interp->planner.arch = arch;
    interp->planner.frame = &interp->frame;
    for (uint64_t value = 0; value < SMALL_CONSTANT_COUNT; value++)
        interp->planner.small_constants[value] = value;
}

FOR_EACH_KIND uint64_t get(const void *place, unsigned size)
{
    uint64_t value = 0;
    memcpy(&value, place, size);
    return value;
}

FOR_EACH_KIND void put(void *place, unsigned size, uint64_t value)
{
    memcpy(place, &value, size);
}

FOR_EACH_KIND unsigned size_in(unsigned kind)
{
    return 1U << (kind & STEP_SIZE);
}

FOR_EACH_KIND uint64_t in_byte_order(unsigned kind, uint64_t value)
{
    return kind & STEP_BIG_ENDIAN ? __builtin_bswap64(value) >> (64 - 8 * size_in(kind)) : value;
}

FOR_EACH_KIND void put_extended(const struct run *run, const struct step *step, unsigned kind, uint64_t value)
{
    put(run->frame + step->to, kind & STEP_WIDE_RESULT ? 8 : 4,
        kind & STEP_SIGNED ? (uint64_t)sign_extend(value, 8 * size_in(kind)) : value);
}

/* The fences keep the compiler from moving the access, or a write to guest state, across the note. */
static inline void note_access(const struct run *run, const struct step *step)
{
    atomic_signal_fence(memory_order_seq_cst);
    run->interp->access = step;
    atomic_signal_fence(memory_order_seq_cst);
}

/* An address that is out of range becomes the argument of the fault. */
static inline bool check_range(const struct run *run, uint64_t address)
{
    if (address >= run->memory_size)
        run->interp->frame.cpu.event_argument = address;
    return address < run->memory_size;
}

/* Returns false if the address is out of range. */
FOR_EACH_KIND bool run_access(const struct run *run, const struct step *step, unsigned kind)
{
    uint64_t address =
        kind & STEP_WIDE_ADDRESS ? get(step->a, 8) + get(step->b, 8) : (uint32_t)(get(step->a, 4) + get(step->b, 4));
    if (kind & STEP_WIDE_ADDRESS && !check_range(run, address))
        return false;

    note_access(run, step);
    if (kind & STEP_STORE)
        put(run->memory + address, size_in(kind), in_byte_order(kind, get(run->frame + step->to, size_in(kind))));
    else
        put_extended(run, step, kind, in_byte_order(kind, get(run->memory + address, size_in(kind))));
    note_access(run, NULL);
    return true;
}

FOR_EACH_KIND void run_integer(const struct run *run, const struct step *step, unsigned kind)
{
    const struct ir_op op = { .opcode = IR_ADD + (kind - STEP_INTEGER) / 2,
                              .type = kind & STEP_WIDE ? IR_I64 : IR_I32 };
    unsigned size = ir_type_size(op.type);
    bool is_shift = op.opcode >= IR_SHL && op.opcode <= IR_ROR;

    put(run->frame + step->to, size, ir_integer(op.opcode, &op, get(step->a, size), get(step->b, is_shift ? 1 : size)));
}

FOR_EACH_KIND void run_compare(const struct run *run, const struct step *step, unsigned kind)
{
    enum ir_type type = kind & STEP_WIDE ? IR_I64 : IR_I32;
    unsigned number = (kind - STEP_COMPARE) / 2;
    unsigned condition = (number & ~STEP_CONDITION_UNSIGNED) | (number & STEP_CONDITION_UNSIGNED ? IR_UNSIGNED : 0);

    if (number >= STEP_FIRST_OTHER_CONDITION)
        condition = IR_SUB_NEGATIVE + number - STEP_FIRST_OTHER_CONDITION;
    run->frame[step->to] =
        ir_condition_holds(condition, type, get(step->a, ir_type_size(type)), get(step->b, ir_type_size(type)));
}

FOR_EACH_KIND struct ir_value get_value(const void *place, enum ir_type type)
{
    struct ir_value value = { 0 };

    if (type == IR_V128)
        memcpy(&value, place, sizeof value);
    else if (type != IR_VOID)
        value.low = type == IR_BOOL ? get(place, 1) : ir_type_size(type) == 4 ? get(place, 4) : get(place, 8);
    return value;
}

static void put_value(void *place, enum ir_type type, struct ir_value value)
{
    /* A vector is stored whole, since the host is slow to read back what it stored in halves. */
    typedef uint64_t whole_vector __attribute__((vector_size(16)));

    if (type == IR_V128)
        memcpy(place, &(whole_vector){ value.low, value.high }, sizeof value);
    else if (type == IR_BOOL)
        put(place, 1, value.low & 1);
    else if (ir_type_size(type) == 4)
        put(place, 4, value.low);
    else
        put(place, 8, value.low);
}

static struct ir_value vector_in_byte_order(const struct ir_op *op, struct ir_value value)
{
    return op->access.big_endian ? (struct ir_value){ __builtin_bswap64(value.high), __builtin_bswap64(value.low) }
                                 : value;
}

static struct run begin_run(struct interp *interp, const struct block *block)
{
    const struct guest_memory *memory = interp->frame.cpu.memory;
    return (struct run){ interp, (uint8_t *)&interp->frame, memory->base, memory->size, block };
}

/* It has a `struct run` of its own, so that the caller's can stay in registers. */
static bool run_general(struct interp *interp, const struct block *block, const struct step *step)
{
    const struct run run = begin_run(interp, block);
    const struct ir_op *op = step[1].b;
    struct cpu *cpu = &interp->frame.cpu;
    const struct ir_value operands[] = {
        get_value(step->a, step->detail),
        get_value(step->b, step[1].to),
        get_value(step[1].a, step[1].detail),
    };
    struct ir_value result = { 0 };

    switch (op->opcode) {
    case IR_CONST:
        result.low = op->constant;
        break;
    case IR_LOAD:
    case IR_STORE:
        if (!check_range(&run, operands[0].low))
            return false;
        note_access(&run, step);
        if (op->opcode == IR_LOAD)
            result = vector_in_byte_order(op, get_value(run.memory + operands[0].low, IR_V128));
        else
            put_value(run.memory + operands[0].low, IR_V128, vector_in_byte_order(op, operands[1]));
        note_access(&run, NULL);
        break;
    case IR_TRACE:
        cpu->trace[op->trace_index] = operands[0].low;
        return true;
    case IR_TRAP:
        cpu->event_argument = operands[0].low;
        return false;
    case IR_CALL:
        result.low = op->helper->function(cpu, operands[0].low, operands[1].low, operands[2].low);
        break;
    default:
        result = ir_evaluate(op, &cpu->fp, operands);
        break;
    }
    put_value(run.frame + step->to, op->type, result);
    return true;
}

FOR_EACH_KIND void run_vector(const struct run *run, const struct step *step)
{
    const struct ir_value operands[] = {
        get_value(step->a, IR_V128),
        get_value(step->b, IR_V128),
        get_value(step[1].a, IR_V128),
    };
    struct ir_value result = ir_evaluate_vector(step[1].b, &run->interp->frame.cpu.fp, operands);

    put_value(run->frame + step->to, IR_V128, result);
}

FOR_EACH_KIND void run_float(const struct run *run, const struct step *step)
{
    const struct ir_op *op = step[1].b;
    struct fp_env *env = &run->interp->frame.cpu.fp;
    uint64_t result = step->detail == IR_F64
                          ? ir_run_float(op->opcode, &op->fp, env, get(step->a, 8), get(step->b, 8), get(step[1].a, 8))
                          : ir_run_float(op->opcode, &op->fp, env, get(step->a, 4), get(step->b, 4), get(step[1].a, 4));

    if (op->type == IR_F64)
        put(run->frame + step->to, 8, result);
    else
        put(run->frame + step->to, 4, result);
}

/* Gives the next step, or null if the block has its outcome. */
FOR_EACH_KIND const struct step *run_step(const struct run *run, const struct step *step, unsigned kind)
{
    struct cpu *cpu = &run->interp->frame.cpu;
    struct block_outcome *outcome = &run->interp->outcome;
    uint8_t *to = run->frame + step->to;

    switch (kind) {
    case STEP_LOAD ... STEP_INTEGER - 1:
        if (run_access(run, step, kind))
            break;
        *outcome = (struct block_outcome){ .stopped = true, .insn = step->detail, .event = CPU_EVENT_DATA_FAULT };
        return NULL;
    case STEP_INTEGER ... STEP_COMPARE - 1:
        run_integer(run, step, kind);
        break;
    case STEP_COMPARE ... STEP_EXTEND - 1:
        run_compare(run, step, kind);
        break;
    case STEP_EXTEND ... STEP_COPY_BOOL - 1:
        put_extended(run, step, kind, get(step->a, size_in(kind)));
        break;
    case STEP_COPY_BOOL:
        *to = get(step->a, 1);
        break;
    case STEP_COPY_VECTOR:
        memmove(to, step->a, sizeof(struct ir_value));
        break;
    case STEP_AND_BOOL ... STEP_AND_NOT_BOOL:
        *to = ir_integer(IR_AND + kind - STEP_AND_BOOL, &(struct ir_op){ 0 }, get(step->a, 1), get(step->b, 1));
        break;
    case STEP_SELECT_BOOL:
        *to = get(run->frame[step->detail] ? step->a : step->b, 1);
        break;
    case STEP_SELECT_32:
        put(to, 4, get(run->frame[step->detail] ? step->a : step->b, 4));
        break;
    case STEP_SELECT_64:
        put(to, 8, get(run->frame[step->detail] ? step->a : step->b, 8));
        break;
    case STEP_SKIP_UNLESS:
        return step + 1 + (get(step->a, 1) ? 0 : step->detail);
    case STEP_LEAVE_UNLESS:
        if (get(step->a, 1))
            break;
        cpu->location = run->block->next_location;
        *outcome = (struct block_outcome){ .way = BLOCK_SKIPPED };
        return NULL;
    case STEP_END:
        cpu->location = step->detail == 4 ? get(step->a, 4) : get(step->a, 8);
        *outcome = (struct block_outcome){ .way = BLOCK_END };
        return NULL;
    case STEP_STOP:
        *outcome = (struct block_outcome){ .stopped = true, .insn = step->detail, .event = CPU_EVENT_NONE };
        return NULL;
    case STEP_VECTOR:
        run_vector(run, step);
        return step + 2;
    case STEP_FLOAT:
        run_float(run, step);
        return step + 2;
    default: /* STEP_GENERAL */
        if (run_general(run->interp, run->block, step))
            return step + 2;
        *outcome = block_stopped_by(step[1].b);
        return NULL;
    }
    return step + 1;
}

/* It takes a `struct run` in parts, which then stay in registers. */
typedef void step_handler(const struct step *step, struct interp *interp, uint8_t *memory, uint64_t memory_size,
                          const struct block *block);
static step_handler *const handlers[STEP_KIND_COUNT];

/* clang-format off */
/* Every kind before the runs, as an octal number, so that it can be part of a name. */
#define EIGHT_KINDS(f, n)      f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define SIXTEEN_KINDS(f, m, n) EIGHT_KINDS(f, m) EIGHT_KINDS(f, n)
#define SINGLE_KINDS(f)                                                                                        \
    SIXTEEN_KINDS(f, 000, 001) SIXTEEN_KINDS(f, 002, 003) SIXTEEN_KINDS(f, 004, 005) SIXTEEN_KINDS(f, 006, 007) \
    SIXTEEN_KINDS(f, 010, 011) SIXTEEN_KINDS(f, 012, 013) SIXTEEN_KINDS(f, 014, 015) SIXTEEN_KINDS(f, 016, 017) \
    SIXTEEN_KINDS(f, 020, 021) SIXTEEN_KINDS(f, 022, 023) SIXTEEN_KINDS(f, 024, 025) SIXTEEN_KINDS(f, 026, 027) \
    SIXTEEN_KINDS(f, 030, 031) SIXTEEN_KINDS(f, 032, 033) SIXTEEN_KINDS(f, 034, 035) SIXTEEN_KINDS(f, 036, 037) \
    SIXTEEN_KINDS(f, 040, 041) SIXTEEN_KINDS(f, 042, 043)

/*
 * Each handler ends in its own call of the next, which the compiler makes a jump that the host predicts apart. If it
 * does not, the stack grows by no more than a block's steps.
 */
#define HANDLER(name, ...) HANDLER_OF_SIX(name, __VA_ARGS__, NO_STEP, NO_STEP, NO_STEP, NO_STEP, NO_STEP, NO_STEP)
#define HANDLER_OF_SIX(name, a, b, c, d, e, f, ...)                                                         \
    static void name(const struct step *step, struct interp *interp, uint8_t *memory, uint64_t memory_size, \
                     const struct block *block)                                                             \
    {                                                                                                       \
        const struct run run = { interp, (uint8_t *)&interp->frame, memory, memory_size, block };           \
        TAKE(a) TAKE(b) TAKE(c) TAKE(d) TAKE(e) TAKE(f)                                                     \
        handlers[step->kind](step, interp, memory, memory_size, block);                                     \
    }
#define NO_STEP              STEP_KIND_COUNT
#define TAKE(kind)           if ((int)(kind) != NO_STEP) { step = run_step(&run, step, kind); if (!step) return; }
#define SINGLE_HANDLER(kind) HANDLER(single_##kind, kind)
#define SINGLE_ENTRY(kind)   [kind] = single_##kind,

SINGLE_KINDS(SINGLE_HANDLER)
#define RUN(name, ...) HANDLER(run_##name, __VA_ARGS__)
#include "cpu/interp/superinstructions.def"
#undef RUN

static step_handler *const handlers[STEP_KIND_COUNT] = {
    SINGLE_KINDS(SINGLE_ENTRY)
#define RUN(name, ...) [STEP_RUN_##name] = run_##name,
#include "cpu/interp/superinstructions.def"
#undef RUN
};
/* clang-format on */

/* The steps of a whole block are kept, and those of a part are not. */
static const struct step *plan(struct step_planner *planner, struct block *block, uint64_t max_insns)
{
    struct arena *arena = max_insns >= block->insn_count ? &block->map->store.hot : NULL;

    steps_plan(planner, block, max_insns, arena);
    if (arena) {
        steps_find_runs(planner->steps, planner->count);
        block_keep_steps(&block->map->store, block, planner->steps, planner->count * sizeof *block->steps);
    }
    return planner->steps;
}

static inline struct block_outcome run_steps(struct interp *interp, struct block *block, const struct step *step)
{
    const struct run run = begin_run(interp, block);

    interp->block = block;
    handlers[step->kind](step, interp, run.memory, run.memory_size, block);
    return interp->outcome;
}

unsigned interp_faulting_insn(const struct interp *interp)
{
    const struct step *step = interp->access;
    return step->kind == STEP_GENERAL ? ((const struct ir_op *)step[1].b)->insn : step->detail;
}

struct block_outcome interp_run(struct interp *interp, struct block *block, uint64_t max_insns)
{
    bool is_ready = block->steps && max_insns >= block->insn_count;
    return run_steps(interp, block, is_ready ? block->steps : plan(&interp->planner, block, max_insns));
}

struct block_outcome interp_run_chain(struct interp *interp, struct block *block, struct cost *now,
                                      struct chain_limits limits)
{
    for (;;) {
        struct block_outcome outcome = run_steps(interp, block, block->steps);
        struct block_exit *exit = &block->exits[outcome.way];
        struct block *next = exit->next;

        if (outcome.stopped || !next || !next->steps || next->has_code || next->is_stale ||
            block_heat(next) >= (next->is_queued ? limits.queued_heat : limits.heat))
            return outcome;

        struct cost later = cost_add(*now, block_exit_cost(block, outcome.way));
        if (later.cycles >= limits.cycles)
            return outcome;
        exit->count++;
        *now = later;
        block = next;
    }
}
