/* Emits the code that logs events, and the calls to standard timing's model. */
#include "cpu/jit/x86/timing/model_calls.h"

#include <assert.h>

#include "cpu/jit/x86/emit/memory.h"
#include "cpu/jit/x86/emit/values.h"

/* A member of the event that a register points to. */
#define EVENT(reg, member) x86_mem(reg, offsetof(struct logged_event, member))

static struct standard_model *model_of(const struct emitter *e)
{
    return e->shared->options.standard;
}

struct x86_operand model_operand(const struct emitter *e, const void *member)
{
    intptr_t distance = (intptr_t)member - (intptr_t)e->shared->options.cpu;

    assert(distance > INT32_MIN / 2 && distance < INT32_MAX / 2);
    return x86_mem(RBP, distance - STATE_BIAS);
}

/* Completes the record of a site in a block, keeps it, and puts its address in a register. */
static void emit_event_site(struct emitter *e, const struct region_block *block, struct event_site site,
                            enum x86_register to)
{
    site.deferred = block->deferred ? block->deferred->arc : NULL;
    site.pending_cycles = (int32_t)block->pending_cost.cycles;
    site.pending_instructions = (int32_t)block->pending_cost.instructions;
    x86_move(e->as, 8, x86_reg(to), x86_imm((intptr_t)arena_copy(&e->code->store, &site, sizeof site)));
}

void emit_branch_event(struct emitter *e, bool is_taken, enum prediction prediction)
{
    struct event_site site = {
        .subject = block_probed(e->block->block),
        .kind = EVENT_OF_BRANCH,
        .prediction = prediction,
        .is_taken = is_taken,
    };

    emit_event_site(e, e->block, site, RDX);
    x86_call(e->as, e->runtime->log_branch);
    e->as->flag_changes++;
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

void emit_fetch_call(struct emitter *e, const struct region_block *block, struct probe *fetch)
{
    emit_event_site(e, block, (struct event_site){ fetch, .kind = EVENT_OF_FETCH }, RAX);
    x86_push(e->as, x86_reg(RAX));
    x86_call(e->as, e->runtime->finish_fetch[uses_vectors(e)]);
    e->as->flag_changes++;
}

void emit_access_call(struct emitter *e, struct probe *group, struct x86_operand lowest)
{
    emit_event_site(e, e->block, (struct event_site){ group, .kind = EVENT_OF_ACCESS }, RAX);
    x86_push(e->as, x86_reg(RAX));
    emit_address_into(e, RAX, lowest);
    x86_call(e->as, e->runtime->finish_access[uses_vectors(e)]);
    e->as->flag_changes++;
}

/* ---- The routines ---- */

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

    struct x86_operand uses = model_operand(e, &model_of(e)->parts.hierarchy.uses);
    x86_move(e->as, 8, saves ? uses : x86_reg(REGISTER_USES), saves ? x86_reg(REGISTER_USES) : uses);
}

/* Calls a function of the model on the C stack. The model does no floating point, so MXCSR can stay the guest's. */
static void emit_call_on_c_stack(struct emitter *e, void (*function)(struct standard_model *))
{
    x86_op(e->as, X86_LEA, 8, RDI, model_operand(e, model_of(e)));
    x86_move(e->as, 8, x86_reg(RSP), x86_at(&e->runtime->context->host_stack));
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)function));
    x86_op(e->as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
}

/*
 * Begins the log's next event for the site in RDX, and leaves the event's address in R11. The shadow stack's top frame
 * lies `pushed` bytes up.
 */
static void emit_begin_event(struct emitter *e, unsigned pushed)
{
    x86_move(e->as, 8, x86_reg(R11), model_operand(e, &model_of(e)->log.next));
    x86_move(e->as, 16, EVENT(R11, budget), x86_reg(REGISTER_BUDGET));
    x86_move(e->as, 8, EVENT(R11, site), x86_reg(RDX));
    x86_move(e->as, 8, x86_reg(RDX), x86_mem(RSP, pushed + offsetof(struct shadow_frame, node)));
    x86_move(e->as, 8, EVENT(R11, node), x86_reg(RDX));
}

/* The routine is called with the site in RDX. */
static const uint8_t *emit_log_branch(struct emitter *e)
{
    struct x86_assembler *as = e->as;
    struct event_log *log = &model_of(e)->log;
    const uint8_t *when_full = x86_here(as);

    emit_save_or_restore(e, true, true);
    emit_call_on_c_stack(e, standard_charge_log);
    emit_save_or_restore(e, true, false);
    x86_return(as, 0);

    const uint8_t *start = x86_here(as);
    emit_begin_event(e, sizeof(void *));
    x86_arithmetic(as, X86_ADD, 8, x86_reg(R11), x86_imm(sizeof(struct logged_event)));
    x86_move(as, 8, model_operand(e, &log->next), x86_reg(R11));
    x86_arithmetic(as, X86_CMP, 8, x86_reg(R11), model_operand(e, &log->end));
    x86_jump(as, X86_E, when_full);
    x86_return(as, 0);
    return start;
}

/* The routine is called with the site pushed, and for an access with the address in RAX. */
static const uint8_t *emit_finish_probe(struct emitter *e, void (*finish)(struct standard_model *), bool saves_vectors)
{
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_save_or_restore(e, saves_vectors, true);
    x86_move(as, 8, x86_reg(RDX), x86_mem(RSP, sizeof(void *)));
    emit_begin_event(e, 2 * sizeof(void *));
    x86_move(as, 8, EVENT(R11, address), x86_reg(RAX));
    emit_call_on_c_stack(e, finish);
    emit_save_or_restore(e, saves_vectors, false);
    x86_return(as, sizeof(void *));
    return start;
}

void emit_model_routines(struct emitter *e, struct runtime *runtime)
{
    runtime->log_branch = emit_log_branch(e);
    for (unsigned saves_vectors = false; saves_vectors <= true; saves_vectors++) {
        runtime->finish_fetch[saves_vectors] = emit_finish_probe(e, standard_finish_fetch, saves_vectors);
        runtime->finish_access[saves_vectors] = emit_finish_probe(e, standard_finish_access, saves_vectors);
    }
}
