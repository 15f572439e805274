#include "loader/elf/machine.h"

#include <elf.h>

static const uint32_t no_nops[] = { 0 };

static const uint32_t thumb_nops[] = {
    0x46c0, /* mov r8, r8 */
    0xbf00, /* nop */
    0,
};

static const uint32_t arm_nops[] = {
    0xe1a00000, /* mov r0, r0 */
    0xe320f000, /* nop */
    0x46c046c0, /* mov r8, r8, twice */
    0xbf00bf00, /* Thumb nop, twice */
    0x8000f3af, /* nop.w, as a little-endian word */
    0xf3af8000, /* nop.w, as a big-endian word */
    0,
};

static const uint32_t aarch64_nops[] = {
    0xd503201f, /* nop */
    0,
};

static const uint32_t ppc_nops[] = {
    0x60000000, /* nop */
    0x60420000, /* ori 2,2,0 */
    0,
};

static const struct attribute_scheme arm_attributes = { SHT_ARM_ATTRIBUTES, "aeabi", attributes_arm_core };
static const struct attribute_scheme ppc_attributes = { SHT_GNU_ATTRIBUTES, "gnu", attributes_ppc_core };

static const struct elf_machine machines[] = {
    /* clang-format off */
    /* e_machine  class       machine        arch           default core   attributes */
    /* skimmer      g    padding halfwords   padding words */
    { EM_ARM,     ELFCLASS32, IMAGE_ARM,     &arm_arch,     "cortex-a7",   &arm_attributes,
      &a32_skimmer, 10,  thumb_nops,         arm_nops },
    { EM_AARCH64, ELFCLASS64, IMAGE_AARCH64, &aarch64_arch, "neoverse-n1", NULL,
      &a64_skimmer, 28,  no_nops,            aarch64_nops },
    { EM_PPC,     ELFCLASS32, IMAGE_PPC,     &ppc_arch,     "750",         &ppc_attributes,
      &ppc_skimmer, 0,   no_nops,            ppc_nops },
    { EM_PPC64,   ELFCLASS64, IMAGE_PPC64,   &ppc64_arch,   "power9",      NULL,
      &ppc_skimmer, 30,  no_nops,            ppc_nops },
    /* clang-format on */
};

const struct elf_machine *elf_machine_find(unsigned e_machine)
{
    for (size_t i = 0; i < COUNT(machines); i++) {
        if (machines[i].e_machine == e_machine)
            return &machines[i];
    }
    return NULL;
}

/* The 0 that ends the list counts too. */
static bool is_padding(const uint32_t *list, uint64_t value)
{
    while (*list != 0 && *list != value)
        list++;
    return *list == value;
}

size_t elf_machine_padding(const struct elf_machine *machine, const uint8_t *bytes, size_t size, uint64_t address,
                           bool big_endian)
{
    size_t length = 0;

    while (size - length >= 2) {
        /* Whole words where possible, because half of a real instruction may look like padding. */
        size_t unit = (address + length) % 4 == 0 && size - length >= 4 ? 4 : 2;
        const uint32_t *list = unit == 4 ? machine->padding_words : machine->padding_halfwords;
        if (!is_padding(list, read_uint(bytes + length, unit, big_endian)))
            break;
        length += unit;
    }
    return length;
}
