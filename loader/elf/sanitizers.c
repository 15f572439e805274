/* Looks for a sanitizer among a program's libraries, its dynamic symbols, and the settings of a Go build. */
#include "loader/elf/sanitizers.h"

#include <gelf.h>
#include <string.h>

#include "support/base/bits.h"

static const char *const libraries[] = {
    "libasan.", "libhwasan.", "liblsan.", "libtsan.", "libclang_rt.asan", "libclang_rt.hwasan", "libclang_rt.tsan",
};

/* What a section holds if a run-time library has been linked in. Ordinary programs refer to other names of theirs. */
static const struct {
    const char *section, *text;
} marks[] = {
    { ".dynstr", "__asan_init" },
    { ".dynstr", "__hwasan_init" },
    { ".dynstr", "__lsan_init" },
    { ".dynstr", "__msan_init" },
    { ".dynstr", "__tsan_init" },
    { ".dynstr", "__interceptor_malloc" },
    { ".go.buildinfo", "build\t-race=true" },
};

bool text_names_sanitizer(const char *text)
{
    for (size_t i = 0; i < COUNT(libraries); i++)
        if (strstr(text, libraries[i]))
            return true;
    return false;
}

static bool has_mark(Elf_Scn *section, const char *name)
{
    for (size_t i = 0; i < COUNT(marks); i++) {
        const Elf_Data *data = strcmp(name, marks[i].section) == 0 ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf && memmem(data->d_buf, data->d_size, marks[i].text, strlen(marks[i].text)))
            return true;
    }
    return false;
}

bool image_has_sanitizer(const struct image *image)
{
    size_t names;

    ARRAY_FOR_EACH (library, &image->needed)
        if (text_names_sanitizer(*library))
            return true;
    if (elf_getshdrstrndx(image->elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(image->elf, names, header.sh_name) : NULL;
        if (name && has_mark(section, name))
            return true;
    }
    return false;
}
