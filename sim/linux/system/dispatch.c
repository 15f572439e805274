/* Fetches a call's number and arguments, runs its handler, and charges and traces it. */
#include "sim/linux/system/dispatch.h"

#include <inttypes.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/old_arm.h"
#include "sim/linux/strace/strace.h"
#include "sim/linux/syscall/cost.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/system/index.h"
#include "sim/linux/trace/stops.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/call/call.h"

/*
 * The call's next argument word. It comes from a register, unless socketcall or ARM's old ABI has already gathered the
 * words. `used` counts those taken so far.
 */
static uint64_t next_register(const struct thread *thread, unsigned *used)
{
    if (linux_thread(thread)->call.is_redirected)
        return linux_thread(thread)->call.words[(*used)++];
    if (linux_thread(thread)->call.old_arm.is_old)
        return linux_thread(thread)->call.old_arm.arguments[(*used)++];
    return thread_register(thread, linux_abi(thread->process)->first_argument_register + (*used)++);
}

static uint64_t fetch_raw(const struct thread *thread, const struct parameter *parameter, unsigned *used)
{
    if (parameter->kind == PARAMETER_NONE || parameter->kind == PARAMETER_IMPLIED)
        return parameter->constant;
    if (parameter->kind != PARAMETER_INT64 || word_size_of(thread) == 8)
        return next_register(thread, used);

    /*
     * On a 32-bit ABI, a 64-bit value takes two registers in the order of memory. The pair starts at an even argument,
     * except in ARM's old ABI.
     */
    if (!linux_thread(thread)->call.old_arm.is_old)
        *used = align_up(*used, 2);
    uint64_t first = next_register(thread, used);
    uint64_t second = next_register(thread, used);
    return thread->process->guest->big_endian ? first << 32 | second : second << 32 | first;
}

static int64_t perform_row(struct thread *thread, const struct syscall *row, struct call_arguments *call)
{
    uint64_t words[CALL_MAX_PARAMETERS];
    unsigned used_registers = 0;

    for (unsigned i = 0; i < CALL_MAX_PARAMETERS; i++)
        words[i] = fetch_raw(thread, &row->parameters[i], &used_registers);

    int64_t result = arguments_decode(thread, row->parameters, words, call);
    if (result < 0)
        return result;
    if (kernel_of(thread)->options->strace)
        strace_start(thread, row, call->arguments);
    result = row->handler(thread, call->arguments);
    return syscall_failed(result) || arguments_copy_out(thread, row->parameters, call) == 0 ? result : -EFAULT;
}

/* Warns of a call that has no row, by its name if Linux has one for the number. */
static int64_t refuse(struct thread *thread, struct call_number wanted)
{
    char name[48];
    snprintf(name, sizeof name, "number %" PRIu32, wanted.number);
    for (const struct syscall_numbers *call = syscall_numbers; call < syscall_numbers + CALL_COUNT; call++)
        if (call->numbers[wanted.abi] == (int64_t)wanted.number)
            snprintf(name, sizeof name, "%s", call->name);

    kernel_warn(kernel_of(thread), "system call %s is not implemented; the program gets ENOSYS", name);
    if (kernel_of(thread)->options->strace)
        strace_unknown(thread, name);
    return -ENOSYS;
}

static const struct syscall *find_row(const struct thread *thread, struct call_number wanted)
{
    return syscall_index_find(linux_kernel(kernel_of(thread))->syscalls, wanted.abi, wanted.number);
}

/* Rows are found by number. 32-bit PowerPC's numbering is used, since it has every call that can be redirected to. */
static struct call_number redirected_number(enum syscall_name name)
{
    return (struct call_number){ ABI_PPC, syscall_numbers[name].numbers[ABI_PPC] };
}

void syscall_begin(struct thread *thread, const struct engine_stop *stop)
{
    struct call_number wanted = { thread->process->abi,
                                  thread_register(thread, linux_abi(thread->process)->number_register) };
    struct old_arm_call old_arm = { 0 };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu); /* As every return from the kernel does. */
    int error = old_arm_decode(thread, stop, &wanted, &old_arm);
    const struct syscall *row = find_row(thread, wanted);
    syscall_charge_begin(thread, row);
    if (!row || error < 0) {
        syscall_set_result(thread, row ? error : refuse(thread, wanted));
        return;
    }

    thread->call = (struct call_state){
        .is_under_way = true,
        .location = stop->insn->location,
        .repack = old_arm.is_old ? old_arm_offset : NULL,
    };
    linux_thread(thread)->call = (struct linux_call){ .row = row, .old_arm = old_arm };
    trace_restore_deadline(thread);
    syscall_attempt(thread);
}

void syscall_attempt(struct thread *thread)
{
    struct linux_call *state = &linux_thread(thread)->call;
    struct call_arguments call;
    uint64_t progress = thread->call.progress;
    int64_t result = perform_row(thread, state->row, &call);

    if (result == -EREDIRECTED) {
        state->row = find_row(thread, redirected_number(state->target));
        result = perform_row(thread, state->row, &call);
    }
    if (result == -EPARKED) {
        /* A retry that has done nothing costs no switch, since Linux would not have woken the thread for it. */
        if (!thread->call.is_retry || thread->call.progress != progress)
            kernel_time_charge(thread, WORK_SWITCH);
        if (!thread->call.is_retry && kernel_of(thread)->options->strace)
            strace_unfinished(thread, state->row, call.arguments);
        if (!thread->call.is_retry)
            call_retain_files(thread, &call);
        thread->call.is_retry = true;
        return;
    }

    /* The call is over. Its handler may have named things to wait for, and then not parked. */
    wait_cancel(thread);
    syscall_charge_end(thread, state->row, result);
    if (kernel_of(thread)->options->strace)
        strace_call(thread, state->row, call.arguments, result);
    call_release(thread);
    if (thread->state != THREAD_ENDED && !trace_defers_interruption(thread, result))
        call_finish(thread, result, syscall_set_result);
}
