/* The chunks of an arena: how they grow, and their release. */
#include "support/base/arena.h"

#include <stdalign.h>
#include <string.h>

#include "support/base/alloc.h"
#include "support/base/bits.h"

/* Each new chunk is as large as the arena so far, within bounds. Once an arena is large, it takes huge pages. */
enum {
    MIN_CHUNK_SIZE = 1 << 10,
    MAX_CHUNK_SIZE = 64 << 10,
    LARGE_ARENA_SIZE = 4 << 20,
};

struct arena_chunk {
    struct arena_chunk *older;
    size_t huge_pages; /* How many huge pages the chunk is made of; 0 if it came from the heap. */
    alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

void arena_grow(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk;

    if (arena->size >= LARGE_ARENA_SIZE || size >= HUGE_PAGE_SIZE) {
        size_t count = align_up(sizeof *chunk + size, HUGE_PAGE_SIZE) / HUGE_PAGE_SIZE;
        chunk = alloc_huge_pages(count);
        chunk->huge_pages = count;
        size = count * HUGE_PAGE_SIZE - sizeof *chunk;
    } else {
        size = MAX(size, MIN(MAX(arena->size, MIN_CHUNK_SIZE), MAX_CHUNK_SIZE));
        chunk = alloc_zeroed(1, sizeof *chunk + size);
    }
    chunk->older = arena->chunks;
    *arena = (struct arena){ .next = chunk->bytes, .room = size, .size = arena->size + size, .chunks = chunk };
}

void *arena_take_aligned(struct arena *arena, size_t alignment, size_t size)
{
    return (void *)align_up((uintptr_t)arena_take(arena, size + alignment - ARENA_ALIGNMENT), alignment);
}

void *arena_copy(struct arena *arena, const void *memory, size_t size)
{
    return memcpy(arena_take(arena, size), memory, size);
}

void arena_free(struct arena *arena)
{
    for (struct arena_chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        if (chunk->huge_pages > 0)
            alloc_free_huge_pages(chunk, chunk->huge_pages);
        else
            free(chunk);
    }
    *arena = (struct arena){ 0 };
}
