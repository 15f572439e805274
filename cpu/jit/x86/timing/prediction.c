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

    /* The ends of the jumps that have yet to be aimed at stubs, or null. */
    const uint8_t *on_unsaturated, *on_wrong_direction, *on_wrong_target;
    struct x86_operand counter;
    const uint8_t *after_direction;
};

bool needs_prediction(const struct emitter *e)
{
    const struct probed_block *probed = block_probed(e->block->block);

    return probed && probed->branch.exists;
}

static void emit_branch_call(struct emitter *e, const struct judged_way *way, enum branch_verdict verdict)
{
    emit_model_arguments(e, e->block, way->probed, (struct branch_outcome){ 0, way->is_taken, verdict });
    if (way->is_taken)
        x86_move(e->as, 8, x86_reg(RAX), way->branch->is_computed ? x86_reg(REGISTER_TARGET) : x86_imm(way->target));
    emit_model_call(e, MODEL_BRANCH);
}

/*
 * The entry of a table for the branch's hash and the history, which is in EAX and is lost. The bits of the hash that
 * the history cannot change go in the displacement.
 */
static struct x86_operand emit_index(struct emitter *e, const struct judged_way *way, const void *table,
                                     uint32_t table_mask, unsigned entry_shift)
{
    uint32_t hash = predictor_hash(way->branch->address) & table_mask;
    uint32_t mixed = way->predictor->history_mask & table_mask;
    struct x86_operand entry = model_operand(e, (const char *)table + ((hash & ~mixed) << entry_shift));

    if (mixed == 0)
        return entry;
    x86_arithmetic(e->as, X86_XOR, 4, x86_reg(RAX), x86_imm(hash & mixed));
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
    struct x86_operand history = model_operand(e, &predictor->history);

    if (predictor->history_mask) {
        x86_move(e->as, 4, x86_reg(RAX), history);
        x86_op(e->as, X86_LEA, 4, RDX, x86_indexed(RAX, RAX, 0, way->is_taken));
        x86_move(e->as, 4, history, x86_reg(RDX));
    }
    way->counter = emit_index(e, way, predictor->counters, predictor->counter_mask, 0);
    if (way->is_steady) {
        int8_t saturated = (int8_t)(way->is_taken ? STRONGLY_TAKEN : STRONGLY_NOT_TAKEN);
        x86_arithmetic(e->as, X86_CMP, 1, way->counter, x86_imm(saturated));
        way->on_unsaturated = x86_jump(e->as, X86_NE, NULL);
    } else {
        emit_counter_step(e, way);
        way->on_wrong_direction = x86_jump(e->as, X86_NE, NULL);
    }
    way->after_direction = x86_here(e->as);
}

/* ---- Targets. Nothing is changed until the target has proved right, so that the model can start afresh. ---- */

static void emit_direct_target(struct emitter *e, struct judged_way *way)
{
    const struct predictor *predictor = way->predictor;
    const uint32_t *known = &predictor->targets[predictor_hash(way->branch->address) & predictor->target_mask];

    x86_arithmetic(e->as, X86_CMP, 4, model_operand(e, known),
                   x86_imm((int32_t)predictor_target_key(way->branch, way->target)));
    way->on_wrong_target = x86_jump(e->as, X86_NE, NULL);
}

/* Makes the history what knows_target does, from its old value in R11. */
static void emit_target_history(struct emitter *e, struct x86_operand history)
{
    x86_op_imm(e->as, X86_SHL_IMM, 4, X86_NONE, x86_reg(R11), 2);
    x86_move(e->as, 4, x86_reg(RAX), x86_reg(REGISTER_TARGET));
    x86_op_imm(e->as, X86_SHR_IMM, 4, X86_NONE, x86_reg(RAX), 2);
    x86_arithmetic(e->as, X86_XOR, 4, x86_reg(R11), x86_reg(RAX));
    x86_vex_imm(e->as, X86_RORX, RAX, X86_NONE, x86_reg(REGISTER_TARGET), 32 - HASH_HALFWORD_SHIFT);
    x86_arithmetic(e->as, X86_AND, 4, x86_reg(RAX), x86_imm(2 << HASH_HALFWORD_SHIFT));
    x86_arithmetic(e->as, X86_XOR, 4, x86_reg(R11), x86_reg(RAX));
    x86_move(e->as, 4, history, x86_reg(R11));
}

