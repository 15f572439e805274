/* Adds job control and prompts to the reads and writes of a stream. */
#include "sim/posix/io/device.h"

#include "sim/os/base/messages.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/io/repeatable_stream.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/tty/job_control.h"
#include "sim/posix/tty/terminal.h"

static int64_t device_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    if (!file->is_terminal)
        return stream_read(thread, file, bytes, size, offset);

    kernel_add_outside_input(kernel_of(thread), "a terminal's input");
    unflushed_show_prompt(thread->process);
    int64_t result = job_control_check_read(thread, file);
    if (result == 0)
        result = stream_read(thread, file, bytes, size, offset);
    return result == -EAGAIN ? terminal_await_input(thread, file) : result;
}

static int64_t device_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    int64_t result = stream_write(thread, file, bytes, size, offset);
    if (result > 0 && file->is_terminal)
        job_control_on_typing(file, bytes, result);
    return result;
}

const struct file_operations device_operations = {
    .read = device_read,
    .write = device_write,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .poll = stream_poll,
    .watch = stream_watch,
    .close = job_control_on_close,
    .is_host_file = true,
};

const struct file_operations typed_input_operations = {
    .read = device_read,
    .stat = file_stat_pipe,
    .poll = repeatable_poll,
    .watch = repeatable_watch,
};
