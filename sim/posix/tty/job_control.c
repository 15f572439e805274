/* Keeps each controlling terminal's session and foreground group. */
#include "sim/posix/tty/job_control.h"

#include <termios.h>

#include "sim/os/sched/wait.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/broadcast.h"
#include "support/base/alloc.h"

struct terminal {
    unsigned device; /* From TIOCGDEV, so a master has its slave's. */
    char host_path[64];
    pid_t session, foreground;
    struct list_link link;
};

static unsigned device_of(int host_fd)
{
    unsigned device = 0;
    ioctl(host_fd, TIOCGDEV, &device);
    return device;
}

/* Whether the file is a pseudoterminal's master, which alone answers TIOCGPTN. */
static bool is_master(const struct file *file)
{
    unsigned number;
    return ioctl(file->host_fd, TIOCGPTN, &number) == 0;
}

/* Null unless the file is some session's terminal, or its master. */
static struct terminal *terminal_of_file(const struct file *file)
{
    struct list_link *link = file->is_terminal ? posix_kernel(file->kernel)->terminals.first : NULL;
    for (unsigned device = link ? device_of(file->host_fd) : 0; link; link = link->next)
        if (CONTAINER_OF(link, struct terminal, link)->device == device)
            return CONTAINER_OF(link, struct terminal, link);
    return NULL;
}

static struct terminal *terminal_of_process(const struct process *process)
{
    for (struct list_link *link = posix_kernel(process->kernel)->terminals.first; link; link = link->next)
        if (CONTAINER_OF(link, struct terminal, link)->session == family_of(process)->session_id)
            return family_of(process)->has_left_terminal ? NULL : CONTAINER_OF(link, struct terminal, link);
    return NULL;
}

static struct terminal *attach(struct process *process, int host_fd)
{
    struct terminal *terminal = NEW(struct terminal);
    terminal->device = device_of(host_fd);
    terminal->session = family_of(process)->session_id;
    terminal->foreground = family_of(process)->group_id;
    list_append(&posix_kernel(process->kernel)->terminals, &terminal->link);
    return terminal;
}

static void detach(struct terminal *terminal)
{
    list_remove(&terminal->link);
    free(terminal);
}

void job_control_inherit(struct process *process)
{
    int host_fd = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (host_fd < 0)
        return;
    struct terminal *terminal = attach(process, host_fd);
    snprintf(terminal->host_path, sizeof terminal->host_path, "/dev/tty");
    close(host_fd);
}

void job_control_on_exit(struct process *process)
{
    struct terminal *terminal = family_of(process)->session_id == process->id ? terminal_of_process(process) : NULL;
    if (terminal) {
        signal_hang_up_group(process->kernel, terminal->foreground);
        detach(terminal);
    }
}

void job_control_free(struct kernel *kernel)
{
    for (struct list_link *link = posix_kernel(kernel)->terminals.first, *next; link; link = next) {
        next = link->next;
        detach(CONTAINER_OF(link, struct terminal, link));
    }
}

