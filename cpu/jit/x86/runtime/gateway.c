#include "cpu/jit/x86/runtime/gateway.h"

#include <string.h>

#include "cpu/ir/evaluate.h"
#include "cpu/jit/x86/abi/fp_mode.h"
#include "cpu/jit/x86/control/call_tree.h"
#include "cpu/jit/x86/emit/emitter.h"

static const enum x86_register callee_saved[] = { RBX, RBP, R12, R13, R14, R15 };

static struct ir_value read_slot(const struct cpu *cpu, ir_slot slot, unsigned size)
{
    const uint8_t *bytes = (const uint8_t *)cpu + slot;
    struct ir_value value = { 0 };

    /* The usual sizes are spelt out so that they compile to single moves. */
    if (size == 4)
        memcpy(&value, bytes, 4);
    else if (size == 8)
        memcpy(&value, bytes, 8);
    else
        memcpy(&value, bytes, size);
    return value;
}

static void write_slot(struct cpu *cpu, ir_slot slot, unsigned size, const struct ir_value *value)
{
    uint8_t *bytes = (uint8_t *)cpu + slot;

    if (size == 4)
        memcpy(bytes, value, 4);
    else if (size == 8)
        memcpy(bytes, value, 8);
    else
        memcpy(bytes, value, size);
}

static void load_pins(struct jit *jit, const struct pinning *pinning)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        const struct pin *pin = &pinning->pins[reg];
        const uint8_t *bytes = (const uint8_t *)jit->cpu + pin->slot;
        if (pin->size == sizeof(struct ir_value))
            memcpy(&jit->context->registers[reg], bytes, sizeof(struct ir_value));
        else if (pin->size)
            jit->context->registers[reg].low = pin->size == 4 ? *(const uint32_t *)bytes : *(const uint64_t *)bytes;
    }
}

static void store_pins(struct jit *jit, const struct pinning *pinning)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (pinning->pins[reg].size)
            write_slot(jit->cpu, pinning->pins[reg].slot, pinning->pins[reg].size, &jit->context->registers[reg]);
    }
}

static struct ir_value value_at(const struct jit *jit, const struct site *site, ir_ref ref);

static struct ir_value evaluate_at(const struct jit *jit, const struct site *site, const struct ir_op *op,
                                   struct fp_env *env)
{
    const struct ir_value operands[] = { value_at(jit, site, op->a), value_at(jit, site, op->b),
                                         value_at(jit, site, op->c) };
    if (op->opcode != IR_CALL)
        return ir_evaluate(op, env, operands);

    uint64_t result = op->helper->function(jit->cpu, operands[0].low, operands[1].low, operands[2].low);
    return (struct ir_value){ .low = result & ir_type_mask(op->type) };
}

static struct ir_value value_at(const struct jit *jit, const struct site *site, ir_ref ref)
{
    const struct ir_op *op = &jit->ops[ref];

    if (ref == IR_NONE || op->opcode == IR_CONST)
        return (struct ir_value){ .low = op->constant };

    for (uint32_t i = 0; i < site->place_count; i++) {
        const struct value_place *place = &site->places[i];
        if (place->ref != ref || place->kind == PLACE_OWED_TO_SLOT)
            continue;
        if (place->kind == PLACE_SLOT)
            return read_slot(jit->cpu, place->where, ir_type_size(op->type));

        struct ir_value value =
            place->kind == PLACE_SPILL ? jit->context->spills[ref] : jit->context->registers[place->where];
        return (struct ir_value){ value.low & ir_type_mask(op->type), op->type == IR_V128 ? value.high : 0 };
    }

    /* If it is a comparison of floats, it has raised its flags already. */
    struct fp_env env = jit->cpu->fp;
    return evaluate_at(jit, site, op, &env);
}

