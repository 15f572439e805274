/* The names that a program gives its mappings. The flags hold a name's number, so it goes wherever the pages go. */
#pragma once

#include "sim/os/pages/vm_flags.h"

enum {
    VMA_NAME_SIZE = 80, /* With the terminator. */
};

/* The flags that stand for a name. 0 if too many names are in use. */
unsigned vma_names_enter(struct address_space *space, const char *name);
/* Null if the flags have none. */
const char *vma_name(const struct address_space *space, unsigned flags);

void vma_names_inherit(struct address_space *child, const struct address_space *parent);
void vma_names_free(struct address_space *space);
