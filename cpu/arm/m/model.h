/* The M profile: ARMv6-M, ARMv7-M and ARMv8-M without TrustZone. */
#pragma once

#include "cpu/arm/a32/lift/fields.h"

extern const struct processor_model m_model;

/* Traps and returns false unless the core has the instruction. */
bool m_admits(struct lifter *l, const struct a32_fields *f);
