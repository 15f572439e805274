/* The kind of file that stands for a process, and the calls that use it. */
#include "sim/linux/process/pidfd.h"

#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/procfs/lookup.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/signal/info.h"
#include "sim/posix/signal/send.h"

/* IDs are never used again, so the file needs only the ID, and no reference to the process. */
struct process_file {
    struct file file;
    pid_t id;
};

/* The file's process, or null once that has been waited for. */
static struct process *process_of(const struct file *file)
{
    return kernel_id_entry(file->kernel, pidfd_process_id(file))->process;
}

static unsigned pidfd_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    return !process_of(file) || family_of(process_of(file))->is_zombie ? POLLIN : 0;
}

static void pidfd_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    if (!pidfd_poll(thread, file, wanted))
        wait_on(thread, &family_of(process_of(file))->departures);
}

static const struct file_operations pidfd_operations = {
    .stat = file_stat_anonymous,
    .poll = pidfd_poll,
    .watch = pidfd_watch,
};

int pidfd_add(struct process *owner, pid_t id, int flags)
{
    struct file *file =
        file_create_anonymous(owner->kernel, &pidfd_operations, sizeof(struct process_file), O_RDWR | flags);
    ((struct process_file *)file)->id = id;
    return descriptor_add(owner, file, 0, true);
}

pid_t pidfd_process_id(const struct file *file)
{
    return file && file->operations == &pidfd_operations ? ((const struct process_file *)file)->id : -EBADF;
}

static int64_t sys_pidfd_open(struct thread *thread, const struct argument *arg)
{
    if (arg[0].value <= 0 || (arg[1].value & ~O_NONBLOCK))
        return -EINVAL;

    const struct process *process = kernel_find_process(thread, arg[0].value);
    /* kernel_find_process also takes the ID of any of a process's threads, which pidfd_open refuses. */
    if (!process || process->id != arg[0].value)
        return process ? -EINVAL : -ESRCH;
    return pidfd_add(thread->process, process->id, arg[1].value);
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
    struct signal_info info = signal_info_from(thread, (int)arg[1].value, SI_USER);
    pid_t id = addressee(thread, arg[0].file);
    if (id < 0)
        return id;
    if (info.number < 0 || info.number > SIGNAL_COUNT || arg[3].value != 0)
        return -EINVAL;

    int error = arg[2].value ? read_info(thread, arg[2].value, id, &info) : 0;
    if (error < 0)
        return error;

    struct process *process = kernel_id_entry(kernel_of(thread), id)->process;
    if (!process)
        return -ESRCH;
    return info.number ? signal_send_to_process(process, &info) : 0;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(pidfd_open,        sys_pidfd_open,        INT(pid), HEX(flags)),
    SYSCALL(pidfd_send_signal, sys_pidfd_send_signal, FD(pidfd), SIGNUM(sig), POINTER(info), HEX(flags)),
};
/* clang-format on */

const struct syscall_table pidfd_calls = { ROWS(rows) };
