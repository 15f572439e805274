/*
 * The code by which a run stops at a site (see cpu/jit/code/site.h): it puts the address of the record in RAX, and
 * jumps to the runtime's `leave`. A *stub* is such code that stands by itself in the cold area.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Keeps a copy of a site, with the places that have been recorded since the last site. */
const struct site *emit_add_site(struct emitter *e, struct site site);

/* Emits code that stops at a site which has been added. */
void emit_leave(struct emitter *e, const struct site *site);

/* Adds a site, emits code in the cold area that stops there, and gives the address of that code. */
const uint8_t *emit_stub(struct emitter *e, struct site site);

/* Accounts for the code that has been emitted since the marks. The block is null for the shared routines. */
void emit_report_code(struct emitter *e, const struct block *block, struct code_marks since);
