/* Allocates the temporary registers within a block, and keeps track of where each value is. */
#include "cpu/jit/x86/emit/values.h"

#include <assert.h>

enum {
    TEMPORARY_COUNT = 3,
};

/* The temporary registers. The first index is whether the value is a vector. */
static const enum x86_register temporaries[2][TEMPORARY_COUNT] = { { RCX, RDX, R11 }, { XMM2, XMM3, XMM4 } };

static struct value *value_of(struct emitter *e, ir_ref ref)
{
    return &e->values.items[ref];
}

static bool is_constant(const struct emitter *e, ir_ref ref)
{
    return e->ops[ref].opcode == IR_CONST;
}

static bool is_vector(const struct emitter *e, ir_ref ref)
{
    return type_is_vector(e->ops[ref].type);
}

const struct ir_op *value_lazy(const struct emitter *e, ir_ref ref, enum ir_opcode opcode)
{
    return e->values.items[ref].is_lazy && e->ops[ref].opcode == opcode ? &e->ops[ref] : NULL;
}

bool value_is_const(const struct emitter *e, ir_ref ref, uint64_t *constant)
{
    *constant = e->ops[ref].constant;
    return is_constant(e, ref);
}

ir_ref value_untruncated(const struct emitter *e, ir_ref ref)
{
    const struct ir_op *op = value_lazy(e, ref, IR_RESIZE);
    bool truncates = op && op->type != IR_BOOL && ir_type_size(op->type) < ir_type_size(op->operand_type) &&
                     type_is_vector(op->type) == type_is_vector(op->operand_type);
    return truncates ? op->a : ref;
}

void value_force_into(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    if (value_of(e, ref)->is_lazy)
        e->emit_value(e, ref, hint);
}

void value_force(struct emitter *e, ir_ref ref)
{
    value_force_into(e, ref, X86_NONE);
}

void value_force_low(struct emitter *e, ir_ref ref)
{
    value_force(e, value_untruncated(e, ref));
}

/* The value that would be lost from a register, or IR_NONE. */
static ir_ref occupant(struct emitter *e, enum x86_register reg)
{
    ir_ref ref = e->values.holders[reg];
    return value_of(e, ref)->uses > 0 && value_of(e, ref)->reg == reg ? ref : IR_NONE;
}

static bool is_locked(const struct emitter *e, enum x86_register reg)
{
    return bit(e->values.locked, reg);
}

static void assign(struct emitter *e, ir_ref ref, enum x86_register reg)
{
    e->values.holders[reg] = ref;
    e->values.last_used[reg] = ++e->values.use_count;
    value_of(e, ref)->reg = reg;
}

static enum x86_register find_free_temporary(struct emitter *e, bool vector)
{
    for (unsigned i = 0; i < TEMPORARY_COUNT; i++) {
        enum x86_register reg = temporaries[vector][i];
        if (!is_locked(e, reg) && !occupant(e, reg))
            return reg;
    }
    return X86_NONE;
}

static bool is_in_memory(struct emitter *e, ir_ref ref)
{
    return value_of(e, ref)->home || value_of(e, ref)->is_spilled || is_constant(e, ref);
}

static void spill(struct emitter *e, ir_ref ref, enum x86_register from)
{
    x86_move(e->as, is_vector(e, ref) ? 16 : 8, x86_at(&e->runtime->context->values.spills[ref]), x86_reg(from));
    value_of(e, ref)->is_spilled = true;
}

/* A live value stays wherever else it is, or moves to a free temporary register, or as a last resort is spilled. */
void values_vacate(struct emitter *e, enum x86_register reg)
{
    ir_ref ref = occupant(e, reg);

    e->values.holders[reg] = IR_NONE;
    if (!ref)
        return;
    value_of(e, ref)->reg = X86_NONE;
    /* Another register may hold a copy (see value_copied_to). */
    for (unsigned other = 0; other < X86_REGISTER_COUNT; other++) {
        if (e->values.holders[other] == ref) {
            value_of(e, ref)->reg = other;
            return;
        }
    }
    if (is_in_memory(e, ref))
        return;

    /* The register is locked during the search, so that it is not chosen as its own replacement. */
    uint32_t locked = e->values.locked;
    e->values.locked |= 1U << reg;
    enum x86_register spare = find_free_temporary(e, is_vector(e, ref));
    e->values.locked = locked;
    if (spare == X86_NONE) {
        spill(e, ref, reg);
    } else {
        /* Between vector registers, x86_move copies all 16 bytes whatever the size. */
        x86_move(e->as, 8, x86_reg(spare), x86_reg(reg));
        assign(e, ref, spare);
    }
}

