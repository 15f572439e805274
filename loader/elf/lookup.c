/* Searches an ELF file's symbol tables by name, and reads its calling convention from its flags and attributes. */
#include "loader/elf/lookup.h"

#include <string.h>

#include "loader/elf/attributes.h"
#include "loader/elf/sections.h"

/* The build attributes that say how floating-point arguments are passed, each tag followed by its values. */
enum {
    ARM_TAG_ABI_VFP_ARGS = 28,
    ARM_VFP_ARGS_IN_REGISTERS = 1,
    PPC_TAG_ABI_FP = 4,
    PPC_ABI_FP_MASK = 3,
    PPC_ABI_FP_SOFT = 2,
};

static enum link_kind kind_of(const struct image *image, const GElf_Sym *symbol)
{
    switch (GELF_ST_TYPE(symbol->st_info)) {
    case STT_FUNC:
        return image->machine == IMAGE_ARM && (symbol->st_value & 1) ? LINK_THUMB_CODE : LINK_CODE;
    case STT_GNU_IFUNC:
        return LINK_INDIRECT_CODE;
    case STT_TLS:
        return LINK_THREAD_DATA;
    default:
        return LINK_DATA;
    }
}

static bool search_table(const struct image *image, Elf *elf, unsigned type, const char *name,
                         struct link_symbol *found)
{
    GElf_Shdr header;
    Elf_Scn *table = section_of_type(elf, type, &header);
    Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
    GElf_Sym symbol;
    bool is_found = false;

    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
        const char *own_name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (!own_name || strcmp(own_name, name) != 0 || symbol.st_shndx == SHN_UNDEF ||
            GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        if (!is_found || GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
            *found = (struct link_symbol){ kind_of(image, &symbol), symbol.st_value };
        is_found = true;
    }
    return is_found;
}

bool elf_find_symbol(const struct image *image, const char *name, struct link_symbol *symbol)
{
    return search_table(image, image->elf, SHT_DYNSYM, name, symbol) ||
           search_table(image, image->elf, SHT_SYMTAB, name, symbol) ||
           search_table(image, image->debug_elf, SHT_SYMTAB, name, symbol) ||
           search_table(image, image->mini_elf, SHT_SYMTAB, name, symbol);
}

/* Gives 0 for an attribute that the image lacks. */
static uint64_t attribute_of(const struct image *image, unsigned section_type, const char *vendor, unsigned tag)
{
    GElf_Shdr header;
    Elf_Scn *section = section_of_type(image->elf, section_type, &header);
    Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    struct attributes attributes;
    bool is_read = data && attributes_parse(data->d_buf, data->d_size, image->guest.big_endian, vendor, &attributes);

    return is_read ? attributes.values[tag] : 0;
}

bool elf_has_hard_float_calls(const struct image *image)
{
    GElf_Ehdr header;

    switch (image->machine) {
    case IMAGE_ARM:
        return (gelf_getehdr(image->elf, &header) && !image->has_old_arm_abi &&
                (header.e_flags & EF_ARM_ABI_FLOAT_HARD)) ||
               attribute_of(image, SHT_ARM_ATTRIBUTES, "aeabi", ARM_TAG_ABI_VFP_ARGS) == ARM_VFP_ARGS_IN_REGISTERS;
    case IMAGE_PPC:
        return (attribute_of(image, SHT_GNU_ATTRIBUTES, "gnu", PPC_TAG_ABI_FP) & PPC_ABI_FP_MASK) != PPC_ABI_FP_SOFT;
    default:
        return true;
    }
}
