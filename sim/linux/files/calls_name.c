/* System calls that add, remove and follow names, and that set the directory from which they start. */
#include "sim/linux/syscall/row.h"
#include "sim/posix/fs/names.h"

static int64_t sys_mkdirat(struct thread *thread, const struct argument *arg)
{
    return names_make_node(thread, path_argument(arg, 0), S_IFDIR | (arg[2].value & ALLPERMS), 0);
}

static int64_t sys_mknodat(struct thread *thread, const struct argument *arg)
{
    return S_ISDIR(arg[2].value) ? -EPERM : names_make_node(thread, path_argument(arg, 0), arg[2].value, arg[3].value);
}

static int64_t sys_symlinkat(struct thread *thread, const struct argument *arg)
{
    return names_make_symlink(thread, arg[0].text, path_argument(&arg[1], 0));
}

static int64_t sys_linkat(struct thread *thread, const struct argument *arg)
{
    return names_link(thread, path_argument(arg, arg[4].value), path_argument(&arg[2], 0));
}

static int64_t sys_unlinkat(struct thread *thread, const struct argument *arg)
{
    return names_remove(thread, path_argument(arg, arg[2].value));
}

static int64_t sys_renameat(struct thread *thread, const struct argument *arg)
{
    return names_rename(thread, path_argument(arg, 0), path_argument(&arg[2], 0), arg[4].value);
}

static int64_t sys_readlinkat(struct thread *thread, const struct argument *arg)
{
    return names_read_link(thread, path_argument(arg, 0), arg[2].data, arg[3].value);
}

static int64_t sys_getcwd(struct thread *thread, const struct argument *arg)
{
    return names_current_directory(thread, arg[0].data, arg[1].value);
}

static int64_t sys_chdir(struct thread *thread, const struct argument *arg)
{
    return names_change_directory(thread, AT_FDCWD, arg[0].text);
}

static int64_t sys_fchdir(struct thread *thread, const struct argument *arg)
{
    return names_change_directory(thread, (int)arg[0].value, ".");
}

static int64_t sys_umask(struct thread *thread, const struct argument *arg)
{
    mode_t old = context_of(thread->process)->umask;
    context_of(thread->process)->umask = arg[0].value & ACCESSPERMS;
    return old;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(mkdir,      sys_mkdirat,    ARG_PATH, ARG_MODE),
    SYSCALL(mkdirat,    sys_mkdirat,    ARG_AT_PATH, ARG_MODE),
    SYSCALL(mknod,      sys_mknodat,    ARG_PATH, ARG_MODE, ARG_HEX),
    SYSCALL(mknodat,    sys_mknodat,    ARG_AT_PATH, ARG_MODE, ARG_HEX),
    SYSCALL(symlink,    sys_symlinkat,  ARG_STRING, ARG_PATH),
    SYSCALL(symlinkat,  sys_symlinkat,  ARG_STRING, ARG_AT_PATH),
    SYSCALL(link,       sys_linkat,     ARG_PATH, ARG_PATH, IMPLIED(0)),
    SYSCALL(linkat,     sys_linkat,     ARG_AT_PATH, ARG_AT_PATH, ARG_HEX),
    SYSCALL(unlink,     sys_unlinkat,   ARG_PATH, IMPLIED(0)),
    SYSCALL(rmdir,      sys_unlinkat,   ARG_PATH, IMPLIED(AT_REMOVEDIR)),
    SYSCALL(unlinkat,   sys_unlinkat,   ARG_AT_PATH, ARG_HEX),
    SYSCALL(rename,     sys_renameat,   ARG_PATH, ARG_PATH, IMPLIED(0)),
    SYSCALL(renameat,   sys_renameat,   ARG_AT_PATH, ARG_AT_PATH, IMPLIED(0)),
    SYSCALL(renameat2,  sys_renameat,   ARG_AT_PATH, ARG_AT_PATH, ARG_HEX),
    SYSCALL(readlink,   sys_readlinkat, ARG_PATH, ARG_BYTES_OUT),
    SYSCALL(readlinkat, sys_readlinkat, ARG_AT_PATH, ARG_BYTES_OUT),
    SYSCALL(getcwd,     sys_getcwd,     ARG_BYTES_OUT),
    SYSCALL(chdir,      sys_chdir,      ARG_STRING),
    SYSCALL(fchdir,     sys_fchdir,     ARG_ANY_FILE),
    SYSCALL(umask,      sys_umask,      ARG_MODE),
};
/* clang-format on */

const struct syscall_table name_calls = { rows, COUNT(rows) };
