/* Appends bytes and numbers to a growing buffer. reader.h reads them back. */
#pragma once

#include <stdint.h>

#include "support/containers/array.h"

typedef ARRAY(uint8_t) byte_list;

void writer_bytes(byte_list *list, const void *bytes, size_t size);
/* Makes room for this many more bytes. */
void writer_grow(byte_list *list, size_t room);

static inline void writer_uleb128(byte_list *list, uint64_t value)
{
    const uint8_t more_follows = 0x80;
    const size_t longest_encoding = 10; /* 64 bits, at 7 in each byte. */

    if (list->capacity - list->count < longest_encoding)
        writer_grow(list, longest_encoding);

    uint8_t *next = list->items + list->count;
    for (; value >= more_follows; value >>= 7)
        *next++ = value | more_follows;
    *next++ = value;
    list->count = next - list->items;
}
