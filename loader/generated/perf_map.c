/* Parses the lines of /tmp/perf-PID.map. */
#include "loader/generated/perf_map.h"

#include <ctype.h>
#include <errno.h>

#include "support/base/alloc.h"
#include "support/text/strings.h"

/* Reads a hexadecimal number, and moves `*text` past it and the blanks that must follow. */
static bool read_number(const char **text, uint64_t *number)
{
    char *end;

    errno = 0;
    *number = strtoull(*text, &end, 16);
    if (!isxdigit((unsigned char)**text) || errno != 0 || !isblank((unsigned char)*end))
        return false;
    *text = end + strspn(end, " \t");
    return true;
}

static void read_line(const char *line, size_t length, code_name_list *names)
{
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        length--;

    char *copy = alloc_printf("%.*s", (int)length, line);
    const char *next = skip_byte_order_mark(copy);
    uint64_t start, size;

    next += strspn(next, " \t");
    if (read_number(&next, &start) && read_number(&next, &size))
        code_names_add(names, start, size, (struct code_name){ .text = line + (next - copy), .length = strlen(next) });
    free(copy);
}

size_t perf_map_read(const char *text, size_t size, bool is_end_of_file, code_name_list *names)
{
    size_t taken = 0;

    for (const char *end; (end = memchr(text + taken, '\n', size - taken)); taken = end + 1 - text)
        read_line(text + taken, end - (text + taken), names);
    if (!is_end_of_file)
        return taken;
    read_line(text + taken, size - taken, names);
    return size;
}
