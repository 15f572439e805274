/* Decides which stack each push belongs to, and widens that one. */
#include "cpu/bare/stack_use.h"

static bool holds(const struct used_stack *stack, uint32_t address)
{
    return stack->low <= address && address <= stack->top;
}

/*
 * The stack that a push is on, or null. One stack may be full down to the top of its neighbour, or overflow into it. A
 * push from an address that both hold is then on the lower one.
 */
static struct used_stack *find(struct stack_use *use, uint32_t before, uint32_t after, uint32_t owner)
{
    struct used_stack *found = NULL;

    /*
     * A context that goes on pushing where it pushed last stays on that stack, even if a neighbour holds the address.
     */
    if (use->latest < use->stacks.count) {
        struct used_stack *latest = &use->stacks.items[use->latest];
        if (latest->owner == owner && holds(latest, before))
            return latest;
    }
    ARRAY_FOR_EACH (stack, &use->stacks) {
        if (holds(stack, before) && (!found || stack->top < found->top))
            found = stack;
    }
    /* A stack's first push need not be at its very top, so a later one that steps over its known top is on it too. */
    ARRAY_FOR_EACH (stack, &use->stacks) {
        if (!found && after < stack->top && stack->top < before)
            found = stack;
    }
    return found;
}

struct used_stack stack_use_add_push(struct stack_use *use, uint32_t before, uint32_t after, uint32_t owner)
{
    struct used_stack fresh = { .low = after, .top = before, .owner = owner };
    struct used_stack *stack = find(use, before, after, owner);

    if (!stack && use->stacks.count == STACK_USE_MAX_STACKS)
        return fresh;
    if (!stack) {
        stack = ARRAY_PUSH(&use->stacks);
        *stack = fresh;
    }
    stack->low = MIN(stack->low, after);
    stack->top = MAX(stack->top, before);
    use->latest = stack - use->stacks.items;
    return *stack;
}
