#include "sim/posix/signal/stack.h"

#include "sim/os/abi/marshal.h"
#include "sim/posix/base/state.h"

#define STACK_DISARMS INT32_MIN /* SS_AUTODISARM, which the C library does not name. */

/* clang-format off */
static const struct guest_field stack_fields[] = {
    FIELD_NAMED("ss_sp",    struct signal_stack, base,  WORD(0)),
    FIELD_NAMED("ss_flags", struct signal_stack, flags, {4, 4}, {8, 4}, {4, 4}, {8, 4}),
    FIELD_NAMED("ss_size",  struct signal_stack, size,  WORD(2)),
};
const struct guest_struct signal_stack_layout = {
    "asm/signal.h", { EVERYWHERE("stack_t") }, { BY_WORD_SIZE(12, 24) }, ROWS(stack_fields),
};

/* MINSIGSTKSZ */
static const unsigned smallest_sizes[ABI_COUNT] = {
    [ABI_ARM] = 2048, [ABI_AARCH64] = 5120, [ABI_PPC] = 2048, [ABI_PPC64] = 8192,
};
/* clang-format on */

static bool is_in_use(const struct thread *thread)
{
    const struct signal_stack *stack = &thread_signals(thread)->stack;
    uint64_t pointer = thread_stack_pointer(thread);
    return !(stack->flags & STACK_DISARMS) && pointer > stack->base && pointer - stack->base <= stack->size;
}

struct signal_stack signal_stack_get(const struct thread *thread)
{
    struct signal_stack stack = thread_signals(thread)->stack;
    if (stack.size == 0)
        stack.flags |= SS_DISABLE;
    if (is_in_use(thread))
        stack.flags |= SS_ONSTACK;
    return stack;
}

int signal_stack_set(struct thread *thread, struct signal_stack wanted)
{
    int mode = wanted.flags & ~STACK_DISARMS;

    if (is_in_use(thread))
        return -EPERM;
    if (mode != 0 && mode != SS_ONSTACK && mode != SS_DISABLE)
        return -EINVAL;
    if (mode == SS_DISABLE)
        wanted.base = wanted.size = 0;
    else if (wanted.size < smallest_sizes[thread->process->abi])
        return -ENOMEM;
    wanted.flags &= STACK_DISARMS;
    thread_signals(thread)->stack = wanted;
    return 0;
}

uint64_t signal_stack_top(const struct thread *thread, uint64_t action_flags)
{
    const struct signal_stack *stack = &thread_signals(thread)->stack;
    bool switches = (action_flags & SA_ONSTACK) && stack->size > 0 && !is_in_use(thread);
    return switches ? stack->base + stack->size : thread_stack_pointer(thread);
}

void signal_stack_disarm(struct thread *thread)
{
    if (thread_signals(thread)->stack.flags & STACK_DISARMS)
        thread_signals(thread)->stack = (struct signal_stack){ 0 };
}
