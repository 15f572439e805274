/* Translates between a stack_t and a struct signal_stack. */
#include "sim/linux/frames/stack.h"

#include "sim/posix/signal/stack.h"

/* clang-format off */
static const struct guest_field stack_fields[] = {
    /* {offset, bytes} on                               arm     aarch64 ppc     ppc64 */
    FIELD_NAMED("ss_sp",    struct stack_record, base,  WORD(0)),
    FIELD_NAMED("ss_flags", struct stack_record, flags, {4, 4}, {8, 4}, {4, 4}, {8, 4}),
    FIELD_NAMED("ss_size",  struct stack_record, size,  WORD(2)),
};
const struct guest_struct stack_layout = {
    "asm/signal.h", { EVERYWHERE("stack_t") }, { BY_WORD_SIZE(12, 24) }, ROWS(stack_fields),
};

/* MINSIGSTKSZ */
static const unsigned smallest_sizes[ABI_COUNT] = {
    [ABI_ARM] = 2048, [ABI_AARCH64] = 5120, [ABI_PPC] = 2048, [ABI_PPC64] = 8192,
};
/* clang-format on */

struct stack_record stack_record_get(const struct thread *thread)
{
    struct signal_stack stack = signal_stack_get(thread);

    return (struct stack_record){ stack.base, stack.size, stack.flags | (stack.disarms ? STACK_DISARMS : 0) };
}

int stack_record_set(struct thread *thread, const struct stack_record *record)
{
    struct signal_stack wanted = {
        .base = record->base,
        .size = record->size,
        .flags = record->flags & ~STACK_DISARMS,
        .disarms = record->flags & STACK_DISARMS,
    };

    return signal_stack_set(thread, wanted, smallest_sizes[thread->process->abi]);
}
