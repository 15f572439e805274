/* The rules of sigaltstack. */
#include "sim/posix/signal/stack.h"

#include "sim/os/abi/marshal.h"
#include "sim/posix/base/state.h"

/* Whether the thread is on its alternate stack. As on Linux, a stack with SS_AUTODISARM never counts as in use. */
static bool is_in_use(const struct thread *thread)
{
    const struct signal_stack *stack = &thread_signals(thread)->stack;
    uint64_t pointer = thread_stack_pointer(thread);
    return !stack->disarms && pointer > stack->base && pointer - stack->base <= stack->size;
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

int signal_stack_set(struct thread *thread, struct signal_stack wanted, uint64_t smallest_size)
{
    int mode = wanted.flags;

    if (is_in_use(thread))
        return -EPERM;
    if (mode != 0 && mode != SS_ONSTACK && mode != SS_DISABLE)
        return -EINVAL;
    if (mode == SS_DISABLE)
        wanted.base = wanted.size = 0;
    else if (wanted.size < smallest_size)
        return -ENOMEM;
    wanted.flags = 0; /* signal_stack_get works out SS_DISABLE and SS_ONSTACK afresh. */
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
    if (thread_signals(thread)->stack.disarms)
        thread_signals(thread)->stack = (struct signal_stack){ 0 };
}
