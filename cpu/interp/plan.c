/* From a block's IR to its steps. */
#include "cpu/interp/step.h"

enum {
    MAX_LOOKAHEAD = 12,
};

static const struct ir_value zero;

static const void *address_of(const struct step_planner *p, uint16_t offset)
{
    return (const uint8_t *)p->frame + offset;
}

static uint16_t own_offset(ir_ref ref)
{
    return offsetof(struct interp_frame, values) + ref * sizeof(struct ir_value);
}

/* Too large for the frame, if the value is a constant. */
static uintptr_t offset_of(const struct step_planner *p, ir_ref ref)
{
    return (uintptr_t)p->places[ref] - (uintptr_t)p->frame;
}

static unsigned size_of(const struct step_planner *p, ir_ref ref)
{
    return ir_type_size(p->ops[ref].type);
}

static bool overlap(uintptr_t a, unsigned a_size, uintptr_t b, unsigned b_size)
{
    return a < b + b_size && b < a + a_size;
}

static unsigned extension(unsigned from_size, unsigned to_size)
{
    return __builtin_ctz(from_size) | (to_size == 8 ? STEP_WIDE_RESULT : 0);
}

static unsigned copy_kind(unsigned size)
{
    if (size == 1)
        return STEP_COPY_BOOL;
    return size == 16 ? STEP_COPY_VECTOR : STEP_EXTEND | extension(size, size);
}

static unsigned select_kind(unsigned size)
{
    if (size == 1)
        return STEP_SELECT_BOOL;
    return size == 4 ? STEP_SELECT_32 : STEP_SELECT_64;
}

static void add_copy(struct step_planner *p, uint16_t to, ir_ref ref)
{
    p->steps[p->count++] = (struct step){ copy_kind(size_of(p, ref)), ref, to, .a = p->places[ref] };
}

static void place_at(struct step_planner *p, ir_ref ref, const void *place)
{
    p->places[ref] = place;
    if (offset_of(p, ref) < IR_STATE_SIZE)
        p->borrowers[p->borrower_count++] = ref;
}

/* A slot is shared by borrowing it. A value's own place stays in use to the end. */
static void share_place(struct step_planner *p, ir_ref ref, ir_ref owner)
{
    place_at(p, ref, p->places[owner]);
    if (offset_of(p, owner) == own_offset(owner))
        p->uses.counts[owner]++;
}

static void move_to_own_place(struct step_planner *p, ir_ref ref)
{
    add_copy(p, own_offset(ref), ref);
    p->places[ref] = address_of(p, own_offset(ref));
}

/* For an operand that a step names by its offset. Constants are copied in afresh each time, as a skip may intervene. */
static uint16_t offset_in_frame(struct step_planner *p, ir_ref ref)
{
    if (offset_of(p, ref) < sizeof *p->frame)
        return offset_of(p, ref);
    add_copy(p, own_offset(ref), ref);
    return own_offset(ref);
}

/* The next value that is still needed and would be lost if these bytes of state were written, or IR_NONE. */
static ir_ref find_borrower(struct step_planner *p, ir_slot slot, unsigned size)
{
    for (unsigned i = p->borrower_count; i-- > 0;) {
        ir_ref ref = p->borrowers[i];
        if (p->uses.counts[ref] == 0 || offset_of(p, ref) >= IR_STATE_SIZE)
            p->borrowers[i] = p->borrowers[--p->borrower_count];
        else if (overlap(offset_of(p, ref), size_of(p, ref), slot, size))
            return ref;
    }
    return IR_NONE;
}

static void evict_borrowers(struct step_planner *p, ir_slot slot, unsigned size)
{
    for (ir_ref ref; (ref = find_borrower(p, slot, size));)
        move_to_own_place(p, ref);
}

/* The IR_SET that a value goes to, if nothing could tell that it happened at once; or null. */
static const struct ir_op *find_early_set(const struct step_planner *p, ir_ref ref)
{
    ir_ref end = MIN(ref + MAX_LOOKAHEAD, p->op_count);
    const struct ir_op *set = NULL;

    for (ir_ref next = ref + 1; next < end && !set; next++) {
        const struct ir_op *op = &p->ops[next];
        if (op->opcode == IR_SET && op->a == ref && !p->uses.is_dropped[next])
            set = op;
        else if (op->opcode != IR_SET && ir_has_effect(op))
            return NULL;
    }
    for (const struct ir_op *op = &p->ops[ref + 1]; set && op < set; op++) {
        bool reaches_state = op->opcode == IR_GET || op->opcode == IR_SET;
        if (reaches_state && overlap(op->slot, ir_slot_size(op), set->slot, ir_slot_size(set)))
            return NULL;
    }
    return set;
}

