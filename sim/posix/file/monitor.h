/*
 * Follows a file's events while no thread waits for them, as SIGIO and asynchronous I/O must. A file of ours reports
 * its own changes. For a host descriptor, the scheduler polls an edge-triggered epoll instance of the host's.
 */
#pragma once

#include "sim/posix/file/file.h"

struct file_monitor;

/* The events may have come. It is called between system calls, so it may send signals, and stop the monitor. */
typedef void file_monitor_action(struct file_monitor *monitor, unsigned events, bool is_from_host);

/* A zeroed monitor is stopped. It lies inside its owner, which CONTAINER_OF finds. It stops when its file closes. */
struct file_monitor {
    struct file *file;
    file_monitor_action *action;
    unsigned events; /* Those that the file has reported since the last action. */
    struct file_watcher watcher;
    struct timer timer;
    int followed_fd;               /* The host descriptor that the listener's epoll instance holds, or -1. */
    struct host_listener listener; /* Valid unless followed_fd is -1. */
};

/* The action is called only for events that come later. It does nothing to a monitor that has been started. */
void file_monitor_start(struct file_monitor *monitor, struct file *file, file_monitor_action *action);
void file_monitor_stop(struct file_monitor *monitor);
