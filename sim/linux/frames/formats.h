/* How each ABI enters and leaves a signal handler. */
#pragma once

#include "sim/linux/frames/frame.h"
#include "sim/linux/frames/restorer.h"
#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

struct frame_format {
    /* Saves the thread and sets its registers. Gives where the handler returns to, or 0 if that cannot be done. */
    uint64_t (*enter)(struct thread *thread, const struct handler_call *call);
    /* Restores the thread, for rt_sigreturn if `has_info` and else for sigreturn. False if the frame is not valid. */
    bool (*leave)(struct thread *thread, bool has_info);
    struct restorer_set restorers;
};

extern const struct frame_format arm_frames, aarch64_frames, ppc_frames, ppc64_frames;

/* The general registers, in the layout that a frame and ptrace have in common. */
void arm_exchange_registers(const struct frame *registers);
void aarch64_exchange_registers(const struct frame *registers);

static inline const struct frame_format *frame_format_of(enum abi_id abi)
{
    static const struct frame_format *const formats[ABI_COUNT] = {
        [ABI_ARM] = &arm_frames,
        [ABI_AARCH64] = &aarch64_frames,
        [ABI_PPC] = &ppc_frames,
        [ABI_PPC64] = &ppc64_frames,
    };
    return formats[abi];
}
