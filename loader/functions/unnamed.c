/* Splits the ranges that may hold several functions at the entries found in them, and names the pieces. */
#include "loader/functions/unnamed.h"

#include <string.h>

#include "cpu/guest/memory/memory.h"
#include "loader/functions/entries.h"
#include "support/base/alloc.h"
#include "support/containers/sort.h"

/*
 * Whether to look for entries inside a range: in code with no symbol, and in a stripped object also after a symbol with
 * no size, which any number of functions may follow.
 */
static bool is_divisible(const struct image *image, const struct image_function *function)
{
    return function->may_hold_several && function->role == ROLE_PLAIN && !function->is_later_part &&
           (function->is_unnamed || !image->has_all_symbols);
}

static void add_range(code_range_list *ranges, uint64_t start, uint64_t end)
{
    if (start < end)
        *ARRAY_PUSH(ranges) = (struct code_range){ start, end };
}

/* Within the divisible functions, lists the entries that the unwind tables give, and the ranges that they leave out. */
static void consult_unwind_tables(const struct image *image, address_list *entries, code_range_list *undescribed)
{
    code_range_list known = { 0 };
    bool is_read = false;
    size_t next = 0;

    ARRAY_FOR_EACH (function, &image->functions) {
        if (!is_divisible(image, function))
            continue;
        if (!is_read)
            known = unwind_tables_read(image);
        is_read = true;

        uint64_t position = function->start;
        for (; next < known.count && known.items[next].start < function->end; next++) {
            struct code_range described = known.items[next];
            if (described.start < position)
                continue;
            add_range(undescribed, position, described.start);
            /* An empty range is no entry itself. It only starts a new undescribed range. */
            if (described.end > described.start)
                *ARRAY_PUSH(entries) = described.start;
            position = described.end;
        }
        add_range(undescribed, position, function->end);
    }
    ARRAY_FREE(&known);
}

static void sort_addresses(address_list *addresses)
{
    struct sort_item *order = alloc_zeroed(addresses->count, sizeof *order);

    for (size_t i = 0; i < addresses->count; i++)
        order[i].key = addresses->items[i];
    sort_by_key(order, addresses->count);
    for (size_t i = 0; i < addresses->count; i++)
        addresses->items[i] = order[i].key;
    free(order);
}

static address_list find_entries(const struct image *image)
{
    address_list entries = { 0 };
    code_range_list undescribed = { 0 };

    consult_unwind_tables(image, &entries, &undescribed);
    ARRAY_FOR_EACH (segment, &image->segments) {
        if ((segment->access & MEMORY_EXECUTE) && undescribed.count > 0)
            entries_find(image, segment, &undescribed, &entries);
    }
    ARRAY_FREE(&undescribed);
    sort_addresses(&entries);
    return entries;
}

static struct image_function *last_function(const struct image *image)
{
    return &image->functions.items[image->functions.count - 1];
}

/*
 * Ends the last function at an entry, where an unnamed one takes over. An entry at its very start splits nothing.
 * Either way the function's bounds now come from the entries, so `may_hold_several` is cleared.
 */
static void split_last_function(struct image *image, uint64_t address)
{
    struct image_function *last = last_function(image);
    struct image_function rest = { .start = address, .end = last->end, .is_local = true, .is_unnamed = true };

    last->may_hold_several = false;
    if (address > last->start) {
        last->end = address;
        *ARRAY_PUSH(&image->functions) = rest;
    }
}

/*
 * Writes a number and returns the end of the text. A stripped program has thousands of names, and printf is too slow.
 */
static char *put_hexadecimal(char *text, uint64_t value)
{
    /* Starts at the highest digit that is not 0. The `| 1` gives the value 0 one digit. */
    for (int shift = (63 - __builtin_clzll(value | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *text++ = "0123456789abcdef"[(value >> shift) % 16];
    *text = '\0';
    return text;
}

/* Names each function that has no name, as OBJECT+0xOFFSET. The offset counts from the first segment. */
static void name_by_offset(struct image *image)
{
    size_t count = 0;
    ARRAY_FOR_EACH (function, &image->functions)
        count += !function->name;

    char *next = image->offset_names = alloc_resize(NULL, count, strlen(image->name) + sizeof "+0xffffffffffffffff");
    ARRAY_FOR_EACH (function, &image->functions) {
        if (function->name)
            continue;
        function->name = next;
        function->borrows_name = true;
        next = stpcpy(stpcpy(next, image->name), "+0x");
        next = put_hexadecimal(next, function->start - image->segments.items[0].address) + 1;
    }
}

void image_divide_unnamed_code(struct image *image)
{
    address_list entries = find_entries(image);
    struct image_function *originals = image->functions.items;
    size_t count = image->functions.count, next = 0;
    uint32_t *new_index = alloc_zeroed(count + 1, sizeof *new_index);

    /* Empties the list without freeing `originals`, from which it is then built again. */
    image->functions.items = NULL;
    ARRAY_FREE(&image->functions);
    for (size_t i = 0; i < count; i++) {
        new_index[i] = image->functions.count;
        /* Cold parts are not joined yet, so a part's `whole` is an earlier function, whose new index is known. */
        originals[i].whole = new_index[originals[i].whole];
        *ARRAY_PUSH(&image->functions) = originals[i];
        for (; next < entries.count && entries.items[next] < originals[i].end; next++)
            split_last_function(image, entries.items[next]);
    }

    name_by_offset(image);
    free(new_index);
    free(originals);
    ARRAY_FREE(&entries);
}
