/* A table of names, in which the number of one that is no longer used is given out again. */
#include "sim/os/pages/vma_names.h"

#include <string.h>

#include "support/base/alloc.h"

enum {
    MAX_NAMES = VM_NAME >> VM_NAME_SHIFT,
    NAMES_BEFORE_REUSE = 64,
};

static size_t number_in(unsigned flags)
{
    return (flags & VM_NAME) >> VM_NAME_SHIFT;
}

/* The lowest number that no mapping has, which is one past the table if all are in use. */
static size_t find_unused(const struct address_space *space)
{
    bool *is_used = alloc_zeroed(space->vma_names.count + 2, sizeof *is_used);
    size_t number = 1;

    VM_FLAGS_FOR_EACH (range, space)
        is_used[number_in(range->flags)] = true;
    while (is_used[number])
        number++;
    free(is_used);
    return number;
}

unsigned vma_names_enter(struct address_space *space, const char *name)
{
    size_t count = space->vma_names.count;

    for (size_t i = 0; i < count; i++)
        if (strcmp(space->vma_names.items[i], name) == 0)
            return (i + 1) << VM_NAME_SHIFT;

    size_t number = count < NAMES_BEFORE_REUSE ? count + 1 : find_unused(space);
    if (number > MAX_NAMES)
        return 0;
    if (number > count)
        *ARRAY_PUSH(&space->vma_names) = NULL;
    free(space->vma_names.items[number - 1]);
    space->vma_names.items[number - 1] = alloc_string(name);
    return number << VM_NAME_SHIFT;
}

const char *vma_name(const struct address_space *space, unsigned flags)
{
    return number_in(flags) ? space->vma_names.items[number_in(flags) - 1] : NULL;
}

void vma_names_inherit(struct address_space *child, const struct address_space *parent)
{
    ARRAY_FOR_EACH (name, &parent->vma_names)
        *ARRAY_PUSH(&child->vma_names) = alloc_string(*name);
}

void vma_names_free(struct address_space *space)
{
    ARRAY_FOR_EACH (name, &space->vma_names)
        free(*name);
    ARRAY_FREE(&space->vma_names);
}
