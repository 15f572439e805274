/*
 * The frames in which Linux saves an interrupted thread on its stack. Programs read and change them, so each has the
 * kernel's own layout. One function describes a layout for both directions, by exchanging each value with its place.
 */
#pragma once

#include "sim/linux/frames/restorers.h"
#include "sim/posix/base/signal_state.h"

enum frame_direction {
    FRAME_SAVE,
    FRAME_RESTORE,
};

/* A range of guest memory that has been checked. */
struct frame {
    struct thread *thread;
    enum frame_direction direction;
    uint64_t address;
    uint8_t *bytes;
};

/* False if the guest lacks the access. */
bool frame_open(struct frame *frame, struct thread *thread, enum frame_direction direction, uint64_t address,
                size_t size);
/* A zeroed frame to save in, just below `top`. */
bool frame_push(struct frame *frame, struct thread *thread, uint64_t top, size_t size, unsigned alignment);
/* The part of a frame from an offset on. */
struct frame frame_part(const struct frame *frame, size_t offset);

/* In saving, these store the value and return it. In restoring, they return what is stored. */
uint64_t frame_exchange(const struct frame *frame, size_t offset, unsigned size, uint64_t value);
uint64_t frame_exchange_word(const struct frame *frame, size_t offset, uint64_t value);
void frame_exchange_vector(const struct frame *frame, size_t offset, uint64_t *low, uint64_t *high);
/* The thread's signal mask, and its alternate stack. Restore the second after the stack pointer. */
void frame_exchange_mask(const struct frame *frame, size_t offset);
void frame_exchange_stack(const struct frame *frame, size_t offset);

/* The mask to go back to after a handler. */
uint64_t frame_mask_to_save(const struct thread *thread);

/* A handler to enter. */
struct handler_call {
    struct signal_info info;
    struct signal_action action;
    bool wants_info;
    uint64_t stack_top;
};

struct frame_format {
    /* Saves the thread and sets its registers. Gives where the handler returns to, or 0 if that cannot be done. */
    uint64_t (*enter)(struct thread *thread, const struct handler_call *call);
    /* For rt_sigreturn, or else sigreturn. False if there is no valid frame at the stack pointer. */
    bool (*leave)(struct thread *thread, bool has_info);
    struct restorer_set restorers;
};

extern const struct frame_format arm_frames, aarch64_frames, ppc_frames, ppc64_frames;

const struct frame_format *frame_format_of(enum abi_id abi);
