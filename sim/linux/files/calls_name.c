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
    SYSCALL(mkdir,      sys_mkdirat,    IMPLIED(dirfd, AT_FDCWD), STRING(pathname), MODE(mode)),
    SYSCALL(mkdirat,    sys_mkdirat,    DIRFD(dirfd), STRING(pathname), MODE(mode)),
    SYSCALL(mknod,      sys_mknodat,    IMPLIED(dirfd, AT_FDCWD), STRING(pathname), MODE(mode), HEX(dev)),
    SYSCALL(mknodat,    sys_mknodat,    DIRFD(dirfd), STRING(pathname), MODE(mode), HEX(dev)),
    SYSCALL(symlink,    sys_symlinkat,  STRING(target), IMPLIED(newdirfd, AT_FDCWD), STRING(linkpath)),
    SYSCALL(symlinkat,  sys_symlinkat,  STRING(target), DIRFD(newdirfd), STRING(linkpath)),
    SYSCALL(link,       sys_linkat,     IMPLIED(olddirfd, AT_FDCWD), STRING(oldpath), IMPLIED(newdirfd, AT_FDCWD),
                                        STRING(newpath), IMPLIED(flags, 0)),
    SYSCALL(linkat,     sys_linkat,     DIRFD(olddirfd), STRING(oldpath), DIRFD(newdirfd), STRING(newpath), HEX(flags)),
    SYSCALL(unlink,     sys_unlinkat,   IMPLIED(dirfd, AT_FDCWD), STRING(pathname), IMPLIED(flags, 0)),
    SYSCALL(rmdir,      sys_unlinkat,   IMPLIED(dirfd, AT_FDCWD), STRING(pathname), IMPLIED(flags, AT_REMOVEDIR)),
    SYSCALL(unlinkat,   sys_unlinkat,   DIRFD(dirfd), STRING(pathname), HEX(flags)),
    SYSCALL(rename,     sys_renameat,   IMPLIED(olddirfd, AT_FDCWD), STRING(oldpath), IMPLIED(newdirfd, AT_FDCWD),
                                        STRING(newpath), IMPLIED(flags, 0)),
    SYSCALL(renameat,   sys_renameat,   DIRFD(olddirfd), STRING(oldpath), DIRFD(newdirfd), STRING(newpath),
                                        IMPLIED(flags, 0)),
    SYSCALL(renameat2,  sys_renameat,   DIRFD(olddirfd), STRING(oldpath), DIRFD(newdirfd), STRING(newpath), HEX(flags)),
    SYSCALL(readlink,   sys_readlinkat, IMPLIED(dirfd, AT_FDCWD), STRING(pathname), BYTES_OUT(buf), SIZE(bufsiz)),
    SYSCALL(readlinkat, sys_readlinkat, DIRFD(dirfd), STRING(pathname), BYTES_OUT(buf), SIZE(bufsiz)),
    SYSCALL(getcwd,     sys_getcwd,     BYTES_OUT(buf), SIZE(size)),
    SYSCALL(chdir,      sys_chdir,      STRING(path)),
    SYSCALL(fchdir,     sys_fchdir,     ANY_FD(fd)),
    SYSCALL(umask,      sys_umask,      MODE(mask)),
};
/* clang-format on */

const struct syscall_table name_calls = { ROWS(rows) };
