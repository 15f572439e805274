/* Finds the members of a group, and signals each. */
#include "sim/posix/signal/broadcast.h"

#include "sim/os/base/ids.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/base/state.h"
#include "sim/posix/signal/send.h"

int signal_kill(struct thread *sender, pid_t id, const struct signal_info *info)
{
    if (id == INIT_ID && !kernel_find_process(sender, id))
        return -EPERM;
    if (id > 0)
        return signal_send_or_probe(sender, kernel_find_process(sender, id), info);

    int64_t group = id == 0 ? family_of(sender->process)->group_id : -(int64_t)id;
    int result = -ESRCH;
    ARRAY_FOR_EACH (process, &kernel_of(sender)->processes) {
        if (id == -1 ? *process == sender->process : family_of(*process)->group_id != group)
            continue;
        int error = signal_send_or_probe(sender, *process, info);
        result = result == 0 ? 0 : error; /* It is enough that one gets the signal. */
    }
    return result;
}

void signal_send_to_group(struct kernel *kernel, pid_t group, int signal)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (family_of(*process)->group_id == group)
            signal_send_to_process(*process, &(struct signal_info){ .number = signal, .code = SI_KERNEL });
}

void signal_hang_up_group(struct kernel *kernel, pid_t group)
{
    signal_send_to_group(kernel, group, SIGHUP);
    signal_send_to_group(kernel, group, SIGCONT);
}

void signal_hang_up_if_orphaned(struct kernel *kernel, pid_t group)
{
    bool has_stopped_member = false;
    ARRAY_FOR_EACH (process, &kernel->processes)
        has_stopped_member |=
            family_of(*process)->group_id == group && (*process)->is_stopped && !(*process)->has_ended;
    if (has_stopped_member && groups_is_orphaned(kernel, group))
        signal_hang_up_group(kernel, group);
}
