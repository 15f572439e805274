/* Classifies transfers by the functions at their two ends, and keeps each exit's list of them. */
#include "cpu/calls/tracker/transfer.h"

enum {
    MAX_TRANSFERS_WITHOUT_TABLE = 4, /* When a search of an exit's list goes further, the block gets a hash table. */
};

/* The two ends of a change of flow. */
struct ends {
    uint64_t site, target;
    struct function_range from, to;
    bool is_hop; /* As in struct transfer. */
};

/* Looks the target up before the site, since reaching generated code may change which function each is in. */
static struct ends find_ends(const struct tracker *tracker, struct code_arrival arrival)
{
    struct ends ends = { arrival.site, arrival.target, .to = function_map_reach(tracker->functions, arrival) };

    ends.from = function_map_find(tracker->functions, arrival.site);
    ends.is_hop = (arrival.kind == ARRIVAL_HOP && (ends.from.is_generated || ends.to.is_generated)) ||
                  (arrival.kind == ARRIVAL_FALL && ends.from.is_generated && ends.to.is_generated);
    return ends;
}

/* Judges an exit by its form, and by how much stack the function that it leaves is still using. */
static enum arrival_kind kind_of_arrival(const struct tracker *tracker, const struct block *block,
                                         const struct block_exit *exit, uint64_t target)
{
    const struct shadow_frame *top = tracker->stack->top;
    uint64_t stack_in_use = top->stack_pointer - tracker_stack_pointer(tracker, tracker->cpu);
    bool is_direct = exit->computed_target == IR_NONE;
    bool is_next = ((target ^ block->next_location) & tracker->arch->address_mask) == 0;

    if (is_direct && is_next)
        return ARRIVAL_FALL;
    if (exit->flags & BRANCH_LINKS)
        return ARRIVAL_CALL;
    if (!is_direct && target == top->return_location)
        return ARRIVAL_RESUME;
    if (stack_in_use > 0 && stack_in_use <= TRANSFER_HOP_REACH)
        return ARRIVAL_HOP;
    return is_direct || (stack_in_use == 0 && !(exit->flags & BRANCH_RETURNS)) ? ARRIVAL_JUMP : ARRIVAL_RESUME;
}

static struct code_arrival arrival_by(const struct tracker *tracker, const struct block *block,
                                      const struct block_exit *exit, const struct transfer *transfer)
{
    uint64_t address_mask = tracker->arch->address_mask;

    return (struct code_arrival){
        .kind = transfer->arrival,
        .target = transfer->target & address_mask,
        .site = block_last_insn(block)->location & address_mask,
        .caller_site = exit->computed_target == IR_NONE ? 0 : tracker_call_site(tracker->arch, tracker->stack->top),
    };
}

/*
 * An arc with the roles that its ends always have; arc_for adds those that depend on the branch. An arc that leaves
 * generated code with no call may pass a call on, for the reason given in arc_for.
 */
static struct call_arc describe_arc(const struct ends *ends, enum call_arc_kind kind)
{
    return (struct call_arc){
        .kind = kind,
        .caller = ends->from.function,
        .callee = ends->to.function,
        .site = ends->site - ends->from.bias,
        .target = ends->target - ends->to.bias,
        .callee_role = ends->to.role == ROLE_STUB ? ROLE_STUB : ROLE_PLAIN,
        .passes_on = ends->from.is_generated && kind != ARC_CALL,
    };
}

/*
 * Rules 2 to 5 of tracker.h. A branch that links is a call wherever the target may be a function's entry, which is
 * anywhere in a range that `may_hold_several`. The exception is a link to the next instruction, which only reads the
 * PC.
 */
static enum transfer_kind kind_of(const struct block_exit *exit, const struct ends *ends,
                                  const struct transfer *transfer)
{
    enum arrival_kind arrival = transfer->arrival;
    bool is_direct = exit->computed_target == IR_NONE, is_entry = function_is_entry(&ends->to, ends->target);
    bool stays_inside = ends->to.function == ends->from.function;
    bool reaches_middle = stays_inside && (arrival == ARRIVAL_FALL || (!is_entry && !ends->to.may_hold_several));

    if (exit->flags & BRANCH_LINKS && !(is_direct && reaches_middle))
        return TRANSFER_CALL;
    if (transfer->may_abandon)
        return TRANSFER_UNWIND;
    if (stays_inside)
        return TRANSFER_JUMP;
    if (!is_direct && ends->from.role == ROLE_TASK_SWITCH)
        return TRANSFER_UNWIND;
    if (is_direct || is_entry || ends->is_hop || transfer->has_slid || ends->from.role == ROLE_STUB)
        return TRANSFER_SIDEWAYS;
    return TRANSFER_UNWIND;
}

/* The arc for a transfer that leaves its function. tree.h says how the arcs into and out of a stub are joined. */
static struct call_arc arc_for(const struct block_exit *exit, const struct ends *ends, enum transfer_kind kind)
{
    bool is_computed = exit->computed_target != IR_NONE, leaves_stub = ends->from.role == ROLE_STUB;
    bool enters = function_is_entry(&ends->to, ends->target) || (leaves_stub && is_computed);
    enum call_arc_kind sideways = exit->is_branch && enters && kind == TRANSFER_SIDEWAYS ? ARC_TAIL_CALL : ARC_SLIDE;
    struct call_arc arc = describe_arc(ends, kind == TRANSFER_CALL ? ARC_CALL : sideways);

    arc.passes_on |= leaves_stub || (ends->from.role == ROLE_BINDER && is_computed && kind != TRANSFER_CALL);
    if (leaves_stub && ends->to.role == ROLE_BINDER)
        arc.callee_role = ROLE_BINDER;

