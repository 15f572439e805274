/* A thread's filters form a chain from the newest to the oldest, whose tail it shares with its relatives. */
#include "sim/linux/security/seccomp.h"

#include <linux/audit.h>
#include <linux/seccomp.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/security/bpf.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/process/postmortem.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/process/exit.h"
#include "sim/posix/signal/deliver.h"
#include "support/base/alloc.h"

enum {
    MAX_CHAIN_WEIGHT = 32768, /* In instructions. Each filter but the newest counts for FILTER_PENALTY more. */
    FILTER_PENALTY = 4,
    SIGSYS_FROM_SECCOMP = 1, /* The si_code SYS_SECCOMP. */
    ARGUMENT_COUNT = 6,
    KNOWN_FLAGS = SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_LOG | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                  SECCOMP_FILTER_FLAG_TSYNC_ESRCH,
};

struct seccomp_filter {
    unsigned references;
    struct seccomp_filter *older;
    size_t length;
    struct sock_filter program[];
};

/* clang-format off */
#define ACTION(name) { #name, name }
static const struct action {
    const char *name;
    uint32_t value;
} actions[] = {
    ACTION(SECCOMP_RET_KILL_PROCESS), ACTION(SECCOMP_RET_KILL_THREAD), ACTION(SECCOMP_RET_TRAP),
    ACTION(SECCOMP_RET_ERRNO), ACTION(SECCOMP_RET_TRACE), ACTION(SECCOMP_RET_LOG), ACTION(SECCOMP_RET_ALLOW),
};

/* Little-endian, then big-endian. */
static const uint32_t architectures[ABI_COUNT][2] = {
    [ABI_ARM]     = { AUDIT_ARCH_ARM,     AUDIT_ARCH_ARMEB },
    [ABI_AARCH64] = { AUDIT_ARCH_AARCH64, AUDIT_ARCH_AARCH64 },
    [ABI_PPC]     = { AUDIT_ARCH_PPC,     AUDIT_ARCH_PPC },
    [ABI_PPC64]   = { AUDIT_ARCH_PPC64LE, AUDIT_ARCH_PPC64 },
};
/* clang-format on */

static struct seccomp_state *state_of(const struct thread *thread)
{
    return &linux_thread(thread)->seccomp;
}

static const struct action *find_action(uint32_t value)
{
    for (const struct action *action = actions; action < actions + COUNT(actions); action++)
        if (action->value == value)
            return action;
    return NULL;
}

/* ---- Sharing chains ---- */

void seccomp_free_thread(struct thread *thread)
{
    struct seccomp_filter *filter = state_of(thread)->filter;

    while (filter && --filter->references == 0) {
        struct seccomp_filter *older = filter->older;
        free(filter);
        filter = older;
    }
    state_of(thread)->filter = NULL;
}

void seccomp_inherit(struct thread *child, const struct thread *parent)
{
    if (state_of(parent)->filter)
        state_of(parent)->filter->references++;
    seccomp_free_thread(child);
    *state_of(child) = *state_of(parent);
}

/* ---- Installing a filter ---- */

/* A struct sock_fprog. */
struct program_header {
    uint16_t length;
    uint64_t address;
};

/* clang-format off */
static const struct guest_field header_fields[] = {
    FIELD_NAMED("len",    struct program_header, length,  AT(0, 2)),
    FIELD_NAMED("filter", struct program_header, address, WORD(1)),
};
static const struct guest_struct header_layout = {
    "linux/filter.h", { EVERYWHERE("struct sock_fprog") }, { BY_WORD_SIZE(8, 16) }, ROWS(header_fields),
};

static const struct guest_field instruction_fields[] = {
    FIELD(struct sock_filter, code, AT(0, 2)),
    FIELD(struct sock_filter, jt,   AT(2, 1)),
    FIELD(struct sock_filter, jf,   AT(3, 1)),
    FIELD(struct sock_filter, k,    AT(4, 4)),
};
static const struct guest_struct instruction_layout = {
    "linux/filter.h", { EVERYWHERE("struct sock_filter") }, { EVERYWHERE(8) }, ROWS(instruction_fields),
};
/* clang-format on */

static int read_program(const struct thread *thread, uint64_t address, struct seccomp_filter *filter)
{
    uint64_t size = guest_struct_size(thread, &instruction_layout);

    for (size_t i = 0; i < filter->length; i++)
        if (guest_read_struct(thread, address + i * size, &instruction_layout, &filter->program[i]) < 0)
            return address ? -EFAULT : -EINVAL;
    return bpf_is_valid(filter->program, filter->length, sizeof(struct seccomp_data)) ? 0 : -EINVAL;
}

