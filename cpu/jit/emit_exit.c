/*
 * Leaving and entering blocks. This inlines the common outcomes of cpu/calls/tracker.c; for anything else the code
 * stops at a site, and the engine follows the exit as it does after the interpreter.
 *
 * Past a block's last operation no value is alive, so RDX and R11 are free as well as RAX.
 */
#include "cpu/block_map.h"
#include "cpu/jit/emit_call_tree.h"
#include "cpu/jit/emitter.h"
#include "cpu/jit/flow.h"

static struct code_memory *code_of(const struct emitter *e)
{
    return &e->jit->code;
}

/* A cold stub that stops at the site. */
static const uint8_t *emit_stub(struct emitter *e, struct site site)
{
    enum code_area area = code_switch(code_of(e), AREA_COLD);
    const uint8_t *stub = e->as->next;

    site.block = e->block;
    runtime_emit_leave(e->jit, runtime_add_site(e->jit, site));
    code_switch(code_of(e), area);
    return stub;
}

/* Jumps to the next area out and goes on emitting there. Gives the area to switch back to. */
static enum code_area branch_off(struct emitter *e, enum x86_condition condition)
{
    enum code_area next = code_of(e)->area + 1;
    x86_jump(e->as, condition, code_next_in(code_of(e), next));
    return code_switch(code_of(e), next);
}

void emit_jump_to_block(struct emitter *e, enum x86_condition condition, const struct region_block *target)
{
    if (condition == X86_ALWAYS && code_of(e)->area == AREA_HOT && target == e->block->falls_into)
        return;

    const uint8_t *end = x86_jump(e->as, condition, target->body);
    if (!target->body)
        *ARRAY_PUSH(&e->forward_jumps) = (struct forward_jump){ end, target };
}

static void emit_inner_edge(struct emitter *e, struct edge *edge)
{
    flow_emit_edge(code_of(e), edge);
    emit_jump_to_block(e, X86_ALWAYS, edge->to);
}

static void change_to_base_pinning(struct emitter *e)
{
    pinning_emit_change(e->as, &e->region->pinning, &e->jit->base);
}

/* Aims the jump or call just emitted at another region, or for now at a site that will do so. */
static void link_to(struct emitter *e, const uint8_t *jump_end, uint64_t location)
{
    const struct block *block = block_map_find(e->block->block->map, location);
    const struct region_block *target = block ? block->newest : NULL;

    if (target && target->entry_from_outside) {
        x86_patch(e->as, jump_end, target->entry_from_outside);
        *ARRAY_PUSH(&block->compiled->links) = jump_end;
    } else {
        runtime_unlink(e->jit, jump_end, location);
    }
}

static enum x86_register guest_stack_pointer(struct emitter *e)
{
    struct x86_operand operand = pinning_operand(&e->jit->base, e->jit->arch->stack_pointer);

    if (operand.kind == X86_REGISTER)
        return operand.base;
    x86_move(e->as, e->jit->arch->word_size, x86_reg(RAX), operand);
    return RAX;
}

static struct x86_operand immediate_or_constant(struct emitter *e, uint64_t value)
{
    return x86_fits_immediate(value) ? x86_imm(value) : code_constant(code_of(e), value, 0);
}

static void emit_call(struct emitter *e, const struct transfer *transfer, const uint8_t *on_miss)
{
    uint64_t return_location = e->block->block->next_location;

    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(RSP), slot_in_memory(offsetof(struct cpu, shadow_stack_limit)));
    x86_jump(e->as, X86_BE, on_miss);
    if (transfer->arc)
        emit_node_step(e, transfer->arc);
    x86_push(e->as, x86_reg(guest_stack_pointer(e)));
    x86_push(e->as, immediate_or_constant(e, return_location));
    x86_push(e->as, transfer->arc ? x86_reg(RDX) : x86_imm(0));
    link_to(e, x86_call(e->as, NULL), transfer->target);

    /* A return comes here only if it has matched the frame. */
    if (e->block->after_call) {
        pinning_emit_change(e->as, &e->jit->base, &e->region->pinning);
        emit_inner_edge(e, e->block->after_call);
    } else {
        flow_emit_edge(code_of(e), region_add_edge(e->region, (struct edge){ .is_stray = true }));
        link_to(e, x86_jump(e->as, X86_ALWAYS, NULL), return_location);
    }
}

/* As shadow_frame_is_near. */
static void emit_same_stack_check(struct emitter *e, const uint8_t *on_miss)
{
    x86_move(e->as, 8, x86_reg(RDX), TOP_FRAME(stack_pointer));
    x86_arithmetic(e->as, X86_SUB, 8, x86_reg(RDX), x86_reg(guest_stack_pointer(e)));
    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(RDX), x86_imm(SHADOW_STACK_NEAR));
    x86_jump(e->as, X86_A, on_miss);
}

