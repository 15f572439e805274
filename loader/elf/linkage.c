/* Reads the program headers PT_INTERP and PT_DYNAMIC. */
#include "loader/elf/linkage.h"

#include <limits.h>
#include <string.h>

#include "support/base/alloc.h"
#include "support/text/strings.h"

/* A copy of the string at an offset in the file. Null if it is empty, or does not end. */
static char *copy_string(const struct image *image, uint64_t offset)
{
    if (offset >= image->size)
        return NULL;
    const char *text = (const char *)image->bytes + offset;
    return text[0] != '\0' && memchr(text, '\0', MIN(image->size - offset, PATH_MAX)) ? alloc_string(text) : NULL;
}

bool linkage_read_interpreter(struct image *image, const GElf_Phdr *header)
{
    image->interpreter = copy_string(image, header->p_offset);
    return image->interpreter != NULL;
}

/* The value of a tag in the dynamic section, or 0. */
static uint64_t find_tag(Elf_Data *tags, int64_t tag)
{
    GElf_Dyn entry;

    for (int i = 0; gelf_getdyn(tags, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == tag)
            return entry.d_un.d_val;
    }
    return 0;
}

/* Whether a soname may be a dynamic loader's, such as ld-linux.so.3. In musl, the C library is also the loader. */
static bool is_loader_name(const char *soname)
{
    return soname && (starts_with(soname, "ld") || starts_with(soname, "libc."));
}

bool linkage_read_dynamic(struct image *image, const GElf_Phdr *header)
{
    if (header->p_filesz == 0)
        return false;

    Elf_Data *tags = elf_getdata_rawchunk(image->elf, header->p_offset, header->p_filesz, ELF_T_DYN);
    const uint8_t *strings = image_bytes_at(image, find_tag(tags, DT_STRTAB), 1);
    GElf_Dyn entry;

    for (int i = 0; strings && gelf_getdyn(tags, i, &entry) && entry.d_tag != DT_NULL; i++) {
        bool is_wanted = entry.d_tag == DT_NEEDED || (entry.d_tag == DT_SONAME && !image->soname);
        char *name = is_wanted ? copy_string(image, (strings - image->bytes) + entry.d_un.d_val) : NULL;
        if (name && entry.d_tag == DT_NEEDED)
            *ARRAY_PUSH(&image->needed) = name;
        else if (name)
            image->soname = name;
    }
    /* The dynamic loader must start by itself, so it has no interpreter and needs no libraries. */
    image->is_dynamic_loader = !image->interpreter && image->needed.count == 0 && is_loader_name(image->soname);
    return find_tag(tags, DT_FLAGS_1) & DF_1_PIE;
}
