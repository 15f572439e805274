/* Reads untrusted bytes in order. A read past the end gives zero and sets `failed`, so check once, after many reads. */
#pragma once

#include "support/base/bits.h"

struct reader {
    const uint8_t *next;
    size_t left; /* How many bytes remain at `next`. */
    bool failed;
};

/* Marks the reader as failed, with nothing left. */
void reader_fail(struct reader *reader);

/* Skips `size` bytes, and gives a reader of only those. */
struct reader reader_take(struct reader *reader, uint64_t size);

/* A copy of a reader that starts `offset` bytes further on. It has failed if there are not so many. */
static inline struct reader reader_from(struct reader reader, uint64_t offset)
{
    reader_take(&reader, offset);
    return reader;
}

uint64_t reader_uint(struct reader *reader, size_t size, bool big_endian);
uint64_t reader_uleb128(struct reader *reader);

/* Reads text that ends with a zero byte. Gives "" if the reader fails. */
const char *reader_string(struct reader *reader);
