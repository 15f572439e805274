/* Reads integers and strings from untrusted bytes, with every bound checked. */
#include "support/bytes/reader.h"

#include <string.h>

void reader_fail(struct reader *reader)
{
    reader->failed = true;
    reader->left = 0;
}

struct reader reader_take(struct reader *reader, uint64_t size)
{
    if (size > reader->left) {
        reader_fail(reader);
        return *reader;
    }

    struct reader part = { reader->next, size, reader->failed };
    reader->next += size;
    reader->left -= size;
    return part;
}

uint64_t reader_uint(struct reader *reader, size_t size, bool big_endian)
{
    struct reader bytes = reader_take(reader, size);
    return read_uint(bytes.next, bytes.left, big_endian);
}

uint64_t reader_uleb128(struct reader *reader)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 64 && reader->left > 0; shift += 7) {
        uint8_t byte = *reader->next++;
        reader->left--;
        if (shift == 63 && byte > 1) /* The number has more than 64 bits. */
            break;
        value |= bits(byte, 6, 0) << shift;
        if (!bit(byte, 7))
            return value;
    }
    reader_fail(reader);
    return 0;
}

const char *reader_string(struct reader *reader)
{
    struct reader text = reader_take(reader, strnlen((const char *)reader->next, reader->left) + 1);
    return text.failed ? "" : (const char *)text.next;
}
