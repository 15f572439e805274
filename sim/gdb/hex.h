/* Bytes as pairs of hexadecimal digits, which is how GDB's packets carry data. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Writes two digits for each byte. */
void gdb_write_hex(const void *bytes, size_t size, FILE *out);
/* Reads `size` bytes. Returns false unless the text starts with that many pairs of digits. */
bool gdb_read_hex(const char *text, void *bytes, size_t size);
