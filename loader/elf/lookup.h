/* What a caller from outside a program must know of its ELF file: where a name points, and how arguments are passed. */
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

/* Whether the image's functions take floating-point arguments in floating-point registers. */
bool elf_has_hard_float_calls(const struct image *image);
