/*
 * PowerPC's signal frames. Each starts with an ordinary stack frame for the handler to save its link register in, and
 * ends with a gap, since the interrupted code may be using memory below its stack pointer.
 */
#include "cpu/ppc/state.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/frames/formats.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/frames/ppc_context.h"
#include "sim/linux/frames/restorers.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/signal/deliver.h"

enum {
    /* 32 bits, without SA_SIGINFO: a struct sigcontext, then a struct mcontext. */
    SC = 64, /* The sigcontext's offset, which is the size of the ordinary stack frame. */
    SC_HIGH_MASK = SC + 12,
    SC_SIGNAL = SC + 16,
    SC_HANDLER = SC + 20,
    SC_OLDMASK = SC + 24,
    SC_REGS = SC + 28,
    PLAIN_MCONTEXT = SC + 32,
    GAP = 224,
    PLAIN_SIZE = PLAIN_MCONTEXT + PPC_MCONTEXT_SIZE + GAP,

    /* 32 bits, with SA_SIGINFO: a siginfo, then a struct ucontext. */
    RT_INFO = 80,
    RT_UCONTEXT = RT_INFO + SIGNAL_INFO_SIZE,
    RT_STACK = RT_UCONTEXT + PPC_UC_STACK,
    RT_SIZE = RT_UCONTEXT + PPC_UCONTEXT_SIZE + GAP,

    /* 64 bits: a struct ucontext, pointers to the siginfo and to the ucontext, then the siginfo. */
    RT64_UCONTEXT = 128,
    RT64_HANDLER = RT64_UCONTEXT + PPC64_UC_MCONTEXT + PPC64_SC_HANDLER,
    RT64_UNUSED_SIZE = 40, /* Two spare words, and room for the code that a kernel with no vDSO puts there. */
    RT64_INFO_POINTER = RT64_UCONTEXT + PPC64_UCONTEXT_SIZE + RT64_UNUSED_SIZE,
    RT64_UCONTEXT_POINTER = RT64_INFO_POINTER + 8,
    RT64_INFO = RT64_UCONTEXT_POINTER + 8,
    GAP64 = 512,
    RT64_SIZE = RT64_INFO + SIGNAL_INFO_SIZE + GAP64,

    STACK_ALIGNMENT = 16,
    TOC_REGISTER = 2,
    ENTRY_REGISTER = 12, /* In ELFv2 it holds a function's own address, from which the function finds its TOC. */
};

/* clang-format off */
/* For 32 bits, indexed by whether the handler has SA_SIGINFO. */
static const struct restorer restorers[] = {
    /* name          insn_size  code                          registers_pointer    trailer */
    { "__kernel_sigtramp32",    4, { 0x38000077, 0x44000002 }, SC_REGS,                   0 }, /* li r0, 119; sc */
    { "__kernel_sigtramp_rt32", 4, { 0x380000ac, 0x44000002 }, RT_UCONTEXT + PPC_UC_REGS, 0 }, /* li r0, 172; sc */
};

/*
 * addi r1, r1, 128; li r0, 172; sc. GCC's unwinder looks for a trailer of -21 * 8, which tells it that the code is in a
 * vDSO and not in the frame on the stack.
 */
static const struct restorer restorer_64 = {
    .name = "__kernel_sigtramp_rt64",
    .insn_size = 4,
    .code = { 0x38210080, 0x380000ac, 0x44000002 },
    .registers_pointer = RT64_UCONTEXT + PPC64_UC_MCONTEXT + PPC64_SC_REGS,
    .trailer = -21 * 8,
};
/* clang-format on */

/* `call` is null when a frame is restored, as it is for each exchange function in this file. */
static struct ppc_context_options options_for(const struct handler_call *call)
{
    return (struct ppc_context_options){ .has_room_for_vsx = true, .cause = call ? &call->info : NULL };
}

static uint64_t call_handler(const struct frame *frame, const struct handler_call *call, uint64_t entry,
                             uint64_t restorer)
{
    struct cpu *cpu = frame->thread->cpu;
    struct ppc_state *state = ppc_state(cpu);

    frame_exchange_word(frame, 0, state->gpr[1]); /* The back chain. */
    state->gpr[1] = frame->address;
    state->gpr[3] = signal_to_guest(call->info.number);
    state->lr = restorer;
    ppc_set_fpscr(cpu, 0);
    cpu->location = align_down(entry, 4);
    return restorer;
}

/*
 * Passes the siginfo in r4 and the ucontext in r5. r6 gets the kernel's struct rt_sigframe, which starts with whichever
 * of the two comes first.
 */
static void pass_info(const struct frame *frame, const struct handler_call *call, size_t info, size_t context)
{
    uint64_t *gpr = ppc_state(frame->thread->cpu)->gpr;

    signal_info_write(frame->thread, frame->address + info, &call->info);
    gpr[4] = frame->address + info;
    gpr[5] = frame->address + context;
    gpr[6] = frame->address + MIN(info, context);
}

