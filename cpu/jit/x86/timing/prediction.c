/* Emits the updates of the predictor's tables for a branch that was rightly predicted, and stubs for all else. */
#include "cpu/jit/x86/timing/prediction.h"

#include "cpu/jit/x86/timing/model_calls.h"

enum {
    /* A way that a branch takes all but once in this many times is likely to find its counter saturated. */
    STEADY_SHARE = 16,
};

/* One way of the branch that is being emitted. */
struct judged_way {
    struct predictor *predictor;
    const struct probed_block *probed;
    const struct timed_branch *branch;
    uint64_t target; /* Unless it is computed. */
    bool is_taken, is_steady;

    /* For a branch that has a counter. */
    struct x86_operand counter;
    const uint8_t *jump_to_stub; /* The end of the jump, which has yet to be aimed. */
    const uint8_t *after_direction;
};

bool needs_prediction(const struct emitter *e)
{
    const struct probed_block *probed = block_probed(e->block->block);

    return probed && probed->branch.exists;
}

/*
 * The entry of a table at predictor_index, with the present history. It uses RAX. The bits of the index that the
 * history cannot change go in the displacement.
 */
static struct x86_operand emit_index(struct emitter *e, const struct judged_way *way, const void *table,
                                     uint32_t table_mask, unsigned entry_shift)
{
    uint32_t hash = predictor_hash(way->branch->address) & table_mask;
    uint32_t mixed = way->predictor->history_mask & table_mask;
    struct x86_operand entry = model_operand(e, (const char *)table + ((hash & ~mixed) << entry_shift));

    if (mixed == 0)
        return entry;
    x86_op(e->as, X86_LEA, 4, RAX, x86_mem(REGISTER_HISTORY, hash & mixed));
    if (mixed == UINT8_MAX || mixed == UINT16_MAX)
        x86_move(e->as, mixed == UINT8_MAX ? 1 : 2, x86_reg(RAX), x86_reg(RAX));
    else
        x86_arithmetic(e->as, X86_AND, 4, x86_reg(RAX), x86_imm(mixed));
    entry.index = RAX;
    entry.scale = entry_shift;
    return entry;
}

/* ---- Directions ---- */

/* Moves the counter one step. EFLAGS then say "equal" if the branch was rightly predicted. */
static void emit_counter_step(struct emitter *e, const struct judged_way *way)
{
    if (!way->is_taken) {
        x86_op_imm(e->as, X86_SHR_IMM, 1, X86_NONE, way->counter, COUNTER_STEP);
        return;
    }
    x86_move(e->as, 1, x86_reg(RDX), way->counter);
    x86_op(e->as, X86_LEA, 4, RDX, x86_indexed(X86_NONE, RDX, COUNTER_STEP, COUNTER_FILL));
    x86_move(e->as, 1, way->counter, x86_reg(RDX));
    x86_arithmetic(e->as, X86_CMP, 1, x86_reg(RDX), x86_imm((int8_t)STRONGLY_TAKEN));
}

/*
 * A steady way only tests that its counter is saturated. Storing it too would make each trip of a short loop wait for
 * the store of the trip before.
 */
static void emit_direction(struct emitter *e, struct judged_way *way)
{
    struct predictor *predictor = way->predictor;

    way->counter = emit_index(e, way, predictor->counters, predictor->counter_mask, 0);
    if (predictor->history_mask)
        x86_op(e->as, X86_LEA, 4, REGISTER_HISTORY, x86_indexed(REGISTER_HISTORY, REGISTER_HISTORY, 0, way->is_taken));
    if (way->is_steady) {
        int8_t saturated = (int8_t)(way->is_taken ? STRONGLY_TAKEN : STRONGLY_NOT_TAKEN);
        x86_arithmetic(e->as, X86_CMP, 1, way->counter, x86_imm(saturated));
    } else {
        emit_counter_step(e, way);
    }
    way->jump_to_stub = x86_jump(e->as, X86_NE, NULL);
    way->after_direction = x86_here(e->as);
}

/* ---- Targets ---- */

/* The target buffer's entry for the branch, and the key that it holds if it has the target. It uses RAX and RDX. */
struct buffer_lookup {
    struct x86_operand entry, key;
};

static struct buffer_lookup emit_buffer_lookup(struct emitter *e, const struct judged_way *way)
{
    const struct predictor *predictor = way->predictor;
    const struct timed_branch *branch = way->branch;

    if (!branch->is_computed) {
        const uint32_t *entry = &predictor->targets[predictor_index(predictor, branch, 0) & predictor->target_mask];
        return (struct buffer_lookup){ model_operand(e, entry),
                                       x86_imm((int32_t)predictor_target_key(branch, way->target)) };
    }
    x86_op(e->as, X86_LEA, 4, RDX, x86_mem(REGISTER_TARGET, (int32_t)predictor_target_key(branch, 0)));
    return (struct buffer_lookup){ emit_index(e, way, predictor->targets, predictor->target_mask, 2), x86_reg(RDX) };
}

