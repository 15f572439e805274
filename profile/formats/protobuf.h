/* Writes the few kinds of Protocol Buffers field that pprof's format has. A zeroed message is empty. */
#pragma once

#include "support/bytes/writer.h"

typedef byte_list protobuf;

/* Writes a number with no field number, as in a packed list. */
void protobuf_put_varint(protobuf *message, uint64_t value);
void protobuf_put_number(protobuf *message, unsigned field, uint64_t value);
void protobuf_put_bytes(protobuf *message, unsigned field, const void *bytes, size_t size);
/* Writes one message as a field of another, and empties it so that it can be used again. */
void protobuf_put_message(protobuf *message, unsigned field, protobuf *inner);
