/* Searches an ELF file's symbol tables by name. */
#include "loader/elf/lookup.h"

#include <string.h>

#include "loader/elf/sections.h"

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
