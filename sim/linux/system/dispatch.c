#include <inttypes.h>
#include <limits.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/old_arm.h"
#include "sim/linux/strace/strace.h"
#include "sim/linux/syscall/cost.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

const struct syscall_numbers syscall_numbers[CALL_COUNT] = {
#define NONE SYSCALL_NO_NUMBER
#define CALL(name, ...) { #name, { __VA_ARGS__ } },
#include "sim/linux/abi/syscall_numbers.def"
#undef CALL
#undef NONE
};

const struct syscall_area *const syscall_areas[] = {
#define AREA(name) &(name),
#include "sim/linux/system/syscall_tables.def"
#undef AREA
    NULL,
};

struct syscall_index {
    struct map rows[ABI_COUNT]; /* By number. */
};

/* One call's arguments, with room for what they point to. */
struct call {
    struct argument arguments[CALL_MAX_PARAMETERS];
    union {
        char text[PATH_MAX];
        max_align_t alignment;
        uint8_t structure[GUEST_STRUCT_MAX_SIZE];
    } copies[CALL_MAX_PARAMETERS];
};

struct syscall_index *syscall_index_create(void)
{
    struct syscall_index *index = NEW(struct syscall_index);
    for (const struct syscall_area *const *area = syscall_areas; *area; area++) {
        for (const struct syscall *row = (*area)->rows; row < (*area)->rows + (*area)->count; row++) {
            for (unsigned abi = 0; abi < ABI_COUNT; abi++) {
                int32_t number = syscall_numbers[row->name].numbers[abi];
                if (number != SYSCALL_NO_NUMBER && bit(row->abis, abi))
                    map_put_pointer(&index->rows[abi], number, row);
            }
        }
    }
    return index;
}

void syscall_index_destroy(struct syscall_index *index)
{
    for (unsigned abi = 0; abi < ABI_COUNT; abi++)
        map_free(&index->rows[abi]);
    free(index);
}

int64_t sys_succeed(struct thread *thread, const struct argument *arg)
{
    (void)thread, (void)arg;
    return 0;
}

int64_t sys_absent(struct thread *thread, const struct argument *arg)
{
    (void)thread, (void)arg;
    return -ENOSYS;
}

int64_t sys_privileged(struct thread *thread, const struct argument *arg)
{
    (void)thread, (void)arg;
    return -EPERM;
}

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

    if (!linux_thread(thread)->call.old_arm.is_old)
        *used = align_up(*used, 2);
    uint64_t first = next_register(thread, used);
    uint64_t second = next_register(thread, used);
    return thread->process->guest->big_endian ? first << 32 | second : second << 32 | first;
}

static int64_t value_of(const struct thread *thread, const struct parameter *parameter, uint64_t raw)
{
    switch (parameter->kind) {
    case PARAMETER_INT:
    case PARAMETER_DIRECTORY:
    case PARAMETER_FILE:
    case PARAMETER_ANY_FILE:
        return (int32_t)raw;
    case PARAMETER_HEX:
    case PARAMETER_MODE:
        return (uint32_t)raw;
    case PARAMETER_LONG:
        return sign_extend(raw, 8 * word_size_of(thread));
    case PARAMETER_FLAGS:
        return flags_to_host(thread->process->abi, parameter->flags, raw);
    default:
        return raw;
    }
}

static int resolve_bytes(struct thread *thread, struct argument *buffer, struct argument *size, unsigned access)
{
    uint64_t wanted = MIN((uint64_t)size->value, SYSCALL_MAX_TRANSFER);
    size->value = memory_span(memory_of(thread), buffer->value, wanted, access);
    buffer->data = memory_host(memory_of(thread), buffer->value, size->value, access);
    return wanted > 0 && size->value == 0 ? -EFAULT : 0;
}

/* Finds what the argument refers to. */
static int resolve(struct thread *thread, const struct parameter *parameter, struct call *call, unsigned index)
{
    struct argument *argument = &call->arguments[index];
    if (parameter->is_optional && argument->value == 0)
        return 0;

    switch (parameter->kind) {
    case PARAMETER_FILE:
    case PARAMETER_ANY_FILE:
        argument->file = posix_thread(thread)->call_files[index];
        if (!argument->file)
            argument->file = descriptor_file(thread->process, argument->value);
        if (!argument->file)
            return -EBADF;
        return parameter->kind == PARAMETER_FILE && (argument->file->flags & O_PATH) ? -EBADF : 0;
    case PARAMETER_STRING:
        argument->text = call->copies[index].text;
        return guest_read_string(thread, argument->value, call->copies[index].text, PATH_MAX);
    case PARAMETER_BYTES_IN:
        return resolve_bytes(thread, argument, argument + 1, MEMORY_READ);
    case PARAMETER_BYTES_OUT:
        return resolve_bytes(thread, argument, argument + 1, MEMORY_WRITE);
    case PARAMETER_STRUCT_IN:
        argument->data = memset(call->copies[index].structure, 0, GUEST_STRUCT_MAX_SIZE);
        return guest_read_struct(thread, argument->value, parameter->layout, argument->data);
    case PARAMETER_STRUCT_OUT:
        argument->data = memset(call->copies[index].structure, 0, GUEST_STRUCT_MAX_SIZE);
        return 0;
    default:
        return 0;
    }
}

