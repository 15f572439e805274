/* Emits the calls to standard timing's model, and has the C that stands at their other end. */
#include "cpu/jit/x86/timing/model_calls.h"

#include <assert.h>

#include "cpu/jit/code/run.h"
#include "cpu/jit/x86/emit/values.h"

/* What a call leaves on the shadow stack, from the last word pushed to the first. */
struct model_call {
    const void *return_address;
    uint64_t details; /* enum call_detail */
    int64_t pending_instructions, pending_cycles;
    void *subject;
    struct shadow_frame top_frame;
};

_Static_assert(offsetof(struct model_call, top_frame) <= SHADOW_STACK_RED_ZONE * sizeof(struct shadow_frame),
               "a call fits below the shadow stack's limit");

/* The fields of `details`. Most are small enough to be pushed by a two-byte instruction. */
enum call_detail {
    DETAIL_IS_TAKEN = 1 << 0,
    DETAIL_VERDICT_SHIFT = 1,
    DETAIL_VERDICT_MASK = 3,
    DETAIL_ARC_SHIFT = 3, /* 0, or the id of the deferred call's arc plus 1. */
};

/* ---- The C side ---- */

static inline struct block_context context_of(const struct jit_context *context, const struct model_call *call)
{
    const struct ir_value *budget = &context->values.registers[REGISTER_BUDGET];
    struct cost now = clock_at_budget(context->budget_end, (struct packed_cost){ { budget->low, budget->high } });
    uint32_t arc = call->details >> DETAIL_ARC_SHIFT;

    return (struct block_context){
        .start = { now.cycles + call->pending_cycles, now.instructions + call->pending_instructions },
        .node = call->top_frame.node,
        .deferred = arc ? call_arcs_at(&context->standard->tracker->tree.arcs, arc - 1) : NULL,
    };
}

static void serve_fetch(struct jit_context *context, const struct model_call *call, uint64_t unused)
{
    struct block_context block = context_of(context, call);

    (void)unused;
    standard_fetch(context->standard, call->subject, &block);
}

static void serve_access(struct jit_context *context, const struct model_call *call, uint64_t address)
{
    struct block_context block = context_of(context, call);

    standard_access(context->standard, call->subject, address, &block);
}

static void serve_branch(struct jit_context *context, const struct model_call *call, uint64_t target)
{
    struct block_context block = context_of(context, call);
    struct branch_outcome outcome = {
        .target = target,
        .is_taken = call->details & DETAIL_IS_TAKEN,
        .verdict = call->details >> DETAIL_VERDICT_SHIFT & DETAIL_VERDICT_MASK,
    };

    standard_branch(context->standard, call->subject, outcome, &block);
}

typedef void model_server(struct jit_context *context, const struct model_call *call, uint64_t value);

static model_server *const servers[MODEL_ENTRY_COUNT] = {
    [MODEL_FETCH] = serve_fetch,
    [MODEL_ACCESS] = serve_access,
    [MODEL_BRANCH] = serve_branch,
};

/* ---- The compiled side ---- */

struct x86_operand model_operand(const struct emitter *e, const void *member)
{
    intptr_t distance = (intptr_t)member - (intptr_t)e->shared->options.cpu;

    assert(distance > INT32_MIN / 2 && distance < INT32_MAX / 2);
    return x86_mem(RBP, distance - STATE_BIAS);
}

void emit_model_arguments(struct emitter *e, const struct region_block *block, const void *subject,
                          struct branch_outcome outcome)
{
    const struct call_arc *arc = block->deferred ? block->deferred->arc : NULL;
    uint64_t details = (arc ? (arc->id + (uint64_t)1) << DETAIL_ARC_SHIFT : 0) |
                       outcome.verdict << DETAIL_VERDICT_SHIFT | (outcome.is_taken ? DETAIL_IS_TAKEN : 0);

    assert(x86_fits_immediate(details));
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)subject));
    x86_push(e->as, x86_reg(RAX));
    x86_push(e->as, x86_imm(block->pending_cost.cycles));
    x86_push(e->as, x86_imm(block->pending_cost.instructions));
    x86_push(e->as, x86_imm(details));
}

/* Whether a pinned or a temporary vector register is in use. In most code none is. */
static bool uses_vectors(struct emitter *e)
{
    for (enum x86_register reg = FIRST_VALUE_VECTOR; reg < REGISTER_USES; reg++) {
        if (e->region->pinning.pins[reg].size || values_occupy(e, reg))
            return true;
    }
    return false;
}

void emit_model_call(struct emitter *e, enum model_entry entry)
{
    x86_call(e->as, e->runtime->call_model[entry][uses_vectors(e)]);
    e->as->flag_changes++;
}

/* The registers that a C function may change, by the System V ABI, and that compiled code needs afterwards. */
static bool must_be_saved(enum x86_register reg, bool saves_vectors)
{
    if (x86_is_vector(reg))
        return reg > REGISTER_USES || (saves_vectors && reg >= FIRST_VALUE_VECTOR && reg < REGISTER_USES);
    return reg == RCX || reg == RDX || reg == RSP || reg == RSI || reg == RDI || (reg >= R8 && reg <= R11);
}

static void emit_save_or_restore(struct emitter *e, bool saves_vectors, bool saves)
{
    for (enum x86_register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        struct x86_operand place = x86_at(&e->runtime->context->values.registers[reg]);
        if (must_be_saved(reg, saves_vectors))
            x86_move(e->as, x86_is_vector(reg) ? 16 : 8, saves ? place : x86_reg(reg), saves ? x86_reg(reg) : place);
    }

    struct x86_operand uses = model_operand(e, &e->shared->options.standard->parts.hierarchy.uses);
    x86_move(e->as, 8, saves ? uses : x86_reg(REGISTER_USES), saves ? x86_reg(REGISTER_USES) : uses);
}

/* Calls a server on the C stack. The model does no floating point, so MXCSR can stay the guest's. */
static const uint8_t *emit_routine(struct emitter *e, model_server *server, bool saves_vectors)
{
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_save_or_restore(e, saves_vectors, true);
    x86_op(as, X86_LEA, 8, RDI, x86_at(e->runtime->context));
    x86_move(as, 8, x86_reg(RSI), x86_reg(RSP));
    x86_move(as, 8, x86_reg(RDX), x86_reg(RAX));
    x86_move(as, 8, x86_reg(RSP), x86_at(&e->runtime->context->host_stack));
    x86_move(as, 8, x86_reg(RAX), x86_imm((intptr_t)server));
    x86_op(as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
    emit_save_or_restore(e, saves_vectors, false);
    x86_return(as, offsetof(struct model_call, top_frame) - sizeof(void *));
    return start;
}

void emit_model_routines(struct emitter *e, struct runtime *runtime)
{
    runtime->context->standard = e->shared->options.standard;
    for (enum model_entry entry = 0; entry < MODEL_ENTRY_COUNT; entry++) {
        runtime->call_model[entry][false] = emit_routine(e, servers[entry], false);
        runtime->call_model[entry][true] = emit_routine(e, servers[entry], true);
    }
}
