/* Tries to copy the callee of each hot call, and keeps the copies if they cover most of its runs. */
#include "cpu/jit/plan/inlining.h"

#include "cpu/ir/evaluate.h"
#include "cpu/jit/plan/flow.h"

enum {
    MIN_CALLS = 2000, /* A call that has been made less often is not inlined. */
    MAX_INSNS_PER_CALL = 48,
    MAX_INSNS_PER_REGION = 8000,
    RARE_PATH_SHARE = 8,     /* A path that fewer than one call in this many takes is left to a side exit. */
    MAX_SIDE_EXIT_SHARE = 3, /* A call is not inlined if more than one in this many would take a side exit. */
};

/* The copying of one callee. */
struct attempt {
    const struct arch *arch;
    const struct cached_block *caller;
    uint64_t link; /* What the caller puts in the link register. */
    inlined_list *copies;
    size_t first_index; /* The index that copies->items[0] will have in the region. */
    uint64_t calls;
    uint64_t completed_calls; /* The calls that would reach their end within the copies. */
    size_t insn_count;
};

uint64_t inlining_share(const struct cached_block *block, enum block_way way, uint64_t heat)
{
    return (uint128)heat * block->counts.exits[way] / MAX(block_heat(block), 1);
}

static bool reaches_register(const struct arch *arch, const struct ir_op *op, ir_slot slot)
{
    return op->slot < slot + arch->word_size && slot < op->slot + ir_slot_size(op);
}

/* Finds the constant that a block leaves in the link register. False if it leaves none, or only on a condition. */
static bool find_link_value(const struct arch *arch, const struct cached_block *block, uint64_t *link)
{
    struct ir_op room[IR_MAX_OPS];
    const struct ir_op *ops = block_ops(&block->code, room);

    for (const struct ir_op *op = ops + block->code.op_count - 1; op > ops && op->opcode != IR_END_IF; op--) {
        if (op->opcode == IR_SET && reaches_register(arch, op, arch->link_register)) {
            *link = ops[op->a].constant;
            return ops[op->a].opcode == IR_CONST && op->slot == arch->link_register;
        }
    }
    return false;
}

/* Works out a value from the caller's link register. False if the value depends on anything else. */
static bool evaluate(const struct attempt *attempt, const struct ir_op *ops, ir_ref ref, struct ir_value *value)
{
    const struct ir_op *op = &ops[ref];
    struct ir_value operands[3];

    *value = (struct ir_value){ .low = op->opcode == IR_GET ? attempt->link & ir_type_mask(op->type) : op->constant };
    if (ref == IR_NONE || op->opcode == IR_CONST)
        return true;
    if (op->opcode == IR_GET)
        return op->slot == attempt->arch->link_register;
    if (!ir_is_integer_arithmetic(op) || !evaluate(attempt, ops, op->a, &operands[0]) ||
        !evaluate(attempt, ops, op->b, &operands[1]) || !evaluate(attempt, ops, op->c, &operands[2]))
        return false;
    *value = ir_evaluate(op, NULL, operands);
    return true;
}

/* A deferred call is made late, so the link register and the stack pointer must still be as the caller left them. */
static bool keeps_linkage(const struct arch *arch, const struct ir_op *op)
{
    if (op->opcode == IR_CALL)
        return op->helper->effects != IR_HELPER_ANY_STATE;
    return op->opcode != IR_SET ||
           (!reaches_register(arch, op, arch->link_register) && !reaches_register(arch, op, arch->stack_pointer));
}

/* Whether the callee is a stub of the guest's, such as a PLT entry or a veneer, which only passes the call on. */
static bool calls_guest_stub(const struct attempt *attempt)
{
    return attempt->caller->transfers[BLOCK_END]->is_to_stub;
}

/*
 * Whether a block of the callee can be inlined. A copy's return is emitted with no test of its target, so it must be
 * sure to come back to the caller. Any other computed branch is allowed only in a guest's stub, where it leaves the
 * copies and makes the deferred call.
 */
static bool can_copy(const struct attempt *attempt, const struct cached_block *block)
{
    const struct block_exit *end = &block->code.exits[BLOCK_END];
    struct ir_op room[IR_MAX_OPS];
    struct ir_value target;

    if (block->map != attempt->caller->map || block->reaches_devices || end->flags & BRANCH_LINKS ||
        end->event != CPU_EVENT_NONE || attempt->insn_count + block->code.insn_count > MAX_INSNS_PER_CALL)
        return false;
    for (const struct ir_op *op = block_ops(&block->code, room); op < room + block->code.op_count; op++) {
        if (!keeps_linkage(attempt->arch, op))
            return false;
    }
    if (end->computed_target == IR_NONE)
        return true;
    if (end->flags != BRANCH_RETURNS)
        return calls_guest_stub(attempt);
    return evaluate(attempt, room, end->computed_target, &target) && target.low == attempt->caller->code.next_location;
}

