/* Where an image's debug information is looked for, and where it has been found. */
#pragma once

#include <stddef.h>
#include <sys/stat.h>

/* A zeroed search looks beside the object, and in the host's /usr/lib/debug. */
struct debug_search {
    const char *root;               /* Null, or the sysroot, whose /usr/lib/debug takes the place of the host's. */
    const char *const *directories; /* The places that the user has named, which are tried first. */
    size_t directory_count;
    void (*on_try)(void *context, const char *path); /* Null, or is told of each path that is tried, found or not. */
    void *try_context;
    void (*warn)(const char *message); /* Null, or is told of debug files that cannot be used. */
};

static inline void debug_search_announce(const struct debug_search *search, const char *path)
{
    if (search->on_try)
        search->on_try(search->try_context, path);
}

/* A file with DWARF in it. It stays mapped, so a rebuild during the run does not disturb its lines. */
struct dwarf_source {
    struct Elf *elf; /* Null if there is no such file. */
    char *path;
    struct stat status;                /* The file's status when it was found. */
    const char *object_path;           /* The path of the object that it describes. Split files may lie beside that. */
    const struct debug_search *search; /* Where else split files may be. */
};
