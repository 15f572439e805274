/* Fetches a call's number and arguments, runs its handler, and charges and traces it. */
#include "sim/linux/system/dispatch.h"

#include <inttypes.h>
#include <linux/seccomp.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/old_arm.h"
#include "sim/linux/security/as_caller.h"
#include "sim/linux/security/seccomp.h"
#include "sim/linux/strace/strace.h"
#include "sim/linux/syscall/absent.h"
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
    result = perform_as_caller(thread, row, call->arguments);
    return syscall_failed(result) || arguments_copy_out(thread, row->parameters, call) == 0 ? result : -EFAULT;
}

enum {
    NAME_SIZE = 48,
};

/* Gives the call that has the number, or CALL_COUNT. `name` gets NAME_SIZE bytes that say which it is. */
static enum syscall_name identify(struct call_number wanted, char *name)
{
    for (enum syscall_name call = 0; call < CALL_COUNT; call++) {
        if (syscall_numbers[call].numbers[wanted.abi] == (int64_t)wanted.number) {
            snprintf(name, NAME_SIZE, "%s", syscall_numbers[call].name);
            return call;
        }
    }
    snprintf(name, NAME_SIZE, "number %" PRIu32, wanted.number);
    return CALL_COUNT;
}

/* Warns of a call that has no row, by its feature or its name if Linux has one for the number. */
static int64_t refuse(struct thread *thread, struct call_number wanted)
{
    char name[NAME_SIZE];
    int error = absent_call(thread, identify(wanted, name));

    if (error == 0) {
        kernel_warn(kernel_of(thread), "system call %s is not implemented; the program gets ENOSYS", name);
        error = -ENOSYS;
    }
    if (kernel_of(thread)->options->strace)
        strace_unknown(thread, name, error);
    return error;
}

/* Whether seccomp has replaced the call, or put it off. On real Linux, it never sees one that the vDSO serves. */
static bool is_filtered_out(struct thread *thread, struct call_number wanted, const struct syscall *row)
{
    uint32_t verdict = seccomp_judge(thread, wanted.number);
    if (seccomp_allows(verdict) || (row && syscall_is_served_by_vdso(thread, row->name)))
        return false;
    if ((verdict & SECCOMP_RET_ACTION_FULL) == SECCOMP_RET_TRACE) {
        if (trace_has_stopped_for_seccomp(thread))
            return false;
        if (trace_stops_for_seccomp(thread, verdict & SECCOMP_RET_DATA))
            return true;
    }

    char name[NAME_SIZE];
    identify(wanted, name);
    if (kernel_of(thread)->options->strace)
        strace_filtered(thread, name, seccomp_action_name(verdict), verdict);
    kernel_time_charge_call(thread, WORK_NONE);
    seccomp_refuse(thread, verdict, wanted.number, name);
    return true;
}

static const struct syscall *find_row(const struct thread *thread, struct call_number wanted)
{
    return syscall_index_find(linux_kernel(kernel_of(thread))->syscalls, wanted.abi, wanted.number);
}

/* Rows are found by number. 32-bit PowerPC has nearly every call that can be redirected to, and ARM has the rest. */
static struct call_number redirected_number(enum syscall_name name)
{
    enum abi_id abi = syscall_numbers[name].numbers[ABI_PPC] == SYSCALL_NO_NUMBER ? ABI_ARM : ABI_PPC;
    return (struct call_number){ abi, syscall_numbers[name].numbers[abi] };
}

void syscall_begin(struct thread *thread, const struct engine_stop *stop)
{
    struct call_number wanted = { thread->process->abi,
                                  thread_register(thread, linux_abi(thread->process)->number_register) };
    struct old_arm_call old_arm = { 0 };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu); /* As every return from the kernel does. */
    int error = old_arm_decode(thread, stop, &wanted, &old_arm);
    const struct syscall *row = find_row(thread, wanted);
    if ((seccomp_is_on(thread) && is_filtered_out(thread, wanted, row)) || trace_stops_before_exit(thread))
        return;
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
