/* Keeps each file's owner, and turns the file's events into signals. */
#include "sim/posix/notify/owner.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/file/monitor.h"
#include "sim/posix/net/socket.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/send.h"
#include "support/base/alloc.h"

struct file_owner {
    struct f_owner_ex who;
    struct id_set user; /* Of the thread that chose the owner, whose right to signal it counts. */
    int signal;
    bool is_async;
    int number;         /* The descriptor through which O_ASYNC was set. */
    bool is_connecting; /* The file is a network socket that has not been writable yet. */
    struct file_monitor monitor;
};

static struct file_owner *owner_of(struct file *file)
{
    if (!file->owner)
        file->owner = NEW(struct file_owner);
    return file->owner;
}

/* ---- Sending ---- */

/* The thread that the ID stands for: itself, the first of its process, or one in its group. Null if there is none. */
static struct thread *find_thread(const struct kernel *kernel, struct f_owner_ex who)
{
    const struct id_entry *entry = kernel_id_entry(kernel, who.pid);
    if (who.type == F_OWNER_TID)
        return entry ? entry->thread : NULL;

    ARRAY_FOR_EACH (process, &kernel->processes) {
        pid_t id = who.type == F_OWNER_PID ? (*process)->id : family_of(*process)->group_id;
        if (id == who.pid && (*process)->threads.count > 0)
            return (*process)->threads.items[0];
    }
    return NULL;
}

/* To `thread`, or to the whole process if that is null. A signal that cannot be queued becomes a plain SIGIO. */
static void send_to(const struct file_owner *owner, struct process *process, struct thread *thread,
                    const struct signal_info *info)
{
    if (owner->user.effective != 0 && !credentials_user_may_signal(&owner->user, process))
        return;
    if ((thread ? signal_send_to_thread(thread, info) : signal_send_to_process(process, info)) == -EAGAIN)
        send_to(owner, process, thread, &(struct signal_info){ .number = SIGIO, .code = SI_KERNEL });
}

static void send_to_owner(struct file *file, const struct signal_info *info)
{
    struct f_owner_ex who = file->owner->who;
    struct thread *thread = who.pid ? find_thread(file->kernel, who) : NULL;

    if (thread && who.type != F_OWNER_PGRP)
        send_to(file->owner, thread->process, who.type == F_OWNER_TID ? thread : NULL, info);
    else if (thread)
        ARRAY_FOR_EACH (process, &file->kernel->processes)
            if (family_of(*process)->group_id == who.pid)
                send_to(file->owner, *process, NULL, info);
}

void owner_notify(struct file *file, int number, int code)
{
    static const unsigned bands[] = {
        [POLL_IN] = POLLIN | POLLRDNORM,
        [POLL_OUT] = POLLOUT | POLLWRNORM | POLLWRBAND,
        [POLL_MSG] = POLLIN | POLLRDNORM | POLLMSG,
        [POLL_ERR] = POLLERR,
        [POLL_PRI] = POLLPRI | POLLRDBAND,
        [POLL_HUP] = POLLHUP | POLLERR,
    };
    int signal = owner_of(file)->signal;
    if (signal == 0) {
        send_to_owner(file, &(struct signal_info){ .number = SIGIO, .code = SI_KERNEL });
        return;
    }

    /* POLL_IN and its kin would be mistaken for the codes of a signal that has its own. */
    bool has_own_codes = signal_bit(signal) & (SIGNALS_OF_FAULTS | signal_bit(SIGCHLD) | signal_bit(SIGSYS));
    struct signal_info info = {
        .number = signal,
        .code = has_own_codes ? SI_SIGIO : code,
        .band = bands[code],
        .descriptor = number,
    };
    send_to_owner(file, &info);
}

/* ---- Choosing the code for a file's events. 0 stands for no signal. ---- */

/* A pipe signals every transfer at its other end, and the closing of that end. */
static int code_for_pipe(const struct file *file, unsigned events)
{
    if ((file->flags & O_ACCMODE) != O_WRONLY && (events & (POLLIN | POLLHUP)))
        return POLL_IN;
    return (file->flags & O_ACCMODE) != O_RDONLY && (events & (POLLOUT | POLLERR)) ? POLL_OUT : 0;
}

/* Any other file signals room only to a writer that has found none. `events` are new, and still hold. */
static int code_for_stream(struct file *file, unsigned events)
{
    if (events & (POLLERR | POLLHUP))
        return events & POLLHUP ? POLL_HUP : POLL_ERR;
    if ((events & POLLOUT) && (file->was_full || file->owner->is_connecting)) {
        file->was_full = file->owner->is_connecting = false;
        return POLL_OUT;
    }
    return events & (POLLIN | POLLPRI) ? POLL_IN : 0;
}