/* Out of the region, by an exit that has been counted. */
static void emit_transfer(struct emitter *e, enum block_way way, const struct transfer *transfer)
{
    struct site miss = { SITE_EXIT, way, .is_counted = true, .has_base_pinning = true, .target = transfer->target };

    change_to_base_pinning(e);
    if (transfer->kind == TRANSFER_CALL) {
        emit_call(e, transfer, emit_stub(e, miss));
        return;
    }

    bool is_indirect = transfer->kind == TRANSFER_SIDEWAYS && e->block->block->exits[way].computed_target != IR_NONE;
    if (is_indirect)
        emit_same_stack_check(e, emit_stub(e, miss));
    if (transfer->arc) {
        emit_node_step(e, transfer->arc);
        x86_move(e->as, 8, TOP_FRAME(node), x86_reg(RDX));
    }
    link_to(e, x86_jump(e->as, X86_ALWAYS, NULL), transfer->target);
}

static void emit_return(struct emitter *e)
{
    struct site mismatch = {
        SITE_EXIT, BLOCK_END, .is_counted = true, .has_base_pinning = true, .target_is_computed = true,
    };
    const uint8_t *on_mismatch = emit_stub(e, mismatch);

    change_to_base_pinning(e);
    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(REGISTER_TARGET), TOP_FRAME(return_location));
    x86_jump(e->as, X86_NE, on_mismatch);
    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(guest_stack_pointer(e)), TOP_FRAME(stack_pointer));
    x86_jump(e->as, X86_NE, on_mismatch);
    if (e->jit->tracker->profile)
        emit_charge(e);
    x86_return(e->as, sizeof(struct shadow_frame) - sizeof(void *));
}

static struct site_cache *new_cache(struct emitter *e)
{
    struct site_cache *cache = code_data(code_of(e), sizeof *cache);
    site_cache_init(cache);
    return *ARRAY_PUSH(&e->jit->caches) = cache;
}

/* Leaves RAX at the target's entry, and sets EFLAGS by whether its key is the target. */
static void emit_cache_search(struct emitter *e, const struct site_cache *cache, bool targets_are_near)
{
    if (targets_are_near) {
        x86_op(e->as, X86_LEA, 4, RAX, x86_indexed(X86_NONE, REGISTER_TARGET, NEAR_HASH_SHIFT, 0));
    } else {
        x86_op_imm(e->as, X86_IMUL_IMM, 4, RAX, x86_reg(REGISTER_TARGET), FAR_HASH_FACTOR);
        x86_op_imm(e->as, X86_SHR_IMM, 4, X86_NONE, x86_reg(RAX), FAR_HASH_SHIFT);
    }
    x86_arithmetic(e->as, X86_AND, 4, x86_reg(RAX), x86_at(&cache->offset_mask));
    x86_arithmetic(e->as, X86_ADD, 8, x86_reg(RAX), x86_at(&cache->entries));
    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(REGISTER_TARGET), x86_mem(RAX, offsetof(struct site_cache_entry, key)));
}

static void emit_jump_to_cached(struct emitter *e)
{
    x86_op(e->as, X86_JMP_RM, 4, X86_NONE, x86_mem(RAX, offsetof(struct site_cache_entry, value)));
}

static void emit_own_lookup(struct emitter *e, bool shares_jumps)
{
    struct site miss = {
        .kind = SITE_EXIT,
        .remedy = shares_jumps ? REMEDY_SHARE_OR_CACHE_TARGET : REMEDY_CACHE_TARGET,
        .is_counted = true,
        .target_is_computed = true,
        .cache = new_cache(e),
    };

    emit_cache_search(e, miss.cache, false);
    x86_jump(e->as, X86_NE, emit_stub(e, miss));
    emit_jump_to_cached(e);
}

/* Jumps inside a function mean the same from every site, so an interpreter's many dispatches can share one cache. */
static void emit_shared_lookup(struct emitter *e)
{
    if (!e->region->jump_targets)
        e->region->jump_targets = new_cache(e);
    emit_cache_search(e, e->region->jump_targets, true);

    enum code_area area = branch_off(e, X86_NE);
    emit_own_lookup(e, true);
    code_switch(code_of(e), area);
    emit_jump_to_cached(e);
}

static bool may_be_a_jump(const struct block_exit *exit)
{
    for (const struct transfer *transfer = exit->transfers; transfer; transfer = transfer->next) {
        if (transfer->kind == TRANSFER_JUMP)
            return true;
    }
    return !exit->transfers && !(exit->flags & BRANCH_LINKS);
}

/* A target of all ones would match the empty entries of a cache. Only a 64-bit one that is not masked can be that. */
static void emit_reserved_target_check(struct emitter *e, const struct ir_op *target)
{
    struct site miss = { SITE_EXIT, BLOCK_END, .is_counted = true, .target_is_computed = true };
    uint64_t mask;

    if (target->type != IR_I64 || (target->opcode == IR_AND && value_is_const(e, target->b, &mask) && !bit(mask, 0)))
        return;
    x86_arithmetic(e->as, X86_CMP, 8, x86_reg(REGISTER_TARGET), x86_imm(-1));
    x86_jump(e->as, X86_E, emit_stub(e, miss));
}

