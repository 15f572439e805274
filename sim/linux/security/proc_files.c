/* Prints a thread's credentials, or a zombie's. */
#include "sim/linux/security/proc_files.h"

#include <inttypes.h>

#include "sim/host/path_text.h"
#include "sim/linux/abi/state.h"
#include "sim/posix/base/credentials.h"

static const struct credentials *credentials_of_subject(const struct subject *subject)
{
    return subject->thread ? credentials_of(subject->thread) : credentials_of_process(subject->process);
}

static void print_ids(FILE *out, const char *label, const struct id_set *ids)
{
    fprintf(out, "%s:\t%u\t%u\t%u\t%u\n", label, ids->real, ids->effective, ids->saved, ids->file_system);
}

void procfs_print_identity(FILE *out, const struct subject *subject)
{
    const struct credentials *credentials = credentials_of_subject(subject);

    print_ids(out, "Uid", &credentials->user);
    print_ids(out, "Gid", &credentials->group);
    fputs("Groups:\t", out);
    for (size_t i = 0; i < credentials->group_count; i++)
        fprintf(out, "%s%u", i > 0 ? " " : "", credentials->groups[i]);
    fputs(" \n", out);
}

void procfs_print_privileges(FILE *out, const struct subject *subject)
{
    const struct credentials *credentials = credentials_of_subject(subject);
    const struct capability_sets *sets = &credentials->capabilities;
    struct seccomp_state seccomp =
        subject->thread ? linux_thread(subject->thread)->seccomp : (struct seccomp_state){ 0 };

    fprintf(out, "CapInh:\t%016" PRIx64 "\nCapPrm:\t%016" PRIx64 "\nCapEff:\t%016" PRIx64 "\n", sets->inheritable,
            sets->permitted, sets->effective);
    fprintf(out, "CapBnd:\t%016" PRIx64 "\nCapAmb:\t%016" PRIx64 "\n", sets->bounding, sets->ambient);
    fprintf(out, "NoNewPrivs:\t%d\nSeccomp:\t%d\nSeccomp_filters:\t%u\n", credentials->no_new_privileges, seccomp.mode,
            seccomp.filter_count);
}

bool procfs_may_show(const struct subject *subject, const char *name)
{
    static const char *const private[] = {
        "/auxv", "/cwd", "/environ", "/exe",  "/fd",    "/fdinfo",
        "/maps", "/mem", "/pagemap", "/root", "/smaps", "/smaps_rollup",
    };
    if (credentials_may_inspect(subject->reader, subject->process))
        return true;
    for (size_t i = 0; i < COUNT(private); i++)
        if (path_after(name, private[i]))
            return false;
    return true;
}
