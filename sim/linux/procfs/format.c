/* Prints sizes, times and the names of files. */
#include "sim/linux/procfs/format.h"

#include "sim/linux/abi/abi.h"

void procfs_print_size(FILE *out, const char *label, uint64_t bytes)
{
    fprintf(out, "%s%8ju kB\n", label, (uintmax_t)(bytes >> 10));
}

const char *procfs_file_name(const char *path)
{
    /* A file with no name is shown as Linux shows one from memfd_create. */
    return path && path[0] ? path : "/memfd: (deleted)";
}

void procfs_print_host_file(FILE *out, const char *path)
{
    FILE *host = fopen(path, "re");
    for (int byte; host && (byte = fgetc(host)) != EOF;)
        fputc(byte, out);
    if (host)
        fclose(host);
}

uint64_t procfs_ticks(uint64_t nanoseconds)
{
    return nanoseconds / NANOSECONDS_PER_TICK;
}