static void emit_computed_target(struct emitter *e, struct judged_way *way)
{
    const struct predictor *predictor = way->predictor;
    struct x86_operand history = model_operand(e, &predictor->history);

    if (predictor->history_mask) {
        x86_move(e->as, 4, x86_reg(RAX), history);
        x86_move(e->as, 4, x86_reg(R11), x86_reg(RAX));
    }

    struct x86_operand known = emit_index(e, way, predictor->targets, predictor->target_mask, 2);
    x86_op(e->as, X86_LEA, 4, RDX, x86_mem(REGISTER_TARGET, (int32_t)predictor_target_key(way->branch, 0)));
    x86_arithmetic(e->as, X86_CMP, 4, known, x86_reg(RDX));
    way->on_wrong_target = x86_jump(e->as, X86_NE, NULL);
    if (predictor->history_mask)
        emit_target_history(e, history);
}

static void emit_pop(struct emitter *e, struct judged_way *way)
{
    struct x86_operand latest = model_operand(e, &way->predictor->latest_return);
    struct x86_operand target = way->branch->is_computed ? x86_reg(REGISTER_TARGET) : x86_imm((int32_t)way->target);

    x86_move(e->as, 8, x86_reg(RAX), latest);
    x86_arithmetic(e->as, X86_CMP, 4, x86_mem(RAX, offsetof(struct return_entry, location)), target);
    way->on_wrong_target = x86_jump(e->as, X86_NE, NULL);
    x86_move(e->as, 8, x86_reg(RAX), x86_mem(RAX, offsetof(struct return_entry, previous)));
    x86_move(e->as, 8, latest, x86_reg(RAX));
}

static void emit_push(struct emitter *e, const struct judged_way *way)
{
    struct x86_operand latest = model_operand(e, &way->predictor->latest_return);

    x86_move(e->as, 8, x86_reg(RAX), latest);
    x86_move(e->as, 8, x86_reg(RAX), x86_mem(RAX, offsetof(struct return_entry, next)));
    x86_move(e->as, 8, latest, x86_reg(RAX));
    x86_move(e->as, 4, x86_mem(RAX, offsetof(struct return_entry, location)),
             x86_imm((int32_t)way->probed->next_location));
}

static void emit_target(struct emitter *e, struct judged_way *way)
{
    enum target_source source = predictor_target_source(way->predictor, way->branch);

    if (source == TARGET_FROM_RETURN_STACK)
        emit_pop(e, way);
    else if (source == TARGET_FROM_BUFFER && way->branch->is_computed)
        emit_computed_target(e, way);
    else if (source == TARGET_FROM_BUFFER)
        emit_direct_target(e, way);
    if (way->branch->links && way->predictor->figures.return_stack > 0)
        emit_push(e, way);
}

/* ---- The whole ---- */

/* The stubs come back to the current place, past the code for the target, since the model judges that too. */
static void emit_stubs(struct emitter *e, const struct judged_way *way)
{
    const uint8_t *resume = x86_here(e->as);
    enum code_area area = code_switch(e->code, AREA_COLD);

    if (way->on_unsaturated) {
        x86_patch(e->as, way->on_unsaturated, x86_here(e->as));
        emit_counter_step(e, way);
        x86_jump(e->as, X86_E, way->after_direction);
    }
    if (way->on_wrong_direction)
        x86_patch(e->as, way->on_wrong_direction, x86_here(e->as));
    if (way->on_unsaturated || way->on_wrong_direction) {
        emit_branch_call(e, way, BRANCH_DIRECTION_WRONG);
        x86_jump(e->as, X86_ALWAYS, resume);
    }
    if (way->on_wrong_target) {
        x86_patch(e->as, way->on_wrong_target, x86_here(e->as));
        emit_branch_call(e, way, BRANCH_DIRECTION_RIGHT);
        x86_jump(e->as, X86_ALWAYS, resume);
    }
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

    /* A way that has never been taken gets the least code, and one that is always mispredicted needs no test. */
    if (!edge || (is_static && way.branch->is_conditional && way.branch->goes_back != way.is_taken)) {
        emit_branch_call(e, &way, BRANCH_NOT_JUDGED);
        return;
    }
    if (way.branch->is_conditional && !is_static)
        emit_direction(e, &way);
    if (way.is_taken)
        emit_target(e, &way);
    emit_stubs(e, &way);
}
