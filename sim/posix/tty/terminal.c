/* Passes ioctl requests to the host, and times a terminal's reads. */
#include "sim/posix/tty/terminal.h"

#include <termios.h>

#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/tty/job_control.h"

int64_t terminal_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    if (job_control_handles(call->request))
        return job_control_ioctl(thread, file, call);
    if (call->direction == IOCTL_VALUE)
        return host_result(ioctl(file->host_fd, call->request, call->value));
    if (!call->operand)
        return -EFAULT;
    if (call->request == TIOCSWINSZ)
        job_control_on_resize(file, call->operand);
    return ioctl(file->host_fd, call->request, call->operand) == 0 ? 0 : -errno;
}

/* Outside canonical mode and with a VMIN of 0, a read gives up after VTIME tenths of a second. */
int terminal_await_input(struct thread *thread, struct file *file)
{
    struct termios settings;
    if (tcgetattr(file->host_fd, &settings) != 0 || (settings.c_lflag & ICANON) || settings.c_cc[VMIN] > 0)
        return -EAGAIN;

    uint64_t deadline = wait_deadline(thread, (uint64_t)settings.c_cc[VTIME] * (NANOSECONDS_PER_SECOND / 10));
    if (wait_is_over(thread, deadline))
        return 0;
    file_watch(thread, file, POLLIN);
    return file->flags & O_NONBLOCK ? -EAGAIN : wait_park(thread, deadline, WAIT_RESTARTS);
}
