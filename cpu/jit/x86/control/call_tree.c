/* Emits the charging of nodes, and the search for a child that call_tree_find does in C. */
#include "cpu/jit/x86/control/call_tree.h"

/* A member of the node in RDX. */
#define NODE(member) x86_mem(RDX, offsetof(struct call_node, member))

enum {
    /*
     * A node moves to the front of its bucket on only one entry in this many, so that two busy ones do not keep
     * changing places. It is a power of two.
     */
    ENTRIES_PER_MOVE = 64,
};

/* Charges a node up to the moment at which the budget was what the register `time` holds. */
static void emit_charge_until(struct x86_assembler *as, enum x86_register node, enum x86_register time)
{
    struct x86_operand self = x86_mem(node, offsetof(struct call_node, self));

    x86_vex(as, X86_VPSUBQ, XMM0, REGISTER_CHARGED, x86_reg(time));
    x86_vex(as, X86_VPADDQ, XMM0, XMM0, self);
    x86_move(as, 16, self, x86_reg(XMM0));
    x86_move(as, 16, x86_reg(REGISTER_CHARGED), x86_reg(time));
}

void emit_charge(struct emitter *e)
{
    x86_move(e->as, 8, x86_reg(RDX), TOP_FRAME(node));
    emit_charge_until(e->as, RDX, REGISTER_BUDGET);
}

/*
 * Steps from the node in RDX to its child for an arc, and counts the entry. Only the first node of the bucket is tried
 * in line. The slow path may fold the tree, so the parent must be charged by then. `lead` is null if it has been.
 * Otherwise the budget at the moment of the call is REGISTER_BUDGET less `lead`, and the slow path charges the parent
 * up to that moment.
 */
static void emit_find_child(struct emitter *e, const struct call_arc *arc, const struct cost *lead)
{
    struct code_memory *code = e->code;

    x86_move(e->as, 8, x86_reg(RDX), NODE(row));
    x86_move(e->as, 8, x86_reg(RDX), x86_mem(RDX, call_arc_bucket(arc) * sizeof(struct call_node *)));
    x86_arithmetic(e->as, X86_CMP, 4, NODE(tag), x86_imm(arc->id));
    x86_jump(e->as, X86_NE, code_next_in(code, AREA_COLD));

    const uint8_t *resume = x86_here(e->as);
    enum code_area area = code_switch(code, AREA_COLD);
    if (lead)
        x86_vex(e->as, X86_VPSUBQ, XMM1, REGISTER_BUDGET, cost_constant(e, *lead));
    x86_move(e->as, 4, x86_reg(RAX), x86_imm(arc->id));
    x86_call(e->as, lead ? e->runtime->charge_and_find_child : e->runtime->find_child);
    x86_jump(e->as, X86_ALWAYS, resume);
    code_switch(code, area);
    x86_op(e->as, X86_INC, 8, X86_NONE, NODE(entries));
}

void emit_node_step(struct emitter *e, const struct call_arc *arc)
{
    emit_charge(e);
    emit_find_child(e, arc, NULL);
}

void emit_late_node_step(struct emitter *e, const struct call_arc *arc, struct cost spent)
{
    x86_move(e->as, 8, x86_reg(RDX), TOP_FRAME(node));
    x86_vex(e->as, X86_VPADDQ, XMM1, REGISTER_BUDGET, cost_constant(e, spent));
    emit_charge_until(e->as, RDX, XMM1);
    emit_find_child(e, arc, NULL);
}

void emit_next_node_step(struct emitter *e, const struct call_arc *arc)
{
    emit_charge_until(e->as, RDX, REGISTER_BUDGET);
    emit_find_child(e, arc, NULL);
}

/*
 * The callee's cost is a constant, which is added to its node. The caller's node is not charged now. Instead the moment
 * of the last charge moves on by the callee's cost, which keeps that cost out of the caller's next charge.
 */
