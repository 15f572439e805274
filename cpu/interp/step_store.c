/* Free lists for the steps of blocks that have been compiled, and a table for the steps of checked runs. */
#include "cpu/interp/step_store.h"

#include <string.h>

enum {
    SIZE_CLASS_COUNT = 48, /* A class is a size in units of ARENA_ALIGNMENT. Larger arrays of steps are not reused. */
};

struct free_steps {
    struct free_steps *next;
};

struct step_store {
    struct free_steps *free_lists[SIZE_CLASS_COUNT]; /* By class. That of class 0 stays empty. */
    /* Null, or the steps of checked runs by block. Few blocks have any, so a block has no member for them. */
    struct map *checked;
};

static struct step_store *store_of(struct block_map *map)
{
    if (!map->step_store)
        map->step_store = ARENA_NEW(&map->cold, struct step_store, 1);
    return map->step_store;
}

void steps_keep(struct cached_block *block, const struct step *steps, unsigned count)
{
    size_t size = count * sizeof *steps, units = howmany(size, ARENA_ALIGNMENT);

    block->steps_class = units < SIZE_CLASS_COUNT ? units : 0;

    struct free_steps **list = &store_of(block->map)->free_lists[block->steps_class];
    void *memory = *list ? *list : arena_take(&block->map->hot, size);
    if (*list)
        *list = (*list)->next;
    block->steps = memcpy(memory, steps, size);
}

void steps_drop(struct cached_block *block)
{
    if (!block->steps || block->steps_class == 0)
        return;

    struct free_steps **list = &store_of(block->map)->free_lists[block->steps_class];
    /* The first bytes of the old steps become the link of the free list. */
    *list = memcpy(block->steps, &(struct free_steps){ *list }, sizeof(struct free_steps));
    block->steps = NULL;
}

const struct step *steps_keep_checked(struct cached_block *block, const struct step *steps, unsigned count)
{
    struct step_store *store = store_of(block->map);
    const struct step *copy = arena_copy(&block->map->cold, steps, count * sizeof *steps);

    if (!store->checked)
        store->checked = block_map_new_table(block->map);
    map_put_pointer(store->checked, (uintptr_t)block, copy);
    return copy;
}

const struct step *steps_find_checked(const struct cached_block *block)
{
    const struct step_store *store = block->map->step_store;
    return store && store->checked ? map_get_pointer(store->checked, (uintptr_t)block) : NULL;
}