static size_t weight_of(const struct seccomp_filter *chain)
{
    size_t weight = 0;
    for (; chain; chain = chain->older)
        weight += chain->length + FILTER_PENALTY;
    return weight;
}

/* Whether the other thread has no confinement that this one lacks. */
static bool can_follow(const struct thread *other, const struct thread *thread)
{
    if (!seccomp_is_on(other))
        return true;
    for (const struct seccomp_filter *filter = state_of(thread)->filter; filter; filter = filter->older)
        if (filter == state_of(other)->filter)
            return true;
    return false;
}

/* Gives 0, an error, or the ID of a thread that keeps SECCOMP_FILTER_FLAG_TSYNC from working. */
static int check_addition(const struct thread *thread, size_t length, uint32_t flags)
{
    if (state_of(thread)->mode == SECCOMP_MODE_STRICT)
        return -EINVAL;
    if (weight_of(state_of(thread)->filter) + length > MAX_CHAIN_WEIGHT)
        return -ENOMEM;
    ARRAY_FOR_EACH (other, &thread->process->threads)
        if ((flags & SECCOMP_FILTER_FLAG_TSYNC) && !can_follow(*other, thread))
            return flags & SECCOMP_FILTER_FLAG_TSYNC_ESRCH ? -ESRCH : (*other)->id;
    return 0;
}

static void confine_other_threads(const struct thread *thread)
{
    ARRAY_FOR_EACH (other, &thread->process->threads) {
        if (*other == thread)
            continue;
        seccomp_inherit(*other, thread);
        if (credentials_of(thread)->no_new_privileges)
            credentials_forbid_new_privileges(*other);
    }
}

static int add_filter(struct thread *thread, uint32_t flags, uint64_t address)
{
    struct program_header header = { 0 };

    /* libseccomp finds out which flags exist by giving each with no program. */
    if ((flags & SECCOMP_FILTER_FLAG_NEW_LISTENER) && address)
        kernel_warn(kernel_of(thread), "seccomp's notices to a supervisor are not supported; the program gets EINVAL");
    if (flags & ~KNOWN_FLAGS)
        return -EINVAL;
    if (guest_read_struct(thread, address, &header_layout, &header) < 0)
        return -EFAULT;
    if (header.length == 0 || header.length > BPF_MAXINSNS)
        return -EINVAL;
    if (!credentials_of(thread)->no_new_privileges && !thread_is_capable(thread, CAP_SYS_ADMIN))
        return -EACCES;

    struct seccomp_filter *filter = alloc_zeroed(1, sizeof *filter + header.length * sizeof *filter->program);
    filter->length = header.length;
    int result = read_program(thread, header.address, filter);
    if (result == 0)
        result = check_addition(thread, filter->length, flags);
    if (result != 0) {
        free(filter);
        return result;
    }

    struct seccomp_state *state = state_of(thread);
    filter->references = 1;
    filter->older = state->filter;
    *state = (struct seccomp_state){ SECCOMP_MODE_FILTER, filter, state->filter_count + 1 };
    if (flags & SECCOMP_FILTER_FLAG_TSYNC)
        confine_other_threads(thread);
    return 0;
}

int64_t seccomp_operate(struct thread *thread, uint32_t operation, uint32_t flags, uint64_t address)
{
    uint64_t action;

    if (operation == SECCOMP_SET_MODE_FILTER)
        return add_filter(thread, flags, address);
    if (operation == SECCOMP_SET_MODE_STRICT && flags == 0 && address == 0 && !state_of(thread)->filter) {
        state_of(thread)->mode = SECCOMP_MODE_STRICT;
        return 0;
    }
    if (operation != SECCOMP_GET_ACTION_AVAIL || flags != 0)
        return -EINVAL;
    if (guest_read_uint(thread, address, sizeof(uint32_t), &action) < 0)
        return -EFAULT;
    return find_action(action) ? 0 : -EOPNOTSUPP;
}

/* ---- Judging a call ---- */

uint32_t audit_architecture(const struct process *process)
{
    return architectures[process->abi][process->guest->big_endian];
}

/* The address of the instruction after the call's. */
static uint64_t return_address(const struct thread *thread)
{
    return thread->cpu->location & thread->cpu->guest->arch->address_mask;
}

static uint64_t argument_of(const struct thread *thread, unsigned index)
{
    return thread_register(thread, linux_abi(thread->process)->first_argument_register + index);
}

