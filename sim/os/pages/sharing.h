/*
 * Which spaces have a resident page in common. A page of a file or of shared memory is common to those that have it at
 * one address. A private page is common to those that had it at a fork, for as long as their copies are equal.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/os/pages/vma.h"

enum page_kind {
    PAGE_ANONYMOUS, /* Also a page of a file in a mapping that is private and writable. */
    PAGE_OF_FILE,
    PAGE_OF_SHARED_MEMORY,
    PAGE_KIND_COUNT,
};

enum page_kind page_kind_of(const struct vma *vma);

/* `users` counts the spaces that have the pages, with the one that is asked about. */
typedef void sharing_visitor(void *context, uint64_t start, uint64_t end, unsigned users);

/* Visits, in order, the pages of a mapping that were resident at its last update. */
void sharing_visit(const struct kernel *kernel, const struct address_space *space, const struct vma *vma,
                   sharing_visitor *visit, void *context);
