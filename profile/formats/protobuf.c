/* The wire format of Protocol Buffers: a field is a varint with its number and type, and then its value. */
#include "profile/formats/protobuf.h"

enum {
    WIRE_VARINT = 0,
    WIRE_LENGTH = 2,
    WIRE_TYPE_BITS = 3,
};

void protobuf_put_varint(protobuf *message, uint64_t value)
{
    writer_uleb128(message, value);
}

void protobuf_put_number(protobuf *message, unsigned field, uint64_t value)
{
    protobuf_put_varint(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
    protobuf_put_varint(message, value);
}

void protobuf_put_bytes(protobuf *message, unsigned field, const void *bytes, size_t size)
{
    protobuf_put_varint(message, field << WIRE_TYPE_BITS | WIRE_LENGTH);
    protobuf_put_varint(message, size);
    writer_bytes(message, bytes, size);
}

void protobuf_put_message(protobuf *message, unsigned field, protobuf *inner)
{
    protobuf_put_bytes(message, field, inner->items, inner->count);
    inner->count = 0;
}
