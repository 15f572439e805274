/*
 * The calls from compiled code to standard timing's model, for whatever an inline test does not settle. They come
 * millions of times a second, so they save only the registers that C may change and that are in use.
 *
 * A call is made in two steps: emit_model_arguments, which changes RAX, and then emit_model_call, which passes RAX on.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* A member of the model, such as one of its tables, as an operand. */
struct x86_operand model_operand(const struct emitter *e, const void *member);

/*
 * Pushes what C needs to know of the place. The subject is a probe, or a probed_block. `outcome` matters only for a
 * branch, whose target goes in RAX.
 */
void emit_model_arguments(struct emitter *e, const struct region_block *block, const void *subject,
                          struct branch_outcome outcome);
/* The call keeps every register but the scratch ones. */
void emit_model_call(struct emitter *e, enum model_entry entry);

/* Emits the routines that the calls go through, and puts their addresses in the runtime. */
void emit_model_routines(struct emitter *e, struct runtime *runtime);
