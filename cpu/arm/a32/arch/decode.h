/* The entry to 32-bit ARM's decode tables and lifters, for struct arch. */
#pragma once

#include "cpu/lift/lifter.h"

/* Indexed by enum a32_set. */
extern const struct decode_set *const a32_decode_sets[];

/* Lifts the A32 or Thumb instruction at the lifter's location. */
void a32_lift(struct lifter *l);
