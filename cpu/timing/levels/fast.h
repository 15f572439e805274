/* `fast` timing: each block is scheduled once, when it is lifted, with ideal memory and an empty pipeline. */
#pragma once

#include "cpu/timing/core/figures.h"

/* Fills in the block's cycles: those of each instruction, their sum (at least 1), and the extra cycles of the exits. */
void timing_schedule(const struct core *core, const struct timing_insn *insns, struct block *block);
