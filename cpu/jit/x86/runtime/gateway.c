/* Emits the ways into and out of compiled code, and has the C that stands at their other end. */
#include "cpu/jit/x86/runtime/gateway.h"

#include "cpu/jit/x86/abi/fp_mode.h"
#include "cpu/jit/x86/control/call_tree.h"
#include "cpu/jit/x86/emit/stubs.h"
#include "cpu/jit/x86/timing/model_calls.h"

/* ---- The C side ---- */

/* The site at which compiled code has handed over to C. The code leaves its address in RAX. */
static const struct site *current_site(const struct jit_context *context)
{
    return (const struct site *)(uintptr_t)context->values.registers[RAX].low;
}

/* Leaves the result in both RAX and XMM0, so that its type does not matter. */
static void run_slow_op(struct jit_context *context)
{
    const struct site *site = current_site(context);
    struct stopped_code stop = { site, site->block->ops, context->cpu, &context->values };
    struct ir_value *registers = context->values.registers;

    if (context->stats) {
        stats_enter(context->stats, PHASE_HELPERS);
        stats_count_helper(context->stats, site->block->block->code.insns[stop.ops[site->ref].insn].row);
    }
    fp_mode_collect_flags(context, &context->cpu->fp);
    registers[RAX] = registers[XMM0] = recovery_run_slow_op(&stop);
    fp_mode_apply(context, &context->cpu->fp);
    stats_enter(context->stats, PHASE_COMPILED_CODE);
}

void gateway_run(const struct runtime *runtime, struct code_run *run)
{
    struct jit_context *context = runtime->context;
    struct ir_value *registers = context->values.registers;

    context->cpu = run->cpu;
    context->entry = run->entry;
    context->budget_margin = cost_pack(run->budget_margin);
    registers[RBP].low = (uintptr_t)run->cpu + STATE_BIAS;
    registers[RSP].low = (uintptr_t)run->stack->top;
    memcpy(&registers[REGISTER_BUDGET], &run->budget, sizeof run->budget);
    memcpy(&registers[REGISTER_CHARGED], &run->budget_at_charge, sizeof run->budget_at_charge);
    registers[REGISTER_USES].low = run->uses;
    registers[REGISTER_HISTORY].low = run->history;
    fp_mode_apply(context, &run->cpu->fp);

    runtime->enter();

    fp_mode_collect_flags(context, &run->cpu->fp);
    /* The bottom frame's return location is all ones, so a guest that returns there pops it. That frame must stay. */
    run->stack->top = MIN((struct shadow_frame *)registers[RSP].low, run->stack->bottom);
    memcpy(&run->budget, &registers[REGISTER_BUDGET], sizeof run->budget);
    memcpy(&run->budget_at_charge, &registers[REGISTER_CHARGED], sizeof run->budget_at_charge);
    run->uses = registers[REGISTER_USES].low;
    run->history = registers[REGISTER_HISTORY].low;
    run->site = current_site(context);
    run->target = registers[REGISTER_TARGET].low;
    run->values = &context->values;
}

/* ---- The compiled side ---- */

/* The registers that a function must preserve, by the System V ABI. */
static const enum x86_register callee_saved[] = { RBX, RBP, R12, R13, R14, R15 };

static const struct pinning nothing_pinned;

/* Sets of registers, with a bit for each. */
#define ALL_REGISTERS UINT32_MAX
#define COUNTING_REGISTERS \
    (1U << REGISTER_BUDGET | 1U << REGISTER_CHARGED | 1U << REGISTER_USES | 1U << REGISTER_HISTORY)

static void emit_switch_to_c(struct x86_assembler *as, struct jit_context *context, uint32_t saved)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (bit(saved, reg))
            x86_move(as, x86_is_vector(reg) ? 16 : 8, x86_at(&context->values.registers[reg]), x86_reg(reg));
    }
    x86_vex(as, X86_VSTMXCSR, X86_NONE, X86_NONE, x86_at(&context->mxcsr));
    x86_move(as, 8, x86_reg(RSP), x86_at(&context->host_stack));
}

