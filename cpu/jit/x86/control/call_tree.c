#include "cpu/jit/x86/control/call_tree.h"

#include "cpu/jit/x86/emit/emitter.h"

#define NODE(member) x86_mem(RDX, offsetof(struct call_node, member))

enum {
    /* How seldom a node moves to the front of its bucket, lest two busy ones keep changing places. A power of two. */
    ENTRIES_PER_MOVE = 64,
};

static struct x86_operand cost_constant(struct emitter *e, struct cost cost)
{
    return code_constant(&e->code, cost.cycles, cost.instructions);
}

/* Charges a node up to the time that a register holds, in the form of the budget. */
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

/* The first try of call_tree_find, from the node in RDX. `lead` is null, or how far the call is ahead of the budget. */
static void emit_find_child(struct emitter *e, const struct call_arc *arc, const struct cost *lead)
{
    struct code_memory *code = &e->code;

    x86_move(e->as, 8, x86_reg(RDX), NODE(row));
    x86_move(e->as, 8, x86_reg(RDX), x86_mem(RDX, call_arc_bucket(arc) * sizeof(struct call_node *)));
    x86_arithmetic(e->as, X86_CMP, 4, NODE(tag), x86_imm(arc->id));
    x86_jump(e->as, X86_NE, code_next_in(code, AREA_COLD));

    const uint8_t *resume = e->as->next;
    enum code_area area = code_switch(code, AREA_COLD);
    if (lead)
        x86_vex(e->as, X86_VPSUBQ, XMM1, REGISTER_BUDGET, cost_constant(e, *lead));
    x86_move(e->as, 4, x86_reg(RAX), x86_imm(arc->id));
    x86_call(e->as, lead ? e->jit->charge_and_find_child : e->jit->find_child);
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

/* The caller's node is left uncharged. Moving the last charge on by the callee's cost keeps that out of the next. */
void emit_whole_call(struct emitter *e, enum block_way way)
{
    const struct deferred_call *call = e->block->deferred;
    struct cost lead = cost_subtract(e->block->owed, call->spent);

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

/* The registers that a C function may change, by the System V ABI, and that generated code needs afterwards. */
static bool must_be_saved(enum x86_register reg)
{
    return reg == RCX || reg == RSI || reg == RDI || reg == R8 || reg == R9 || reg == R10 || reg > XMM0;
}

static void emit_save_or_restore(struct jit *jit, bool saves)
{
    for (enum x86_register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        struct x86_operand place = x86_at(&jit->context->registers[reg]);
        if (must_be_saved(reg) || reg == RSP)
            x86_move(&jit->emitter->code.as, x86_is_vector(reg) ? 16 : 8, saves ? place : x86_reg(reg),
                     saves ? x86_reg(reg) : place);
    }
}

/* The C code does no floating point, so MXCSR can stay the guest's. */
static void emit_step_in_c(struct jit *jit)
{
    struct x86_assembler *as = &jit->emitter->code.as;

    emit_save_or_restore(jit, true);
    x86_move(as, 8, x86_reg(RDI), x86_imm((intptr_t)jit->tracker));
    x86_op(as, X86_LEA, 8, RSI, x86_mem(RSP, sizeof(void *)));
    x86_move(as, 4, x86_reg(RDX), x86_reg(RAX));
    x86_move(as, 8, x86_reg(RSP), x86_at(&jit->context->host_stack));
    x86_move(as, 8, x86_reg(RAX), x86_imm((intptr_t)step_in_c));
    x86_op(as, X86_CALL_RM, 4, X86_NONE, x86_reg(RAX));
    x86_move(as, 8, x86_reg(RDX), x86_reg(RAX));
    emit_save_or_restore(jit, false);
    x86_return(as, 0);
}

/* Goes along the bucket from its first node, in RDX. Now and then C does that instead, and puts the child in front. */
void emit_call_tree_routines(struct jit *jit)
{
    struct x86_assembler *as = &jit->emitter->code.as;
    const uint8_t *in_c = as->next;

    emit_step_in_c(jit);
    jit->charge_and_find_child = as->next;
    x86_move(as, 8, x86_reg(R11), x86_mem(RSP, sizeof(void *) + offsetof(struct shadow_frame, node)));
    emit_charge_until(as, R11, XMM1);
    jit->find_child = as->next;
    x86_move(as, 8, x86_reg(RDX), NODE(next));
    x86_test(as, 8, x86_reg(RDX), x86_reg(RDX));
    x86_jump(as, X86_E, in_c);
    x86_arithmetic(as, X86_CMP, 4, NODE(tag), x86_reg(RAX));
    x86_jump(as, X86_NE, jit->find_child);
    x86_test(as, 4, NODE(entries), x86_imm(ENTRIES_PER_MOVE - 1));
    x86_jump(as, X86_E, in_c);
    x86_return(as, 0);
}
