/* Emits IR_GET and IR_SET, for slots that are pinned, partly pinned or in memory, and keeps the pending flags. */
#include "cpu/jit/x86/emit/slots.h"

#include "cpu/jit/x86/emit/condition.h"
#include "cpu/jit/x86/emit/values.h"

enum {
    MAX_LOOKAHEAD = 12, /* How many operations destination_of looks at. */
    /* How deep the lazy operations behind a pending flag may go. Each site must describe them. */
    MAX_PENDING_DEPTH = 4,
};

/* The register that holds exactly this slot, or X86_NONE. */
static enum x86_register pinned_register(const struct emitter *e, const struct ir_op *op)
{
    enum x86_register reg = e->pinned_in[op->slot / IR_GRANULE_SIZE];
    if (reg == X86_NONE)
        return reg;
    const struct pin *pin = &e->region->pinning.pins[reg];
    return pin->slot == op->slot && pin->size == ir_slot_size(op) ? reg : X86_NONE;
}

/* A bit for each register that holds part of the slot. */
static uint32_t overlapping_pins(const struct emitter *e, const struct ir_op *op)
{
    uint32_t registers = 0;
    for (unsigned i = op->slot / IR_GRANULE_SIZE; i <= (op->slot + ir_slot_size(op) - 1) / IR_GRANULE_SIZE; i++)
        registers |= e->pinned_in[i] == X86_NONE ? 0 : 1U << e->pinned_in[i];
    return registers;
}

/* Stores pinned registers, for an access that overlaps their slots but matches none, and so goes through memory. */
static void write_back(struct emitter *e, uint32_t registers)
{
    for (; registers; registers &= registers - 1) {
        enum x86_register reg = __builtin_ctz(registers);
        const struct pin *pin = &e->region->pinning.pins[reg];
        if (pin->is_written) {
            values_vacate_memory(e, pin->slot, pin->size);
            x86_move(e->as, pin->size, slot_in_memory(pin->slot), x86_reg(reg));
        }
    }
}

/* Loads pinned registers again, after a write to memory that overlaps their slots. */
static void reload(struct emitter *e, uint32_t registers)
{
    for (; registers; registers &= registers - 1) {
        enum x86_register reg = __builtin_ctz(registers);
        const struct pin *pin = &e->region->pinning.pins[reg];
        values_vacate(e, reg);
        x86_move(e->as, pin->size, x86_reg(reg), slot_in_memory(pin->slot));
    }
}

/*
 * The value is bound to where the slot is, with no move, unless the slot is pinned to the wrong kind of register: a
 * general one for a float or a vector, or a vector one for an integer.
 */
void emit_get(struct emitter *e, ir_ref ref)
{
    const struct ir_op *op = &e->ops[ref];
    enum x86_register reg = pinned_register(e, op);

    if (reg == X86_NONE) {
        emit_pending_flags(e, op_flags(e->shared->arch, op));
        write_back(e, overlapping_pins(e, op));
        value_bind(e, ref, X86_NONE, op->slot);
    } else if (x86_is_vector(reg) == type_is_vector(op->type)) {
        value_bind(e, ref, reg, 0);
    } else {
        x86_move(e->as, ir_slot_size(op), x86_reg(value_define(e, ref, X86_NONE)), x86_reg(reg));
    }
}

static void set_pinned(struct emitter *e, const struct ir_op *op, enum x86_register reg)
{
    value_force_into(e, op->a, reg);

    struct x86_operand source = value_source(e, op->a);
    if (!x86_is_reg(source, reg)) {
        if (source.kind == X86_IMMEDIATE && x86_is_vector(reg))
            source = x86_constant(e->as, source.value, 0);
        values_vacate(e, reg);
        x86_move(e->as, ir_slot_size(op), x86_reg(reg), source);
        if (x86_is_vector(reg) == type_is_vector(op->operand_type) && source.kind != X86_IMMEDIATE)
            value_copied_to(e, op->a, reg);
    }
}

