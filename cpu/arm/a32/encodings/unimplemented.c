/* The encodings of 32-bit ARM's extensions that no modelled core has. Their rows let a message name the extension. */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/encodings/tables.h"

/* clang-format off */
#define EXTENSION(name, pattern) { { name, pattern, TIMING_NOP, ARM_BASE }, a32_unimplemented },

static const struct a32_row shared_rows[] = {
    EXTENSION("FCMA",  "1111 110x xx1x xxxx xxxx 1000 xxx0 xxxx")        /* VCMLA */
    EXTENSION("FCMA",  "1111 110x 1x0x xxxx xxxx 1000 xxx0 xxxx")        /* VCADD */
    EXTENSION("FCMA",  "1111 1110 xxxx xxxx xxxx 1000 xxx0 xxxx")        /* VCMLA by element */
    EXTENSION("FHM",   "1111 1100 xx10 xxxx xxxx 1000 xxx1 xxxx")        /* VFMAL, VFMSL */
    EXTENSION("FHM",   "1111 1110 0x0x xxxx xxxx 1000 xxx1 xxxx")        /* VFMAL, VFMSL by element */
    EXTENSION("I8MM",  "1111 1100 0x10 xxxx xxxx 1100 x1xx xxxx")        /* VSMMLA, VUMMLA */
    EXTENSION("I8MM",  "1111 1100 1x10 xxxx xxxx 1100 x1x0 xxxx")        /* VUSMMLA */
    EXTENSION("I8MM",  "1111 1100 1x10 xxxx xxxx 1101 xxx0 xxxx")        /* VUSDOT */
    EXTENSION("I8MM",  "1111 1110 1x00 xxxx xxxx 1101 xxxx xxxx")        /* VUSDOT, VSUDOT by element */
    EXTENSION("BF16",  "1111 1100 0x00 xxxx xxxx 1100 x1x0 xxxx")        /* VMMLA */
    EXTENSION("BF16",  "1111 11x0 0x00 xxxx xxxx 1101 xxx0 xxxx")        /* VDOT */
    EXTENSION("BF16",  "1111 11x0 0x11 xxxx xxxx 1000 xxx1 xxxx")        /* VFMAB, VFMAT */
    EXTENSION("BF16",  "cond:4!=15 1110 1x11 0011 xxxx 1001 x1x0 xxxx")  /* VCVTB, VCVTT */
    EXTENSION("JSCVT", "cond:4!=15 1110 1x11 1001 xxxx 1011 11x0 xxxx")  /* VJCVT */

    /* Coprocessors 0 and 1 are XScale's iWMMXt, and 1 and 2 the FPA that came before VFP. */
    EXTENSION("iWMMXt",        "xxxx 110x xxxx xxxx xxxx 0000 xxxx xxxx")
    EXTENSION("iWMMXt",        "xxxx 1110 xxxx xxxx xxxx 0000 xxxx xxxx")
    EXTENSION("iWMMXt or FPA", "xxxx 110x xxxx xxxx xxxx 0001 xxxx xxxx")
    EXTENSION("iWMMXt or FPA", "xxxx 1110 xxxx xxxx xxxx 0001 xxxx xxxx")
    EXTENSION("FPA",           "xxxx 110x xxxx xxxx xxxx 0010 xxxx xxxx")
    EXTENSION("FPA",           "xxxx 1110 xxxx xxxx xxxx 0010 xxxx xxxx")
};

static const struct a32_row arm_rows[] = {
    EXTENSION("BF16", "1111 0011 1x11 0110 xxxx 0110 01x0 xxxx") /* VCVT */
    EXTENSION("SB",   "1111 0101 0111 1111 1111 0000 0111 0000")
};

static const struct a32_row thumb_rows[] = {
    EXTENSION("BF16", "1111 1111 1x11 0110 xxxx 0110 01x0 xxxx") /* VCVT */
    EXTENSION("SB",   "1111 0011 1011 1111 1000 1111 0111 0000")

    /* The rest of the M profile's vector extension has the encodings of NEON. */
    EXTENSION("MVE",  "111x 110x xxxx xxxx xxxx 111x xxxx xxxx") /* Loads and stores */
    EXTENSION("MVE",  "111x 1110 xxxx xxxx xxxx 111x xxx0 xxxx") /* Arithmetic and predication */
    EXTENSION("MVE",  "1111 0000 00xx xxxx 11x0 xxxx xxxx xxx1") /* VCTP, and loops with a predicated tail */
};
/* clang-format on */

const struct decode_table a32_shared_unimplemented_table = DECODE_TABLE(shared_rows);
const struct decode_table a32_unimplemented_table = DECODE_TABLE(arm_rows);
const struct decode_table t32_unimplemented_table = DECODE_TABLE(thumb_rows);
