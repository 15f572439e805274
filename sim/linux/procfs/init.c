/* init belongs to root, leads its own session, has no memory, and always sleeps. */
#include "sim/linux/procfs/process.h"

/* The 52 fields of proc(5), ten to a line. */
#define INIT_STAT                \
    "1 (init) S 0 1 1 0 -1 0 0 " \
    "0 0 0 0 0 0 0 20 0 1 "      \
    "0 0 0 0 0 0 0 0 0 0 "       \
    "0 0 0 0 0 0 0 0 0 0 "       \
    "0 0 0 0 0 0 0 0 0 0 "       \
    "0 0\n"

#define INIT_STATUS                                                                   \
    "Name:\tinit\nState:\tS (sleeping)\nTgid:\t1\nPid:\t1\nPPid:\t0\nTracerPid:\t0\n" \
    "Uid:\t0\t0\t0\t0\nGid:\t0\t0\t0\t0\nThreads:\t1\n"

static void print_arguments(FILE *out, const struct subject *subject)
{
    static const char arguments[] = "/sbin/init";

    (void)subject;
    fwrite(arguments, 1, sizeof arguments, out);
}

/* clang-format off */
const struct virtual_file init_files[] = {
    { "",         .mode = VIRTUAL_DIRECTORY },
    { "/cgroup",  VIRTUAL_TEXT, .text = "0::/\n" },
    { "/cmdline", VIRTUAL_TEXT, .print = print_arguments },
    { "/comm",    VIRTUAL_TEXT, .text = "init\n" },
    { "/stat",    VIRTUAL_TEXT, .text = INIT_STAT },
    { "/statm",   VIRTUAL_TEXT, .text = "0 0 0 0 0 0 0\n" },
    { "/status",  VIRTUAL_TEXT, .text = INIT_STATUS },
    { NULL },
};
/* clang-format on */
