/* Grows a buffer of bytes. */
#include "support/bytes/writer.h"

void writer_grow(byte_list *list, size_t room)
{
    while (list->capacity - list->count < room)
        list->items = array_double(list->items, &list->capacity, 1);
}

void writer_bytes(byte_list *list, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    writer_grow(list, size);
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
}
