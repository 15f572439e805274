/* Quotes strings and bytes as C would. */
#include "sim/linux/strace/text.h"

#include <fcntl.h>
#include <inttypes.h>

#include <limits.h>

#include "sim/linux/abi/abi.h"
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

void strace_print_flags(FILE *out, enum abi_id abi, const struct guest_flags *table, uint32_t value)
{
    const char *separator = "";
    uint32_t unnamed = value;
    if (table == &open_flags && (value & O_ACCMODE) == O_RDONLY) { /* O_RDONLY is 0, so no row matches it. */
        fputs("O_RDONLY", out);
        separator = "|";
    }
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        if (flag_is_set(abi, flag, value)) {
            fprintf(out, "%s%s", separator, flag->name);
            unnamed &= ~flag->guest[abi];
            separator = "|";
        }
    }
    if (unnamed != 0 || !*separator)
        fprintf(out, "%s%#" PRIx32, separator, unnamed);
}