static void emit_switch_to_guest(struct x86_assembler *as, struct jit_context *context, uint32_t restored)
{
    x86_vex(as, X86_VLDMXCSR, X86_NONE, X86_NONE, x86_at(&context->mxcsr));
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (bit(restored, reg))
            x86_move(as, x86_is_vector(reg) ? 16 : 8, x86_reg(reg), x86_at(&context->values.registers[reg]));
    }
}

/* A function that C can call. It takes the registers from the context, and jumps to the context's `entry`. */
static const uint8_t *emit_way_in(struct emitter *e)
{
    struct jit_context *context = e->runtime->context;
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    for (size_t i = 0; i < COUNT(callee_saved); i++)
        x86_push(as, x86_reg(callee_saved[i]));
    x86_push(as, x86_reg(RAX)); /* Aligns the stack for calls to C. */
    x86_move(as, 8, x86_at(&context->host_stack), x86_reg(RSP));
    x86_vex(as, X86_VSTMXCSR, X86_NONE, X86_NONE, x86_at(&context->host_mxcsr));
    emit_switch_to_guest(as, context, 1U << RBP | 1U << RSP | COUNTING_REGISTERS);
    emit_pinning_change(as, &nothing_pinned, &e->shared->base_pinning);
    x86_op(as, X86_JMP_RM, 4, X86_NONE, x86_at(&context->entry));
    return start;
}

/*
 * Emits the code that returns to the C caller of emit_way_in's function. With the base pinning it stores the guest's
 * registers itself, which is the usual case and far quicker. Otherwise it saves all the host's registers, and C finds
 * the guest's values among them from the site's record.
 */
static const uint8_t *emit_way_out(struct emitter *e, bool has_base_pinning)
{
    const uint32_t always_saved = 1U << RAX | 1U << REGISTER_TARGET | 1U << RSP | COUNTING_REGISTERS;
    struct jit_context *context = e->runtime->context;
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    if (has_base_pinning)
        emit_pinning_change(as, &e->shared->base_pinning, &nothing_pinned);
    emit_switch_to_c(as, context, has_base_pinning ? always_saved : ALL_REGISTERS);
    x86_vex(as, X86_VLDMXCSR, X86_NONE, X86_NONE, x86_at(&context->host_mxcsr));
    x86_pop(as, RAX);
    for (size_t i = COUNT(callee_saved); i-- > 0;)
        x86_pop(as, callee_saved[i]);
    x86_return(as, 0);
    return start;
}

/*
 * A routine by which compiled code can call a C function from anywhere, since it keeps every register. The function
 * must do any floating point in integers, as cpu/fp does, because MXCSR stays the guest's.
 */
static const uint8_t *emit_call_to_c(struct emitter *e, void (*function)(struct jit_context *))
{
    struct jit_context *context = e->runtime->context;
    struct x86_assembler *as = e->as;
    const uint8_t *start = x86_here(as);

    emit_switch_to_c(as, context, ALL_REGISTERS);
    x86_move(as, 8, x86_reg(RDI), x86_imm((intptr_t)context));
    x86_move(as, 8, x86_reg(RAX), x86_imm((intptr_t)function));
    x86_op(as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
    emit_switch_to_guest(as, context, ALL_REGISTERS);
    x86_return(as, 0);
    return start;
}

void gateway_emit(struct emitter *e, struct runtime *runtime)
{
    struct code_marks marks = emitted_mark(e->code);
    enum code_area before = code_switch(e->code, AREA_COLD);

    runtime->context = code_data(e->code, sizeof *runtime->context);
    runtime->context->stats = e->shared->options.stats;
    runtime->enter = (void (*)(void))(uintptr_t)emit_way_in(e);
    runtime->leave = emit_way_out(e, false);
    runtime->leave_with_base_pinning = emit_way_out(e, true);
    runtime->slow_op = emit_call_to_c(e, run_slow_op);
    emit_call_tree_routines(e, runtime);
    emit_model_routines(e, runtime);

    /* A frame that compiled code has not pushed, or whose code is gone, returns to the engine. */
    struct site plain_return = { SITE_ARRIVAL, .has_base_pinning = true, .target_is_computed = true };
    e->shared->tracker->host_return = emit_stub(e, plain_return);
    runtime->no_code = emit_stub(e, (struct site){ SITE_NO_CODE, .has_base_pinning = true });
    code_switch(e->code, before);
    emit_report_code(e, NULL, marks);
}
