/* System calls that set small things about a process. */
#include <sys/prctl.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/memory/names.h"
#include "sim/linux/perf/counting.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/trace/attach.h"
#include "sim/os/abi/marshal.h"

#define QUERY_PERSONALITY 0xffffffffU

static int64_t sys_prctl(struct thread *thread, const struct argument *arg)
{
    struct family *family = family_of(thread->process);
    char name[THREAD_NAME_SIZE] = { 0 };
    switch (arg[0].value) {
    case PR_SET_NAME:
        if (guest_read_string(thread, arg[1].value, name, sizeof name - 1) == -EFAULT)
            return -EFAULT;
        memcpy(thread->name, name, sizeof name);
        return 0;
    case PR_SET_VMA:
        return prctl_set_vma(thread, arg);
    case PR_GET_NAME:
        return guest_write(thread, arg[1].value, thread->name, sizeof thread->name);
    case PR_SET_PDEATHSIG:
        if ((uint64_t)arg[1].value > LINUX_LAST_SIGNAL)
            return -EINVAL;
        family->parent_death_signal = signal_to_host((int)arg[1].value);
        return 0;
    case PR_GET_PDEATHSIG:
        return guest_write_uint(thread, arg[1].value, sizeof(int), signal_to_guest(family->parent_death_signal));
    case PR_SET_CHILD_SUBREAPER:
        family->adopts_orphans = arg[1].value;
        return 0;
    case PR_GET_CHILD_SUBREAPER:
        return guest_write_uint(thread, arg[1].value, sizeof(int), family->adopts_orphans);
    case PR_GET_DUMPABLE:
        return !linux_process(thread->process)->is_undumpable;
    case PR_SET_DUMPABLE:
        return trace_set_dumpable(thread->process, arg[1].raw);
    case PR_TASK_PERF_EVENTS_DISABLE:
    case PR_TASK_PERF_EVENTS_ENABLE:
        perf_enable_owned(thread, arg[0].value == PR_TASK_PERF_EVENTS_ENABLE);
        return 0;
    case PR_SET_PTRACER:
        return trace_allow_tracer(thread, arg[1].raw);
    /* Gains of privilege and timer slack are not simulated, so their settings are accepted and ignored. */
    case PR_SET_NO_NEW_PRIVS:
    case PR_SET_TIMERSLACK:
        return 0;
    default:
        return -EINVAL;
    }
}

static int64_t sys_personality(struct thread *thread, const struct argument *arg)
{
    uint32_t old = linux_process(thread->process)->personality;
    if (arg[0].value != QUERY_PERSONALITY)
        linux_process(thread->process)->personality = arg[0].value;
    return old;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(prctl,       sys_prctl,       INT(option), POINTER(arg2), SIZE(arg3), SIZE(arg4), SIZE(arg5)),
    SYSCALL(personality, sys_personality, HEX(persona)),
    SYSCALL(rseq,        sys_absent,      POINTER(rseq), SIZE(rseq_len), HEX(flags), HEX(sig)),
};
/* clang-format on */

const struct syscall_table process_calls = { ROWS(rows) };
