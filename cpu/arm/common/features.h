/* The optional parts of the ARM architecture. A core file lists every one that the core has, in lower case. */
#pragma once

enum arm_feature {
    ARM_BASE, /* ARMv4T */
    ARM_V5TE,
    ARM_V6,
    ARM_V6K,
    ARM_V6T2,
    ARM_V7,
    ARM_MP,   /* The multiprocessing extensions, which add PLDW. */
    ARM_IDIV, /* SDIV and UDIV, in A32 and Thumb. */
    ARM_VFPV2,
    ARM_VFPV3,
    ARM_D32,  /* Registers D16 to D31. */
    ARM_FP16, /* Conversions to and from half precision. */
    ARM_VFPV4,
    ARM_NEON,
    ARM_V8,
    ARM_AARCH64,
    ARM_CRC,
    ARM_AES,
    ARM_PMULL,
    ARM_SHA1,
    ARM_SHA2,
    ARM_LSE,  /* The Large System Extensions: atomic instructions such as CAS and LDADD. */
    ARM_RDM,  /* SQRDMLAH and SQRDMLSH. */
    ARM_RCPC, /* LDAPR. */
    ARM_DOTPROD,
    ARM_FULLFP16, /* Arithmetic in half precision. */

    /* The M profile. An A-profile core has ARM_DSP, ARM_DOUBLE and ARM_FPV5 without naming them. */
    ARM_M,
    ARM_DSP,
    ARM_DOUBLE, /* Arithmetic in double precision. */
    ARM_FPV5,   /* ARMv8's additions to floating point. */
    ARM_BITBAND,

    ARM_FEATURE_COUNT,
};
