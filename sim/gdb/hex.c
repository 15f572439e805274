/* Converts between bytes and hexadecimal text. */
#include "sim/gdb/hex.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

void gdb_write_hex(const void *bytes, size_t size, FILE *out)
{
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", ((const uint8_t *)bytes)[i]);
}

bool gdb_read_hex(const char *text, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
            return false;
        ((uint8_t *)bytes)[i] = strtoul((const char[]){ text[0], text[1], '\0' }, NULL, 16);
    }
    return true;
}
