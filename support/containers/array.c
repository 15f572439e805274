/* The parts of growable arrays that need not be inline. */
#include "support/containers/array.h"

#include <string.h>

#include "support/base/alloc.h"

void *array_double(void *items, size_t *capacity, size_t item_size)
{
    *capacity = *capacity ? *capacity * 2 : 4;
    return alloc_resize(items, *capacity, item_size);
}

void array_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
{
    /* qsort must not be given the null pointer of an empty array. */
    if (count > 1)
        qsort(items, count, item_size, compare);
}

void array_remove_pointer(void *items, size_t *count, const void *pointer)
{
    char *end = (char *)items + *count * sizeof pointer;
    /* The search goes back from the last item. It needs no bound, since the array must hold the pointer. */
    char *item = end - sizeof pointer;

    while (memcmp(item, &pointer, sizeof pointer) != 0)
        item -= sizeof pointer;
    memmove(item, item + sizeof pointer, end - item - sizeof pointer);
    --*count;
}

bool text_list_has(const text_list *list, const char *text)
{
    ARRAY_FOR_EACH (known, list) {
        if (strcmp(*known, text) == 0)
            return true;
    }
    return false;
}

void owned_texts_free(owned_texts *texts)
{
    ARRAY_FOR_EACH (text, texts)
        free(*text);
    ARRAY_FREE(texts);
}
