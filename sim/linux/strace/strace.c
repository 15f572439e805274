/* Prints a call's arguments and result, by the kinds of its row's parameters. */
#include "sim/linux/strace/strace.h"

#include <inttypes.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/strace/meanings.h"
#include "sim/linux/strace/text.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"

enum {
    LARGEST_DECIMAL_RESULT = 0xffff, /* Above it, a result is also shown as an address. */
};

static bool print_struct(FILE *out, const struct thread *thread, uint64_t address, const struct guest_struct *layout)
{
    if (!memory_allows(memory_of(thread), address, guest_struct_size(thread, layout), MEMORY_READ))
        return false;

    const char *separator = "{";
    for (const struct guest_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        enum abi_id abi = thread->process->abi;
        unsigned size = field->places[abi].size;
        if (size == 0)
            continue;
        uint64_t value;
        guest_read_uint(thread, address + guest_offset(thread, layout, field->places[abi].offset), size, &value);
        fprintf(out, "%s%s%s", separator, field->name ? field->name : "", field->name ? "=" : "");
        if (field->is_signed)
            fprintf(out, "%" PRId64, sign_extend(value, 8 * size));
        else if (field->name && strstr(field->name, "_mode"))
            fprintf(out, "%#" PRIo64, value);
        else
            fprintf(out, value > INT32_MAX ? "%#" PRIx64 : "%" PRIu64, value);
        separator = ", ";
    }
    fputc('}', out);
    return true;
}

/* Returns false if the argument is best shown as an address. */
static bool print_argument(FILE *out, const struct thread *thread, const struct parameter *parameter,
                           const struct argument *argument, int64_t result)
{
    switch (parameter->kind) {
    case PARAMETER_POINTER:
        return false;
    case PARAMETER_STRING:
        return strace_print_string(out, thread, argument->raw);
    case PARAMETER_BYTES_IN:
        return strace_print_bytes(out, thread, argument->raw, argument[1].raw);
    case PARAMETER_BYTES_OUT:
        return result >= 0 && strace_print_bytes(out, thread, argument->raw, result);
    case PARAMETER_STRUCT_IN:
        return print_struct(out, thread, argument->raw, parameter->layout);
    case PARAMETER_STRUCT_OUT:
        return !syscall_failed(result) && print_struct(out, thread, argument->raw, parameter->layout);
    case PARAMETER_FLAGS:
        strace_print_flags(out, thread->process->abi, parameter->flags, argument->raw);
        return true;
    /* The guest's own number is shown, and not the host's translation of it. */
    case PARAMETER_NUMBER:
        fprintf(out, "%" PRId32, (int32_t)argument->raw);
        return true;
    case PARAMETER_HEX:
        fprintf(out, "%#" PRIx64, argument->value);
        return true;
    case PARAMETER_MODE:
        fprintf(out, "%#" PRIo64, argument->value);
        return true;
    case PARAMETER_SIZE:
        fprintf(out, "%" PRIu64, argument->raw);
        return true;
    default:
        if (parameter->kind == PARAMETER_DIRECTORY && argument->value == AT_FDCWD)
            fputs("AT_FDCWD", out);
        else
            fprintf(out, "%" PRId64, argument->value);
        return true;
    }
}

static void print_result(FILE *out, const struct thread *thread, int64_t result)
{
    /* A call that has exited, or has replaced all the registers as sigreturn does, has no result. */
    if ((thread->state == THREAD_ENDED && !thread->process->end.signal) || result == -EKEEPREGISTERS)
        fputs(" = ?\n", out);
    else if (result == -ERESTARTABLE || result == -EREPEAT)
        fputs(" = ? (interrupted by a signal)\n", out);
    else if (syscall_failed(result) && strerrorname_np(-result))
        fprintf(out, " = -1 %s (%s)\n", strerrorname_np(-result), strerrordesc_np(-result));
    else if (result > LARGEST_DECIMAL_RESULT)
        fprintf(out, " = %" PRId64 " (%#" PRIx64 ")\n", result, result);
    else
        fprintf(out, " = %" PRId64 "\n", result);
}

static void print_call(FILE *out, const struct thread *thread, const struct syscall *row, const struct argument *arg,
                       int64_t result)
{
    fprintf(out, "sim: [%d] %s(", thread->id, syscall_numbers[row->name].name);
    for (unsigned i = 0, shown = 0; i < CALL_MAX_PARAMETERS; i++) {
        const struct parameter *parameter = &row->parameters[i];
        if (parameter->kind == PARAMETER_NONE || parameter->kind == PARAMETER_IMPLIED)
            continue;
        fputs(shown++ > 0 ? ", " : "", out);
        if (strace_print_meaning(row->name, parameter->name,
                                 &(struct shown_argument){ out, thread, &arg[i], result }) ||
            print_argument(out, thread, parameter, &arg[i], result))
            continue;
        if (arg[i].raw == 0)
            fputs("NULL", out);
        else
            fprintf(out, "%#" PRIx64, arg[i].raw);
    }
    fputc(')', out);
}

/* Whether the call is execve or execveat, whose arguments are gone by the time that it returns. */
static bool replaces_program(const struct syscall *row)
{
    return row->name == CALL_execve || row->name == CALL_execveat;
}

void strace_start(const struct thread *thread, const struct syscall *row, const struct argument *arg)
{
    if (replaces_program(row) && !thread->call.is_retry)
        strace_unfinished(thread, row, arg);
}

void strace_unfinished(const struct thread *thread, const struct syscall *row, const struct argument *arg)
{
    FILE *out = kernel_of(thread)->options->strace;
    /* Any error would do as the result: it keeps the output arguments, which have no values yet, from being shown. */
    print_call(out, thread, row, arg, -EINPROGRESS);
    fputs(" <unfinished>\n", out);
}

void strace_call(const struct thread *thread, const struct syscall *row, const struct argument *arg, int64_t result)
{
    FILE *out = kernel_of(thread)->options->strace;
    if (replaces_program(row) && (result == 0 || result == -EKEEPREGISTERS)) {
        fprintf(out, "sim: [%d] %s(...) = 0\n", thread->id, syscall_numbers[row->name].name);
        return;
    }
    print_call(out, thread, row, arg, result);
    print_result(out, thread, result);
}

void strace_unknown(const struct thread *thread, const char *name, int error)
{
    FILE *out = kernel_of(thread)->options->strace;
    fprintf(out, "sim: [%d] %s(...)", thread->id, name);
    print_result(out, thread, error);
}

void strace_filtered(const struct thread *thread, const char *name, const char *action, uint16_t data)
{
    fprintf(kernel_of(thread)->options->strace, "sim: [%d] %s(...) = ? (seccomp gives %s, with %u)\n", thread->id, name,
            action, data);
}

void strace_signal(const struct thread *thread, const struct signal_info *info)
{
    FILE *out = kernel_of(thread)->options->strace;
    const char *name = sigabbrev_np(info->number);

    if (name)
        fprintf(out, "sim: [%d] --- SIG%s, code %d ---\n", thread->id, name, info->code);
    else
        fprintf(out, "sim: [%d] --- signal %d, code %d ---\n", thread->id, signal_to_guest(info->number), info->code);
}