static void report_urgent_data(struct file *file, bool has_urgent_data)
{
    struct file_owner *owner = file->owner;

    if (has_urgent_data && !file->has_sent_sigurg) {
        send_to_owner(file, &(struct signal_info){ .number = SIGURG, .code = SI_KERNEL });
        if (owner->is_async && owner->signal != 0)
            owner_notify(file, owner->number, POLL_PRI);
    }
    file->has_sent_sigurg = has_urgent_data;
}

static void on_events(struct file_monitor *monitor, unsigned events, bool is_from_host)
{
    struct file *file = monitor->file;
    struct file_owner *owner = file->owner;
    struct thread *thread = owner->who.pid ? find_thread(file->kernel, owner->who) : NULL;
    if (!thread)
        return;

    bool is_pipe = file_type(file) == S_IFIFO;
    unsigned present = is_pipe ? 0 : file_poll(thread, file, FILE_ALL_EVENTS);
    int code = is_pipe ? code_for_pipe(file, events) : code_for_stream(file, events & present);
    report_urgent_data(file, present & POLLPRI);
    if (code == 0 || !owner->is_async)
        return;
    if (is_from_host)
        kernel_add_outside_input(file->kernel, "the timing of SIGIO from a host program or a device");
    owner_notify(file, owner->number, code);
}

/* A socket's owner gets SIGURG even without O_ASYNC. */
static void update_monitor(struct file *file)
{
    struct file_owner *owner = file->owner;

    if (owner->who.pid != 0)
        signal_expect_senders(file->kernel);
    if (owner->who.pid != 0 && (owner->is_async || file->operations->socket))
        file_monitor_start(&owner->monitor, file, on_events);
    else
        file_monitor_stop(&owner->monitor);
}

/* ---- Settings ---- */

static bool is_in_use(const struct kernel *kernel, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel, id);

    return (entry && (entry->process || entry->thread)) || groups_find_member(kernel, id);
}

int owner_set(const struct thread *thread, struct file *file, struct f_owner_ex owner)
{
    if (owner.type != F_OWNER_TID && owner.type != F_OWNER_PID && owner.type != F_OWNER_PGRP)
        return -EINVAL;
    if (owner.pid != 0 && !is_in_use(file->kernel, owner.pid))
        return -ESRCH;
    owner_of(file)->who = owner;
    owner_of(file)->user = credentials_of(thread)->user;
    update_monitor(file);
    return 0;
}

struct f_owner_ex owner_get(struct file *file)
{
    struct f_owner_ex who = owner_of(file)->who;

    return (struct f_owner_ex){ who.type, find_thread(file->kernel, who) ? who.pid : 0 };
}

int owner_set_by_id(const struct thread *thread, struct file *file, int id)
{
    return id == INT_MIN ? -EINVAL
                         : owner_set(thread, file, (struct f_owner_ex){ id < 0 ? F_OWNER_PGRP : F_OWNER_PID, abs(id) });
}

int owner_id(struct file *file)
{
    struct f_owner_ex who = owner_get(file);

    return who.type == F_OWNER_PGRP ? -who.pid : who.pid;
}

void owner_set_default(struct thread *thread, struct file *file)
{
    if (owner_of(file)->who.pid == 0)
        owner_set_by_id(thread, file, thread->process->id);
}

void owner_clear(struct file *file)
{
    owner_of(file)->who = (struct f_owner_ex){ F_OWNER_PID, 0 };
    update_monitor(file);
}

void owner_set_signal(struct file *file, int signal)
{
    owner_of(file)->signal = signal;
}

int owner_signal(struct file *file)
{
    return owner_of(file)->signal;
}

/* A terminal with no owner signals its foreground group, or else the process that asks for signals. */
static void choose_terminals_owner(struct thread *thread, struct file *file)
{
    int group = 0;
    struct ioctl_call call = { .request = TIOCGPGRP, .direction = IOCTL_OUT, .operand = &group };

    if (owner_of(file)->who.pid == 0 && file->operations->ioctl && file->operations->ioctl(thread, file, &call) == 0)
        owner_set_by_id(thread, file, -group);
    owner_set_default(thread, file);
}

/* A network socket signals when its connection is made, and a Unix socket does not. */
static bool is_unconnected_network_socket(struct thread *thread, struct file *file)
{
    int domain = AF_UNIX;

    file->operations->socket->get_option(file, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){ sizeof domain });
    return domain != AF_UNIX && file_poll(thread, file, POLLOUT) != POLLOUT;
}

int owner_set_async(struct thread *thread, int number, struct file *file, bool is_on)
{
    if (is_on == !!(file->flags & O_ASYNC))
        return 0;
    if (!file->operations->socket && !file->operations->sends_sigio && !file->is_terminal && file_type(file) != S_IFIFO)
        return -ENOTTY;

    struct file_owner *owner = owner_of(file);
    file->flags ^= O_ASYNC;
    owner->is_async = is_on;
    owner->number = number;
    if (is_on && file->is_terminal)
        choose_terminals_owner(thread, file);
    if (is_on && file->operations->socket)
        owner->is_connecting = is_unconnected_network_socket(thread, file);
    update_monitor(file);
    return 0;
}
