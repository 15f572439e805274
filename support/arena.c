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
    size_t size;
    alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

void arena_grow(struct arena *arena, size_t size)
{
    size = MAX(size, MIN(MAX(arena->size, MIN_CHUNK_SIZE), MAX_CHUNK_SIZE));

    struct arena_chunk *chunk = alloc_zeroed(1, sizeof *chunk + size);
    chunk->older = arena->chunks;
    chunk->size = size;
    *arena = (struct arena){ .next = chunk->bytes, .room = size, .size = arena->size + size, .chunks = chunk };
}

void *arena_copy(struct arena *arena, const void *memory, size_t size)
{
    return memcpy(arena_take(arena, size), memory, size);
}

static void free_chunks(struct arena_chunk *chunk)
{
    for (struct arena_chunk *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
}

void arena_clear(struct arena *arena)
{
    struct arena_chunk *newest = arena->chunks;

    if (!newest)
        return;
    free_chunks(newest->older);
    newest->older = NULL;
    memset(newest->bytes, 0, newest->size - arena->room);
    *arena = (struct arena){ .next = newest->bytes, .room = newest->size, .size = newest->size, .chunks = newest };
}

void arena_free(struct arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (struct arena){ 0 };
}
