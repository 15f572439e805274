/* Looks for a sanitizer among a program's libraries, its dynamic symbols, and the settings of a Go build. */
#include "sim/linux/program/sanitizers.h"

#include <gelf.h>
#include <string.h>

#include "loader/elf/sections.h"
#include "support/base/bits.h"

static const char *const libraries[] = {
    "libasan.", "libhwasan.", "liblsan.", "libtsan.", "libclang_rt.asan", "libclang_rt.hwasan", "libclang_rt.tsan",
};

/* What a section holds if a run-time library has been linked in. Ordinary programs refer to other names of theirs. */
static const struct mark {
    const char *section, *text;
    const char *companion; /* Null, or a rare section without which the search, of many bytes, is not made. */
} marks[] = {
    { ".dynstr", .text = "__asan_init" },
    { ".dynstr", .text = "__hwasan_init" },
    { ".dynstr", .text = "__msan_init" },
    { ".dynstr", .text = "__tsan_init" },
    { ".rodata", .text = "sanitizer_common",
      .companion = ".preinit_array" }, /* GCC's static libraries export no names of their own. */
    { ".go.buildinfo", .text = "build\t-race=true" },
};

bool text_names_sanitizer(const char *text)
{
    for (size_t i = 0; i < COUNT(libraries); i++)
        if (strstr(text, libraries[i]))
            return true;
    return false;
}

static bool has_mark(Elf *elf, const struct mark *mark)
{
    GElf_Shdr header;
    bool is_possible = !mark->companion || section_named(elf, mark->companion, &header);
    Elf_Scn *section = is_possible ? section_named(elf, mark->section, &header) : NULL;
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;

    return data && data->d_buf && memmem(data->d_buf, data->d_size, mark->text, strlen(mark->text));
}

bool image_has_sanitizer(const struct image *image)
{
    ARRAY_FOR_EACH (library, &image->needed)
        if (text_names_sanitizer(*library))
            return true;
    for (size_t i = 0; i < COUNT(marks); i++)
        if (has_mark(image->elf, &marks[i]))
            return true;
    return false;
}
