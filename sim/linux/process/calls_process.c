/* System calls that set small things about a process. */
#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"

#define QUERY_PERSONALITY 0xffffffffU

static int64_t sys_personality(struct thread *thread, const struct argument *arg)
{
    uint32_t old = linux_process(thread->process)->personality;
    if (arg[0].value != QUERY_PERSONALITY)
        linux_process(thread->process)->personality = arg[0].value;
    return old;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(personality, sys_personality, HEX(persona)),
    SYSCALL(rseq,        sys_absent,      POINTER(rseq), SIZE(rseq_len), HEX(flags), HEX(sig)),
};
/* clang-format on */

const struct syscall_table process_calls = { ROWS(rows) };