void emit_whole_call(struct emitter *e, enum block_way way)
{
    const struct deferred_call *call = e->block->deferred;
    struct cost lead = cost_subtract(e->block->pending_cost, call->spent);

    x86_move(e->as, 8, x86_reg(RDX), TOP_FRAME(node));
    emit_find_child(e, call->arc, &lead);
    x86_move(e->as, 16, x86_reg(XMM0), cost_constant(e, region_spent_at_exit(e->block, way)));
    x86_vex(e->as, X86_VPSUBQ, REGISTER_CHARGED, REGISTER_CHARGED, x86_reg(XMM0));
    x86_vex(e->as, X86_VPADDQ, XMM0, XMM0, NODE(self));
    x86_move(e->as, 16, NODE(self), x86_reg(XMM0));
}

static struct call_node *step_in_c(struct tracker *tracker, struct shadow_frame *top, uint32_t arc)
{
    return tracker_step(tracker, top, call_arcs_at(&tracker->tree.arcs, arc));
}

/* The registers that a C function may change, by the System V ABI, and that compiled code needs afterwards. */
static bool must_be_saved(enum x86_register reg)
{
    return reg == RCX || reg == RSI || reg == RDI || reg == R8 || reg == R9 || reg == R10 ||
           (x86_is_vector(reg) && reg != XMM0);
}

/* Saves or restores the registers that must_be_saved, and RSP, since C runs on another stack. */
static void emit_save_or_restore(struct emitter *e, bool saves)
{
    for (enum x86_register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        struct x86_operand place = x86_at(&e->runtime->context->values.registers[reg]);
        if (must_be_saved(reg) || reg == RSP)
            x86_move(e->as, x86_is_vector(reg) ? 16 : 8, saves ? place : x86_reg(reg), saves ? x86_reg(reg) : place);
    }
}

/* Calls step_in_c on the C stack. That does no floating point, so MXCSR can stay the guest's. */
static void emit_step_in_c(struct emitter *e)
{
    struct x86_assembler *as = e->as;

    emit_save_or_restore(e, true);
    x86_move(as, 8, x86_reg(RDI), x86_imm((intptr_t)e->shared->tracker));
    x86_op(as, X86_LEA, 8, RSI, x86_mem(RSP, sizeof(void *))); /* The top frame is above the return address. */
    x86_move(as, 4, x86_reg(RDX), x86_reg(RAX));
    x86_move(as, 8, x86_reg(RSP), x86_at(&e->runtime->context->host_stack));
    x86_move(as, 8, x86_reg(RAX), x86_imm((intptr_t)step_in_c));
    x86_op(as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
    x86_move(as, 8, x86_reg(RDX), x86_reg(RAX));
    emit_save_or_restore(e, false);
    x86_return(as, 0);
}

/* The search leaves it to C to make a child that is missing, and now and then to move one to the front. */
void emit_call_tree_routines(struct emitter *e, struct runtime *runtime)
{
    struct x86_assembler *as = e->as;
    const uint8_t *in_c = x86_here(as);

    emit_step_in_c(e);
    runtime->charge_and_find_child = x86_here(as);
    x86_move(as, 8, x86_reg(R11), x86_mem(RSP, sizeof(void *) + offsetof(struct shadow_frame, node)));
    emit_charge_until(as, R11, XMM1);
    runtime->find_child = x86_here(as);
    x86_move(as, 8, x86_reg(RDX), NODE(next));
    x86_test(as, 8, x86_reg(RDX), x86_reg(RDX));
    x86_jump(as, X86_E, in_c);
    x86_arithmetic(as, X86_CMP, 4, NODE(tag), x86_reg(RAX));
    x86_jump(as, X86_NE, runtime->find_child);
    /* The node is found. Once in ENTRIES_PER_MOVE entries, C is left to move it to the front. */
    x86_test(as, 4, NODE(entries), x86_imm(ENTRIES_PER_MOVE - 1));
    x86_jump(as, X86_E, in_c);
    x86_return(as, 0);
}