    /*
     * A guest's interpreter hops to compiled code, which hops on to more of it and back. Each passes the call on, as
     * the lazy binder does, so that they all hang from the interpreter and do not make one endless chain.
     */
    if (ends->is_hop && ends->to.is_generated && kind != TRANSFER_CALL && !(exit->flags & BRANCH_RETURNS))
        arc.callee_role = ROLE_BINDER;
    return arc;
}

/*
 * Whether an indirect jump into another function, just taken, is surely a slide. It is if the stack pointer is still
 * near the top frame's and no frame can be resumed: the target is not in the caller, and neither the next call outwards
 * nor a parked stack has this stack pointer. Knowing that spares a search by landing.h for each of the millions of such
 * jumps that a guest's threaded interpreter makes.
 */
static bool is_slide(const struct tracker *tracker, const struct block_exit *exit, const struct ends *ends)
{
    const struct shadow_stack *stack = tracker->stack;
    uint64_t stack_pointer = tracker_stack_pointer(tracker, tracker->cpu);
    bool may_jump = exit->flags == 0 || (exit->flags == BRANCH_RETURNS && ends->to.is_generated);

    if (exit->computed_target == IR_NONE || !may_jump || ends->from.function == ends->to.function ||
        stack->top == stack->bottom || !shadow_frame_is_near(stack->top, stack_pointer))
        return false;

    uint32_t caller = function_map_find(tracker->functions, tracker_call_site(tracker->arch, stack->top)).function;
    return caller != ends->to.function && stack->top[1].stack_pointer != stack_pointer &&
           !parking_find(tracker->parking, stack_pointer);
}

/* Whether an exit ends calls without returning (tracker_abandoned_frames). Its first transfer decides for them all. */
static bool may_abandon(const struct tracker *tracker, const struct block_exit *exit, const struct transfer *newest)
{
    if (newest->next)
        return newest->next->may_abandon;
    return exit->computed_target != IR_NONE && exit->flags == 0 &&
           tracker_abandoned_frames(tracker, tracker->stack, tracker->cpu) > 0;
}

static void classify(struct tracker *tracker, const struct block *block, enum block_way way, struct transfer *transfer)
{
    const struct block_exit *exit = &block->exits[way];
    bool is_first = transfer->arrival == ARRIVAL_NONE;

    if (is_first) {
        transfer->arrival = kind_of_arrival(tracker, block, exit, transfer->target);
        transfer->may_abandon = may_abandon(tracker, exit, transfer);
    }

    struct ends ends = find_ends(tracker, arrival_by(tracker, block, exit, transfer));
    if (is_first)
        transfer->has_slid = is_slide(tracker, exit, &ends);
    transfer->block = NULL;
    transfer->kind =
        tracker_is_exception_return(tracker, transfer->target) ? TRANSFER_UNWIND : kind_of(exit, &ends, transfer);
    transfer->is_to_stub = ends.to.role == ROLE_STUB;
    transfer->is_hop = ends.is_hop;
    transfer->task_register = ends.from.task_register;
    transfer->arc = NULL;
    if (tracker->profile && transfer->kind != TRANSFER_JUMP)
        transfer->arc = call_tree_add_arc(&tracker->tree, arc_for(exit, &ends, transfer->kind));
}

/* Only BLOCK_END can have a computed target, so no other exit ever has more than one transfer. */
static void make_table(struct cached_block *block)
{
    struct map *table = block->transfers_by_target = block_map_new_table(block->map);

    for (struct transfer *transfer = block->transfers[BLOCK_END]; transfer; transfer = transfer->next)
        map_put_pointer(table, transfer->target, transfer);
}

static struct transfer *find_or_add(struct cached_block *block, enum block_way way, uint64_t target)
{
    struct transfer *transfer = block->transfers[way];

    for (unsigned tries = 1; transfer && transfer->target != target; tries++) {
        if (tries == MAX_TRANSFERS_WITHOUT_TABLE && !block->transfers_by_target)
            make_table(block);
        if (block->transfers_by_target) {
            transfer = map_get_pointer(block->transfers_by_target, target);
            break;
        }
        transfer = transfer->next;
    }
    if (transfer)
        return transfer;

    transfer = ARENA_NEW(&block->map->hot, struct transfer, 1);
    transfer->target = target;
    transfer->next = block->transfers[way];
    block->transfers[way] = transfer;
    /* The table is for BLOCK_END alone. The test of `next` keeps the one transfer of BLOCK_SKIPPED out of it. */
    if (transfer->next && block->transfers_by_target)
        map_put_pointer(block->transfers_by_target, target, transfer);
    return transfer;
}

struct transfer *transfer_classify(struct tracker *tracker, struct cached_block *block, enum block_way way,
                                   uint64_t target)
{
    struct transfer *transfer = find_or_add(block, way, target);

    if (!transfer_block(transfer))
        classify(tracker, &block->code, way, transfer);
    transfer->heat++;
    return transfer;
}

struct call_arc *transfer_arc_between(struct tracker *tracker, enum call_arc_kind kind, uint64_t from, uint64_t to)
{
    uint64_t mask = tracker->arch->address_mask;
    struct ends ends = find_ends(tracker, (struct code_arrival){ kind == ARC_CALL ? ARRIVAL_CALL : ARRIVAL_RESUME,
                                                                 .target = to & mask, .site = from & mask });

    return tracker->profile ? call_tree_add_arc(&tracker->tree, describe_arc(&ends, kind)) : NULL;
}