static void write_owed_flags(struct jit *jit, const struct site *site)
{
    struct ir_value values[ARCH_MAX_FLAG_BYTES];
    uint32_t count = 0;

    /* They are the first places. One may depend on another's old value, so all are read before any is written. */
    const struct value_place *owed = site->places;
    for (; count < site->place_count && owed[count].kind == PLACE_OWED_TO_SLOT; count++)
        values[count] = value_at(jit, site, owed[count].ref);
    for (uint32_t i = 0; i < count; i++)
        write_slot(jit->cpu, owed[i].where, ir_type_size(jit->ops[owed[i].ref].type), &values[i]);
}

static const struct site *current_site(const struct jit_context *context)
{
    return (const struct site *)(uintptr_t)context->registers[RAX].low;
}

/* Leaves the result in both scratch registers, so that its type does not matter. */
static void run_slow_op(struct jit *jit)
{
    struct jit_context *context = jit->context;
    const struct site *site = current_site(context);
    const struct ir_op *op = &site->block->ops[site->ref];
    const struct pinning *pinning = &site->block->region->pinning;
    bool needs_state = op->opcode == IR_CALL && op->helper->effects == IR_HELPER_ANY_STATE;

    jit->ops = site->block->ops;
    if (jit->options.stats) {
        stats_enter(jit->options.stats, PHASE_HELPERS);
        stats_count_helper(jit->options.stats, site->block->block->code.insns[op->insn].row);
    }
    fp_mode_collect_flags(context, &jit->cpu->fp);
    if (needs_state)
        store_pins(jit, pinning);
    context->registers[RAX] = context->registers[XMM0] = evaluate_at(jit, site, op, &jit->cpu->fp);
    if (needs_state)
        load_pins(jit, pinning);
    fp_mode_apply(context, &jit->cpu->fp);
    stats_enter(jit->options.stats, PHASE_GENERATED_CODE);
}

const struct site *runtime_run(struct jit *jit, const uint8_t *entry, struct shadow_stack *stack)
{
    struct jit_context *context = jit->context;

    fp_mode_apply(context, &jit->cpu->fp);
    context->registers[RBP].low = (uintptr_t)jit->cpu + STATE_BIAS;
    context->registers[RSP].low = (uintptr_t)stack->top;
    context->resume = entry;
    jit->cpu->shadow_stack_limit = stack->limit;
    jit->cpu->memory_size = jit->cpu->memory->size;

    stats_add(jit->options.stats, COUNTER_RUNS_OF_GENERATED_CODE, 1);
    stats_enter(jit->options.stats, PHASE_GENERATED_CODE);
    jit->enter();
    stats_enter(jit->options.stats, PHASE_INTERPRETING);

    const struct site *site = current_site(context);
    stack->top = MIN((struct shadow_frame *)context->registers[RSP].low, stack->bottom);
    fp_mode_collect_flags(context, &jit->cpu->fp);
    if (site->kind == SITE_STOP) {
        jit->ops = block_ops(&site->block->block->code, jit->room_for_ops);
        write_owed_flags(jit, site);
    }
    if (!site->has_base_pinning)
        store_pins(jit, &site->block->region->pinning);
    return site;
}

/* Sets of registers, with a bit for each. */
#define ALL_REGISTERS UINT32_MAX
#define CLOCK_REGISTERS (1U << REGISTER_BUDGET | 1U << REGISTER_CHARGED)

static void emit_switch_to_c(struct x86_assembler *as, struct jit_context *context, uint32_t saved)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (bit(saved, reg))
            x86_move(as, x86_is_vector(reg) ? 16 : 8, x86_at(&context->registers[reg]), x86_reg(reg));
    }
    x86_vex(as, X86_VSTMXCSR, X86_NONE, X86_NONE, x86_at(&context->mxcsr));
    x86_move(as, 8, x86_reg(RSP), x86_at(&context->host_stack));
}