static int64_t perform_row(struct thread *thread, const struct syscall *row, struct call *call)
{
    unsigned used_registers = 0;
    for (unsigned i = 0; i < CALL_MAX_PARAMETERS; i++) {
        const struct parameter *parameter = &row->parameters[i];
        uint64_t raw = fetch_raw(thread, parameter, &used_registers);
        call->arguments[i] =
            (struct argument){ .raw = raw, .value = value_of(thread, parameter, raw), .layout = parameter->layout };
    }
    for (unsigned i = 0; i < CALL_MAX_PARAMETERS; i++) {
        int error = resolve(thread, &row->parameters[i], call, i);
        if (error < 0)
            return error;
    }

    if (kernel_of(thread)->options->strace)
        strace_start(thread, row, call->arguments);
    int64_t result = row->handler(thread, call->arguments);

    for (unsigned i = 0; i < CALL_MAX_PARAMETERS && !syscall_failed(result); i++) {
        const struct argument *argument = &call->arguments[i];
        if (row->parameters[i].kind == PARAMETER_STRUCT_OUT && argument->data &&
            guest_write_struct(thread, argument->value, argument->layout, argument->data) < 0)
            return -EFAULT;
    }
    return result;
}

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

void syscall_set_result(struct thread *thread, int64_t result)
{
    const struct arch *arch = thread->cpu->guest->arch;
    if (arch->set_syscall_failed) {
        arch->set_syscall_failed(thread->cpu, syscall_failed(result));
        result = syscall_failed(result) ? -result : result;
    }
    thread_set_register(thread, linux_abi(thread->process)->first_argument_register, result);
}

void syscall_begin(struct thread *thread, const struct engine_stop *stop)
{
    struct call_number wanted = { thread->process->abi,
                                  thread_register(thread, linux_abi(thread->process)->number_register) };
    struct old_arm_call old_arm = { 0 };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu); /* As every return from the kernel does. */
    int error = old_arm_decode(thread, stop, &wanted, &old_arm);
    const struct syscall *row =
        map_get_pointer(&linux_kernel(kernel_of(thread))->syscalls->rows[wanted.abi], wanted.number);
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
    syscall_attempt(thread);
}

int syscall_redirect(struct thread *thread, enum syscall_name name, const uint64_t words[CALL_MAX_PARAMETERS])
{
    /* 32-bit PowerPC has a number for every call that can be reached in this way. */
    int32_t number = syscall_numbers[name].numbers[ABI_PPC];
    linux_thread(thread)->call.row = map_get_pointer(&linux_kernel(kernel_of(thread))->syscalls->rows[ABI_PPC], number);
    linux_thread(thread)->call.is_redirected = true;
    memcpy(linux_thread(thread)->call.words, words, sizeof linux_thread(thread)->call.words);
    return -EREDIRECTED;
}

/* As in Linux, closing a descriptor does not disturb a call that is blocked on it. */
static void retain_files(struct thread *thread, const struct call *call)
{
    for (unsigned i = 0; i < CALL_MAX_PARAMETERS; i++)
        if (call->arguments[i].file)
            posix_thread(thread)->call_files[i] = file_retain(call->arguments[i].file);
}

void syscall_abandon(struct thread *thread)
{
    struct posix_thread *holder = posix_thread(thread);

    for (unsigned i = 0; i < CALL_MAX_PARAMETERS && thread->call.is_retry; i++) {
        file_release(holder->call_files[i]);
        holder->call_files[i] = NULL;
    }
    file_release(holder->opening_fifo);
    holder->opening_fifo = NULL;
    thread->call.is_under_way = thread->call.is_retry = false;
}

static void finish(struct thread *thread, int64_t result)
{
    bool is_interrupted = result == -ERESTARTABLE || result == -EREPEAT || result == -EINTR;
    const struct signal_action *action = is_interrupted ? signal_awaits_handler(thread) : NULL;

    if (result == -EREPEAT || (result == -ERESTARTABLE && (!action || (action->flags & SA_RESTART))))
        thread->cpu->location = thread->call.location;
    else if (result != -EKEEPREGISTERS)
        syscall_set_result(thread, result == -ERESTARTABLE ? -EINTR : result);

    /* The handler is entered at once, before another thread can take the signal. */
    if (is_interrupted)
        signal_deliver(thread);
    else
        signal_restore_mask(thread);
}

void syscall_attempt(struct thread *thread)
{
    struct call call;
    uint64_t progress = thread->call.progress;
    int64_t result = perform_row(thread, linux_thread(thread)->call.row, &call);

    if (result == -EREDIRECTED)
        result = perform_row(thread, linux_thread(thread)->call.row, &call);
    if (result == -EPARKED) {
        if (!thread->call.is_retry || thread->call.progress != progress) /* Or Linux would not have woken it. */
            kernel_time_charge(thread, WORK_SWITCH);
        if (!thread->call.is_retry && kernel_of(thread)->options->strace)
            strace_unfinished(thread, linux_thread(thread)->call.row, call.arguments);
        if (!thread->call.is_retry)
            retain_files(thread, &call);
        thread->call.is_retry = true;
        return;
    }

    wait_cancel(thread);
    syscall_charge_end(thread, linux_thread(thread)->call.row, result);
    if (kernel_of(thread)->options->strace)
        strace_call(thread, linux_thread(thread)->call.row, call.arguments, result);
    syscall_abandon(thread);
    if (thread->state != THREAD_ENDED)
        finish(thread, result);
}
