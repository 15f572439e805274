/*
 * Follows calls and returns from the branches alone, with no frame pointers or unwind tables. Both engines use it; the
 * JIT inlines the common outcomes and comes here for the rest.
 *
 * 1. An indirect branch to the top frame's return address returns, if it has the stack pointer of that call or has only
 *    popped some arguments besides.
 * 2. A branch that links is a call, unless it is a direct one to a label inside its own function.
 * 3. Any other branch within a function is a jump, and one to another function's entry is a tail call.
 * 4. Falling or branching directly into another function's middle is a slide: costs follow the PC, with no call.
 * 5. An indirect branch into another function's middle, or onto another stack, is for landing.h to explain.
 */
#pragma once

#include "cpu/calls/tracker/parking.h"
#include "cpu/calls/tracker/transfer.h"
#include "cpu/guest/clock.h"
#include "cpu/lift/arch.h"

/* Where a thread was when a signal came, and where the handler will return to. */
struct interruption {
    uint64_t location, stack_pointer;
    uint64_t restorer;
};

/* On a board, each task and each exception is counted as a thread of its own. */
struct context {
    enum root_kind kind;
    uint32_t exception;               /* For an interrupt. */
    uint64_t location, stack_pointer; /* Where any other started. */
};

struct tracker {
    const struct arch *arch;
    struct function_map *functions; /* These two are of the address space that is running. */
    struct parking *parking;
    const struct cpu *cpu; /* These two are of the thread that is running, for transfer_classify. */
    const struct shadow_stack *stack;
    bool profile;
    struct call_tree tree;
    void (*fold_tree)(void *owner, struct shadow_frame *top); /* Is given the running stack's top frame. */
    void *owner;
    const void *host_return; /* For the frames that generated code did not push. */
    uint64_t code_version;   /* It changes when the frames that generated code did push must not return there. */
    const struct cycle_clock *clock;
    struct cost charged; /* The clock when a node was last charged. */
    uint64_t guesses;

    bool has_contexts;
    ARRAY(struct context) contexts;  /* By their thread's number. */
    uint64_t first_exception_return; /* 0, or where the targets begin that are not for us to follow. */
};

void tracker_init(struct tracker *tracker, const struct arch *arch, const struct cycle_clock *clock, bool profile,
                  struct call_tree_options options);
void tracker_free(struct tracker *tracker);

struct stack_start {
    enum root_kind kind;
    uint32_t thread;
    enum count_bank bank;
    uint64_t location, stack_pointer;
    uint32_t exception;
};

void tracker_start_stack(struct tracker *tracker, struct shadow_stack *stack, struct stack_start start);
void tracker_fork_thread(struct tracker *tracker, struct shadow_stack *stack, uint32_t thread,
                         const struct shadow_stack *parent);
/* Moves the open calls below another root. */
void tracker_change_root(struct tracker *tracker, struct shadow_stack *stack, uint32_t thread, enum count_bank bank);

/* These three are engine_enter_handler and its two neighbours. */
void tracker_enter_handler(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu,
                           struct interruption interruption);
void tracker_leave_handler(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu);
void tracker_follow_move(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu,
                         struct interruption before);

/* These two are engine_enter_interrupt and engine_leave_interrupt. */
void tracker_enter_interrupt(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu,
                             struct interruption interruption, uint32_t exception);
void tracker_leave_interrupt(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu, uint64_t from);

static inline bool tracker_is_in_interrupt(const struct tracker *tracker, const struct shadow_stack *stack)
{
    return tracker->has_contexts && tracker->contexts.items[stack->thread].kind == ROOT_INTERRUPT;
}

static inline bool tracker_is_exception_return(const struct tracker *tracker, uint64_t location)
{
    return tracker->first_exception_return != 0 &&
           (location & tracker->arch->address_mask) >= tracker->first_exception_return;
}

/* Counts an entry to the node that an arc leads to, and gives that node. Null if the arc is. */
struct call_node *tracker_enter(struct tracker *tracker, const struct call_node *from, struct call_arc *arc);

/*
 * The node that a call or a tail call leads to from the running stack's top frame, which must have been charged. Only
 * this folds a full tree, which moves its nodes. Every engine comes here when the node is new, and so folds alike.
 */
struct call_node *tracker_step(struct tracker *tracker, struct shadow_frame *top, struct call_arc *arc);

static inline enum count_bank tracker_root_bank(const struct shadow_stack *stack)
{
    return stack->top->node ? stack->top->node->root_bank : BANK_COUNTED;
}

/* Gives the time since the last charge to the current node. */
void tracker_charge(struct tracker *tracker, const struct shadow_stack *stack);

/* Whether rule 1 applies to an exit. A call through a register could be recursive, so it never counts as a return. */
static inline bool tracker_may_return(const struct block_exit *exit)
{
    return exit->computed_target != IR_NONE && exit->flags != BRANCH_LINKS;
}

/*
 * How many frames an indirect jump has left for good, with the stack pointer at or just above theirs. Generated code
 * made their calls, as LuaJIT does to leave a trace, and the link register shows that the jump is no tail call.
 */
size_t tracker_abandoned_frames(const struct tracker *tracker, const struct shadow_stack *stack, const struct cpu *cpu);

/* Accounts for a call that has just been made. The arc is null when there is no profile. */
void tracker_call(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu, struct call_arc *arc,
                  uint64_t return_location);

/* Accounts for leaving a block for cpu->location. Gives null for a return. */
struct transfer *tracker_follow(struct tracker *tracker, struct shadow_stack *stack, const struct cpu *cpu,
                                struct block *block, enum block_way way);

/* An address inside the instruction that made a frame's call, or that a signal came before. */
static inline uint64_t tracker_call_site(const struct arch *arch, const struct shadow_frame *frame)
{
    uint64_t address = frame->return_location & ~FRAME_INTERRUPTED & arch->address_mask;
    return frame->return_location & FRAME_INTERRUPTED ? address : address - 1;
}
