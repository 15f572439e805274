/* The call tree's part in a call or a return. The code may change RAX, RDX, R11, XMM0, XMM1 and EFLAGS. */
#pragma once

#include "cpu/lift/block.h"

struct call_arc;
struct emitter;
struct jit;

/* Gives the time since the last charge to the top frame's node, which it leaves in RDX. */
void emit_charge(struct emitter *e);

/* Charges the top frame's node, counts an entry to the node that the arc leads to from there, and leaves it in RDX. */
void emit_node_step(struct emitter *e, const struct call_arc *arc);
/* As emit_node_step, for a call that was made `spent` ago. */
void emit_late_node_step(struct emitter *e, const struct call_arc *arc, struct cost spent);
/* As emit_node_step, with the top frame's node in RDX already. */
void emit_next_node_step(struct emitter *e, const struct call_arc *arc);

/* Accounts for the deferred call of the inlined block that is being emitted, and for its return by an exit. */
void emit_whole_call(struct emitter *e, enum block_way way);

/* The routines that the code for a step calls. They are emitted once, into empty code memory. */
void emit_call_tree_routines(struct jit *jit);
