/* Reads .symtab or .dynsym, and keeps the symbols that stand for code. */
#include "loader/elf/symbols.h"

#include <gelf.h>
#include <string.h>

#include "cpu/guest/memory/memory.h"
#include "loader/elf/sections.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

/* Whether a label marks something other than a routine: a mapping symbol, a local label, or the bound of a section. */
static bool is_marker(const char *label)
{
    static const char *const prefixes[] = { "$", ".L", "__start_", "__stop_", "__rel_iplt_", "__rela_iplt_" };

    for (size_t i = 0; i < COUNT(prefixes); i++) {
        if (label[0] == prefixes[i][0] && starts_with(label, prefixes[i]))
            return true;
    }
    return false;
}

static bool lies_in_code(const struct image *image, uint64_t address)
{
    ARRAY_FOR_EACH (segment, &image->segments) {
        if (address - segment->address < segment->memory_size && (segment->access & MEMORY_EXECUTE))
            return true;
    }
    return false;
}

/*
 * Finds the address of a symbol's code. False if the symbol stands for no code. `is_typed` says that the symbol has the
 * type of a function, and is no bare label.
 */
static bool find_code(const struct image *image, Elf *elf, const GElf_Sym *symbol, bool is_typed, uint64_t *address)
{
    GElf_Shdr section;

    if (symbol->st_shndx >= SHN_LORESERVE || !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section))
        return false;
    *address = symbol->st_value & image->guest.arch->address_mask;
    if (*address - section.sh_addr >= section.sh_size)
        return false;
    if (section.sh_flags & SHF_EXECINSTR)
        return true;

    /* In ELFv1 a function's symbol names its descriptor, in .opd, but has the size of its code. */
    const uint8_t *descriptor = image_bytes_at(image, *address, sizeof(uint64_t));
    if (image->abi_version != 1 || !is_typed || !descriptor)
        return false;
    *address = read_uint(descriptor, sizeof(uint64_t), image->guest.big_endian);
    return lies_in_code(image, *address);
}

/* Copies a string table, because the file may be overwritten before the profile is written. Gives its size. */
static size_t copy_names(char **names, Elf_Scn *strings)
{
    Elf_Data *data = elf_getdata(strings, NULL);
    if (!data || !data->d_buf || data->d_size == 0)
        return 0;
    *names = alloc_copy(data->d_buf, data->d_size);
    (*names)[data->d_size - 1] = '\0';
    return data->d_size;
}

/* A library's full symbol table may add a version to a name, as in memcpy@@GLIBC_2.4. */
static void drop_version(char *name)
{
    char *version = name[0] != '\0' ? strchr(name + 1, '@') : NULL;
    if (version)
        *version = '\0';
}

/*
 * Adds the symbols of the file's table of that type, whose names then lie in `*names`. False if it has no such table.
 */
static bool read_table(struct image *image, Elf *elf, unsigned table_type, char **names)
{
    GElf_Shdr header;
    Elf_Scn *table = section_of_type(elf, table_type, &header);
    if (!table)
        return false;

    size_t names_size = copy_names(names, elf_getscn(elf, header.sh_link));
    Elf_Data *data = elf_getdata(table, NULL);
    bool may_have_versions = image->soname && names_size > 0 && memchr(*names, '@', names_size);
    uint32_t source_file = 0;
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
        unsigned type = GELF_ST_TYPE(symbol.st_info), binding = GELF_ST_BIND(symbol.st_info);
        bool is_typed = type == STT_FUNC || type == STT_GNU_IFUNC;
        uint64_t address;
        source_file += type == STT_FILE; /* An STT_FILE symbol comes before the local symbols of each source file. */
        if ((!is_typed && type != STT_NOTYPE) || !find_code(image, elf, &symbol, is_typed, &address))
            continue;

        char *name = symbol.st_name < names_size ? *names + symbol.st_name : NULL;
        if (!name || symbol.st_name == 0 || (!is_typed && is_marker(name)))
            continue;
        if (binding != STB_LOCAL && may_have_versions)
            drop_version(name);
        *ARRAY_PUSH(&image->symbols) = (struct image_symbol){
            .name = name,
            .address = address,
            .size = symbol.st_size,
            /* ELFv2 keeps the offset of a function's local entry in st_other. */
            .local_entry = image->abi_version == 2 ? PPC64_LOCAL_ENTRY_OFFSET(symbol.st_other) : 0,
            .source_file = binding == STB_LOCAL ? source_file : 0,
            .is_typed = is_typed,
            .is_indirect = type == STT_GNU_IFUNC,
            .binding = binding,
        };
    }
    return true;
}

void elf_read_symbols(struct image *image)
{
    image->has_all_symbols = read_table(image, image->debug_elf, SHT_SYMTAB, &image->symbol_names) ||
                             read_table(image, image->elf, SHT_SYMTAB, &image->symbol_names);
    if (!image->has_all_symbols) {
        read_table(image, image->elf, SHT_DYNSYM, &image->symbol_names);
        /* The symbol table in .gnu_debugdata has only the symbols that .dynsym lacks. */
        image->has_all_symbols = read_table(image, image->mini_elf, SHT_SYMTAB, &image->mini_names);
    }
}
