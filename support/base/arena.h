/*
 * Memory that is handed out piece by piece and released all at once. Pieces that are taken together lie together, and
 * carry no header. A zeroed arena is empty.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    ARENA_ALIGNMENT = 16,
};

struct arena {
    uint8_t *next;              /* Where the next piece will start. */
    size_t room;                /* How many bytes are free at `next`. */
    size_t size;                /* The total size of the chunks. */
    struct arena_chunk *chunks; /* The blocks that pieces are cut from, the newest first. */
};

/* Makes room for a piece of this size. Only arena_take needs to call it. */
void arena_grow(struct arena *arena, size_t size);

/* Gives a zeroed piece of memory, which lasts until arena_free. */
__attribute__((returns_nonnull)) static inline void *arena_take(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    if (size >= arena->room) /* With >=, even a piece of size 0 from an empty arena is not null. */
        arena_grow(arena, size);

    void *piece = arena->next;
    arena->next += size;
    arena->room -= size;
    return piece;
}

/* As arena_take, for an alignment greater than ARENA_ALIGNMENT. */
void *arena_take_aligned(struct arena *arena, size_t alignment, size_t size);
void *arena_copy(struct arena *arena, const void *memory, size_t size) __attribute__((returns_nonnull));

void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_take(arena, (count) * sizeof(type)))
