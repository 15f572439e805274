#include "support/arena.h"

#include <stdalign.h>
#include <string.h>

#include "support/alloc.h"
#include "support/bits.h"

/* A chunk doubles the arena, within these bounds. The largest is too small for malloc to map it by itself. */
enum {
    MIN_CHUNK_SIZE = 1 << 10,
    MAX_CHUNK_SIZE = 64 << 10,
};

struct arena_chunk {
    struct arena_chunk *older;
    alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

void arena_grow(struct arena *arena, size_t size)
{
    size = MAX(size, MIN(MAX(arena->size, MIN_CHUNK_SIZE), MAX_CHUNK_SIZE));

    struct arena_chunk *chunk = alloc_zeroed(1, sizeof *chunk + size);
    chunk->older = arena->chunks;
    *arena = (struct arena){ .next = chunk->bytes, .room = size, .size = arena->size + size, .chunks = chunk };
}

void *arena_copy(struct arena *arena, const void *memory, size_t size)
{
    return memcpy(arena_take(arena, size), memory, size);
}

void arena_free(struct arena *arena)
{
    for (struct arena_chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
    *arena = (struct arena){ 0 };
}
