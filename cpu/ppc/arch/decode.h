/* The entry to PowerPC's decode tables and lifters, for struct arch. */
#pragma once

#include "cpu/lift/lifter.h"

extern const struct decode_set *const ppc_decode_sets[];

/* Lifts the instruction at the lifter's location. */
void ppc_lift(struct lifter *l);
