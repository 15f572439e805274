/*
 * Build attributes, in which a toolchain says what a binary needs. "Addenda to, and Errata in, the ABI for the Arm
 * Architecture" defines the format, and the GNU tools use the same one for PowerPC.
 */
#pragma once

#include "support/base/bits.h"

enum {
    ATTRIBUTE_TAG_COUNT = 32, /* The later tags say nothing about the choice of a core. */
};

/* The numeric attributes of the whole file, by tag. A missing one has the value 0. */
struct attributes {
    uint64_t values[ATTRIBUTE_TAG_COUNT];
    bool names_armv8_extension; /* The GNU tools call ARMv8.1 and later plain ARMv8, except in the CPU's name. */
};

/* False if the section is damaged, or has nothing from this vendor about the whole file. */
bool attributes_parse(const void *bytes, size_t size, bool big_endian, const char *vendor,
                      struct attributes *attributes);

/* The oldest of our default cores that has all that the attributes ask for. */
const char *attributes_arm_core(const struct attributes *attributes);
const char *attributes_ppc_core(const struct attributes *attributes);

/* Of a core that one of those has chosen. */
bool attributes_is_microcontroller(const char *core);
