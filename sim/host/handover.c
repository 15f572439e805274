/* Reads sim's own arguments and auxiliary vector, as Linux's Documentation/admin-guide/binfmt-misc.rst has them. */
#include "sim/host/handover.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/auxv.h>

#include "sim/host/inheritance.h"

enum {
    PRESERVES_ARGV0 = 1 << 0, /* In AT_FLAGS, since Linux 5.12. */
};

/* Before Linux 5.12 only the name of the link that was registered, such as Debian's aarch64-binfmt-P, could tell. */
static bool has_flag_p(const char *own_name)
{
    return (getauxval(AT_FLAGS) & PRESERVES_ARGV0) || fnmatch("*-binfmt-P", own_name, 0) == 0;
}

/* The kernel uses the lowest free number, which may be a closed standard stream's. The program must not inherit it. */
static int take_descriptor(void)
{
    errno = 0;
    int given = (int)getauxval(AT_EXECFD);
    return errno == ENOENT ? -1 : inheritance_keep_apart(given);
}

/* AT_EXECFN is what was executed. A script's name is also among the arguments, after those of its `#!` line. */
static const char *find_script(char *const *arguments)
{
    const char *executed = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */

    for (size_t i = 0; i < 2 && arguments[i]; i++)
        if (strcmp(arguments[i], executed) == 0)
            return arguments[i];
    return NULL;
}

bool handover_receive(struct kernel_handover *handover, int argc, char **argv)
{
    if (argc < 2)
        return false;

    bool preserves_argv0 = has_flag_p(argv[0]);
    int program_fd = take_descriptor();
    if (!preserves_argv0 && program_fd < 0)
        return false;

    *handover = (struct kernel_handover){
        .words = argv + 1,
        .program_fd = program_fd,
        .gives_privileges = getauxval(AT_SECURE) != 0,
    };
    if (preserves_argv0 && argc > 2) {
        handover->first_argument = argv[2];
        argv[2] = argv[1];
        handover->words++;
    }
    handover->script = find_script(handover->words + 1);
    return true;
}
