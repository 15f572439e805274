/* Parses a section of build attributes, and chooses a core by them. */
#include "loader/elf/attributes.h"

#include <string.h>

#include "support/bytes/reader.h"
#include "support/text/strings.h"

enum {
    FORMAT_VERSION = 'A',
    LENGTH_SIZE = 4,
    TAG_FILE = 1,
    TAG_COMPATIBILITY = 32, /* The one tag whose value is a number and then a string. */
};

/* The tags of the vendor "aeabi", and the values of theirs that matter here. */
enum {
    TAG_CPU_RAW_NAME = 4,
    TAG_CPU_NAME = 5,
    TAG_CPU_ARCH = 6,
    TAG_CPU_ARCH_PROFILE = 7,
    TAG_FP_ARCH = 10,
    TAG_ADVANCED_SIMD_ARCH = 12,

    CPU_ARCH_V5TEJ = 5,
    CPU_ARCH_V6_M = 11,
    CPU_ARCH_V6S_M = 12,
    CPU_ARCH_V7E_M = 13,
    CPU_ARCH_V8_A = 14,
    CPU_ARCH_V8_1_A = 18,
    FP_ARCH_VFPV2 = 2,
    FP_ARCH_V8 = 7,
    SIMD_ARCH_NONE = 0,
    SIMD_ARCH_V8 = 3,
    SIMD_ARCH_V8_1 = 4,
};

/* A tag of the vendor "gnu" on PowerPC, and one of its values. */
enum {
    TAG_POWER_ABI_VECTOR = 8,
    VECTOR_ALTIVEC = 2,
};

/* Odd tags have strings, and even ones numbers. ARM's first 32 tags are older than that rule. */
static bool has_string_value(const char *vendor, uint64_t tag)
{
    if (strcmp(vendor, "aeabi") == 0 && tag < TAG_COMPATIBILITY)
        return tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME;
    return tag % 2 == 1;
}

static bool parse_file_attributes(struct reader list, const char *vendor, struct attributes *attributes)
{
    while (list.left > 0) {
        uint64_t tag = reader_uleb128(&list);
        bool is_string = has_string_value(vendor, tag);
        uint64_t value = is_string ? 0 : reader_uleb128(&list);

        if (is_string && tag == TAG_CPU_NAME)
            attributes->names_armv8_extension = starts_with(reader_string(&list), "8.");
        else if (is_string || tag == TAG_COMPATIBILITY)
            reader_string(&list);
        else if (tag < ATTRIBUTE_TAG_COUNT)
            attributes->values[tag] = value;
    }
    return !list.failed;
}

bool attributes_parse(const void *bytes, size_t size, bool big_endian, const char *vendor,
                      struct attributes *attributes)
{
    struct reader section = { .next = bytes, .left = size };

    *attributes = (struct attributes){ 0 };
    if (reader_uint(&section, 1, big_endian) != FORMAT_VERSION)
        return false;

    /*
     * The section has a part for each vendor, and a part has a list of attributes for each scope: the file, a section
     * or a symbol. A part's length includes the length field, and a list's also the one byte of its scope.
     */
    while (section.left > 0) {
        struct reader part = reader_take(&section, reader_uint(&section, LENGTH_SIZE, big_endian) - LENGTH_SIZE);
        if (strcmp(reader_string(&part), vendor) != 0)
            continue;
        while (part.left > 0) {
            uint64_t scope = reader_uint(&part, 1, big_endian);
            struct reader list = reader_take(&part, reader_uint(&part, LENGTH_SIZE, big_endian) - LENGTH_SIZE - 1);
            if (scope == TAG_FILE)
                return parse_file_attributes(list, vendor, attributes);
        }
    }
    return false;
}

/* The M profile's values of Tag_CPU_arch rise in the order ARMv7, ARMv6-M, ARMv7E-M, and then the kinds of ARMv8-M. */
static const char *microcontroller_for(uint64_t cpu, uint64_t fp)
{
    if (cpu == CPU_ARCH_V6_M || cpu == CPU_ARCH_V6S_M)
        return "cortex-m0";
    if (cpu > CPU_ARCH_V7E_M)
        return "cortex-m33";
    if (cpu == CPU_ARCH_V7E_M)
        return fp >= FP_ARCH_V8 ? "cortex-m7" : "cortex-m4"; /* Only the M7 has FPv5, which is tagged as ARMv8's. */
    return "cortex-m3";
}

bool attributes_is_microcontroller(const char *core)
{
    return starts_with(core, "cortex-m");
}

const char *attributes_arm_core(const struct attributes *attributes)
{
    uint64_t cpu = attributes->values[TAG_CPU_ARCH];
    uint64_t fp = attributes->values[TAG_FP_ARCH];
    uint64_t simd = attributes->values[TAG_ADVANCED_SIMD_ARCH];

    if (attributes->values[TAG_CPU_ARCH_PROFILE] == 'M' || cpu == CPU_ARCH_V6_M || cpu == CPU_ARCH_V6S_M)
        return microcontroller_for(cpu, fp);
    if (cpu >= CPU_ARCH_V8_1_A || simd >= SIMD_ARCH_V8_1 || attributes->names_armv8_extension)
        return "neoverse-n1";
    if (cpu >= CPU_ARCH_V8_A || fp >= FP_ARCH_V8 || simd >= SIMD_ARCH_V8)
        return "cortex-a53";
    if (cpu > CPU_ARCH_V5TEJ || fp > FP_ARCH_VFPV2 || simd != SIMD_ARCH_NONE)
        return "cortex-a7";
    return "arm926ej-s";
}

const char *attributes_ppc_core(const struct attributes *attributes)
{
    return attributes->values[TAG_POWER_ABI_VECTOR] == VECTOR_ALTIVEC ? "7450" : "750";
}
