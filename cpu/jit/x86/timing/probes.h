/*
 * Standard timing's tests of fetches and accesses, in compiled code. Each does what filter_hit does in C (see
 * cpu/timing/memory/filter.h), and calls the model if that fails. For a load of eight bytes from [rbx + 16]:
 *
 *     lea     rax, [rbx + 16]
 *     rorx    ecx, eax, 2                 ; The offset of the line's slot, for lines of 64 bytes.
 *     and     ecx, 0xfff0
 *     sub     rax, [slots + rcx]          ; How far into the slot's line the address is.
 *     cmp     rax, 64 - 8
 *     ja      miss
 *     vpaddq  xmm13, xmm13, [one]         ; The next use number.
 *     vmovq   [slots + rcx + 8], xmm13
 *
 * All of these do nothing for a block that does not run under standard timing. They may change RAX and EFLAGS.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/*
 * Probes a block's first line on the way into it, once the edge has been counted. `from` is null unless a block of the
 * region has led straight there. If that block ended in the same line, as most do, there is nothing to test.
 */
void emit_arrival_probe(struct emitter *e, const struct region_block *from, const struct region_block *to);
/* Whether emit_arrival_probe would emit anything. */
bool needs_arrival_probe(const struct emitter *e, const struct region_block *from, const struct region_block *to);

/* Probes those lines of the current block that arriving has not. No value may be alive yet. */
void emit_fetch_probes(struct emitter *e);

/* Call it before each load and store. It probes the group that the access begins, if it begins one. */
void emit_access_probe(struct emitter *e, ir_ref ref);