/* The counts of a block that has code lag behind, until they are collected from its region. */
static void update_heat(const struct cached_block *block)
{
    if (block->has_code)
        flow_collect_for_review(block->compiled->newest->region);
}

/* Adds a copy, and then those of its likely successors, the hotter first. */
static void copy_paths(struct attempt *attempt, struct inlined_block copy)
{
    const struct cached_block *block = copy.block;
    size_t index = attempt->first_index + attempt->copies->count;

    *ARRAY_PUSH(attempt->copies) = copy;
    attempt->insn_count += block->code.insn_count;
    /* A guest's stub runs straight through as a rule, so fresh counts would not change which paths are copied. */
    if (!calls_guest_stub(attempt))
        update_heat(block);

    bool end_is_hotter = block->counts.exits[BLOCK_END] >= block->counts.exits[BLOCK_SKIPPED];
    const enum block_way ways[] = { end_is_hotter ? BLOCK_END : BLOCK_SKIPPED,
                                    end_is_hotter ? BLOCK_SKIPPED : BLOCK_END };
    for (size_t i = 0; i < COUNT(ways); i++) {
        const struct block_exit *exit = &block->code.exits[ways[i]];
        uint64_t heat = inlining_share(block, ways[i], copy.heat);
        const struct transfer *transfer = block->transfers[ways[i]];
        bool is_jump = transfer && transfer->kind == TRANSFER_JUMP;
        struct cached_block *next = is_jump ? transfer_block(transfer) : NULL;

        /* The callee's work ends at a computed exit, such as its return, or where a guest's stub passes the call on. */
        bool ends_callee = exit->computed_target != IR_NONE || (!is_jump && calls_guest_stub(attempt));
        if (ends_callee) {
            attempt->completed_calls += heat;
        } else if (next && heat >= attempt->calls / RARE_PATH_SHARE && can_copy(attempt, next)) {
            struct cost spent = cost_add(copy.spent, block_exit_cost(&block->code, ways[i]));
            copy_paths(attempt, (struct inlined_block){
                                    .block = next,
                                    .caller = copy.caller,
                                    .parent = index,
                                    .way = ways[i],
                                    .heat = heat,
                                    .spent = spent,
                                });
        }
    }
}

/*
 * The block that a direct call leads to, if the call is worth trying to inline; or null. Only fast timing allows
 * it: the traces of the other levels name the top frame's node, and an inlined callee has no frame.
 */
static struct cached_block *callee_of(const struct cached_block *block)
{
    const struct block_exit *exit = &block->code.exits[BLOCK_END];
    const struct transfer *transfer = block->transfers[BLOCK_END];

    if (block->level != LEVEL_FAST || block->counts.exits[BLOCK_END] < MIN_CALLS || exit->computed_target != IR_NONE ||
        !transfer || transfer->kind != TRANSFER_CALL)
        return NULL;
    return transfer_block(transfer);
}

static bool returns_into_region(const struct cached_block *caller)
{
    const struct cached_block *after = block_map_find(caller->map, caller->code.next_location);
    return after && after->compiled && after->compiled->is_selected;
}

inlined_list inlining_choose(const struct arch *arch, const struct block_list *blocks)
{
    inlined_list copies = { 0 };
    size_t insn_count = 0;

    ARRAY_FOR_EACH (block, blocks)
        (*block)->compiled->is_selected = true;
    for (size_t index = 0; index < blocks->count && insn_count < MAX_INSNS_PER_REGION; index++) {
        const struct cached_block *caller = blocks->items[index];
        struct attempt attempt = {
            .arch = arch,
            .caller = caller,
            .copies = &copies,
            .first_index = blocks->count,
            .calls = caller->counts.exits[BLOCK_END],
        };
        struct cached_block *callee = callee_of(caller);
        size_t count_before = copies.count;

        if (!callee || !returns_into_region(caller) || !find_link_value(arch, caller, &attempt.link) ||
            !can_copy(&attempt, callee))
            continue;
        copy_paths(&attempt, (struct inlined_block){
                                 .block = callee,
                                 .caller = index,
                                 .parent = index,
                                 .way = BLOCK_END,
                                 .heat = attempt.calls,
                             });
        uint64_t side_exits = attempt.calls - attempt.completed_calls;
        if (side_exits > attempt.calls / MAX_SIDE_EXIT_SHARE)
            copies.count = count_before;
        else
            insn_count += attempt.insn_count;
    }
    ARRAY_FOR_EACH (block, blocks)
        (*block)->compiled->is_selected = false;
    return copies;
}
