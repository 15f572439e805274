/* Growable arrays. A zeroed one is empty. Pushing may move the items. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define ARRAY(type)                                    \
    struct {                                           \
        type *items; /* NOLINT(*-macro-parentheses) */ \
        size_t count;                                  \
        size_t capacity;                               \
    }

typedef ARRAY(const char *) text_list; /* Strings that belong to something else. */
typedef ARRAY(char *) owned_texts;     /* Strings that are freed with the array. */

bool text_list_has(const text_list *list, const char *text);
void owned_texts_free(owned_texts *texts);

/* Appends a zeroed item and gives its address. */
#define ARRAY_PUSH(array)                                                                                     \
    ((array)->items = array_grow((array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items), \
     &(array)->items[(array)->count++])

#define ARRAY_FOR_EACH(item, array)                                                            \
    for (__typeof__(*(array)->items) *item = (array)->items; /* NOLINT(*-macro-parentheses) */ \
         (item) && (item) < (array)->items + (array)->count; (item)++)

/* Removes a pointer from an array of pointers, which must hold it, and keeps the order of the rest. */
#define ARRAY_REMOVE_POINTER(array, pointer) array_remove_pointer((array)->items, &(array)->count, pointer)

/* Appends the items of `other` to `array`, and frees `other`. */
#define ARRAY_MOVE_ALL(array, other)          \
    do {                                      \
        ARRAY_FOR_EACH (moved_item, other)    \
            *ARRAY_PUSH(array) = *moved_item; \
        ARRAY_FREE(other);                    \
    } while (0)

#define ARRAY_SORT(array, compare) array_sort((array)->items, (array)->count, sizeof *(array)->items, compare)

#define ARRAY_FREE(array) (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* The result of a qsort comparison between two numbers. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The index of the first item that is not less than the key. The array is sorted, and `compare` is as for bsearch. */
#define ARRAY_LOWER_BOUND(array, key, compare) \
    array_lower_bound(key, (array)->items, sizeof *(array)->items, 0, (array)->count, compare)

/* Searches the indices from `low` up to `high`, and gives `high` if all of those items are less than the key. */
static inline size_t array_lower_bound(const void *key, const void *items, size_t item_size, size_t low, size_t high,
                                       int (*compare)(const void *key, const void *item))
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare(key, (const char *)items + middle * item_size) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The functions behind the macros. */
void *array_double(void *items, size_t *capacity, size_t item_size) __attribute__((returns_nonnull));
void array_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));
void array_remove_pointer(void *items, size_t *count, const void *pointer);

/* Makes room for the item at index `count`, zeroes it, and gives the items' new address. */
static inline void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (!items || count == *capacity)
        items = array_double(items, capacity, item_size);
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}
