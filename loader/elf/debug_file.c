/*
 * Looks for a debug file by build ID and by .gnu_debuglink, in the places that GDB's manual gives under "Separate Debug
 * Files". The first file that belongs to the object is taken.
 */
#include "loader/elf/debug_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "loader/elf/mini_debug.h"
#include "loader/elf/sections.h"
#include "support/base/alloc.h"
#include "support/base/file_status.h"
#include "support/text/strings.h"

/* What may be wrong with a debug file, as words of a warning. */
#define DAMAGED "is damaged"
#define MISMATCHED "is from another build"

struct lookup {
    struct image *image;
    const struct debug_search *search;
    const char *link;          /* The file name in .gnu_debuglink, or null. */
    uint32_t crc;              /* The checksum that .gnu_debuglink expects of that file. */
    char *directory;           /* The object's directory on the host. */
    const char *own_directory; /* The object's directory as the guest sees it, without the sysroot. */
    char *complaint;           /* Null, or a warning about the first file that could not be used. */
};

static bool has_dwarf(Elf *elf)
{
    GElf_Shdr header;
    return (section_named(elf, ".debug_info", &header) || section_named(elf, ".zdebug_info", &header)) &&
           header.sh_type != SHT_NOBITS;
}

/* Makes the file the image's source of DWARF, if it has DWARF and no earlier file had. */
static void offer_dwarf(struct image *image, Elf *elf, const char *path)
{
    if (image->dwarf.elf || !has_dwarf(elf))
        return;
    image->dwarf.elf = elf;
    image->dwarf.path = alloc_string(path);
    stat(path, &image->dwarf.status);
}

static bool sections_lie_in_file(Elf *elf, size_t size)
{
    size_t count = 0;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)); count++) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_NOBITS && (header.sh_offset > size || header.sh_size > size - header.sh_offset)))
            return false;
    }
    return count > 0;
}

static char *build_id_of(Elf *elf)
{
    char *build_id = NULL;

    for (Elf_Scn *section = NULL; !build_id && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE)
            build_id = build_id_in_notes(elf_getdata(section, NULL));
    }
    return build_id;
}

/*
 * Says what is wrong with a debug file, or gives null if it belongs to the object. Build IDs are compared where both
 * have one: that saves reading the whole file, and survives tools that compress it.
 */
static const char *find_fault(const struct lookup *lookup, Elf *elf)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    if (!bytes || !sections_lie_in_file(elf, size))
        return DAMAGED;

    char *build_id = lookup->image->build_id ? build_id_of(elf) : NULL;
    bool matches = build_id ? strcmp(build_id, lookup->image->build_id) == 0
                            : lookup->link && crc32_z(0, (const uint8_t *)bytes, size) == lookup->crc;
    free(build_id);
    return matches ? NULL : MISMATCHED;
}

/* Whether a file is the object itself, which a search finds if .gnu_debuglink has the object's own name. */
static bool is_the_object(const struct lookup *lookup, const struct stat *status)
{
    struct stat own;
    return stat(lookup->image->path, &own) == 0 && is_same_inode(&own, status);
}

/* Makes an open file the image's debug file, or else records why it cannot be used. */
static void examine(struct lookup *lookup, int fd, const char *path)
{
    struct image *image = lookup->image;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const char *fault = elf && elf_cntl(elf, ELF_C_FDREAD) == 0 ? find_fault(lookup, elf) : DAMAGED;

    if (fault) {
        if (!lookup->complaint)
            lookup->complaint = alloc_printf("ignoring the debug file %s, which %s; for the names and lines of %s, "
                                             "replace it or pass --debug-dir DIR",
                                             path, fault, image->name);
        elf_end(elf);
        return;
    }
    image->debug_elf = elf;
    offer_dwarf(image, elf, path);
}

/* Takes the file at the path if it fits and none has been found yet. Frees the path. */
static void try_file(struct lookup *lookup, char *path)
{
    int fd = lookup->image->debug_elf ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    debug_search_announce(lookup->search, path);
    if (fd >= 0) {
        if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && !is_the_object(lookup, &status))
            examine(lookup, fd, path);
        close(fd);
    }
    free(path);
}

/* Tries the name from .gnu_debuglink in the directory PREFIX followed by DIRECTORY, and in .debug below that. */
static void try_link_in(struct lookup *lookup, const char *prefix, const char *directory)
{
    if (!lookup->link)
        return;
    try_file(lookup, alloc_printf("%s%s/%s", prefix, directory, lookup->link));
    try_file(lookup, alloc_printf("%s%s/.debug/%s", prefix, directory, lookup->link)); /* Yocto's layout. */
}

/* Tries a directory that is laid out like /usr/lib/debug. */
static void try_debug_directory(struct lookup *lookup, const char *debug_directory)
{
    const char *build_id = lookup->image->build_id;

    if (build_id && build_id[0] != '\0')
        try_file(lookup, alloc_printf("%s/.build-id/%.2s/%s.debug", debug_directory, build_id, build_id + 2));
    try_link_in(lookup, debug_directory, lookup->own_directory);
}

static void try_root(struct lookup *lookup, const char *root)
{
    char *debug_directory = alloc_printf("%s/usr/lib/debug", root);
    try_debug_directory(lookup, debug_directory);
    free(debug_directory);
}

/* Sets `directory` and `own_directory`. `root` is the sysroot, or empty. */
static void find_directories(struct lookup *lookup, const char *root)
{
    size_t length = strlen(root);
    bool is_inside = starts_with(lookup->image->path, root) && lookup->image->path[length] == '/';

    lookup->directory = alloc_string(lookup->image->path);
    *strrchr(lookup->directory, '/') = '\0';
    lookup->own_directory = lookup->directory + (is_inside ? length : 0);
}

static void try_mini_debug(struct lookup *lookup)
{
    struct image *image = lookup->image;

    if (image_unpack_mini_debug(image))
        offer_dwarf(image, image->mini_elf, image->path);
    else if (!lookup->complaint)
        lookup->complaint =
            alloc_printf("ignoring the section .gnu_debugdata of %s, which " DAMAGED "; for the names of "
                         "its functions, install it again or pass --debug-dir DIR",
                         image->name);
}

void image_find_debug_file(struct image *image, const struct debug_search *search)
{
    const char *root = search->root ? search->root : "";
    struct lookup lookup = { .image = image, .search = search };
    GElf_Shdr header;

    if (!image->path)
        return;
    image->dwarf = (struct dwarf_source){ .object_path = image->path, .search = search };
    offer_dwarf(image, image->elf, image->path);
    /* An object with its own DWARF and symbols needs no debug file. */
    if (image->dwarf.elf && section_of_type(image->elf, SHT_SYMTAB, &header))
        return;

    lookup.link = dwelf_elf_gnu_debuglink(image->elf, &lookup.crc);
    find_directories(&lookup, root);
    for (size_t i = 0; i < search->directory_count; i++) {
        try_debug_directory(&lookup, search->directories[i]);
        try_root(&lookup, search->directories[i]);
        try_link_in(&lookup, search->directories[i], "");
    }
    try_root(&lookup, root);
    try_link_in(&lookup, "", lookup.directory);
    if (!image->debug_elf && !section_of_type(image->elf, SHT_SYMTAB, &header))
        try_mini_debug(&lookup);

    if (!image->debug_elf && lookup.complaint && search->warn)
        search->warn(lookup.complaint);
    free(lookup.complaint);
    free(lookup.directory);
}
