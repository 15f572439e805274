/* Emits the code that logs events, and the calls to standard timing's model. */
#include "cpu/jit/x86/timing/model_calls.h"

#include <assert.h>

#include "cpu/guest/memory/reservation.h"
#include "cpu/jit/x86/emit/memory.h"
#include "cpu/jit/x86/emit/values.h"

/* A member of the event that a register points to. */
#define EVENT(reg, member) x86_mem(reg, offsetof(struct logged_event, member))

/* The registers in which log_branch takes the parts of its event. */
#define SUBJECT RDX
#define PENDING_CYCLES RAX
#define PENDING_INSTRUCTIONS R11

/* What the call for a probe leaves on the shadow stack, from the last word pushed to the first. */
struct probe_call {
    uint64_t return_address, details, pending_instructions, pending_cycles, subject;
};

#define PUSHED(member) x86_mem(RSP, offsetof(struct probe_call, member))

_Static_assert(sizeof(struct probe_call) <= SHADOW_STACK_RED_ZONE * sizeof(struct shadow_frame),
               "a call fits below the shadow stack's limit");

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

void emit_branch_event(struct emitter *e, bool is_taken, enum prediction prediction)
{
    const struct region_block *block = e->block;
    uintptr_t subject = (uintptr_t)block_probed(block->block) + standard_branch_kind(prediction, is_taken);

    x86_move(e->as, 8, x86_reg(SUBJECT), x86_imm((intptr_t)subject));
    x86_move(e->as, 4, x86_reg(PENDING_CYCLES), x86_imm((int32_t)block->pending_cost.cycles));
    x86_move(e->as, 4, x86_reg(PENDING_INSTRUCTIONS), x86_imm((int32_t)block->pending_cost.instructions));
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

/* Within a block only RAX is free, so the rest of the event goes on the shadow stack, as a struct probe_call. */
static void emit_probe_arguments(struct emitter *e, const struct region_block *block, const struct probe *probe,
                                 enum event_kind kind, uint32_t details)
{
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)probe + kind));
    x86_push(e->as, x86_reg(RAX));
    x86_push(e->as, x86_imm((int32_t)block->pending_cost.cycles));
    x86_push(e->as, x86_imm((int32_t)block->pending_cost.instructions));
    x86_push(e->as, x86_imm((int32_t)details));
}

void emit_fetch_call(struct emitter *e, const struct region_block *block, struct probe *fetch)
{
    emit_probe_arguments(e, block, fetch, EVENT_OF_FETCH, standard_fetch_details(fetch));
    x86_move(e->as, 8, x86_reg(RAX), x86_imm(fetch->address));
    x86_call(e->as, e->runtime->finish_fetch[uses_vectors(e)]);
    e->as->flag_changes++;
}

void emit_access_call(struct emitter *e, struct probe *group, struct x86_operand lowest)
{
    emit_probe_arguments(e, e->block, group, EVENT_OF_ACCESS, standard_access_details(group));
    emit_address_into(e, RAX, lowest);
    x86_call(e->as, e->runtime->finish_access[uses_vectors(e)]);
    e->as->flag_changes++;
}

