#include "cpu/jit/emit_call_tree.h"

#include "cpu/jit/emitter.h"

void emit_charge(struct emitter *e)
{
    struct x86_operand self = x86_mem(RDX, offsetof(struct call_node, self));

    x86_move(e->as, 8, x86_reg(RDX), TOP_FRAME(node));
    x86_vex(e->as, X86_VPSUBQ, XMM0, REGISTER_CHARGED, x86_reg(REGISTER_BUDGET));
    x86_vex(e->as, X86_VPADDQ, XMM0, XMM0, self);
    x86_move(e->as, 16, self, x86_reg(XMM0));
    x86_move(e->as, 16, x86_reg(REGISTER_CHARGED), x86_reg(REGISTER_BUDGET));
}

void emit_node_step(struct emitter *e, struct call_arc *arc)
{
    emit_charge(e);
    x86_move(e->as, 8, x86_reg(R11), x86_imm((intptr_t)arc));
    x86_move(e->as, 4, x86_reg(RDX), x86_mem(RDX, offsetof(struct call_node, context_key)));
    x86_move(e->as, 4, x86_reg(RAX), x86_mem(R11, offsetof(struct call_arc, children.offset_mask)));
    x86_arithmetic(e->as, X86_AND, 4, x86_reg(RAX), x86_reg(RDX));
    x86_arithmetic(e->as, X86_ADD, 8, x86_reg(RAX), x86_mem(R11, offsetof(struct call_arc, children.entries)));
    x86_arithmetic(e->as, X86_CMP, 4, x86_reg(RDX), x86_mem(RAX, offsetof(struct child_entry, key)));
    x86_jump(e->as, X86_NE, code_next_in(&e->jit->code, AREA_COLD));
    x86_move(e->as, 8, x86_reg(RDX), x86_mem(RAX, offsetof(struct child_entry, node)));

    const uint8_t *resume = e->as->next;
    enum code_area area = code_switch(&e->jit->code, AREA_COLD);
    x86_call(e->as, e->jit->find_child);
    x86_jump(e->as, X86_ALWAYS, resume);
    code_switch(&e->jit->code, area);
    x86_op(e->as, X86_INC, 8, X86_NONE, x86_mem(RDX, offsetof(struct call_node, entries)));
}

static void find_child(struct jit *jit)
{
    struct ir_value *registers = jit->context->registers;
    const struct shadow_frame *top = (struct shadow_frame *)(registers[RSP].low + sizeof(void *));

    registers[RDX].low =
        (uintptr_t)call_tree_child(&jit->tracker->tree, top->node, (struct call_arc *)registers[R11].low);
}

void emit_call_tree_routines(struct jit *jit)
{
    jit->find_child = runtime_emit_routine(jit, find_child);
}
