/*
 * The guest's loads and stores. Each is one host access through GS, whose base is the guest's address 0, and the host's
 * page protection checks it. If it faults, the driver finds its site in a table, so it needs no code for that case.
 *
 * A 32-bit address cannot leave the memory that is reserved for the guest. A 64-bit one has its base register checked,
 * once in a block, and an offset smaller than the guards around that memory can then do no harm.
 *
 * In a sparse space GS's base is the directory (cpu/guest/memory/reservation.h), and each access looks itself up there.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* An address as an operand, after computing what the host's addressing modes cannot. Its registers are locked. */
struct x86_operand emit_guest_address(struct emitter *e, ir_ref address);
/* Puts in a register the guest's address that such an operand stands for. */
void emit_address_into(struct emitter *e, enum x86_register to, struct x86_operand address);

/* The host's instructions for an IR_LOAD of an integer. */
void emit_integer_load(struct x86_assembler *as, const struct ir_op *op, enum x86_register to, struct x86_operand from);

void emit_load(struct emitter *e, ir_ref ref, enum x86_register hint);
void emit_store(struct emitter *e, ir_ref ref);
void emit_prefetch(struct emitter *e, ir_ref ref);