/* Adds the step that makes a value, once its operands have been released. */
static void define(struct step_planner *p, ir_ref ref, struct step step)
{
    const struct ir_op *set = find_early_set(p, ref);

    step.ref = ref;
    step.to = set && !find_borrower(p, set->slot, ir_slot_size(set)) ? set->slot : own_offset(ref);
    p->steps[p->count++] = step;
    place_at(p, ref, address_of(p, step.to));
}

static void plan_set(struct step_planner *p, const struct ir_op *op)
{
    if (offset_of(p, op->a) == op->slot)
        return;
    evict_borrowers(p, op->slot, ir_slot_size(op));
    add_copy(p, op->slot, op->a);
}

static bool is_vector_or_none(const struct step_planner *p, ir_ref ref)
{
    return ref == IR_NONE || p->ops[ref].type == IR_V128;
}

static enum step_kind general_kind(const struct step_planner *p, const struct ir_op *op)
{
    bool is_single_or_double = op->fp.format != FP_HALF && op->fp.format != FP_QUAD;

    if (op->opcode == IR_VECTOR && op->type == IR_V128 && is_vector_or_none(p, op->a) && is_vector_or_none(p, op->b) &&
        is_vector_or_none(p, op->c))
        return STEP_VECTOR;
    if (op->opcode >= IR_FADD && op->opcode <= IR_FCOMPARE && is_single_or_double &&
        !(op->fp.options & (IR_FP_OWN_ROUNDING | IR_FP_STANDARD_MODE)))
        return STEP_FLOAT;
    return STEP_GENERAL;
}

static const struct ir_op *place_op(const struct step_planner *p, const struct ir_op *op)
{
    return p->arena ? arena_copy(p->arena, op, sizeof *op) : op;
}

static void plan_general(struct step_planner *p, ir_ref ref)
{
    const struct ir_op *op = &p->ops[ref];
    struct step step = { general_kind(p, op), .detail = p->ops[op->a].type, p->places[op->a], p->places[op->b] };
    struct step rest = { STEP_OPERANDS, .to = p->ops[op->b].type, p->ops[op->c].type, p->places[op->c],
                         place_op(p, op) };

    if (op->opcode == IR_CALL && op_reads_all_flags(op))
        evict_borrowers(p, 0, IR_STATE_SIZE);
    define(p, ref, step);
    p->steps[p->count++] = rest;
}

static void plan_access(struct step_planner *p, ir_ref ref)
{
    const struct ir_op *op = &p->ops[ref];
    const struct step *last = p->count ? &p->steps[p->count - 1] : NULL;
    struct step step = { .ref = ref, .detail = op->insn, .a = p->places[op->a], .b = &zero };

    /* A sum that was made for this access alone becomes part of it. IR_ADD is the first of STEP_INTEGER. */
    bool follows_sum = last && last->ref == op->a && (last->kind & ~STEP_WIDE) == STEP_INTEGER;
    if (follows_sum && last->to == own_offset(op->a) && p->uses.counts[op->a] == 0) {
        step.a = last->a;
        step.b = last->b;
        p->count--;
    }
    step.kind = extension(op->access.size, ir_type_size(op->type)) | (op->access.is_signed ? STEP_SIGNED : 0) |
                (op->access.big_endian ? STEP_BIG_ENDIAN : 0) | (size_of(p, op->a) == 8 ? STEP_WIDE_ADDRESS : 0);
    if (op->opcode == IR_LOAD) {
        step.kind |= STEP_LOAD;
        define(p, ref, step);
    } else {
        step.kind |= STEP_STORE;
        step.to = offset_in_frame(p, op->b);
        p->steps[p->count++] = step;
    }
}

static void plan_resize(struct step_planner *p, ir_ref ref)
{
    const struct ir_op *op = &p->ops[ref];
    unsigned from = size_of(p, op->a);
    unsigned to = size_of(p, ref);
    static const uint8_t low_bit = 1;

    if (op->type == IR_BOOL)
        define(p, ref, (struct step){ STEP_AND_BOOL, .a = p->places[op->a], .b = &low_bit });
    else if (to <= from)
        share_place(p, ref, op->a);
    else if (to < 16)
        define(p, ref, (struct step){ STEP_EXTEND | extension(from, to), .a = p->places[op->a] });
    else
        plan_general(p, ref);
}

