/* System calls that wait for a child. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/process/pidfd.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/process/wait.h"

enum {
    CHANGES = WEXITED | WSTOPPED | WCONTINUED,
    COMMON_OPTIONS = WNOHANG | __WNOTHREAD | __WALL,
};

/* A "clone" child is one that does not send SIGCHLD as it ends. __WCLONE waits only for those, and __WALL for any. */
static int await_child(struct thread *thread, struct child_search search, struct signal_info *info,
                       struct rusage *usage)
{
    search.skips_ordinary = (search.options & __WCLONE) && !(search.options & __WALL);
    search.takes_unusual = search.options & (__WCLONE | __WALL);
    return wait_for_child(thread, &search, info, usage);
}

static int status_word(const struct signal_info *info)
{
    switch (info->code) {
    case CLD_EXITED:
        return W_EXITCODE(info->status, 0);
    case CLD_STOPPED:
    case CLD_TRAPPED:
        return W_STOPCODE(signal_to_guest(info->status));
    case CLD_CONTINUED:
        return __W_CONTINUED;
    default:
        return W_EXITCODE(0, signal_to_guest(info->status));
    }
}

/* wait4 takes a child's ID, -1 for any child, a group's ID negated, or 0 for the caller's group. */
static struct child_search search_by_id(const struct process *caller, pid_t id, uint32_t options)
{
    if (id > 0)
        return (struct child_search){ P_PID, id, .options = options };
    if (id == -1)
        return (struct child_search){ P_ALL, .options = options };
    return (struct child_search){ P_PGID, id == 0 ? family_of(caller)->group_id : -id, .options = options };
}

static int64_t sys_wait4(struct thread *thread, const struct argument *arg)
{
    if (arg[2].value & ~(COMMON_OPTIONS | __WCLONE | WSTOPPED | WCONTINUED))
        return -EINVAL;
    if (arg[0].value == INT32_MIN) /* It cannot be negated to give a group's ID. */
        return -ESRCH;

    struct child_search search = search_by_id(thread->process, (pid_t)arg[0].value, arg[2].value | WEXITED);
    struct signal_info info = { 0 };
    int error = await_child(thread, search, &info, arg[3].data);
    if (info.process_id && arg[1].value)
        error = guest_write_uint(thread, arg[1].value, sizeof(int), status_word(&info));
    return error < 0 ? error : info.process_id;
}

static int64_t sys_waitid(struct thread *thread, const struct argument *arg)
{
    struct child_search search = { .kind = arg[0].value, .id = (pid_t)arg[1].value, .options = arg[3].value };
    /* The options must ask for some change. A process's ID must be positive, but a group's or a pidfd may be 0. */
    if ((search.options & ~(COMMON_OPTIONS | __WCLONE | CHANGES | WNOWAIT)) || !(search.options & CHANGES) ||
        search.kind > P_PIDFD || (search.kind != P_ALL && search.id < (search.kind == P_PID ? 1 : 0)))
        return -EINVAL;
    if (search.kind == P_PGID && search.id == 0)
        search.id = family_of(thread->process)->group_id;

    /* With a non-blocking pidfd, the call gives EAGAIN where it would have waited. */
    bool never_waits = false;
    if (search.kind == P_PIDFD) {
        const struct file *file = descriptor_file(thread->process, search.id);
        search.kind = P_PID;
        search.id = pidfd_process_id(file);
        if (search.id < 0)
            return search.id;
        never_waits = (file->flags & O_NONBLOCK) && !(search.options & WNOHANG);
        search.options |= never_waits ? WNOHANG : 0;
    }

    struct signal_info info = { 0 };
    int error = await_child(thread, search, &info, arg[4].data);
    if (error == 0 && never_waits && !info.process_id)
        return -EAGAIN;
    return error == 0 && arg[2].value ? signal_info_write(thread, arg[2].value, &info) : error;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(wait4,   sys_wait4,  INT(pid), POINTER(wstatus), HEX(options), OUT_OR_NULL(rusage, rusage_layout)),
    SYSCALL(waitpid, sys_wait4,  INT(pid), POINTER(wstatus), HEX(options)),
    SYSCALL(waitid,  sys_waitid, INT(idtype), INT(id), POINTER(infop), HEX(options),
                                 OUT_OR_NULL(rusage, rusage_layout)),
};
/* clang-format on */

const struct syscall_table wait_calls = { ROWS(rows) };
