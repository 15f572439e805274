/* Quotes strings and bytes as C would. */
#include "sim/linux/strace/text.h"

#include <limits.h>

#include "sim/os/abi/marshal.h"

enum {
    MAX_BYTES_SHOWN = 32,
};

static void print_quoted(FILE *out, const uint8_t *bytes, size_t size)
{
    fputc('"', out);
    for (const uint8_t *byte = bytes; byte < bytes + size; byte++) {
        if (*byte == '\n')
            fputs("\\n", out);
        else if (*byte == '"' || *byte == '\\')
            fprintf(out, "\\%c", *byte);
        else if (*byte < ' ' || *byte > '~')
            fprintf(out, "\\x%02x", *byte);
        else
            fputc(*byte, out);
    }
    fputc('"', out);
}

bool strace_print_string(FILE *out, const struct thread *thread, uint64_t address)
{
    char text[PATH_MAX];
    int length = guest_read_string(thread, address, text, sizeof text);
    if (length >= 0)
        print_quoted(out, (const uint8_t *)text, length);
    return length >= 0;
}

bool strace_print_bytes(FILE *out, const struct thread *thread, uint64_t address, uint64_t size)
{
    uint8_t bytes[MAX_BYTES_SHOWN];
    if (guest_read(thread, address, bytes, MIN(size, sizeof bytes)) < 0)
        return false;
    print_quoted(out, bytes, MIN(size, sizeof bytes));
    fputs(size > sizeof bytes ? "..." : "", out);
    return true;
}