static void emit_computed_exit(struct emitter *e, const struct block_exit *exit)
{
    const struct transfer *only = exit->transfers && !exit->transfers->next ? exit->transfers : NULL;

    if (exit->flags == BRANCH_RETURNS) {
        emit_return(e);
        return;
    }
    if (tracker_may_return(exit)) {
        x86_arithmetic(e->as, X86_CMP, 8, x86_reg(REGISTER_TARGET), TOP_FRAME(return_location));
        enum code_area area = branch_off(e, X86_E);
        emit_return(e);
        code_switch(code_of(e), area);
    }

    emit_reserved_target_check(e, &e->ops[exit->computed_target]);
    if (may_be_a_jump(exit)) {
        emit_shared_lookup(e);
    } else if (only && only->kind != TRANSFER_UNWIND) {
        x86_arithmetic(e->as, X86_CMP, 8, x86_reg(REGISTER_TARGET), immediate_or_constant(e, only->target));
        enum code_area area = branch_off(e, X86_NE);
        emit_own_lookup(e, false);
        code_switch(code_of(e), area);
        emit_transfer(e, BLOCK_END, only);
    } else {
        emit_own_lookup(e, false);
    }
}

/* An exit with an event, or one that has never been taken and so is not classified. */
static void emit_exit_for_later(struct emitter *e, enum block_way way)
{
    const struct block_exit *exit = &e->block->block->exits[way];
    struct site site = {
        .kind = SITE_EXIT,
        .way = way,
        .remedy = exit->event == CPU_EVENT_NONE ? REMEDY_COMPILE_EXIT : REMEDY_NONE,
        .target = exit->target,
        .jump_end = x86_jump(e->as, X86_ALWAYS, NULL),
    };
    x86_patch(e->as, site.jump_end, emit_stub(e, site));
}

void emit_exit(struct emitter *e, enum block_way way)
{
    const struct block_exit *exit = &e->block->block->exits[way];
    struct edge *edge = e->block->exits[way];
    ir_ref target = exit->computed_target;

    if (!exit->exists)
        return;
    emit_owed_flags(e, e->block->live_out[way]);
    if (target != IR_NONE) {
        value_force(e, target);
        struct x86_operand source = value_source(e, target);
        if (!x86_is_reg(source, REGISTER_TARGET))
            x86_move(e->as, ir_type_size(e->ops[target].type), x86_reg(REGISTER_TARGET), source);
    }

    if (!edge) {
        emit_exit_for_later(e, way);
    } else if (edge->to) {
        emit_inner_edge(e, edge);
    } else {
        flow_emit_edge(code_of(e), edge);
        if (target != IR_NONE)
            emit_computed_exit(e, exit);
        else
            emit_transfer(e, way, exit->transfers);
    }
}

void emit_entries(struct emitter *e, struct region_block *block)
{
    block->entry_from_outside = e->as->next;
    pinning_emit_change(e->as, &e->jit->base, &e->region->pinning);
    block->entry_from_inside = e->as->next;
    flow_emit_edge(code_of(e), block->entry);
}

static const uint8_t *begin_late_code(struct emitter *e, struct region_block *block)
{
    e->region = block->region;
    e->block = block;
    e->late_marks = runtime_mark_code(e->jit);
    code_switch(code_of(e), AREA_SIDE);
    return e->as->next;
}

static void end_late_code(struct emitter *e)
{
    code_switch(code_of(e), AREA_HOT);
    runtime_report_code(e->jit, e->block->block, e->late_marks);
}

const uint8_t *emit_late_entry(struct emitter *e, struct region_block *block)
{
    if (block->entry_from_outside)
        return block->entry_from_outside;

    begin_late_code(e, block);
    if (!block->entry)
        block->entry = region_add_edge(block->region, (struct edge){ .to = block });
    emit_entries(e, block);
    emit_jump_to_block(e, X86_ALWAYS, block);
    end_late_code(e);
    return block->entry_from_outside;
}

const uint8_t *emit_late_exit(struct emitter *e, struct region_block *block, enum block_way way,
                              const struct transfer *transfer)
{
    bool is_computed = block->block->exits[way].computed_target != IR_NONE;
    bool is_jump = transfer->kind == TRANSFER_JUMP;
    struct region_block *target = is_jump ? region_find(block->region, transfer->target) : NULL;

    if (is_computed && target) {
        emit_late_entry(e, target);
        return target->entry_from_inside;
    }

    /* A computed exit has been counted before its target is known. */
    const uint8_t *start = begin_late_code(e, block);
    struct edge edge = { .from = is_computed ? NULL : block, .to = target, .way = way, .is_stray = true };
    if (is_jump || !is_computed)
        flow_emit_edge(code_of(e), region_add_edge(block->region, edge));
    if (target)
        emit_jump_to_block(e, X86_ALWAYS, target);
    else
        emit_transfer(e, way, transfer);
    end_late_code(e);
    return start;
}
