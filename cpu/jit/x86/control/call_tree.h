/*
 * The call tree's part in a call or a return. Time is *charged* to a node only when the top frame's node is about to
 * change: the budget that has been used since the last charge is added to it. A call then *steps* to the child for its
 * arc, which is nearly always the first node of a hash bucket, and so takes two loads and a comparison.
 *
 * The code may change RAX, RDX, R11, XMM0, XMM1 and EFLAGS.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Charges the top frame's node, and leaves that node in RDX. */
void emit_charge(struct emitter *e);

/* Charges the top frame's node, counts an entry to the node that the arc leads to from there, and leaves it in RDX. */
void emit_node_step(struct emitter *e, const struct call_arc *arc);
/* Does what emit_node_step does, for a call that was made `spent` ago. */
void emit_late_node_step(struct emitter *e, const struct call_arc *arc, struct cost spent);
/* Does what emit_node_step does, with the top frame's node in RDX already. */
void emit_next_node_step(struct emitter *e, const struct call_arc *arc);

/* Accounts for the deferred call of the inlined block that is being emitted, and for its return by an exit. */
void emit_whole_call(struct emitter *e, enum block_way way);

/* Emits the routines that the code for a step calls, and puts their addresses in the runtime. */
void emit_call_tree_routines(struct emitter *e, struct runtime *runtime);