/* A filter reads 32-bit words, so it meets the halves of a 64-bit member in the order of the guest's memory. */
static uint64_t in_guest_order(const struct thread *thread, uint64_t value)
{
    return thread->process->guest->big_endian == HOST_IS_BIG_ENDIAN ? value : value << 32 | value >> 32;
}

static bool is_allowed_when_strict(const struct thread *thread, uint32_t number)
{
    static const enum syscall_name allowed[] = { CALL_read, CALL_write, CALL_exit, CALL_sigreturn, CALL_rt_sigreturn };

    for (size_t i = 0; i < COUNT(allowed); i++)
        if (syscall_numbers[allowed[i]].numbers[thread->process->abi] == (int64_t)number)
            return true;
    return false;
}

/* As signed numbers, the actions go from the most severe to the least. */
static int32_t leniency(uint32_t verdict)
{
    return (int32_t)(verdict & SECCOMP_RET_ACTION_FULL);
}

uint32_t seccomp_judge(const struct thread *thread, uint32_t number)
{
    if (state_of(thread)->mode == SECCOMP_MODE_STRICT)
        return is_allowed_when_strict(thread, number) ? SECCOMP_RET_ALLOW : SECCOMP_RET_KILL_THREAD;

    union {
        struct seccomp_data call;
        uint32_t words[sizeof(struct seccomp_data) / sizeof(uint32_t)];
    } input = { .call = { .nr = (int)number, .arch = audit_architecture(thread->process) } };

    input.call.instruction_pointer = in_guest_order(thread, return_address(thread));
    for (unsigned i = 0; i < ARGUMENT_COUNT; i++)
        input.call.args[i] = in_guest_order(thread, argument_of(thread, i));

    /* Of filters that agree on the action, the newest gives the data. */
    uint32_t verdict = SECCOMP_RET_ALLOW;
    for (const struct seccomp_filter *filter = state_of(thread)->filter; filter; filter = filter->older) {
        uint32_t opinion = bpf_run(filter->program, input.words, sizeof input);
        if (leniency(opinion) < leniency(verdict))
            verdict = opinion;
    }
    return verdict;
}

bool seccomp_allows(uint32_t verdict)
{
    uint32_t action = verdict & SECCOMP_RET_ACTION_FULL;
    return action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG;
}

const char *seccomp_action_name(uint32_t verdict)
{
    const struct action *action = find_action(verdict & SECCOMP_RET_ACTION_FULL);
    return action ? action->name : "an unknown action";
}

/* The registers stay as they were at the call, for the handler to look at and to change. */
static void trap(struct thread *thread, uint32_t verdict, uint32_t number)
{
    struct signal_info info = {
        .number = SIGSYS,
        .code = SIGSYS_FROM_SECCOMP,
        .error = (int)(verdict & SECCOMP_RET_DATA),
        .address = return_address(thread),
        .call_number = (int)number,
        .call_architecture = audit_architecture(thread->process),
    };
    signal_raise(thread, &info);
}

/* Linux would say why in its log. A process's last thread takes the process with it. */
static void end_caller(struct thread *thread, bool ends_process, const char *name)
{
    bool is_strict = state_of(thread)->mode == SECCOMP_MODE_STRICT;

    kernel_warn(kernel_of(thread), "the program's own seccomp %s ends a %s for the system call %s",
                is_strict ? "mode" : "filter", ends_process ? "process" : "thread", name);
    if (ends_process)
        postmortem_kill(thread, is_strict ? SIGKILL : SIGSYS);
    else
        thread_exit(thread, 0);
}

void seccomp_refuse(struct thread *thread, uint32_t verdict, uint32_t number, const char *name)
{
    switch (verdict & SECCOMP_RET_ACTION_FULL) {
    case SECCOMP_RET_ERRNO:
        syscall_set_guest_result(thread, -(int64_t)MIN(verdict & SECCOMP_RET_DATA, SYSCALL_MAX_ERROR));
        break;
    case SECCOMP_RET_TRACE:      /* No tracer has asked for PTRACE_EVENT_SECCOMP. */
    case SECCOMP_RET_USER_NOTIF: /* There is never a supervisor to ask. */
        syscall_set_result(thread, -ENOSYS);
        break;
    case SECCOMP_RET_TRAP:
        trap(thread, verdict, number);
        break;
    case SECCOMP_RET_KILL_THREAD:
        end_caller(thread, thread->process->threads.count == 1, name);
        break;
    default:
        end_caller(thread, true, name);
    }
}
