/* Reads the numbers in names, and prints sizes, times and the names of files. */
#include "sim/linux/procfs/format.h"

#include <ctype.h>

#include "sim/linux/abi/abi.h"
#include "support/text/strings.h"

int procfs_take_number(const char **path, const char *prefix)
{
    const char *digits = starts_with(*path, prefix) ? *path + strlen(prefix) : "";
    if (!isdigit(digits[0]) || (digits[0] == '0' && isdigit(digits[1])))
        return -1;

    char *end;
    long number = strtol(digits, &end, 10);
    if ((*end != '\0' && *end != '/') || number > INT32_MAX)
        return -1;
    *path = end;
    return (int)number;
}

void procfs_print_size(FILE *out, const char *label, uint64_t bytes)
{
    fprintf(out, "%s%8ju kB\n", label, (uintmax_t)(bytes >> 10));
}

const char *procfs_file_name(const char *path)
{
    /* A file with no name is shown as Linux shows one from memfd_create. */
    return path && path[0] ? path : "/memfd: (deleted)";
}

bool procfs_print_host_file(FILE *out, const char *path)
{
    FILE *host = fopen(path, "re");
    if (!host)
        return false;
    for (int byte; (byte = fgetc(host)) != EOF;)
        fputc(byte, out);
    fclose(host);
    return true;
}

uint64_t procfs_ticks(uint64_t nanoseconds)
{
    return nanoseconds / NANOSECONDS_PER_TICK;
}
