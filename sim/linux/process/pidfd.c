/* The kind of file that stands for a process, and the calls that use it. */
#include "sim/linux/process/pidfd.h"

#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/procfs/lookup.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/signal/broadcast.h"
#include "sim/posix/signal/info.h"
#include "sim/posix/signal/send.h"

/* From Linux 6.9. */
enum {
    PIDFD_THREAD = O_EXCL, /* The file stands for one thread. */

    /* Who gets the signal of pidfd_send_signal. */
    PIDFD_SIGNAL_THREAD = 1,
    PIDFD_SIGNAL_THREAD_GROUP = 2,
    PIDFD_SIGNAL_PROCESS_GROUP = 4,
};

/* IDs are never used again, so the file needs only the ID, and no reference to the process. */
struct process_file {
    struct file file;
    pid_t id;
};

/* The process that the ID is of, or that has a thread with it. Null once that has been waited for, or has ended. */
static struct process *process_with(const struct kernel *kernel, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel, id);
    return entry->thread ? entry->thread->process : entry->process;
}

struct process *pidfd_process(const struct file *file)
{
    return process_with(file->kernel, pidfd_process_id(file));
}

static unsigned pidfd_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    return !pidfd_process(file) || family_of(pidfd_process(file))->is_zombie ? POLLIN : 0;
}

static void pidfd_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    if (!pidfd_poll(thread, file, wanted))
        wait_on(thread, &family_of(pidfd_process(file))->departures);
}

static void pidfd_describe(const struct file *file, FILE *out)
{
    fprintf(out, "Pid:\t%d\n", pidfd_process(file) ? pidfd_process_id(file) : -1);
}

static const struct file_operations pidfd_operations = {
    .stat = file_stat_anonymous,
    .poll = pidfd_poll,
    .watch = pidfd_watch,
    .describe = pidfd_describe,
};

int pidfd_add(struct process *owner, pid_t id, int flags)
{
    struct file *file =
        file_create_anonymous(owner->kernel, &pidfd_operations, sizeof(struct process_file), O_RDWR | flags);
    ((struct process_file *)file)->id = id;
    file->flags |= flags & PIDFD_THREAD;
    return descriptor_add(owner, file, 0, true);
}

pid_t pidfd_process_id(const struct file *file)
{
    return file && file->operations == &pidfd_operations ? ((const struct process_file *)file)->id : -EBADF;
}

static int64_t sys_pidfd_open(struct thread *thread, const struct argument *arg)
{
    if (arg[0].value <= 0 || (arg[1].value & ~(O_NONBLOCK | PIDFD_THREAD)))
        return -EINVAL;

    const struct process *process = kernel_find_process(thread, arg[0].value);
    if (!process)
        return -ESRCH;
    /* kernel_find_process also takes the ID of any of a process's threads. */
    if (process->id != arg[0].value && !(arg[1].value & PIDFD_THREAD))
        return -EINVAL;
    return pidfd_add(thread->process, (pid_t)arg[0].value, (int)arg[1].value);
}

static int64_t sys_pidfd_getfd(struct thread *thread, const struct argument *arg)
{
    if (arg[2].value != 0)
        return -EINVAL;
    if (pidfd_process_id(arg[0].file) < 0)
        return -EBADF;

    const struct process *process = pidfd_process(arg[0].file);
    if (!process || process->has_ended)
        return -ESRCH;
    if (!credentials_may_inspect(thread, process))
        return -EPERM;

    struct file *file = descriptor_file(process, arg[1].value);
    return file ? descriptor_add(thread->process, file_retain(file), 0, true) : -EBADF;
}

/* For sending signals, an open /proc/PID does as well as a pidfd. */
static pid_t addressee(struct thread *thread, const struct file *file)
{
    struct subject subject;
    const struct virtual_file *row = file->path ? procfs_find(thread, file->path, &subject) : NULL;
    bool is_process_directory = row && subject.process && !subject.is_task && row->name[0] == '\0';

    return is_process_directory ? subject.process->id : pidfd_process_id(file);
}

/* Unlike rt_sigqueueinfo, this call wants si_signo, the first member, to agree with the number in `info`. */
static int read_info(const struct thread *thread, uint64_t address, pid_t receiver, struct signal_info *info)
{
    int number = 0;
    if (guest_read_struct(thread, address, &int_layout, &number) < 0)
        return -EFAULT;
    return signal_to_host(number) == info->number ? signal_info_read(thread, address, info->number, receiver, info)
                                                  : -EINVAL;
}

static int64_t sys_pidfd_send_signal(struct thread *thread, const struct argument *arg)
{
    int64_t usual_scope = arg[0].file->flags & PIDFD_THREAD ? PIDFD_SIGNAL_THREAD : PIDFD_SIGNAL_THREAD_GROUP;
    int64_t scope = arg[3].value ? arg[3].value : usual_scope;
    struct signal_info info =
        signal_info_from(thread, (int)arg[1].value, scope == PIDFD_SIGNAL_THREAD ? SI_TKILL : SI_USER);
    pid_t id = addressee(thread, arg[0].file);
    if (id < 0)
        return id;
    if (info.number < 0 || info.number > SIGNAL_COUNT || scope > PIDFD_SIGNAL_PROCESS_GROUP || !is_power_of_two(scope))
        return -EINVAL;

    int error = arg[2].value ? read_info(thread, arg[2].value, scope == PIDFD_SIGNAL_PROCESS_GROUP ? 0 : id, &info) : 0;
    if (error < 0)
        return error;
    if (scope == PIDFD_SIGNAL_PROCESS_GROUP)
        return signal_kill(thread, -id, &info);

    struct thread *target = kernel_find_thread(thread, id);
    if (scope == PIDFD_SIGNAL_THREAD && target)
        return signal_send_to_thread_or_probe(thread, target, &info);
    return signal_send_or_probe(thread, process_with(kernel_of(thread), id), &info);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(pidfd_open,        sys_pidfd_open,        INT(pid), HEX(flags)),
    SYSCALL(pidfd_getfd,       sys_pidfd_getfd,       FD(pidfd), INT(targetfd), HEX(flags)),
    SYSCALL(pidfd_send_signal, sys_pidfd_send_signal, FD(pidfd), SIGNUM(sig), POINTER(info), HEX(flags)),
};
/* clang-format on */

const struct syscall_table pidfd_calls = { ROWS(rows) };