/* Mixes the predictor_hash of a computed target into the history. */
static void emit_target_history(struct emitter *e)
{
    struct x86_operand history = x86_reg(REGISTER_HISTORY);

    x86_op_imm(e->as, X86_SHL_IMM, 4, X86_NONE, history, 2);
    x86_move(e->as, 4, x86_reg(RAX), x86_reg(REGISTER_TARGET));
    x86_op_imm(e->as, X86_SHR_IMM, 4, X86_NONE, x86_reg(RAX), 2);
    x86_arithmetic(e->as, X86_XOR, 4, history, x86_reg(RAX));
    x86_vex_imm(e->as, X86_RORX, RAX, X86_NONE, x86_reg(REGISTER_TARGET), 32 - HASH_HALFWORD_SHIFT);
    x86_arithmetic(e->as, X86_AND, 4, x86_reg(RAX), x86_imm(2 << HASH_HALFWORD_SHIFT));
    x86_arithmetic(e->as, X86_XOR, 4, history, x86_reg(RAX));
}

/* Moves the top of the return stack along one of an entry's links. RAX is left with the old top, and RDX the new. */
static void emit_return_stack_step(struct emitter *e, const struct judged_way *way, int32_t link)
{
    struct x86_operand latest = model_operand(e, &way->predictor->latest_return);

    x86_move(e->as, 8, x86_reg(RAX), latest);
    x86_move(e->as, 8, x86_reg(RDX), x86_mem(RAX, link));
    x86_move(e->as, 8, latest, x86_reg(RDX));
}

/*
 * Does what predictor_judge_target does. A branch whose direction was wrong cannot be mispredicted twice, so then its
 * target is only learnt, and `judges` is false.
 */
static void emit_target(struct emitter *e, struct judged_way *way, bool judges)
{
    const int32_t location = offsetof(struct return_entry, location);
    enum target_source source = predictor_target_source(way->predictor, way->branch);
    struct buffer_lookup lookup = { 0 };

    if (source == TARGET_FROM_BUFFER) {
        lookup = emit_buffer_lookup(e, way);
    } else if (source == TARGET_FROM_RETURN_STACK) {
        emit_return_stack_step(e, way, offsetof(struct return_entry, previous));
        lookup.entry = x86_mem(RAX, location);
        lookup.key = way->branch->is_computed ? x86_reg(REGISTER_TARGET) : x86_imm((int32_t)way->target);
    }

    if (judges && source != TARGET_NOT_PREDICTED) {
        x86_arithmetic(e->as, X86_CMP, 4, lookup.entry, lookup.key);
        x86_jump(e->as, X86_NE, code_next_in(e->code, AREA_COLD));

        const uint8_t *resume = x86_here(e->as);
        enum code_area area = code_switch(e->code, AREA_COLD);
        if (source == TARGET_FROM_BUFFER)
            x86_move(e->as, 4, lookup.entry, lookup.key);
        emit_branch_event(e, true,
                          source == TARGET_FROM_BUFFER && !way->branch->is_computed ? PREDICTED_LATE : MISPREDICTED);
        x86_jump(e->as, X86_ALWAYS, resume);
        code_switch(e->code, area);
    } else if (source == TARGET_FROM_BUFFER) {
        x86_move(e->as, 4, lookup.entry, lookup.key);
    }

    if (source == TARGET_FROM_BUFFER && way->branch->is_computed && way->predictor->history_mask)
        emit_target_history(e);
    if (way->branch->links && way->predictor->figures.return_stack > 0) {
        emit_return_stack_step(e, way, offsetof(struct return_entry, next));
        x86_move(e->as, 4, x86_mem(RDX, location), x86_imm((int32_t)way->probed->next_location));
    }
}

/* ---- The whole ---- */

static void emit_wrong_direction(struct emitter *e, struct judged_way *way)
{
    if (way->is_taken)
        emit_target(e, way, false);
    emit_branch_event(e, way->is_taken, MISPREDICTED);
}

/* The stub for a counter that was not as hoped. After a misprediction it comes back to the current place. */
static void emit_direction_stub(struct emitter *e, struct judged_way *way)
{
    const uint8_t *resume = x86_here(e->as);
    enum code_area area = code_switch(e->code, AREA_COLD);

    x86_patch(e->as, way->jump_to_stub, x86_here(e->as));
    if (way->is_steady) {
        emit_counter_step(e, way);
        x86_jump(e->as, X86_E, way->after_direction);
    }
    emit_wrong_direction(e, way);
    x86_jump(e->as, X86_ALWAYS, resume);
    code_switch(e->code, area);
}

void emit_prediction(struct emitter *e, enum block_way exit)
{
    if (!needs_prediction(e))
        return;

    const struct probed_block *probed = block_probed(e->block->block);
    const struct edge *edge = e->block->exits[exit];
    const struct edge *other = e->block->exits[exit == BLOCK_END ? BLOCK_SKIPPED : BLOCK_END];
    struct judged_way way = {
        .predictor = &e->shared->options.standard->parts.predictor,
        .probed = probed,
        .branch = &probed->branch,
        .target = e->block->block->code.exits[exit].target,
        .is_taken = probes_is_taken(probed, exit),
        .is_steady = edge && (!other || other->heat < edge->heat / STEADY_SHARE),
    };
    bool is_static = way.predictor->figures.kind == PREDICTOR_STATIC;
    bool has_counter = way.branch->is_conditional && !is_static;

    if (way.branch->is_conditional && is_static && way.branch->goes_back != way.is_taken) {
        emit_wrong_direction(e, &way);
        return;
    }
    if (has_counter)
        emit_direction(e, &way);
    if (way.is_taken)
        emit_target(e, &way, true);
    if (has_counter)
        emit_direction_stub(e, &way);
}
