/* Allocates, copies and grows shadow stacks. */
#include "cpu/calls/tracker/stack.h"

#include <string.h>

#include "support/base/alloc.h"

/* The return location of a stack's bottom frame. No branch can go there. */
#define NEVER_RETURNS UINT64_MAX

/* Moves the innermost `depth` frames and the bottom one to new memory. */
static void move_frames(struct shadow_stack *stack, size_t depth, size_t capacity, struct shadow_frame bottom)
{
    struct shadow_frame *memory = alloc_resize(NULL, SHADOW_STACK_RED_ZONE + capacity + 1, sizeof *memory);

    stack->limit = memory + SHADOW_STACK_RED_ZONE;
    stack->bottom = stack->limit + capacity;
    *stack->bottom = bottom;
    if (depth > 0)
        memcpy(stack->bottom - depth, stack->top, depth * sizeof *memory);
    stack->top = stack->bottom - depth;
    free(stack->memory);
    stack->memory = memory;
}

void shadow_stack_init(struct shadow_stack *stack, struct call_node *root, uint64_t stack_pointer)
{
    struct shadow_frame bottom = { .node = root, .return_location = NEVER_RETURNS, .stack_pointer = stack_pointer };

    *stack = (struct shadow_stack){ 0 };
    move_frames(stack, 0, SHADOW_STACK_FIRST_CAPACITY, bottom);
}

void shadow_stack_init_copy(struct shadow_stack *stack, const struct shadow_stack *original)
{
    shadow_stack_init_part(stack, original, original->bottom);
    stack->task = original->task;
}

void shadow_stack_init_part(struct shadow_stack *stack, const struct shadow_stack *original,
                            const struct shadow_frame *last)
{
    size_t depth = last - original->top;

    *stack = (struct shadow_stack){ .top = original->top, .thread = original->thread };
    move_frames(stack, depth, depth + SHADOW_STACK_FIRST_CAPACITY, *last);
    stack->bottom->return_location = NEVER_RETURNS;
}

void shadow_stack_free(struct shadow_stack *stack)
{
    free(stack->memory);
}

bool shadow_stacks_are_equal(const struct shadow_stack *a, const struct shadow_stack *b)
{
    if (shadow_stack_depth(a) != shadow_stack_depth(b) || a->thread != b->thread || a->task != b->task)
        return false;
    for (const struct shadow_frame *first = a->top, *second = b->top; first <= a->bottom; first++, second++) {
        if (first->node != second->node || first->return_location != second->return_location ||
            first->stack_pointer != second->stack_pointer)
            return false;
    }
    return true;
}

bool shadow_stack_make_room(struct shadow_stack *stack)
{
    size_t depth = shadow_stack_depth(stack);
    bool can_grow = depth < SHADOW_STACK_MAX_DEPTH;

    if (can_grow)
        move_frames(stack, depth, 2 * depth, *stack->bottom);
    else
        move_frames(stack, depth / 2, depth, *stack->bottom);
    return can_grow;
}
