/*
 * Build attributes, in which a toolchain says what a binary needs. "Addenda to, and Errata in, the ABI for the Arm
 * Architecture" defines the format, and the GNU tools use the same one for PowerPC.
 */
#pragma once

#include "support/base/bits.h"

enum {
    ATTRIBUTE_TAG_COUNT = 32, /* Higher tags have no bearing on the choice of a core. */
};

/* The numeric attributes of the whole file, by tag. A missing one has the value 0. */
struct attributes {
    uint64_t values[ATTRIBUTE_TAG_COUNT];
    bool names_armv8_extension; /* Tag_CPU_name is ARMv8.1 or later. The GNU tools show that in no other attribute. */
};

/* False if the section is damaged, or has nothing from this vendor about the whole file. */
bool attributes_parse(const void *bytes, size_t size, bool big_endian, const char *vendor,
                      struct attributes *attributes);

/* The oldest of our default cores that has all that the attributes ask for. */
const char *attributes_arm_core(const struct attributes *attributes);
const char *attributes_ppc_core(const struct attributes *attributes);

/* Whether a core's name, as attributes_arm_core gives it, is that of a microcontroller. */
bool attributes_is_microcontroller(const char *core);
