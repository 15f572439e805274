#include "cpu/calls/transfer.h"

#include "cpu/calls/tracker.h"

enum {
    MAX_TRANSFERS_WITHOUT_TABLE = 4,
};

/* The two ends of a change of flow. */
struct ends {
    uint64_t site, target;
    struct function_range from, to;
};

static struct ends find_ends(const struct tracker *tracker, uint64_t from, uint64_t to)
{
    uint64_t site = from & tracker->arch->address_mask, target = to & tracker->arch->address_mask;

    return (struct ends){ site, target, function_map_find(tracker->functions, site),
                          function_map_find(tracker->functions, target) };
}

static struct call_arc describe_arc(const struct ends *ends, enum call_arc_kind kind)
{
    return (struct call_arc){
        .kind = kind,
        .caller = ends->from.function,
        .callee = ends->to.function,
        .site = ends->site - ends->from.bias,
        .target = ends->target - ends->to.bias,
        .callee_role = ends->to.role == ROLE_STUB ? ROLE_STUB : ROLE_PLAIN,
    };
}

/* `next` is the address after the branch. Linking to that only reads the PC, even where no label is known. */
static enum transfer_kind kind_of(const struct block_exit *exit, const struct ends *ends, uint64_t next)
{
    bool is_direct = exit->computed_target == IR_NONE, is_entry = function_is_entry(&ends->to, ends->target);
    bool stays_inside = ends->to.function == ends->from.function;
    bool reaches_label = stays_inside && (ends->target == next || (!is_entry && !ends->to.may_hold_several));

    if (exit->flags & BRANCH_LINKS && !(is_direct && reaches_label))
        return TRANSFER_CALL;
    if (stays_inside)
        return TRANSFER_JUMP;
    if (!is_direct && ends->from.role == ROLE_TASK_SWITCH)
        return TRANSFER_UNWIND;
    return is_direct || is_entry || ends->from.role == ROLE_STUB ? TRANSFER_SIDEWAYS : TRANSFER_UNWIND;
}

static struct call_arc arc_for(const struct block_exit *exit, const struct ends *ends, enum transfer_kind kind)
{
    bool is_computed = exit->computed_target != IR_NONE, leaves_stub = ends->from.role == ROLE_STUB;
    bool enters = function_is_entry(&ends->to, ends->target) || (leaves_stub && is_computed);
    enum call_arc_kind sideways = exit->is_branch && enters && kind == TRANSFER_SIDEWAYS ? ARC_TAIL_CALL : ARC_SLIDE;
    struct call_arc arc = describe_arc(ends, kind == TRANSFER_CALL ? ARC_CALL : sideways);

    arc.passes_on = leaves_stub || (ends->from.role == ROLE_BINDER && is_computed && kind != TRANSFER_CALL);
    if (leaves_stub && ends->to.role == ROLE_BINDER)
        arc.callee_role = ROLE_BINDER;
    return arc;
}

static void classify(struct tracker *tracker, const struct block *block, enum block_way way, struct transfer *transfer)
{
    const struct block_exit *exit = &block->exits[way];
    struct ends ends = find_ends(tracker, block->insns[block->insn_count - 1].location, transfer->target);
    uint64_t next = block->next_location & tracker->arch->address_mask;

    transfer->block = NULL;
    transfer->kind =
        tracker_is_exception_return(tracker, transfer->target) ? TRANSFER_UNWIND : kind_of(exit, &ends, next);
    transfer->task_register = ends.from.task_register;
    transfer->arc = NULL;
    if (tracker->profile && transfer->kind != TRANSFER_JUMP)
        transfer->arc = call_tree_add_arc(&tracker->tree, arc_for(exit, &ends, transfer->kind));
}

static void make_table(struct block *block)
{
    struct map *table = ARENA_NEW(&block->map->store.hot, struct map, 1);

    block->computed_transfers = *ARRAY_PUSH(&block->map->transfer_tables) = table;
    for (struct transfer *transfer = block->exits[BLOCK_END].transfers; transfer; transfer = transfer->next)
        map_put_pointer(table, transfer->target, transfer);
}

static struct transfer *find_or_add(struct block *block, enum block_way way, uint64_t target)
{
    struct block_exit *exit = &block->exits[way];
    struct transfer *transfer = exit->transfers;

    for (unsigned tries = 1; transfer && transfer->target != target; tries++) {
        if (tries == MAX_TRANSFERS_WITHOUT_TABLE && !block->computed_transfers)
            make_table(block);
        if (block->computed_transfers) {
            transfer = map_get_pointer(block->computed_transfers, target);
            break;
        }
        transfer = transfer->next;
    }
    if (transfer)
        return transfer;

    transfer = ARENA_NEW(&block->map->store.hot, struct transfer, 1);
    transfer->target = target;
    transfer->next = exit->transfers;
    exit->transfers = transfer;
    if (transfer->next && block->computed_transfers)
        map_put_pointer(block->computed_transfers, target, transfer);
    return transfer;
}

struct transfer *transfer_classify(struct tracker *tracker, struct block *block, enum block_way way, uint64_t target)
{
    struct transfer *transfer = find_or_add(block, way, target);

    if (!transfer_block(transfer))
        classify(tracker, block, way, transfer);
    transfer->heat++;
    return transfer;
}

struct call_arc *transfer_arc_between(struct tracker *tracker, enum call_arc_kind kind, uint64_t from, uint64_t to)
{
    struct ends ends = find_ends(tracker, from, to);
    return tracker->profile ? call_tree_add_arc(&tracker->tree, describe_arc(&ends, kind)) : NULL;
}