void values_reserve(struct emitter *e, enum x86_register reg)
{
    values_vacate(e, reg);
    e->values.locked |= 1U << reg;
}

void values_vacate_memory(struct emitter *e, ir_slot slot, unsigned size)
{
    for (ir_ref ref = 1; ref <= e->values.newest; ref++) {
        struct value *value = value_of(e, ref);
        unsigned value_size = value->home ? ir_type_size(e->ops[ref].type) : 0;
        if (!value->uses || value->home >= slot + size || slot >= value->home + value_size)
            continue;

        if (value->reg == X86_NONE && !value->is_spilled) {
            enum x86_register spare = find_free_temporary(e, is_vector(e, ref));
            enum x86_register scratch = is_vector(e, ref) ? XMM0 : RAX;
            enum x86_register reg = spare != X86_NONE ? spare : scratch;
            x86_move(e->as, value_size, x86_reg(reg), slot_in_memory(value->home));
            if (spare == X86_NONE)
                spill(e, ref, reg);
            else
                assign(e, ref, reg);
        }
        value->home = 0;
    }
}

/* A value that memory also holds is evicted first, and among equals the one that has been unused for longest. */
static bool is_cheaper_to_evict(struct emitter *e, enum x86_register reg, enum x86_register other)
{
    bool has_copy = is_in_memory(e, occupant(e, reg));

    if (has_copy != is_in_memory(e, occupant(e, other)))
        return has_copy;
    return e->values.last_used[reg] < e->values.last_used[other];
}

static enum x86_register temporary_to_evict(struct emitter *e, bool vector)
{
    enum x86_register best = X86_NONE;

    for (unsigned i = 0; i < TEMPORARY_COUNT; i++) {
        enum x86_register reg = temporaries[vector][i];
        if (!is_locked(e, reg) && (best == X86_NONE || is_cheaper_to_evict(e, reg, best)))
            best = reg;
    }
    assert(best != X86_NONE);
    return best;
}

static enum x86_register take_temporary(struct emitter *e, bool vector)
{
    enum x86_register reg = find_free_temporary(e, vector);

    if (reg == X86_NONE)
        reg = temporary_to_evict(e, vector);
    values_vacate(e, reg);
    return reg;
}

enum x86_register values_take_scratch(struct emitter *e)
{
    enum x86_register reg = take_temporary(e, false);

    e->values.locked |= 1U << reg;
    return reg;
}

bool values_occupy(struct emitter *e, enum x86_register reg)
{
    return occupant(e, reg) != IR_NONE;
}

struct x86_operand value_source(struct emitter *e, ir_ref ref)
{
    ref = value_untruncated(e, ref);
    const struct value *value = value_of(e, ref);
    const struct ir_op *op = &e->ops[ref];

    assert(!value->is_lazy && value->uses > 0);
    if (value->reg != X86_NONE)
        return x86_reg(value->reg);
    if (is_constant(e, ref) && is_vector(e, ref))
        return x86_constant(e->as, op->constant, 0);
    if (is_constant(e, ref))
        return x86_imm(op->type == IR_I32 ? (int32_t)op->constant : (int64_t)op->constant);
    return value->home ? slot_in_memory(value->home) : x86_at(&e->runtime->context->values.spills[ref]);
}

enum x86_register value_register(struct emitter *e, ir_ref ref)
{
    ref = value_untruncated(e, ref);
    struct value *value = value_of(e, ref);

    if (value->reg == X86_NONE) {
        enum x86_register reg = take_temporary(e, is_vector(e, ref));
        x86_move(e->as, ir_type_size(e->ops[ref].type), x86_reg(reg), value_source(e, ref));
        value->reg = reg;
    }
    assign(e, ref, value->reg);
    e->values.locked |= 1U << value->reg;
    return value->reg;
}