int job_control_open_terminal(const struct process *process, int flags)
{
    const struct terminal *terminal = terminal_of_process(process);

    if (!terminal)
        return -ENXIO;
    return (int)host_result(open(terminal->host_path, (flags & O_ACCMODE) | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

/* As TIOCSCTTY. Only the leader of a session that has no terminal may take one, and only one that no session has. */
static int take_terminal(struct process *process, const struct file *file)
{
    const struct terminal *taken = terminal_of_file(file), *own = terminal_of_process(process);
    /* `own` and `taken` are equal if both are null, or if the session has this very terminal already. */
    if (family_of(process)->session_id != process->id || own != taken)
        return -EPERM;
    if (own)
        return 0;

    struct terminal *terminal = attach(process, file->host_fd);
    if (is_master(file))
        ptsname_r(file->host_fd, terminal->host_path, sizeof terminal->host_path);
    else
        ttyname_r(file->host_fd, terminal->host_path, sizeof terminal->host_path);
    return 0;
}

void job_control_on_open(struct thread *thread, struct file *file, int flags)
{
    if (!(flags & O_NOCTTY) && (flags & O_ACCMODE) != O_WRONLY && !is_master(file))
        take_terminal(thread->process, file);
}

/*
 * Gives 0 if the thread may use the terminal. Otherwise it is in the background of its controlling terminal, and its
 * group gets `signal`, which is SIGTTIN or SIGTTOU, or the call fails, as POSIX says.
 */
static int check_foreground(struct thread *thread, const struct file *file, int signal)
{
    struct process *process = thread->process;
    const struct terminal *terminal = terminal_of_process(process);
    if (!terminal || terminal->foreground == family_of(process)->group_id || terminal != terminal_of_file(file) ||
        is_master(file))
        return 0;
    if ((thread_signals(thread)->blocked & signal_bit(signal)) || signal_effect(process, signal) == SIGNAL_DOES_NOTHING)
        return signal == SIGTTIN ? -EIO : 0;
    if (groups_is_orphaned(process->kernel, family_of(process)->group_id))
        return signal == SIGTTIN ? -EIO : -ENOTTY;
    signal_send_to_group(process->kernel, family_of(process)->group_id, signal);
    return -ERESTARTABLE;
}

int job_control_check_read(struct thread *thread, struct file *file)
{
    return check_foreground(thread, file, SIGTTIN);
}

static int set_foreground(struct thread *thread, const struct file *file, struct terminal *terminal, const int *wanted)
{
    int error = check_foreground(thread, file, SIGTTOU);

    if (error < 0 || !wanted)
        return error < 0 ? error : -EFAULT;
    if (*wanted < 0)
        return -EINVAL;

    const struct process *member = groups_find_member(file->kernel, *wanted);
    if (!member || family_of(member)->session_id != terminal->session)
        return member ? -EPERM : -ESRCH;
    terminal->foreground = *wanted;
    return 0;
}

static int give_id(const struct ioctl_call *call, pid_t id)
{
    *(int *)call->operand = id;
    return 0;
}

bool job_control_handles(uint32_t request)
{
    return request == TIOCGPGRP || request == TIOCSPGRP || request == TIOCGSID || request == TIOCSCTTY ||
           request == TIOCNOTTY;
}

int job_control_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    struct process *process = thread->process;
    if (!file->is_terminal)
        return -ENOTTY;
    if (call->request == TIOCSCTTY)
        return take_terminal(process, file);

    struct terminal *terminal = terminal_of_file(file);
    bool is_own = terminal && terminal == terminal_of_process(process);
    if (call->request == TIOCGPGRP && (is_own || is_master(file)))
        return give_id(call, terminal ? terminal->foreground : 0);
    if (call->request == TIOCGSID && terminal && (is_own || is_master(file)))
        return give_id(call, terminal->session);
    if (!is_own)
        return -ENOTTY;
    if (call->request == TIOCSPGRP)
        return set_foreground(thread, file, terminal, call->operand);

    /*
     * What is left is TIOCNOTTY. A session's leader loses the terminal as at its exit, and any other only for itself.
     */
    job_control_on_exit(process);
    family_of(process)->has_left_terminal = family_of(process)->session_id != process->id;
    return 0;
}

void job_control_on_resize(struct file *file, const struct winsize *size)
{
    const struct terminal *terminal = terminal_of_file(file);
    struct winsize old;
    if (terminal && ioctl(file->host_fd, TIOCGWINSZ, &old) == 0 && memcmp(&old, size, sizeof old) != 0)
        signal_send_to_group(file->kernel, terminal->foreground, SIGWINCH);
}

/*
 * Waits until the host has acted on what was typed. It does so a little after the write, and at a key such as Ctrl-C it
 * throws away pending output, which must not include the program's answer to the signal. Polling the slave makes the
 * host catch up.
 */
static void await_line_discipline(const struct file *master)
{
    int slave = ioctl(master->host_fd, TIOCGPTPEER, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (slave >= 0) {
        poll(&(struct pollfd){ .fd = slave, .events = POLLIN }, 1, 0);
        close(slave);
    }
}

void job_control_on_typing(struct file *file, const uint8_t *bytes, size_t size)
{
    static const struct {
        int character, signal;
    } keys[] = { { VINTR, SIGINT }, { VQUIT, SIGQUIT }, { VSUSP, SIGTSTP } };
    const struct terminal *terminal = terminal_of_file(file);
    struct termios settings;
    if (!terminal || !is_master(file) || tcgetattr(file->host_fd, &settings) != 0 || !(settings.c_lflag & ISIG))
        return;
    for (size_t i = 0; i < COUNT(keys); i++) {
        cc_t character = settings.c_cc[keys[i].character];
        if (character != _POSIX_VDISABLE && memchr(bytes, character, size)) {
            await_line_discipline(file);
            signal_send_to_group(file->kernel, terminal->foreground, keys[i].signal);
        }
    }
}

void job_control_on_close(struct file *file)
{
    struct terminal *terminal = terminal_of_file(file);
    if (terminal && is_master(file)) {
        signal_hang_up_group(file->kernel, terminal->session); /* The leader's group has the session's ID. */
        signal_hang_up_group(file->kernel, terminal->foreground);
        detach(terminal);
    }
}