static void emit_switch_to_guest(struct x86_assembler *as, struct jit_context *context, uint32_t restored)
{
    x86_vex(as, X86_VLDMXCSR, X86_NONE, X86_NONE, x86_at(&context->mxcsr));
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (bit(restored, reg))
            x86_move(as, x86_is_vector(reg) ? 16 : 8, x86_reg(reg), x86_at(&context->registers[reg]));
    }
}

static void emit_way_in(struct jit *jit)
{
    struct x86_assembler *as = &jit->emitter->code.as;

    jit->enter = (void (*)(void))(uintptr_t)as->next;
    for (size_t i = 0; i < COUNT(callee_saved); i++)
        x86_push(as, x86_reg(callee_saved[i]));
    x86_push(as, x86_reg(RAX)); /* Aligns the stack for calls to C. */
    x86_move(as, 8, x86_at(&jit->context->host_stack), x86_reg(RSP));
    x86_vex(as, X86_VSTMXCSR, X86_NONE, X86_NONE, x86_at(&jit->context->host_mxcsr));
    emit_switch_to_guest(as, jit->context, 1U << RBP | 1U << RSP | CLOCK_REGISTERS);
    pinning_emit_change(as, &(struct pinning){ 0 }, &jit->base);
    x86_op(as, X86_JMP_RM, 4, X86_NONE, x86_at(&jit->context->resume));
}

/* With the base pinning, the code stores the guest's registers itself. That is the usual case, and far quicker. */
static const uint8_t *emit_way_out(struct jit *jit, bool has_base_pinning)
{
    const uint32_t always_saved = 1U << RAX | 1U << REGISTER_TARGET | 1U << RSP | CLOCK_REGISTERS;
    struct x86_assembler *as = &jit->emitter->code.as;
    const uint8_t *start = as->next;

    if (has_base_pinning)
        pinning_emit_change(as, &jit->base, &(struct pinning){ 0 });
    emit_switch_to_c(as, jit->context, has_base_pinning ? always_saved : ALL_REGISTERS);
    x86_vex(as, X86_VLDMXCSR, X86_NONE, X86_NONE, x86_at(&jit->context->host_mxcsr));
    x86_pop(as, RAX);
    for (size_t i = COUNT(callee_saved); i-- > 0;)
        x86_pop(as, callee_saved[i]);
    x86_return(as, 0);
    return start;
}

/* The C code that these reach does its floating point in integers, so MXCSR can stay the guest's. */
static const uint8_t *emit_routine(struct jit *jit, void (*function)(struct jit *))
{
    struct x86_assembler *as = &jit->emitter->code.as;
    const uint8_t *start = as->next;

    emit_switch_to_c(as, jit->context, ALL_REGISTERS);
    x86_move(as, 8, x86_reg(RDI), x86_imm((intptr_t)jit));
    x86_move(as, 8, x86_reg(RAX), x86_imm((intptr_t)function));
    x86_op(as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
    emit_switch_to_guest(as, jit->context, ALL_REGISTERS);
    x86_return(as, 0);
    return start;
}

void runtime_start(struct jit *jit)
{
    struct code_marks marks = emit_mark_code(jit->emitter);
    enum code_area before = code_switch(&jit->emitter->code, AREA_COLD);

    jit->context = code_data(&jit->emitter->code, sizeof *jit->context);
    emit_way_in(jit);
    jit->leave = emit_way_out(jit, false);
    jit->leave_with_base_pinning = emit_way_out(jit, true);
    jit->slow_op = emit_routine(jit, run_slow_op);
    emit_call_tree_routines(jit);

    struct site plain_return = { SITE_ARRIVAL, .has_base_pinning = true, .target_is_computed = true };
    jit->tracker->host_return = emit_stub(jit->emitter, plain_return);
    jit->no_code = emit_stub(jit->emitter, (struct site){ SITE_NO_CODE, .has_base_pinning = true });
    code_switch(&jit->emitter->code, before);
    emit_report_code(jit->emitter, NULL, marks);
}