struct x86_operand value_operand(struct emitter *e, ir_ref ref)
{
    struct x86_operand source = value_source(e, ref);

    if (source.kind == X86_IMMEDIATE)
        return x86_fits_immediate(source.value) ? source : x86_constant(e->as, source.value, 0);
    if (source.kind == X86_REGISTER || e->ops[ref].type == IR_BOOL)
        return x86_reg(value_register(e, ref));
    return source;
}

struct x86_operand value_register_or_memory(struct emitter *e, ir_ref ref)
{
    struct x86_operand operand = value_operand(e, ref);
    return operand.kind == X86_IMMEDIATE ? x86_reg(value_register(e, ref)) : operand;
}

void value_release_operands(struct emitter *e, ir_ref ref)
{
    value_release(e, e->ops[ref].a);
    value_release(e, e->ops[ref].b);
    value_release(e, e->ops[ref].c);
}

void value_release(struct emitter *e, ir_ref ref)
{
    struct value *value = value_of(e, ref);

    if (ref == IR_NONE)
        return;
    assert(value->uses > 0);
    if (--value->uses == 0 && value->is_lazy)
        value_release_operands(e, ref);
}

void values_unlock(struct emitter *e)
{
    e->values.locked = 0;
}

/*
 * An operand's own register is the best choice, since most instructions then need no move first. A register that is
 * locked but has no occupant is that of an operand whose last use this is.
 */
static enum x86_register choose_result_register(struct emitter *e, bool vector)
{
    for (unsigned i = 0; i < TEMPORARY_COUNT; i++) {
        if (is_locked(e, temporaries[vector][i]) && !occupant(e, temporaries[vector][i]))
            return temporaries[vector][i];
    }
    values_unlock(e);
    return take_temporary(e, vector);
}

enum x86_register value_define(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    bool takes_hint = hint != X86_NONE && x86_is_vector(hint) == is_vector(e, ref);

    value_release_operands(e, ref);
    if (takes_hint)
        values_vacate(e, hint);
    enum x86_register reg = takes_hint ? hint : choose_result_register(e, is_vector(e, ref));
    values_unlock(e);
    value_of(e, ref)->is_lazy = false;
    assign(e, ref, reg);
    return reg;
}

void value_define_from(struct emitter *e, ir_ref ref, enum x86_register hint, enum x86_register scratch)
{
    values_unlock(e);
    enum x86_register reg = value_define(e, ref, hint);
    x86_move(e->as, register_size(e->ops[ref].type), x86_reg(reg), x86_reg(scratch));
}

void value_bind(struct emitter *e, ir_ref ref, enum x86_register reg, ir_slot home)
{
    value_of(e, ref)->is_lazy = false;
    value_of(e, ref)->home = home;
    if (reg != X86_NONE) {
        /* A register has only one holder, so an earlier value of the slot that is still live moves out. */
        values_vacate(e, reg);
        assign(e, ref, reg);
    }
}

void value_copied_to(struct emitter *e, ir_ref ref, enum x86_register reg)
{
    enum x86_register old = value_of(e, ref)->reg;

    /* If the value was in a temporary register, that one is free now. */
    if (old != X86_NONE && !e->region->pinning.pins[old].size)
        e->values.holders[old] = IR_NONE;
    assign(e, ref, reg);
}

void value_record_place(struct emitter *e, ir_ref ref)
{
    const struct value *value = value_of(e, ref);

    if (ref == IR_NONE || is_constant(e, ref))
        return;
    if (value->is_lazy) {
        value_record_place(e, e->ops[ref].a);
        value_record_place(e, e->ops[ref].b);
        value_record_place(e, e->ops[ref].c);
        return;
    }
    ARRAY_FOR_EACH (known, &e->places) {
        if (known->ref == ref && known->kind != PLACE_PENDING_FLAG)
            return;
    }

    struct value_place *place = ARRAY_PUSH(&e->places);
    if (value->reg != X86_NONE)
        *place = (struct value_place){ ref, value->reg, PLACE_REGISTER };
    else
        *place = (struct value_place){ ref, value->home, value->home ? PLACE_SLOT : PLACE_SPILL };
}