void emit_link_call(struct emitter *e, struct device_link *link)
{
    x86_push(e->as, x86_reg(RAX));
    x86_op(e->as, X86_LEA, 8, RAX, x86_at(link));
    x86_call(e->as, e->runtime->link_device[uses_vectors(e)]);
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

static void emit_keep_register(struct emitter *e, enum x86_register reg, bool saves)
{
    struct x86_operand place = x86_at(&e->runtime->context->values.registers[reg]);

    x86_move(e->as, x86_is_vector(reg) ? 16 : 8, saves ? place : x86_reg(reg), saves ? x86_reg(reg) : place);
}

static void emit_keep_registers(struct emitter *e, bool saves_vectors, bool saves)
{
    for (enum x86_register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (must_be_saved(reg, saves_vectors))
            emit_keep_register(e, reg, saves);
    }
}

/* The model takes the latest use number from its hierarchy, and may move it on. */
static void emit_save_or_restore(struct emitter *e, bool saves_vectors, bool saves)
{
    struct x86_operand uses = model_operand(e, &model_of(e)->parts.hierarchy.uses);

    emit_keep_registers(e, saves_vectors, saves);
    x86_move(e->as, 8, saves ? uses : x86_reg(REGISTER_USES), saves ? x86_reg(REGISTER_USES) : uses);
}

/* Timing does no floating point, so MXCSR can stay the guest's. */
static void emit_call_on_c_stack(struct emitter *e, uintptr_t function)
{
    x86_move(e->as, 8, x86_reg(RSP), x86_at(&e->runtime->context->host_stack));
    x86_move(e->as, 8, x86_reg(RAX), x86_imm((intptr_t)function));
    x86_op(e->as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
}

static void emit_model_call(struct emitter *e, void (*function)(struct standard_model *))
{
    x86_op(e->as, X86_LEA, 8, RDI, model_operand(e, model_of(e)));
    emit_call_on_c_stack(e, (uintptr_t)function);
}

/*
 * Fills in the next event from the registers that log_branch takes, and leaves its address in SUBJECT. The shadow
 * stack's top frame lies `pushed` bytes up.
 */
static void emit_begin_event(struct emitter *e, unsigned pushed)
{
    struct x86_assembler *as = e->as;
    struct x86_operand next_event = model_operand(e, &model_of(e)->next_event);

    x86_move(as, 8, x86_reg(XMM1), x86_reg(SUBJECT));
    x86_move(as, 8, x86_reg(SUBJECT), next_event);
    x86_move(as, 8, EVENT(SUBJECT, subject), x86_reg(XMM1));
    x86_move(as, 16, x86_reg(XMM0), model_operand(e, &model_of(e)->budget_end));
    x86_vex(as, X86_VPSUBQ, XMM0, XMM0, x86_reg(REGISTER_BUDGET));
    x86_move(as, 16, EVENT(SUBJECT, cycles), x86_reg(XMM0));
    x86_move(as, 4, EVENT(SUBJECT, cycles.pending), x86_reg(PENDING_CYCLES));
    x86_move(as, 4, EVENT(SUBJECT, instructions.pending), x86_reg(PENDING_INSTRUCTIONS));
    if (model_of(e)->follows_trace) {
        x86_move(as, 4, x86_reg(RAX), slot_in_memory(offsetof(struct cpu, trace)));
        x86_move(as, 4, EVENT(SUBJECT, record_end), x86_reg(RAX));
    } else if (e->shared->tracker->profile) {
        x86_move(as, 8, x86_reg(RAX), x86_mem(RSP, pushed + offsetof(struct shadow_frame, node)));
        x86_move(as, 4, x86_reg(RAX), x86_mem(RAX, offsetof(struct call_node, id)));
        x86_move(as, 4, EVENT(SUBJECT, node), x86_reg(RAX));
    }
}

static const uint8_t *emit_log_branch(struct emitter *e)
{
    struct x86_assembler *as = e->as;
    const uint8_t *when_full = x86_here(as);

    emit_save_or_restore(e, true, true);
    emit_model_call(e, standard_pass_batch);
    emit_save_or_restore(e, true, false);
    x86_return(as, 0);

    const uint8_t *start = x86_here(as);
    emit_begin_event(e, sizeof(void *));
    x86_arithmetic(as, X86_ADD, 8, x86_reg(SUBJECT), x86_imm(sizeof(struct logged_event)));
    x86_move(as, 8, model_operand(e, &model_of(e)->next_event), x86_reg(SUBJECT));
    x86_arithmetic(as, X86_CMP, 8, x86_reg(SUBJECT), model_operand(e, &model_of(e)->end_of_batch));
    x86_jump(as, X86_E, when_full);
    x86_return(as, 0);
    return start;
}

/* The routine is called with a struct probe_call on the shadow stack, and the event's address in RAX. */
static const uint8_t *emit_finish_probe(struct emitter *e, void (*finish)(struct standard_model *), bool saves_vectors)
{
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_save_or_restore(e, saves_vectors, true);
    x86_move(as, 8, x86_reg(RSI), x86_reg(RAX));
    x86_move(as, 8, x86_reg(SUBJECT), PUSHED(subject));
    x86_move(as, 4, x86_reg(PENDING_CYCLES), PUSHED(pending_cycles));
    x86_move(as, 4, x86_reg(PENDING_INSTRUCTIONS), PUSHED(pending_instructions));
    emit_begin_event(e, sizeof(struct probe_call));
    x86_move(as, 8, EVENT(SUBJECT, address), x86_reg(RSI));
    x86_move(as, 4, x86_reg(RAX), PUSHED(details));
    x86_move(as, 4, EVENT(SUBJECT, details), x86_reg(RAX));
    emit_model_call(e, finish);
    emit_save_or_restore(e, saves_vectors, false);
    x86_return(as, sizeof(struct probe_call) - sizeof(void *));
    return start;
}

/* The routine is called with the guest's address on the shadow stack, and the link's in RAX. It gives a place. */
static const uint8_t *emit_link_device(struct emitter *e, bool saves_vectors)
{
    const struct device_linker *linker = &e->shared->options.devices;
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_keep_registers(e, saves_vectors, true);
    emit_keep_register(e, REGISTER_USES, true);
    x86_move(as, 8, x86_reg(RDI), x86_imm((intptr_t)linker->context));
    x86_move(as, 8, x86_reg(RSI), x86_reg(RAX));
    x86_move(as, 8, x86_reg(RDX), x86_mem(RSP, sizeof(void *)));
    x86_move(as, 8, x86_reg(RCX), slot_in_memory(offsetof(struct cpu, trace)));
    emit_call_on_c_stack(e, (uintptr_t)linker->link);
    emit_keep_register(e, REGISTER_USES, false);
    emit_keep_registers(e, saves_vectors, false);
    x86_return(as, sizeof(uint64_t));
    return start;
}

/* The routine is called with the guest's address in RAX, and gives there what reservation_fill_entry does. */
static const uint8_t *emit_fill_entry(struct emitter *e)
{
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_keep_registers(e, true, true);
    emit_keep_register(e, REGISTER_USES, true);
    x86_move(as, 8, x86_reg(RDI), slot_in_memory(offsetof(struct cpu, memory)));
    x86_move(as, 8, x86_reg(RSI), x86_reg(RAX));
    emit_call_on_c_stack(e, (uintptr_t)reservation_fill_entry);
    emit_keep_register(e, REGISTER_USES, false);
    emit_keep_registers(e, true, false);
    x86_return(as, 0);
    return start;
}

void emit_model_routines(struct emitter *e, struct runtime *runtime)
{
    runtime->fill_entry = emit_fill_entry(e);
    runtime->log_branch = emit_log_branch(e);
    for (unsigned saves_vectors = false; saves_vectors <= true; saves_vectors++) {
        runtime->finish_fetch[saves_vectors] = emit_finish_probe(e, standard_finish_fetch, saves_vectors);
        runtime->finish_access[saves_vectors] = emit_finish_probe(e, standard_finish_access, saves_vectors);
        runtime->link_device[saves_vectors] = emit_link_device(e, saves_vectors);
    }
}
