/* Finds the separate file that holds a stripped object's symbols and DWARF. */
#pragma once

#include "loader/elf/image.h"

/* A zeroed one looks beside the object, and in the host's /usr/lib/debug. */
struct debug_search {
    const char *root;               /* Null, or the sysroot, which takes the host's place. */
    const char *const *directories; /* More places, which are tried first. */
    size_t directory_count;
    void (*on_try)(void *context, const char *path); /* May be null. It is told of each place, found or not. */
    void *try_context;
    void (*warn)(const char *message); /* May be null. */
};

static inline void debug_search_note(const struct debug_search *search, const char *path)
{
    if (search->on_try)
        search->on_try(search->try_context, path);
}

/*
 * Fills in `debug_elf`, `mini_elf` and `dwarf`. Warns once if every file that it finds is damaged or from another
 * build. The search must outlive the image.
 */
void image_find_debug_file(struct image *image, const struct debug_search *search);
