/* A stable radix sort, and insertion sort for few items. */
#include "support/containers/sort.h"

#include <string.h>

#include "support/base/alloc.h"

enum {
    MAX_FOR_INSERTION = 48,
    DIGIT_BITS = 8,
    RADIX = 1 << DIGIT_BITS,
};

static void sort_by_insertion(struct sort_item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct sort_item item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void counting_sort_by_digit(const struct sort_item *from, struct sort_item *to, size_t count, unsigned shift)
{
    /* The count of digit d goes into starts[d + 1], so that after the running sums starts[d] is where its items go. */
    size_t starts[RADIX + 1] = { 0 };

    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % RADIX + 1]++;
    for (unsigned digit = 1; digit < RADIX; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % RADIX]++] = from[i];
}

/* Sorts by each digit in turn, from the least significant. It skips the digits in which all keys agree. */
static void sort_by_radix(struct sort_item *items, size_t count)
{
    struct sort_item *spare = alloc_resize(NULL, count, sizeof *spare), *from = items, *to = spare;
    uint64_t differences = 0;

    for (size_t i = 1; i < count; i++)
        differences |= items[i].key ^ items[0].key;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((differences >> shift) % RADIX == 0)
            continue;
        counting_sort_by_digit(from, to, count, shift);
        from = to;
        to = from == items ? spare : items;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}

void sort_by_key(struct sort_item *items, size_t count)
{
    if (count <= MAX_FOR_INSERTION)
        sort_by_insertion(items, count);
    else
        sort_by_radix(items, count);
}

uint32_t *sort_order(const uint64_t *keys, size_t count)
{
    struct sort_item *items = alloc_resize(NULL, count, sizeof *items);

    for (size_t i = 0; i < count; i++)
        items[i] = (struct sort_item){ keys[i], (void *)&keys[i] };
    sort_by_key(items, count);

    uint32_t *order = alloc_resize(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (const uint64_t *)items[i].item - keys;
    free(items);
    return order;
}
