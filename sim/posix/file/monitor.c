/* Gathers a file's events from its watchers' list and from the host, and acts on them between system calls. */
#include "sim/posix/file/monitor.h"

#include <sys/epoll.h>
#include <unistd.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/time/timer.h"

static unsigned take_host_events(const struct file_monitor *monitor)
{
    struct epoll_event event;

    return monitor->followed_fd >= 0 && epoll_wait(monitor->listener.host_fd, &event, 1, 0) == 1 ? event.events : 0;
}

static void leave_host(struct file_monitor *monitor)
{
    if (monitor->followed_fd < 0)
        return;
    host_listener_remove(&monitor->listener);
    close(monitor->listener.host_fd);
    monitor->followed_fd = -1;
}

static void act(struct kernel *kernel, struct timer *timer);

static void schedule(struct file_monitor *monitor)
{
    timer_start(monitor->file->kernel, &monitor->timer, 0, act);
}

static void on_host_ready(struct host_listener *listener)
{
    schedule(CONTAINER_OF(listener, struct file_monitor, listener));
}

static bool is_awaited(const struct host_listener *listener)
{
    (void)listener;
    return true;
}

/* A file may gain a host descriptor late, as a pipe does when a host program gets it. */
static void follow_host(struct file_monitor *monitor)
{
    const struct file *file = monitor->file;
    int host_fd = file->operations->watch ? file->host_fd : -1;
    if (host_fd == monitor->followed_fd)
        return;

    leave_host(monitor);
    int instance = host_fd < 0 ? -1 : epoll_create1(EPOLL_CLOEXEC);
    if (instance < 0)
        return;
    monitor->followed_fd = host_fd;
    monitor->listener = (struct host_listener){
        .host_fd = instance,
        .has_met_host = file->is_terminal || (file->operations->is_host_file && !kernel_still_repeats(file->kernel)),
        .on_ready = on_host_ready,
        .is_awaited = is_awaited,
    };
    host_listener_add(file->kernel, &monitor->listener);
    if (epoll_ctl(instance, EPOLL_CTL_ADD, host_fd, &(struct epoll_event){ .events = FILE_ALL_EVENTS | EPOLLET }) != 0)
        leave_host(monitor);
    take_host_events(monitor); /* A new entry reports the events that hold already. */
}

static void act(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    struct file_monitor *monitor = CONTAINER_OF(timer, struct file_monitor, timer);
    unsigned own = monitor->events, events = own | take_host_events(monitor);

    monitor->events = 0;
    follow_host(monitor);
    if (events)
        monitor->action(monitor, events, own == 0);
}

static void on_events(struct file_watcher *watcher, unsigned events)
{
    struct file_monitor *monitor = CONTAINER_OF(watcher, struct file_monitor, watcher);

    /* A file that becomes the host's reports every event, though none has come. */
    if (monitor->file->operations->is_host_file && monitor->followed_fd != monitor->file->host_fd)
        events = 0;
    follow_host(monitor);
    monitor->events |= events;
    schedule(monitor);
}

static void on_close(struct file_watcher *watcher)
{
    file_monitor_stop(CONTAINER_OF(watcher, struct file_monitor, watcher));
}

void file_monitor_start(struct file_monitor *monitor, struct file *file, file_monitor_action *action)
{
    if (monitor->file)
        return;
    *monitor = (struct file_monitor){
        .file = file,
        .action = action,
        .watcher = { .on_events = on_events, .on_close = on_close, .wants_only_changes = true },
        .followed_fd = -1,
    };
    list_append(&file->watchers, &monitor->watcher.link);
    follow_host(monitor);
}

void file_monitor_stop(struct file_monitor *monitor)
{
    if (!monitor->file)
        return;
    leave_host(monitor);
    list_remove(&monitor->watcher.link);
    timer_stop(monitor->file->kernel, &monitor->timer);
    monitor->file = NULL;
}
