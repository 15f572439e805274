/* The names by which core files list ARM's features. */
#include "cpu/arm/common/features.h"

#include "cpu/lift/arch.h"

static const char *const feature_names[ARM_FEATURE_COUNT] = {
    [ARM_BASE] = "base",       [ARM_V5TE] = "v5te",         [ARM_V6] = "v6",
    [ARM_V6K] = "v6k",         [ARM_V6T2] = "v6t2",         [ARM_V7] = "v7",
    [ARM_MP] = "mp",           [ARM_IDIV] = "idiv",         [ARM_VFPV2] = "vfpv2",
    [ARM_VFPV3] = "vfpv3",     [ARM_D32] = "d32",           [ARM_FP16] = "fp16",
    [ARM_VFPV4] = "vfpv4",     [ARM_NEON] = "neon",         [ARM_V8] = "v8",
    [ARM_AARCH64] = "aarch64", [ARM_CRC] = "crc",           [ARM_AES] = "aes",
    [ARM_PMULL] = "pmull",     [ARM_SHA1] = "sha1",         [ARM_SHA2] = "sha2",
    [ARM_LSE] = "lse",         [ARM_RDM] = "rdm",           [ARM_RCPC] = "rcpc",
    [ARM_DOTPROD] = "dotprod", [ARM_FULLFP16] = "fullfp16", [ARM_M] = "m",
    [ARM_DSP] = "dsp",         [ARM_DOUBLE] = "double",     [ARM_FPV5] = "fpv5",
    [ARM_BITBAND] = "bitband",
};

const struct arch_family arm_family = {
    .name = "arm",
    .feature_names = feature_names,
    .feature_count = ARM_FEATURE_COUNT,
    .feature_64_bit = ARM_AARCH64,
    .microcontroller_features = (uint64_t)1 << ARM_M,
};
