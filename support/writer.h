/* Builds bytes in order, as reader.h reads them. */
#pragma once

#include <stdint.h>

#include "support/array.h"

typedef ARRAY(uint8_t) byte_list;

void writer_bytes(byte_list *list, const void *bytes, size_t size);
void writer_uleb128(byte_list *list, uint64_t value);
