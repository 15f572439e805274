/* The part of a guest thread's registers that every architecture has. Each one's own state begins with it. */
#pragma once

#include <stdalign.h>

#include "cpu/fp/fp.h"

struct guest;
struct guest_memory;
struct processor;

/* Why guest code stopped. */
enum cpu_event {
    CPU_EVENT_NONE, /* The budget is used up. */

    /* The instruction has retired, and the location is the next one's. */
    CPU_EVENT_SYSCALL,         /* Argument: the instruction's immediate, if it has one. */
    CPU_EVENT_INVALIDATE_CODE, /* Argument: an address in the cache line. The engine deals with this one. */
    CPU_EVENT_READ_CLOCK,      /* Argument: for the architecture's read_clock. The engine deals with this one. */
    CPU_EVENT_CLIENT_REQUEST,  /* And with this one: see `struct client_request`. */
    CPU_EVENT_SEMIHOSTING,
    CPU_EVENT_SYSTEM,           /* On a board: the processor's model has yet to carry the instruction out. */
    CPU_EVENT_EXCEPTION_RETURN, /* The same, and no call tracker has followed it. Argument: where to, if known. */

    /* The instruction has not retired, and the location is its own. */
    CPU_EVENT_UNDEFINED,
    CPU_EVENT_MISSING_FEATURE, /* Argument: the feature that the core lacks. */
    CPU_EVENT_UNIMPLEMENTED,   /* From an extension that we leave out, which the decode row is named after. */
    CPU_EVENT_PRIVILEGED,
    CPU_EVENT_TRAP,       /* A breakpoint or trap instruction. */
    CPU_EVENT_DATA_FAULT, /* Argument: the address, as for the next two. */
    CPU_EVENT_FETCH_FAULT,
    CPU_EVENT_MISALIGNED,
    CPU_EVENT_STOP_ADDRESS,

    /* The same, but only on a board. */
    CPU_EVENT_FP_NOT_READY,
    CPU_EVENT_DIVIDE_BY_ZERO,
    CPU_EVENT_FINAL_LOOP,
    CPU_EVENT_CODE_CHANGED, /* The engine deals with this one. */
};

/* Where the condition flags are right even if the guest would overwrite them unread. Each includes those before it. */
enum exact_flags {
    EXACT_AT_EVENTS,
    EXACT_AT_PREEMPTION,
    EXACT_AT_FAULTS,
    EXACT_EVERYWHERE,
};

/* The alignment lets generated code add both at once. */
struct cost {
    alignas(16) uint64_t cycles;
    uint64_t instructions;
};

static inline struct cost cost_add(struct cost a, struct cost b)
{
    return (struct cost){ a.cycles + b.cycles, a.instructions + b.instructions };
}

static inline struct cost cost_subtract(struct cost a, struct cost b)
{
    return (struct cost){ a.cycles - b.cycles, a.instructions - b.instructions };
}

struct cpu {
    /*
     * The next instruction's address, with whatever else changes how it is decoded. On 32-bit ARM bit 0 selects Thumb,
     * as in a function pointer, and bits 32 to 39 hold the IT state. Not kept up to date inside a block.
     */
    alignas(16) uint64_t location;
    uint64_t event_argument;
    struct fp_env fp;
    const struct guest *guest;
    struct guest_memory *memory;
    uint64_t *trace; /* Under detailed timing, the end of the running block's record. */

    /* Bounds for generated code. Intel's cores fuse a comparison with its jump only if it is not relative to RIP. */
    uint64_t memory_size;
    const void *shadow_stack_limit;

    /* The rest is for firmware. */
    struct processor *processor;
    uint32_t stack_low, stack_span; /* What is known to have been used of the stack that grew last. */
    bool is_fp_ready, is_uninterruptible;
};
