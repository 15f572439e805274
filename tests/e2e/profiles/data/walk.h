/* Reads memory in a known order. The tests count nothing but `walk`, which touches no memory of its own. */
#pragma once

#include <stddef.h>

enum {
    PAGE = 4096,
    LINE = 64,
};

#define PAGE_ALIGNED __attribute__((aligned(PAGE)))

void walk(const volatile char *next, const volatile char *end, size_t stride);

/* Reads one byte of each line. */
static inline void walk_pages(const volatile char *start, size_t pages)
{
    walk(start, start + pages * PAGE, LINE);
}
