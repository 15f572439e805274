/* The entry to A64's decode tables and lifters, for struct arch. */
#pragma once

#include "cpu/lift/lifter.h"

extern const struct decode_set *const a64_decode_sets[];

/* Lifts the instruction at the lifter's location. */
void a64_lift(struct lifter *l);
