#include "support/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    STATUS_OWN_ERROR = 125,
};

static void *checked(void *memory)
{
    if (!memory) {
        fputs("sim: out of memory; raise the limit (ulimit -v or -d) or close other programs\n", stderr);
        _Exit(STATUS_OWN_ERROR);
    }
    return memory;
}

/* One that is mapped by itself starts on a multiple of its size only by chance, so this maps more and trims it. */
void *alloc_huge_pages(size_t count)
{
    size_t size = count * HUGE_PAGE_SIZE;
    char *mapped = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    size_t skipped = -(uintptr_t)checked(mapped == MAP_FAILED ? NULL : mapped) % HUGE_PAGE_SIZE;

    munmap(mapped, skipped);
    munmap(mapped + skipped + size, HUGE_PAGE_SIZE - skipped);
    madvise(mapped + skipped, size, MADV_HUGEPAGE);
    return mapped + skipped;
}

void alloc_free_huge_pages(void *pages, size_t count)
{
    munmap(pages, count * HUGE_PAGE_SIZE);
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size));
}

void *alloc_copy(const void *memory, size_t size)
{
    void *copy = alloc_resize(NULL, size, 1);
    return size ? memcpy(copy, memory, size) : copy;
}

char *alloc_string(const char *text)
{
    return checked(strdup(text));
}

char *alloc_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

char *alloc_vprintf(const char *format, va_list arguments)
{
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

FILE *alloc_text_stream(char **text, size_t *size)
{
    return checked(open_memstream(text, size));
}

void *alloc_pages(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return checked(memory == MAP_FAILED ? NULL : memory);
}
