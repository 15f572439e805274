/* Counts the host's mappings in /proc, but only once as many have been asked for as were left at the last count. */
#include "sim/os/pages/host_mappings.h"

#include <stdlib.h>

#include "sim/os/base/messages.h"
#include "sim/os/pages/vma.h"

enum {
    KEPT_FOR_SIM = 256,
    LEAST_TO_SPARE = 128,   /* With fewer left, the counts would come too often. */
    TAKEN_UNCOUNTED = 2048, /* Any host has as many, so a short run never counts. */
};

static size_t host_limit(void)
{
    FILE *in = fopen("/proc/sys/vm/max_map_count", "re");
    char text[32];
    size_t limit = in && fgets(text, sizeof text, in) ? strtoul(text, NULL, 10) : VMA_MAX_COUNT;

    if (in)
        fclose(in);
    return limit;
}

/* 0 if the host has no /proc. Its own refusal is then the only limit. */
static size_t host_count(void)
{
    FILE *in = fopen("/proc/self/maps", "re");
    size_t lines = 0;

    for (int byte; in && (byte = getc_unlocked(in)) != EOF;)
        lines += byte == '\n';
    if (in)
        fclose(in);
    return lines;
}

bool host_mappings_take(struct kernel *kernel, size_t count)
{
    size_t *spare = &kernel->host_mappings_to_spare; /* 0 only before the first call. */

    if (*spare == 0)
        *spare = TAKEN_UNCOUNTED;
    if (*spare <= count) {
        size_t limit = host_limit(), used = host_count() + KEPT_FOR_SIM;
        if (used + count + LEAST_TO_SPARE > limit) {
            kernel_warn(kernel,
                        "the host's limit of %zu mappings, which sim shares with all its guests, is reached, so calls "
                        "fail that would work on Linux; raise it with sysctl vm.max_map_count=1048576",
                        limit);
            kernel_add_outside_input(kernel, "the host's limit on mappings");
            return false;
        }
        *spare = limit - used;
    }
    *spare -= count;
    return true;
}

int host_mappings_explain(struct kernel *kernel, int error)
{
    if (error == -ENOMEM) {
        kernel_warn(kernel, "the host has refused memory that the program may have, so the call gives ENOMEM; see "
                            "ulimit -v and -d, and sysctl vm.max_map_count");
        kernel_add_outside_input(kernel, "the host's limits on memory");
    }
    return error;
}
