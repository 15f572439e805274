/*
 * How deep each of firmware's stacks has been. Nothing says where they are, so a stack is a run of addresses that the
 * stack pointer has stepped down over.
 */
#pragma once

#include "support/base/bits.h"
#include "support/containers/array.h"

enum {
    STACK_USE_MAX_STACKS = 1024, /* Further ones are not measured. */
};

struct used_stack {
    uint32_t low, top;
    uint32_t owner; /* The context that used it first. */
};

/* A zeroed one is empty. */
struct stack_use {
    ARRAY(struct used_stack) stacks; /* In the order of first use. */
    size_t latest;                   /* The index of the stack that grew last. */
};

/* Records that the stack pointer has stepped from `before` down to `after`, and gives the stack that it is on. */
struct used_stack stack_use_add_push(struct stack_use *use, uint32_t before, uint32_t after, uint32_t owner);
