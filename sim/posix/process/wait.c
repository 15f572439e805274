/* System calls that wait for a child. */
#include <sys/wait.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/process/pidfd.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/process/lifetime.h"
#include "sim/posix/base/usage.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/process/children.h"

enum {
    CHANGES = WEXITED | WSTOPPED | WCONTINUED,
    COMMON_OPTIONS = WNOHANG | __WNOTHREAD | __WALL,
};

struct child_search {
    idtype_t kind; /* P_ALL, P_PID or P_PGID. */
    pid_t id;
    uint32_t options;
};

static bool matches(const struct child_search *search, const struct process *child)
{
    bool is_clone = family_of(child)->exit_signal != SIGCHLD;
    if (!(search->options & __WALL) && is_clone != ((search->options & __WCLONE) != 0))
        return false;
    return search->kind == P_ALL || search->id == (search->kind == P_PID ? child->id : family_of(child)->group_id);
}

static bool has_news(const struct child_search *search, const struct process *child)
{
    if (child->has_ended)
        return family_of(child)->is_zombie && (search->options & WEXITED);
    int change = family_of(child)->job_change;
    return change && (search->options & (change == SIGCONT ? WCONTINUED : WSTOPPED));
}

static void take_news(struct process *child, uint32_t options, struct signal_info *info, struct rusage *usage)
{
    struct processor_use use = children_total_use(child), *total = &family_of(family_of(child)->parent)->children_use;
    *info = children_describe(child);
    if (usage)
        usage_report(child->kernel, &use, usage);
    if (options & WNOWAIT)
        return;
    family_of(child)->job_change = 0;
    if (family_of(child)->is_zombie) {
        total->cycles += use.cycles;
        total->kernel_cycles += use.kernel_cycles;
        total->host_nanoseconds += use.host_nanoseconds;
        process_free(child);
    }
}

/* Leaves `info` as it is if WNOHANG finds nothing. */
static int await_child(struct thread *thread, const struct child_search *search, struct signal_info *info,
                       struct rusage *usage)
{
    struct family *family = family_of(thread->process);
    bool has_match = false;

    for (struct list_link *link = family->children.first; link; link = link->next) {
        struct process *child = sibling_at(link);
        if (!matches(search, child))
            continue;
        if (has_news(search, child)) {
            take_news(child, search->options, info, usage);
            return 0;
        }
        has_match |= !family_of(child)->is_zombie;
    }
    if (!has_match || (search->options & WNOHANG))
        return has_match ? 0 : -ECHILD;
    wait_on(thread, &family->child_changes);
    return wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
}

static int status_word(const struct signal_info *info)
{
    switch (info->code) {
    case CLD_EXITED:
        return W_EXITCODE(info->status, 0);
    case CLD_STOPPED:
        return W_STOPCODE(info->status);
    case CLD_CONTINUED:
        return __W_CONTINUED;
    default:
        return W_EXITCODE(0, info->status);
    }
}

/* wait4 takes a child's ID, -1 for any child, a group's ID negated, or 0 for the caller's group. */
static struct child_search search_by_id(const struct process *caller, pid_t id, uint32_t options)
{
    if (id > 0)
        return (struct child_search){ P_PID, id, options };
    if (id == -1)
        return (struct child_search){ P_ALL, 0, options };
    return (struct child_search){ P_PGID, id == 0 ? family_of(caller)->group_id : -id, options };
}

static int64_t sys_wait4(struct thread *thread, const struct argument *arg)
{
    if (arg[2].value & ~(COMMON_OPTIONS | __WCLONE | WSTOPPED | WCONTINUED))
        return -EINVAL;
    if (arg[0].value == INT32_MIN)
        return -ESRCH;

    struct child_search search = search_by_id(thread->process, (pid_t)arg[0].value, arg[2].value | WEXITED);
    struct signal_info info = { 0 };
    int error = await_child(thread, &search, &info, arg[3].data);
    if (info.process_id && arg[1].value)
        error = guest_write_uint(thread, arg[1].value, sizeof(int), status_word(&info));
    return error < 0 ? error : info.process_id;
}

static int64_t sys_waitid(struct thread *thread, const struct argument *arg)
{
    struct child_search search = { .kind = arg[0].value, .id = (pid_t)arg[1].value, .options = arg[3].value };
    if ((search.options & ~(COMMON_OPTIONS | __WCLONE | CHANGES | WNOWAIT)) || !(search.options & CHANGES) ||
        search.kind > P_PIDFD || (search.kind != P_ALL && search.id < (search.kind == P_PID ? 1 : 0)))
        return -EINVAL;
    if (search.kind == P_PGID && search.id == 0)
        search.id = family_of(thread->process)->group_id;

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
    int error = await_child(thread, &search, &info, arg[4].data);
    if (error == 0 && never_waits && !info.process_id)
        return -EAGAIN;
    return error == 0 && arg[2].value ? signal_info_write(thread, arg[2].value, &info) : error;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(wait4,   sys_wait4,  ARG_INT, ARG_POINTER, ARG_HEX, ARG_OUT_OR_NULL(rusage_layout)),
    SYSCALL(waitpid, sys_wait4,  ARG_INT, ARG_POINTER, ARG_HEX),
    SYSCALL(waitid,  sys_waitid, ARG_INT, ARG_INT, ARG_POINTER, ARG_HEX, ARG_OUT_OR_NULL(rusage_layout)),
};
/* clang-format on */

const struct syscall_area wait_calls = { rows, COUNT(rows) };
