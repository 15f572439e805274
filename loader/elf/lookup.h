/* Finds where a name points, for a caller from outside the program. */
#pragma once

#include "loader/image/image.h"

enum link_kind {
    LINK_DATA,
    LINK_CODE,
    LINK_THUMB_CODE,
    LINK_INDIRECT_CODE, /* A GNU indirect function. Its address is that of the code which chooses the function. */
    LINK_THREAD_DATA,   /* A thread-local variable, which has no one address. */
};

struct link_symbol {
    enum link_kind kind;
    uint64_t value; /* As the symbol table has it. */
};

/* Finds a symbol of any kind that the image defines. A global one is preferred. */
bool elf_find_symbol(const struct image *image, const char *name, struct link_symbol *symbol);
