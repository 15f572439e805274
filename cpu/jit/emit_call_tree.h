/* The calling-context tree's part in a call or a return. The code may change RAX, RDX, R11, XMM0 and EFLAGS. */
#pragma once

struct call_arc;
struct emitter;
struct jit;

/* Gives the time since the last charge to the top frame's node, which it leaves in RDX. */
void emit_charge(struct emitter *e);

/* Charges the top frame's node, counts an entry to the node that the arc leads to from there, and leaves it in RDX. */
void emit_node_step(struct emitter *e, struct call_arc *arc);

/* What those two call. It is emitted once, into empty code memory. */
void emit_call_tree_routines(struct jit *jit);
