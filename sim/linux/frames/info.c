/* The layouts of a siginfo_t, and the choice among them. */
#include "sim/linux/frames/info.h"

#include "sim/linux/abi/signals.h"
#include "sim/os/abi/marshal.h"

/* clang-format off */
#define INFO(name, ...) FIELD_NAMED(name, struct signal_info, __VA_ARGS__)
#define HEAD INFO("si_signo", number, AT(0, 4)), INFO("si_errno", error, AT(4, 4)), INFO("si_code", code, AT(8, 4))
/*
 * Members of the union, which starts at byte 12 on 32-bit ABIs and at byte 16 on 64-bit ones. UNION_INT takes an int's
 * offset on 32-bit ABIs, and UNION_WORD a word's offset on each.
 */
#define UNION_INT(offset)        { offset, 4 }, { (offset) + 4, 4 }, { offset, 4 }, { (offset) + 4, 4 }
#define UNION_WORD(narrow, wide) { narrow, 4 }, { wide, 8 }, { narrow, 4 }, { wide, 8 }
#define SENDER INFO("si_pid", process_id, UNION_INT(12)), INFO("si_uid", user_id, UNION_INT(16))

static const struct guest_field sender_fields[] = { HEAD, SENDER };
static const struct guest_field queue_fields[] = { HEAD, SENDER, INFO("si_value", value, UNION_WORD(20, 24)) };
static const struct guest_field timer_fields[] = {
    HEAD,
    INFO("si_tid",     timer_id,    UNION_INT(12)),
    INFO("si_overrun", overrun,     UNION_INT(16)),
    INFO("si_value",   value,       UNION_WORD(20, 24)),
};
static const struct guest_field child_fields[] = {
    HEAD,
    SENDER,
    INFO("si_status",  status,      UNION_INT(20)),
    INFO("si_utime",   user_time,   UNION_WORD(24, 32)),
    INFO("si_stime",   system_time, UNION_WORD(28, 40)),
};
static const struct guest_field fault_fields[] = { HEAD, INFO("si_addr", address, UNION_WORD(12, 16)) };
static const struct guest_field poll_fields[] = {
    /* {offset, bytes} on           arm      aarch64  ppc      ppc64 */
    HEAD,
    INFO("si_band",    band,        UNION_WORD(12, 16)),
    INFO("si_fd",      descriptor,  {16, 4}, {24, 4}, {16, 4}, {24, 4}),
};
static const struct guest_field call_fields[] = {
    /* {offset, bytes} on                   arm      aarch64  ppc      ppc64 */
    HEAD,
    INFO("si_call_addr", address,           UNION_WORD(12, 16)),
    INFO("si_syscall",   call_number,       {16, 4}, {24, 4}, {16, 4}, {24, 4}),
    INFO("si_arch",      call_architecture, {20, 4}, {28, 4}, {20, 4}, {28, 4}),
};

#define LAYOUT(fields) \
    { "asm/siginfo.h", { EVERYWHERE("siginfo_t") }, { EVERYWHERE(SIGNAL_INFO_SIZE) }, ROWS(fields) }

const struct guest_struct signal_info_layouts[INFO_KIND_COUNT] = {
    [INFO_OF_SENDER] = LAYOUT(sender_fields),
    [INFO_OF_QUEUE]  = LAYOUT(queue_fields),
    [INFO_OF_TIMER]  = LAYOUT(timer_fields),
    [INFO_OF_CHILD]  = LAYOUT(child_fields),
    [INFO_OF_FAULT]  = LAYOUT(fault_fields),
    [INFO_OF_POLL]   = LAYOUT(poll_fields),
    [INFO_OF_CALL]   = LAYOUT(call_fields),
};
/* clang-format on */

/*
 * A code between SI_USER (0) and SI_KERNEL comes from the kernel, and its meaning depends on the signal. Any other code
 * decides the layout alone.
 */
static enum signal_info_kind kind_of(const struct signal_info *info)
{
    if (info->code == SI_USER || info->code >= SI_KERNEL)
        return INFO_OF_SENDER;
    if (info->code == SI_TIMER)
        return INFO_OF_TIMER;
    if (info->code < 0)
        return info->code == SI_SIGIO ? INFO_OF_POLL : INFO_OF_QUEUE;
    if (info->number == SIGCHLD || info->process_id != 0) /* A child of clone may end with any signal. */
        return INFO_OF_CHILD;
    if (info->number == SIGSYS)
        return INFO_OF_CALL;
    return signal_bit(info->number) & SIGNALS_OF_FAULTS ? INFO_OF_FAULT : INFO_OF_POLL;
}

/* A child's status is a signal unless the child has exited. */
static bool has_signal_as_status(const struct signal_info *info)
{
    return kind_of(info) == INFO_OF_CHILD && info->code != CLD_EXITED;
}

struct signal_info signal_info_to_guest(const struct signal_info *info)
{
    struct signal_info guest = *info;

    guest.number = signal_to_guest(info->number);
    if (has_signal_as_status(info))
        guest.status = signal_to_guest(info->status);
    return guest;
}

int signal_info_write(struct thread *thread, uint64_t address, const struct signal_info *info)
{
    struct signal_info guest = signal_info_to_guest(info);

    return guest_write_struct(thread, address, &signal_info_layouts[kind_of(info)], &guest);
}

int signal_info_read(const struct thread *thread, uint64_t address, int number, pid_t receiver,
                     struct signal_info *info)
{
    struct signal_info head = { 0 };
    if (guest_read_struct(thread, address, &signal_info_layouts[INFO_OF_SENDER], &head) < 0)
        return -EFAULT;
    /* Only to itself may a thread pose as the kernel or as kill. */
    if ((head.code >= 0 || head.code == SI_TKILL) && receiver != thread->id)
        return -EPERM;

    head.number = number;
    head.process_id = 0; /* Until the layout is known, its bytes may be those of any member. */
    *info = (struct signal_info){ 0 };
    guest_read_struct(thread, address, &signal_info_layouts[number ? kind_of(&head) : INFO_OF_SENDER], info);
    info->number = number;
    if (number && has_signal_as_status(info))
        info->status = signal_to_host(info->status);
    return 0;
}
