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

#define DAMAGED "is damaged"
#define MISMATCHED "is from another build"

struct hunt {
    struct image *image;
    const struct debug_search *search;
    const char *link; /* From .gnu_debuglink, as is the CRC; or null. */
    uint32_t crc;
    char *directory;           /* The object's, on the host. */
    const char *own_directory; /* The same, as its own system knows it. */
    char *complaint;           /* About the first file that was no good. */
};

static bool has_dwarf(Elf *elf)
{
    GElf_Shdr header;
    return (section_named(elf, ".debug_info", &header) || section_named(elf, ".zdebug_info", &header)) &&
           header.sh_type != SHT_NOBITS;
}

static void offer_dwarf(struct image *image, Elf *elf, const char *path)
{
    if (image->dwarf.elf || !has_dwarf(elf))
        return;
    image->dwarf.elf = elf;
    image->dwarf.path = alloc_string(path);
    stat(path, &image->dwarf.status);
}

static bool is_whole(Elf *elf, size_t size)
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

/* Null if the file is the object's. Build IDs save reading it all, and survive tools that compress it. */
static const char *find_fault(const struct hunt *hunt, Elf *elf)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    if (!bytes || !is_whole(elf, size))
        return DAMAGED;

    char *build_id = hunt->image->build_id ? build_id_of(elf) : NULL;
    bool matches = build_id ? strcmp(build_id, hunt->image->build_id) == 0
                            : hunt->link && crc32_z(0, (const uint8_t *)bytes, size) == hunt->crc;
    free(build_id);
    return matches ? NULL : MISMATCHED;
}

/* The link may have the object's own name, so some of the places hold the object itself. */
static bool is_the_object(const struct hunt *hunt, const struct stat *status)
{
    struct stat own;
    return stat(hunt->image->path, &own) == 0 && is_same_inode(&own, status);
}

static void examine(struct hunt *hunt, int fd, const char *path)
{
    struct image *image = hunt->image;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const char *fault = elf && elf_cntl(elf, ELF_C_FDREAD) == 0 ? find_fault(hunt, elf) : DAMAGED;

    if (fault) {
        if (!hunt->complaint)
            hunt->complaint = alloc_printf("ignoring the debug file %s, which %s; for the names and lines of %s, "
                                           "replace it or pass --debug-dir DIR",
                                           path, fault, image->name);
        elf_end(elf);
        return;
    }
    image->debug_elf = elf;
    offer_dwarf(image, elf, path);
}

/* Frees the path. */
static void try_file(struct hunt *hunt, char *path)
{
    int fd = hunt->image->debug_elf ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    debug_search_announce(hunt->search, path);
    if (fd >= 0) {
        if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && !is_the_object(hunt, &status))
            examine(hunt, fd, path);
        close(fd);
    }
    free(path);
}

static void try_link_in(struct hunt *hunt, const char *prefix, const char *directory)
{
    if (!hunt->link)
        return;
    try_file(hunt, alloc_printf("%s%s/%s", prefix, directory, hunt->link));
    try_file(hunt, alloc_printf("%s%s/.debug/%s", prefix, directory, hunt->link)); /* Yocto's layout. */
}

/* A directory that is laid out like /usr/lib/debug. */
static void try_store(struct hunt *hunt, const char *store)
{
    const char *build_id = hunt->image->build_id;

    if (build_id && build_id[0] != '\0')
        try_file(hunt, alloc_printf("%s/.build-id/%.2s/%s.debug", store, build_id, build_id + 2));
    try_link_in(hunt, store, hunt->own_directory);
}

static void try_root(struct hunt *hunt, const char *root)
{
    char *store = alloc_printf("%s/usr/lib/debug", root);
    try_store(hunt, store);
    free(store);
}

static void find_directories(struct hunt *hunt, const char *root)
{
    size_t length = strlen(root);
    bool is_inside = starts_with(hunt->image->path, root) && hunt->image->path[length] == '/';

    hunt->directory = alloc_string(hunt->image->path);
    *strrchr(hunt->directory, '/') = '\0';
    hunt->own_directory = hunt->directory + (is_inside ? length : 0);
}

static void try_mini_debug(struct hunt *hunt)
{
    struct image *image = hunt->image;

    if (image_unpack_mini_debug(image))
        offer_dwarf(image, image->mini_elf, image->path);
    else if (!hunt->complaint)
        hunt->complaint = alloc_printf("ignoring the section .gnu_debugdata of %s, which " DAMAGED "; for the names of "
                                       "its functions, install it again or pass --debug-dir DIR",
                                       image->name);
}

void image_find_debug_file(struct image *image, const struct debug_search *search)
{
    const char *root = search->root ? search->root : "";
    struct hunt hunt = { .image = image, .search = search };
    GElf_Shdr header;

    if (!image->path)
        return;
    image->dwarf = (struct dwarf_source){ .object_path = image->path, .search = search };
    offer_dwarf(image, image->elf, image->path);
    if (image->dwarf.elf && section_of_type(image->elf, SHT_SYMTAB, &header))
        return;

    hunt.link = dwelf_elf_gnu_debuglink(image->elf, &hunt.crc);
    find_directories(&hunt, root);
    for (size_t i = 0; i < search->directory_count; i++) {
        try_store(&hunt, search->directories[i]);
        try_root(&hunt, search->directories[i]);
        try_link_in(&hunt, search->directories[i], "");
    }
    try_root(&hunt, root);
    try_link_in(&hunt, "", hunt.directory);
    if (!image->debug_elf && !section_of_type(image->elf, SHT_SYMTAB, &header))
        try_mini_debug(&hunt);

    if (!image->debug_elf && hunt.complaint && search->warn)
        search->warn(hunt.complaint);
    free(hunt.complaint);
    free(hunt.directory);
}
