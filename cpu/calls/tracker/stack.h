/*
 * A thread's shadow stack: one frame for each open call. A tail call changes the top frame's node and adds none.
 *
 * Compiled code uses this very memory as the host's stack, so that a guest call is a host `call` and the processor
 * predicts the return. Hence frames grow downwards and start with a host return address.
 */
#pragma once

#include "cpu/calls/tree/tree.h"

enum {
    SHADOW_STACK_MAX_DEPTH = 1 << 23, /* A stack that gets deeper than this forgets its outer half. */
    SHADOW_STACK_FIRST_CAPACITY = 16,
    SHADOW_STACK_NEAR = 512,   /* Stack pointers within so many bytes are taken to be on the same stack. */
    SHADOW_STACK_RED_ZONE = 4, /* Spare frames below the limit, for compiled code's own host calls. */
};

/*
 * A flag in the return location of a frame that a signal or an interrupt made, so that no branch returns to it. The
 * other bits are the location that was interrupted.
 */
#define FRAME_INTERRUPTED ((uint64_t)1 << 63)

struct shadow_frame {
    const void *host_return;
    struct call_node *node; /* Null when there is no profile. */
    uint64_t return_location;
    uint64_t stack_pointer; /* The guest's stack pointer at the call. */
};

struct shadow_stack {
    struct shadow_frame *top;
    struct shadow_frame *limit;  /* A push needs `top` to be above this. */
    struct shadow_frame *bottom; /* The stack's first function, which nothing returns from. */
    struct shadow_frame *memory;
    uint32_t thread; /* The thread that its calls are counted under in the tree. */
    uint64_t task;   /* 0, or the guest's own name for the task, such as a goroutine's address. Its stack may move. */
};

void shadow_stack_init(struct shadow_stack *stack, struct call_node *root, uint64_t stack_pointer);
void shadow_stack_init_copy(struct shadow_stack *stack, const struct shadow_stack *original);
/* A stack of the original's frames from the top to `last`, which becomes its bottom. */
void shadow_stack_init_part(struct shadow_stack *stack, const struct shadow_stack *original,
                            const struct shadow_frame *last);
void shadow_stack_free(struct shadow_stack *stack);

/* Whether two stacks have the same calls open, in the same contexts and at the same addresses. */
bool shadow_stacks_are_equal(const struct shadow_stack *a, const struct shadow_stack *b);

/* Makes room for more frames, which moves them all. Returns false if it had to forget some. */
bool shadow_stack_make_room(struct shadow_stack *stack);

static inline size_t shadow_stack_depth(const struct shadow_stack *stack)
{
    return stack->bottom - stack->top;
}

/* Whether a stack pointer is at the frame's or a little below it. One above it wraps around, and so is not near. */
static inline bool shadow_frame_is_near(const struct shadow_frame *frame, uint64_t stack_pointer)
{
    return frame->stack_pointer - stack_pointer <= SHADOW_STACK_NEAR;
}
