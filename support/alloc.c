#include "support/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    STATUS_OWN_ERROR = 125,
    HEAP_STEP = 16 << 20,
};

static _Thread_local char *advised_end; /* Null while small pages will do. */

static void *checked(void *memory)
{
    if (!memory) {
        fputs("sim: out of memory; raise the limit (ulimit -v or -d) or close other programs\n", stderr);
        _Exit(STATUS_OWN_ERROR);
    }
    return memory;
}

/* The advice holds only for what is mapped when it is given, so each new stretch of the heap needs it again. */
static void *advised(void *memory)
{
    if (advised_end && (char *)sbrk(0) != advised_end) {
        char *end = sbrk(0);
        if (end > advised_end)
            madvise(advised_end, end - advised_end, MADV_HUGEPAGE);
        advised_end = end;
    }
    return checked(memory);
}

void alloc_prefer_huge_pages(void)
{
    mallopt(M_TOP_PAD, HEAP_STEP);
    advised_end = sbrk(0);
}

void alloc_return_free_memory(void)
{
    malloc_trim(0);
}

void *alloc_zeroed(size_t count, size_t size)
{
    return advised(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *memory, size_t count, size_t size)
{
    return advised(reallocarray(memory, count ? count : 1, size));
}

void *alloc_aligned(size_t alignment, size_t size)
{
    return advised(aligned_alloc(alignment, size));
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
