/*
 * Works out the identification registers and AT_HWCAP from a core's features. A program sees the registers as Linux
 * emulates them, which the kernel's document "ARM64 CPU Feature Registers" describes.
 */
#include "cpu/arm/a64/registers/identity.h"

#include "cpu/arm/common/features.h"
#include "cpu/timing/core/core.h"
#include "support/containers/array.h"

enum {
    MIDR_EL1 = A64_SYSREG(3, 0, 0, 0, 0),
    MPIDR_EL1 = A64_SYSREG(3, 0, 0, 0, 5),
    REVIDR_EL1 = A64_SYSREG(3, 0, 0, 0, 6),
    FIRST_FEATURE_REGISTER = A64_SYSREG(3, 0, 0, 2, 0),
    ID_AA64PFR0_EL1 = A64_SYSREG(3, 0, 0, 4, 0),
    ID_AA64DFR0_EL1 = A64_SYSREG(3, 0, 0, 5, 0),
    ID_AA64ISAR0_EL1 = A64_SYSREG(3, 0, 0, 6, 0),
    ID_AA64ISAR1_EL1 = A64_SYSREG(3, 0, 0, 6, 1),
    ID_AA64MMFR0_EL1 = A64_SYSREG(3, 0, 0, 7, 0),
    LAST_FEATURE_REGISTER = A64_SYSREG(3, 0, 0, 7, 7),
    CTR_EL0 = A64_SYSREG(3, 3, 0, 0, 1),
    DCZID_EL0 = A64_SYSREG(3, 3, 0, 0, 7),
    TPIDRRO_EL0 = A64_SYSREG(3, 3, 13, 0, 3),
    CNTFRQ_EL0 = A64_SYSREG(3, 3, 14, 0, 0),
};

/* From Linux's asm/hwcap.h. */
enum {
    HWCAP_FP = 1 << 0,
    HWCAP_ASIMD = 1 << 1,
    HWCAP_AES = 1 << 3,
    HWCAP_PMULL = 1 << 4,
    HWCAP_SHA1 = 1 << 5,
    HWCAP_SHA2 = 1 << 6,
    HWCAP_CRC32 = 1 << 7,
    HWCAP_ATOMICS = 1 << 8,
    HWCAP_FPHP = 1 << 9,
    HWCAP_ASIMDHP = 1 << 10,
    HWCAP_CPUID = 1 << 11,
    HWCAP_ASIMDRDM = 1 << 12,
    HWCAP_LRCPC = 1 << 15,
    HWCAP_ASIMDDP = 1 << 20,
};

/*
 * For each feature: its bits of AT_HWCAP, the identification register that shows it, and what it adds to that
 * register, in fields of four bits. The ARM_BASE rows are the fixed values that Linux shows for fields that it hides.
 */
static const struct {
    enum arm_feature feature;
    uint32_t hwcap;
    unsigned sysreg;
    uint64_t fields;
} feature_fields[] = {
    /* clang-format off */
    { ARM_BASE,     HWCAP_FP | HWCAP_ASIMD,     ID_AA64PFR0_EL1,  0x11 },       /* EL0 and EL1: AArch64 only */
    { ARM_BASE,     HWCAP_CPUID,                ID_AA64DFR0_EL1,  0x6 },        /* DebugVer: ARMv8 */
    { ARM_BASE,     0,                          ID_AA64MMFR0_EL1, 0xff000000 }, /* TGran4 and TGran64 */
    { ARM_FULLFP16, HWCAP_FPHP | HWCAP_ASIMDHP, ID_AA64PFR0_EL1,  1ULL << 16 | 1ULL << 20 },
    { ARM_AES,      HWCAP_AES,                  ID_AA64ISAR0_EL1, 1ULL << 4 },
    { ARM_PMULL,    HWCAP_PMULL,                ID_AA64ISAR0_EL1, 1ULL << 4 },  /* With AES, the field is 2. */
    { ARM_SHA1,     HWCAP_SHA1,                 ID_AA64ISAR0_EL1, 1ULL << 8 },
    { ARM_SHA2,     HWCAP_SHA2,                 ID_AA64ISAR0_EL1, 1ULL << 12 },
    { ARM_CRC,      HWCAP_CRC32,                ID_AA64ISAR0_EL1, 1ULL << 16 },
    { ARM_LSE,      HWCAP_ATOMICS,              ID_AA64ISAR0_EL1, 2ULL << 20 },
    { ARM_RDM,      HWCAP_ASIMDRDM,             ID_AA64ISAR0_EL1, 1ULL << 28 },
    { ARM_DOTPROD,  HWCAP_ASIMDDP,              ID_AA64ISAR0_EL1, 1ULL << 44 },
    { ARM_RCPC,     HWCAP_LRCPC,                ID_AA64ISAR1_EL1, 1ULL << 20 },
    /* clang-format on */
};

static uint64_t feature_register(const struct core *core, unsigned sysreg)
{
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT(feature_fields); i++) {
        if (feature_fields[i].sysreg == sysreg && core_has_feature(core, feature_fields[i].feature))
            value += feature_fields[i].fields;
    }
    return value;
}

/* The size of a cache block as CTR_EL0 and DCZID_EL0 give it: the base-2 logarithm of its number of words. */
static uint64_t encoded_cache_block(const struct core *core)
{
    return __builtin_ctz(core->cache_block_size / 4);
}

/*
 * CTR_EL0, with one size for every kind of cache line. Its bits DIC and IDC stay clear: they would let a program omit
 * cache maintenance, which is how the simulator learns of new code.
 */
static uint64_t cache_type_register(const struct core *core)
{
    const uint64_t res1 = 1ULL << 31;
    const uint64_t l1ip_physical = 3 << 14;
    uint64_t size = encoded_cache_block(core);

    return res1 | size << 24 /* CWG */ | size << 20 /* ERG */ | size << 16 /* DminLine */ | l1ip_physical |
           size /* IminLine */;
}

bool a64_read_constant_register(const struct core *core, unsigned sysreg, uint64_t *value)
{
    switch (sysreg) {
    case MIDR_EL1:
        *value = core->id_register;
        return true;
    case MPIDR_EL1:
        *value = 1ULL << 31; /* Linux shows only this RES1 bit, whichever core runs the thread. */
        return true;
    case REVIDR_EL1:
    case TPIDRRO_EL0:
        *value = 0;
        return true;
    case CTR_EL0:
        *value = cache_type_register(core);
        return true;
    case DCZID_EL0:
        *value = encoded_cache_block(core);
        return true;
    case CNTFRQ_EL0:
        *value = A64_COUNTER_MHZ * 1000000ULL;
        return true;
    default: /* A feature register that no row mentions reads as 0. */
        *value = feature_register(core, sysreg);
        return sysreg >= FIRST_FEATURE_REGISTER && sysreg <= LAST_FEATURE_REGISTER;
    }
}

struct arch_capabilities a64_capabilities(const struct core *core, bool big_endian)
{
    struct arch_capabilities capabilities = { .platform = big_endian ? "aarch64_be" : "aarch64" };

    for (size_t i = 0; i < COUNT(feature_fields); i++) {
        if (core_has_feature(core, feature_fields[i].feature))
            capabilities.hwcap |= feature_fields[i].hwcap;
    }
    return capabilities;
}