static void set_in_memory(struct emitter *e, const struct ir_op *op)
{
    unsigned size = ir_slot_size(op);
    uint32_t pins = overlapping_pins(e, op);

    /* A lazy comparison goes from EFLAGS straight into the slot's byte. */
    if (size == 1 && !pins && condition_needs_no_register(e, op->a)) {
        enum x86_condition condition = emit_condition(e, op->a);
        values_vacate_memory(e, op->slot, size);
        x86_op(e->as, X86_SETCC + condition, 4, X86_NONE, slot_in_memory(op->slot));
        return;
    }

    ir_ref ref = value_untruncated(e, op->a);
    value_force(e, ref);
    write_back(e, pins);
    values_vacate_memory(e, op->slot, size);

    struct x86_operand source = value_operand(e, ref);
    x86_move(e->as, size, slot_in_memory(op->slot), x86_is_memory(source) ? x86_reg(value_register(e, ref)) : source);
    values_unlock(e);
    /* The slot becomes the value's home, unless it has got only the low part of a wider value, or a constant. */
    if (ref == op->a && e->ops[ref].opcode != IR_CONST)
        e->values.items[ref].home = op->slot;
    reload(e, pins);
}

static void set_now(struct emitter *e, const struct ir_op *op)
{
    enum x86_register reg = pinned_register(e, op);

    if (reg == X86_NONE)
        set_in_memory(e, op);
    else
        set_pinned(e, op, reg);
    value_release(e, op->a);
}

/* Writes the pending flags among `to_write`, and forgets those that lie wholly inside `to_forget`. */
static void resolve_flags(struct emitter *e, flag_set to_write, flag_set to_forget)
{
    struct values *values = &e->values;
    unsigned kept = 0;

    for (unsigned i = 0; i < values->pending_flag_count; i++) {
        const struct ir_op *op = &e->ops[values->pending_flags[i]];
        flag_set flags = op_flags(e->shared->arch, op);
        if (!(flags & ~to_forget))
            value_release(e, op->a);
        else if (flags & to_write)
            set_now(e, op);
        else
            values->pending_flags[kept++] = values->pending_flags[i];
    }
    values->pending_flag_count = kept;
}

void emit_pending_flags(struct emitter *e, flag_set flags)
{
    if (flags)
        resolve_flags(e, flags, 0);
}

/* Whether the lazy operations behind a value go no deeper than `depth`. */
static bool is_shallow(const struct emitter *e, ir_ref ref, unsigned depth)
{
    const struct ir_op *op = &e->ops[ref];
    if (!e->values.items[ref].is_lazy)
        return true;
    return depth > 0 && is_shallow(e, op->a, depth - 1) && is_shallow(e, op->b, depth - 1) &&
           is_shallow(e, op->c, depth - 1);
}

void emit_set(struct emitter *e, ir_ref ref, bool may_put_off)
{
    const struct ir_op *op = &e->ops[ref];
    flag_set flags = op_flags(e->shared->arch, op);

    /* A pending write that this one covers wholly is forgotten, and one that it covers in part is made first. */
    if (flags)
        resolve_flags(e, flags, flags);
    if (flags && may_put_off && is_shallow(e, op->a, MAX_PENDING_DEPTH))
        e->values.pending_flags[e->values.pending_flag_count++] = ref;
    else
        set_now(e, op);
}

static bool is_same_or_widened(const struct emitter *e, ir_ref candidate, ir_ref ref)
{
    return candidate == ref || (e->ops[candidate].opcode == IR_RESIZE && e->ops[candidate].a == ref);
}

enum x86_register destination_of(const struct emitter *e, ir_ref ref)
{
    ir_ref end = MIN(ref + MAX_LOOKAHEAD, e->block->block->code.op_count);
    /* A bit for each pinned register whose slot is read or written before the value's IR_SET. */
    uint32_t touched = 0;

    for (const struct ir_op *op = &e->ops[ref + 1]; op < &e->ops[end]; op++) {
        if (op->opcode == IR_SET && is_same_or_widened(e, op->a, ref)) {
            enum x86_register reg = pinned_register(e, op);
            if (reg != X86_NONE)
                return bit(touched, reg) ? X86_NONE : reg;
        }
        if (op->opcode == IR_SET || op->opcode == IR_GET)
            touched |= overlapping_pins(e, op);
        else if (ir_has_effect(op))
            break;
    }
    return X86_NONE;
}
