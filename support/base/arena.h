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
    uint8_t *next;
    size_t room; /* At `next`. */
    size_t size; /* Of all its chunks. */
    struct arena_chunk *chunks;
};

/* Makes room for a piece of this size. Only arena_take needs to call it. */
void arena_grow(struct arena *arena, size_t size);

/* The piece is zeroed. */
__attribute__((returns_nonnull)) static inline void *arena_take(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    if (size >= arena->room)
        arena_grow(arena, size);

    void *piece = arena->next;
    arena->next += size;
    arena->room -= size;
    return piece;
}

/* For an alignment above ARENA_ALIGNMENT. */
void *arena_take_aligned(struct arena *arena, size_t alignment, size_t size);
void *arena_copy(struct arena *arena, const void *memory, size_t size) __attribute__((returns_nonnull));

void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_take(arena, (count) * sizeof(type)))
