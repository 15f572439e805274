/* The table of features that sim leaves out. */
#include "sim/linux/syscall/absent.h"

#include <sched.h>

#include "sim/os/base/messages.h"
#include "sim/posix/base/credentials.h"

#define NAMESPACES "namespaces"

struct feature {
    const char *name;
    int error;
    const enum syscall_name *calls; /* Ending with CALL_COUNT. */
};

/* clang-format off */
#define FEATURE(name, error, ...) { name, error, (const enum syscall_name[]){ __VA_ARGS__, CALL_COUNT } }

static const struct feature features[] = {
    /* Options of the kernel's build. */
    FEATURE("io_uring",                  ENOSYS, CALL_io_uring_setup, CALL_io_uring_enter, CALL_io_uring_register),
    FEATURE("bpf",                       ENOSYS, CALL_bpf),
    FEATURE("userfaultfd",               ENOSYS, CALL_userfaultfd),
    FEATURE("fanotify",                  ENOSYS, CALL_fanotify_init, CALL_fanotify_mark),
    FEATURE("Landlock",                  ENOSYS, CALL_landlock_create_ruleset, CALL_landlock_add_rule,
                                                 CALL_landlock_restrict_self),
    FEATURE("security modules (LSM)",    ENOSYS, CALL_lsm_get_self_attr, CALL_lsm_set_self_attr, CALL_lsm_list_modules),
    FEATURE("keyrings",                  ENOSYS, CALL_add_key, CALL_request_key, CALL_keyctl),
    FEATURE("kernel modules",            ENOSYS, CALL_init_module, CALL_finit_module, CALL_delete_module),
    FEATURE("kexec",                     ENOSYS, CALL_kexec_load, CALL_kexec_file_load),
    FEATURE("swap space",                ENOSYS, CALL_swapon, CALL_swapoff),
    FEATURE("disk quotas",               ENOSYS, CALL_quotactl, CALL_quotactl_fd),
    FEATURE("process accounting",        ENOSYS, CALL_acct),
    FEATURE("file handles",              ENOSYS, CALL_name_to_handle_at, CALL_open_by_handle_at),
    FEATURE("NUMA",                      ENOSYS, CALL_migrate_pages, CALL_move_pages, CALL_set_mempolicy_home_node),
    FEATURE("memfd_secret",              ENOSYS, CALL_memfd_secret),
    FEATURE("shadow stacks",             ENOSYS, CALL_map_shadow_stack),
    FEATURE("kcmp",                      ENOSYS, CALL_kcmp),
    FEATURE("statmount and listmount",   ENOSYS, CALL_statmount, CALL_listmount),

    /* What every kernel has, and refuses to an ordinary user. */
    FEATURE("mounting",                  EPERM,  CALL_mount, CALL_umount, CALL_umount2, CALL_pivot_root, CALL_fsopen,
                                                 CALL_fsconfig, CALL_fsmount, CALL_fspick, CALL_move_mount,
                                                 CALL_mount_setattr, CALL_open_tree, CALL_open_tree_attr),
    FEATURE("chroot",                    EPERM,  CALL_chroot),
    FEATURE("naming the machine",        EPERM,  CALL_sethostname, CALL_setdomainname),
    FEATURE("the kernel's log",          EPERM,  CALL_syslog),
    FEATURE("reboot",                    EPERM,  CALL_reboot),
    FEATURE("vhangup",                   EPERM,  CALL_vhangup),

    /* No descriptor is one for a namespace. */
    FEATURE(NAMESPACES,                  EINVAL, CALL_setns),
};
/* clang-format on */

/* A feature that fails in several ways is still named only once, with the first error. */
static int refuse(const struct thread *thread, const char *feature, int error)
{
    struct kernel *kernel = kernel_of(thread);
    char start[64];

    snprintf(start, sizeof start, "there is no support for %s;", feature);
    ARRAY_FOR_EACH (warning, &kernel->warnings)
        if (strncmp(*warning, start, strlen(start)) == 0)
            return -error;
    kernel_warn(kernel, "%s the program gets %s", start, strerrorname_np(error));
    return -error;
}

int absent_call(const struct thread *thread, enum syscall_name name)
{
    for (const struct feature *feature = features; feature < features + COUNT(features); feature++)
        for (const enum syscall_name *call = feature->calls; *call != CALL_COUNT; call++)
            if (*call == name)
                return refuse(thread, feature->name, feature->error);
    return 0;
}

/*
 * Linux first makes the user namespace, which needs no privilege. Then it checks the privilege for the others, and only
 * then finds that it lacks them. Every kernel has mount namespaces, so one of those can only be forbidden.
 */
int absent_namespaces(const struct thread *thread, uint64_t flags)
{
    const uint64_t optional =
        CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWTIME;

    if ((flags & CLONE_NEWUSER) || ((flags & optional) && thread_is_capable(thread, CAP_SYS_ADMIN)))
        return refuse(thread, NAMESPACES, EINVAL);
    return flags & (optional | CLONE_NEWNS) ? refuse(thread, NAMESPACES, EPERM) : 0;
}
