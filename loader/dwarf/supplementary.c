/*
 * Finds a supplementary file. The path that a debug file records is one on the target, so the end of that path is tried
 * in each directory above the debug file, wherever its package has been unpacked.
 */
#include "loader/dwarf/supplementary.h"

#include <elfutils/libdwelf.h>

#include "support/base/alloc.h"

static bool has_build_id(const struct dwarf_file *file, const void *wanted, ssize_t size)
{
    const void *id;
    return dwelf_elf_gnu_build_id(file->elf, &id) == size && memcmp(id, wanted, size) == 0;
}

bool supplementary_open(struct dwarf_file *supplementary, Dwarf *dwarf, const struct dwarf_source *source,
                        struct error *err)
{
    const char *name, *path = source->path;
    const void *id;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &id);
    if (id_size <= 0)
        return id_size == 0 || fail_in_libdw(err);

    /* Distributions keep these files in /usr/lib/debug/.dwz. Any other path is tried whole. */
    const char *tail = strstr(name, ".dwz/");
    for (int length = (int)strlen(path); length >= 0; length--) {
        if (length > 0 && path[length - 1] != '/')
            continue;

        char *candidate = alloc_printf("%.*s%s", length, path, tail ? tail : name);
        debug_search_announce(source->search, candidate);
        bool is_found =
            dwarf_file_open_path(supplementary, candidate, false, err) && has_build_id(supplementary, id, id_size);
        free(candidate);
        if (is_found) {
            dwarf_setalt(dwarf, supplementary->dwarf);
            return true;
        }
        dwarf_file_close(supplementary);
    }
    return error_set(err, "part of it is in %s, which is missing or from another build", name);
}
