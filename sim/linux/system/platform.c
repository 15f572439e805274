/* The tables of operations through which sim/os and sim/posix reach Linux. */
#include "sim/linux/system/platform.h"

#include "sim/linux/abi/abi.h"
#include "sim/linux/process/futex.h"
#include "sim/linux/program/arm_helpers.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/run/platform.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/process/children.h"
#include "sim/posix/process/launch.h"
#include "sim/posix/signal/from_host.h"
#include "sim/posix/signal/interval_timer.h"
#include "sim/posix/system/kernel.h"

static void free_thread(struct thread *thread)
{
    futex_stop_waiting(thread);
    posix_free_thread(thread);
}

static void free_kernel(struct kernel *kernel)
{
    posix_free_kernel(kernel);
    syscall_index_destroy(linux_kernel(kernel)->syscalls);
}

static const char *call_name(const struct thread *thread)
{
    return syscall_numbers[linux_thread(thread)->call.row->name].name;
}

static const struct system_operations system_operations = {
    .kernel_size = sizeof(struct linux_kernel),
    .process_size = sizeof(struct linux_process),
    .thread_size = sizeof(struct linux_thread),

    .switch_to = arm_helpers_publish_thread_pointer,
    .deliver_pending = posix_deliver_pending,
    .processor_time_allowed = interval_timers_allowance,
    .begin_call = syscall_begin,
    .retry_call = syscall_attempt,
    .is_interrupted = posix_is_interrupted,
    .handle_fault = signal_raise_fault,

    .process_ending = posix_process_ending,
    .thread_leaving = futex_release_all,
    .free_thread = free_thread,
    .process_ended = children_make_zombie,
    .free_process = posix_free_process,
    .free_kernel = free_kernel,

    .start = from_host_listen,
    .forward_host_events = from_host_forward,
    .await_host_event = from_host_await,
    .on_work = claims_note_work,
    .on_idle = claims_note_sleep,

    .call_name = call_name,
    .describe_thread = posix_describe_thread,
    .send_signal = signal_send,
};

static const struct posix_operations posix_operations = {
    .clock_ticks_per_second = CLOCK_TICKS_PER_SECOND,
};

struct platform *linux_create(const struct program_options *options, const struct guest *guest, struct engine *engine,
                              struct catalog *catalog, struct image *program, struct error *err)
{
    struct kernel *kernel = kernel_create(&system_operations, options, guest, engine, catalog);
    struct platform *platform = &kernel->platform;

    linux_kernel(kernel)->syscalls = syscall_index_create();
    if (!posix_init(kernel, &posix_operations, err))
        image_close(program);
    else if (process_launch(kernel, guest, program, err))
        return platform;
    platform->operations->destroy(platform);
    return NULL;
}