/* The step for an operation on integers, or STEP_GENERAL. */
static unsigned integer_kind(const struct ir_op *op)
{
    if (op->opcode == IR_COMPARE && op->operand_type != IR_BOOL)
        return STEP_COMPARING(op->condition) | (op->operand_type == IR_I64);
    if (op->opcode == IR_SIGN_EXTEND)
        return STEP_EXTEND | STEP_SIGNED | extension(op->from_bits / 8, ir_type_size(op->type));
    if (op->type == IR_BOOL && op->opcode >= IR_AND && op->opcode <= IR_AND_NOT)
        return STEP_AND_BOOL + op->opcode - IR_AND;
    if (op->type != IR_BOOL && op->opcode >= IR_ADD && op->opcode <= IR_BIT_REVERSE)
        return STEP_INTEGER | (op->opcode - IR_ADD) << 1 | (op->type == IR_I64);
    return STEP_GENERAL;
}

/* Most are small, and those all blocks share. */
static const uint64_t *place_constant(struct step_planner *p, const struct ir_op *op)
{
    if (op->constant < COUNT(p->small_constants))
        return &p->small_constants[op->constant];
    return p->arena ? arena_copy(p->arena, &op->constant, sizeof op->constant) : &op->constant;
}

static void plan_value(struct step_planner *p, ir_ref ref)
{
    const struct ir_op *op = &p->ops[ref];
    unsigned size = size_of(p, ref);
    unsigned kind = integer_kind(op);

    if (op->opcode == IR_GET) {
        place_at(p, ref, address_of(p, op->slot));
    } else if (op->opcode == IR_CONST && size < 16) {
        p->places[ref] = place_constant(p, op);
    } else if (op->opcode == IR_RESIZE) {
        plan_resize(p, ref);
    } else if (op->opcode == IR_SELECT && size < 16) {
        uint16_t condition = offset_in_frame(p, op->a);
        define(p, ref, (struct step){ select_kind(size), .detail = condition, p->places[op->b], p->places[op->c] });
    } else if (kind != STEP_GENERAL) {
        define(p, ref, (struct step){ kind, .a = p->places[op->a], .b = p->places[op->b] });
    } else {
        plan_general(p, ref);
    }
}

/* Stops at the end or at an IR_END_IF, and gives that index. */
static ir_ref plan_ops(struct step_planner *p, ir_ref ref)
{
    for (; ref < p->op_count && p->ops[ref].opcode != IR_END_IF; ref++) {
        const struct ir_op *op = &p->ops[ref];
        if (p->uses.is_dropped[ref])
            continue;
        p->uses.counts[op->a]--;
        p->uses.counts[op->b]--;
        p->uses.counts[op->c]--;

        if (op->opcode == IR_SET) {
            plan_set(p, op);
        } else if ((op->opcode == IR_LOAD || op->opcode == IR_STORE) && op->access.size < 16) {
            plan_access(p, ref);
        } else if (op->opcode == IR_LEAVE_UNLESS) {
            p->steps[p->count++] = (struct step){ STEP_LEAVE_UNLESS, .a = p->places[op->a] };
        } else if (op->opcode == IR_IF) {
            struct step *skip = &p->steps[p->count++];
            *skip = (struct step){ STEP_SKIP_UNLESS, .a = p->places[op->a] };
            ref = plan_ops(p, ref + 1);
            skip->detail = &p->steps[p->count] - (skip + 1);
        } else {
            plan_value(p, ref);
        }
    }
    return ref;
}

static unsigned ops_before(const struct ir_op *ops, unsigned count, uint64_t insn)
{
    while (count > 1 && ops[count - 1].insn >= insn)
        count--;
    return count;
}

void steps_plan(struct step_planner *p, const struct block *block, uint64_t max_insns, struct arena *arena)
{
    bool runs_whole = max_insns >= block->insn_count;
    ir_ref target = block->exits[BLOCK_END].computed_target;
    const struct ir_op *ops = block_ops(block, p->ops);
    struct op_uses_question question = {
        .arch = p->arch,
        .block = block,
        .ops = ops,
        .op_count = ops_before(ops, block->op_count, max_insns),
        .live_out = { ALL_FLAGS, ALL_FLAGS },
        .faults_see_flags = true,
        .drops_prefetches = true,
    };

    op_uses_count(&p->uses, &question);
    p->op_count = question.op_count;
    p->arena = arena;
    p->places[IR_NONE] = &zero;
    p->count = p->borrower_count = 0;
    plan_ops(p, 1);

    if (!runs_whole)
        p->steps[p->count++] = (struct step){ STEP_STOP, .detail = max_insns };
    else if (target)
        p->steps[p->count++] = (struct step){ STEP_END, .detail = size_of(p, target), .a = p->places[target] };
    else
        p->steps[p->count++] = (struct step){ STEP_END, .detail = 8, .a = &block->exits[BLOCK_END].target };
}
