/* 32-bit ARM's signal frame: a ucontext, with a siginfo before it if the handler has SA_SIGINFO. */
#include "cpu/arm/a32/state.h"
#include "cpu/arm/common/features.h"
#include "cpu/timing/core/core.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/frames/formats.h"
#include "sim/linux/frames/frame.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/frames/restorers.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/signal/deliver.h"

enum {
    /* struct ucontext */
    UC_FLAGS = 0,
    UC_STACK = 8,
    UC_TRAP_NO = 20,
    UC_OLDMASK = 28,
    UC_REGS = 32,
    UC_FAULT_ADDRESS = 100,
    UC_SIGMASK = 104,
    UC_REGSPACE = 232,
    UC_SIZE = 744,

    /* struct pt_regs, which starts with R0 to R14 */
    REGS_PC = 60,
    REGS_CPSR = 64,

    /* struct vfp_sigframe, in the register space */
    VFP_MAGIC = 0,
    VFP_LENGTH = 4,
    VFP_D0 = 8,
    VFP_FPSCR = 264,
    VFP_FPEXC = 272,
    VFP_SIZE = 288,

    RETURN_CODE_SIZE = 16, /* Follows the ucontext. */
    STACK_ALIGNMENT = 8,
};

enum {
    PLAIN_FRAME_MARK = 0x5ac3c35a, /* In uc_flags, where there is no siginfo. */
    VFP_MARK = 0x56465001,
    FPEXC_ENABLED = 1 << 30,
    TRAP_UNDEFINED = 6,
    TRAP_ABORT = 14,
};

/* clang-format off */
static const struct restorer restorers[] = {
    /* name, size of an instruction, code. choose_restorer relies on the order of the rows. */
    { "__kernel_sigreturn",          4, .code = { 0xe3a07077, 0xef900077 } }, /* mov r7, #119;  svc 0x900077 */
    { "__kernel_sigreturn_thumb",    2, .code = { 0x2777,     0xdf00 } },     /* movs r7, #119; svc 0        */
    { "__kernel_rt_sigreturn",       4, .code = { 0xe3a070ad, 0xef9000ad } }, /* mov r7, #173;  svc 0x9000ad */
    { "__kernel_rt_sigreturn_thumb", 2, .code = { 0x27ad,     0xdf00 } },     /* movs r7, #173; svc 0        */
};
/* clang-format on */

static bool exchange_vfp(const struct frame *vfp, struct arm_cpu *arm)
{
    if (frame_exchange_word(vfp, VFP_MAGIC, VFP_MARK) != VFP_MARK ||
        frame_exchange_word(vfp, VFP_LENGTH, VFP_SIZE) != VFP_SIZE)
        return false;

    for (size_t i = 0; i < COUNT(arm->d); i++)
        arm->d[i] = frame_exchange(vfp, VFP_D0 + 8 * i, 8, arm->d[i]);
    arm_set_fpscr(arm, frame_exchange_word(vfp, VFP_FPSCR, arm_get_fpscr(arm)));
    frame_exchange_word(vfp, VFP_FPEXC, FPEXC_ENABLED);
    return true;
}

void arm_exchange_registers(const struct frame *registers)
{
    struct arm_cpu *arm = arm_cpu_of(registers->thread->cpu);
    /*
     * The location holds the Thumb bit, which is part of the CPSR. So the CPSR is read before the PC is exchanged, and
     * set afterwards.
     */
    uint32_t cpsr = frame_exchange_word(registers, REGS_CPSR, arm_get_cpsr(arm));

    for (size_t i = 0; i < COUNT(arm->r); i++)
        arm->r[i] = frame_exchange_word(registers, 4 * i, arm->r[i]);
    arm->cpu.location = frame_exchange_word(registers, REGS_PC, arm->cpu.location & arm_arch.address_mask);
    arm_set_cpsr(arm, cpsr);
}

static bool exchange_context(const struct frame *context, bool has_info)
{
    struct arm_cpu *arm = arm_cpu_of(context->thread->cpu);
    struct frame registers = frame_part(context, UC_REGS), vfp = frame_part(context, UC_REGSPACE);

    arm_exchange_registers(&registers);
    frame_exchange_mask(context, UC_SIGMASK);
    if (has_info)
        frame_exchange_stack(context, UC_STACK);
    return !core_has_feature(arm->cpu.guest->core, ARM_VFPV2) || exchange_vfp(&vfp, arm);
}

/* Fills in the trap number and the address of a fault. A code of 0 or less means that the signal was sent instead. */
static void describe_cause(const struct frame *context, const struct signal_info *info)
{
    if (info->code <= 0)
        return;
    if (info->number == SIGILL) {
        frame_exchange_word(context, UC_TRAP_NO, TRAP_UNDEFINED);
    } else if (info->number == SIGSEGV || info->number == SIGBUS) {
        frame_exchange_word(context, UC_TRAP_NO, TRAP_ABORT);
        frame_exchange_word(context, UC_FAULT_ADDRESS, info->address);
    }
}

static uint64_t choose_restorer(struct thread *thread, const struct handler_call *call)
{
    if (call->action.flags & SIGNAL_HAS_RESTORER)
        return call->action.restorer;

    /* The table has a pair of rows for sigreturn and a pair for rt_sigreturn, each with ARM code before Thumb. */
    size_t index = 2 * call->wants_info + (call->action.handler & ARM_LOCATION_THUMB);
    return restorer_location(thread, &arm_frames.restorers, index);
}

static uint64_t enter(struct thread *thread, const struct handler_call *call)
{
    struct arm_cpu *arm = arm_cpu_of(thread->cpu);
    size_t info_size = call->wants_info ? SIGNAL_INFO_SIZE : 0;
    uint64_t restorer = choose_restorer(thread, call);
    struct frame frame;
    if (!restorer ||
        !frame_push(&frame, thread, call->stack_top, info_size + UC_SIZE + RETURN_CODE_SIZE, STACK_ALIGNMENT))
        return 0;

    struct frame context = frame_part(&frame, info_size);
    exchange_context(&context, call->wants_info);
    describe_cause(&context, &call->info);
    frame_exchange_word(&context, UC_OLDMASK, signal_set_to_guest(signal_mask_to_save(thread)));
    if (call->wants_info) {
        signal_info_write(thread, frame.address, &call->info);
        arm->r[1] = frame.address;
        arm->r[2] = context.address;
    } else {
        frame_exchange_word(&context, UC_FLAGS, PLAIN_FRAME_MARK);
    }

    arm->r[0] = signal_to_guest(call->info.number);
    arm->r[ARM_SP] = frame.address;
    arm->r[ARM_LR] = restorer;
    /* A handler starts with the N, Z, C, V and Q flags clear. */
    arm->flags = arm_unpack_flags(0);
    arm->q = 0;
    arm->cpu.location = call->action.handler;
    return restorer;
}

static bool leave(struct thread *thread, bool has_info)
{
    uint64_t address = thread_stack_pointer(thread) + (has_info ? SIGNAL_INFO_SIZE : 0);
    struct frame context;
    return address % STACK_ALIGNMENT == 0 && frame_open(&context, thread, FRAME_RESTORE, address, UC_SIZE) &&
           exchange_context(&context, has_info);
}

const struct frame_format arm_frames = { enter, leave, { .restorers = restorers, .count = COUNT(restorers) } };
