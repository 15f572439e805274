/* Linux's commands and structures for a file's owner. */
#include "sim/linux/files/signal_control.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/syscall/results.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/notify/owner.h"

/* clang-format off */
static const struct guest_field owner_fields[] = {
    FIELD(struct f_owner_ex, type, AT(0, 4)),
    FIELD(struct f_owner_ex, pid,  AT(4, 4)),
};
const struct guest_struct owner_layout = {
    "asm/fcntl.h", { EVERYWHERE("struct f_owner_ex") }, { EVERYWHERE(8) }, ROWS(owner_fields),
};
/* clang-format on */

/* A group's ID is negated, and must not be taken for an error. */
static int64_t give_owner_id(struct thread *thread, int id)
{
    if (id >= 0)
        return id;
    syscall_set_result(thread, 0);
    thread_set_register(thread, linux_abi(thread->process)->first_argument_register, (int64_t)id);
    return -EKEEPREGISTERS;
}

int64_t signal_control_fcntl(struct thread *thread, struct file *file, int command, uint64_t argument)
{
    struct f_owner_ex owner = { 0 };

    switch (command) {
    case F_SETOWN:
        return owner_set_by_id(thread, file, (int)argument);
    case F_GETOWN:
        return give_owner_id(thread, owner_id(file));
    case F_SETOWN_EX:
        if (guest_read_struct(thread, argument, &owner_layout, &owner) < 0)
            return -EFAULT;
        return owner_set(thread, file, owner);
    case F_GETOWN_EX:
        owner = owner_get(file);
        return guest_write_struct(thread, argument, &owner_layout, &owner);
    case F_SETSIG:
        if ((uint32_t)argument > SIGNAL_COUNT)
            return -EINVAL;
        owner_set_signal(file, signal_to_host((int)argument));
        return 0;
    case F_GETSIG:
        return signal_to_guest(owner_signal(file));
    default:
        return -EINVAL;
    }
}

bool signal_control_handles(const struct file *file, uint32_t request)
{
    bool names_owner = request == FIOSETOWN || request == SIOCSPGRP || request == FIOGETOWN || request == SIOCGPGRP;

    return request == FIOASYNC || (names_owner && file->operations->socket);
}

int signal_control_ioctl(struct thread *thread, int number, struct file *file, const struct ioctl_call *call)
{
    int *operand = call->operand;

    if (!operand)
        return -EFAULT;
    if (call->request == FIOASYNC)
        return owner_set_async(thread, number, file, *operand != 0);
    if (call->direction == IOCTL_IN)
        return owner_set_by_id(thread, file, *operand);
    *operand = owner_id(file);
    return 0;
}
