#include "support/writer.h"

void writer_bytes(byte_list *list, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *ARRAY_PUSH(list) = ((const uint8_t *)bytes)[i];
}

void writer_uleb128(byte_list *list, uint64_t value)
{
    const uint8_t more_follows = 0x80;

    for (; value >= more_follows; value >>= 7)
        *ARRAY_PUSH(list) = value | more_follows;
    *ARRAY_PUSH(list) = value;
}