/* The 32-bit frame of a handler without SA_SIGINFO. Its signal mask is split between two words of the sigcontext. */
static bool exchange_plain(const struct frame *frame, const struct handler_call *call)
{
    struct thread *thread = frame->thread;
    uint64_t mask = signal_set_to_guest(signal_mask_to_save(thread));
    uint64_t low = (uint32_t)frame_exchange_word(frame, SC_OLDMASK, mask);
    uint64_t high = frame_exchange_word(frame, SC_HIGH_MASK, mask >> 32);
    uint64_t address = frame_exchange_word(frame, SC_REGS, frame->address + PLAIN_MCONTEXT);
    struct frame mcontext;

    if (frame->direction == FRAME_RESTORE)
        signal_set_mask(thread, signal_set_to_host(high << 32 | low));
    return frame_open(&mcontext, thread, frame->direction, address, PPC_MCONTEXT_SIZE - PPC_VSX_SIZE) &&
           ppc_exchange_mcontext(&mcontext, options_for(call));
}

static bool exchange_rt(const struct frame *frame, const struct handler_call *call)
{
    struct frame context = frame_part(frame, RT_UCONTEXT);
    bool is_valid = ppc_exchange_ucontext(&context, options_for(call));

    frame_exchange_stack(frame, RT_STACK);
    return is_valid;
}

static uint64_t enter_32(struct thread *thread, const struct handler_call *call)
{
    uint64_t restorer = restorer_location(thread, &ppc_frames.restorers, call->wants_info);
    struct frame frame;
    if (!restorer ||
        !frame_push(&frame, thread, call->stack_top, call->wants_info ? RT_SIZE : PLAIN_SIZE, STACK_ALIGNMENT))
        return 0;

    if (call->wants_info) {
        exchange_rt(&frame, call);
        pass_info(&frame, call, RT_INFO, RT_UCONTEXT);
    } else {
        exchange_plain(&frame, call);
        frame_exchange_word(&frame, SC_SIGNAL, signal_to_guest(call->info.number));
        frame_exchange_word(&frame, SC_HANDLER, call->action.handler);
        ppc_state(thread->cpu)->gpr[4] = frame.address + SC;
    }
    return call_handler(&frame, call, call->action.handler, restorer);
}

static bool leave_32(struct thread *thread, bool has_info)
{
    struct frame frame;
    if (!frame_open(&frame, thread, FRAME_RESTORE, thread_stack_pointer(thread), has_info ? RT_SIZE : PLAIN_SIZE))
        return false;
    return has_info ? exchange_rt(&frame, NULL) : exchange_plain(&frame, NULL);
}

static bool exchange_64(const struct frame *context, const struct handler_call *call)
{
    bool is_valid = ppc_exchange_ucontext(context, options_for(call));

    frame_exchange_stack(context, PPC64_UC_STACK);
    return is_valid;
}

/* In ELFv1 a function pointer leads to a descriptor. All the objects of a process have one ABI version. */
static bool uses_descriptors(const struct layout *layout)
{
    RANGE_MAP_FOR_EACH (const struct placement, placement, &layout->placements) {
        const struct object *object = placement->object;
        if (object && object->image->abi_version != 0)
            return object->image->abi_version == 1;
    }
    return false;
}

static uint64_t enter_64(struct thread *thread, const struct handler_call *call)
{
    uint64_t *gpr = ppc_state(thread->cpu)->gpr;
    uint64_t restorer = restorer_location(thread, &ppc64_frames.restorers, 0);
    struct frame frame;
    if (!restorer || !frame_push(&frame, thread, call->stack_top, RT64_SIZE, STACK_ALIGNMENT))
        return 0;

    uint64_t entry = call->action.handler, toc = gpr[TOC_REGISTER];
    if (uses_descriptors(&thread->process->space->layout) &&
        (guest_read_word(thread, call->action.handler, &entry) < 0 ||
         guest_read_word(thread, call->action.handler + 8, &toc) < 0))
        return 0;

    struct frame context = frame_part(&frame, RT64_UCONTEXT);
    exchange_64(&context, call);
    frame_exchange_word(&frame, RT64_HANDLER, call->action.handler);
    frame_exchange_word(&frame, RT64_INFO_POINTER, frame.address + RT64_INFO);
    frame_exchange_word(&frame, RT64_UCONTEXT_POINTER, context.address);
    pass_info(&frame, call, RT64_INFO, RT64_UCONTEXT);
    /* 64-bit PowerPC has one form of frame. Without SA_SIGINFO, r4 points to its sigcontext in place of the siginfo. */
    if (!call->wants_info)
        gpr[4] = context.address + PPC64_UC_MCONTEXT;
    gpr[TOC_REGISTER] = toc;
    gpr[ENTRY_REGISTER] = entry;
    return call_handler(&frame, call, entry, restorer);
}

/* The restorer has moved the stack pointer up to the ucontext. */
static bool leave_64(struct thread *thread, bool has_info)
{
    struct frame context;
    return has_info && frame_open(&context, thread, FRAME_RESTORE, thread_stack_pointer(thread), PPC64_UCONTEXT_SIZE) &&
           exchange_64(&context, NULL);
}

const struct frame_format ppc_frames = { enter_32, leave_32, { restorers, COUNT(restorers), "linux-vdso32.so.1" } };
const struct frame_format ppc64_frames = { enter_64, leave_64, { &restorer_64, 1, "linux-vdso64.so.1" } };
