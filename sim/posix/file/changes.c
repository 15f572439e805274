/* Finds the watches that a call concerns, and merges the guests' events with those of host programs. */
#include "sim/posix/file/changes.h"

#include <search.h>

#include "sim/layer/layer.h"
#include "sim/layer/names.h"
#include "sim/layer/scratch.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/time/timer.h"
#include "sim/posix/base/state.h"
#include "support/base/alloc.h"

#define UNLINKED_SUFFIX " (deleted)"    /* The host adds it to the name of an open file that has lost that name. */
#define HOST_COOKIE (UINT32_C(1) << 31) /* Set in the host's cookies, to keep them apart from ours. */
#define NO_DEVICE ((dev_t)-1)           /* Of a file that is not on the host. */

enum {
    /* The host is asked only for changes, since the simulator opens and reads files for its own purposes. */
    HOST_EVENTS = IN_ALL_EVENTS & ~(IN_OPEN | IN_ACCESS | IN_CLOSE_NOWRITE),
    HOST_BUFFER_SIZE = 16 << 10,
    MAX_LATE_ECHOES = 1024, /* For one watched file. */
};

struct watched_file {
    dev_t device;
    ino_t inode;
    unsigned references; /* From its watches, and from events that have not been delivered. */
    bool is_listed;      /* In the tree of files. One that has gone is not, since the host may use its number again. */
    struct list watches;
    int host_watch;  /* Its number in the host's instance, or -1. */
    char *real_name; /* When host_watch was made. */
    /* The entries whose IN_CLOSE_WRITE has had no echo. The host sends that late, when a mapping of the file ends. */
    owned_texts late_echoes;
};

struct event {
    struct watched_file *file;
    uint32_t mask, cookie;
    const char *name; /* Allocated, unless the event is the host's. */
    bool is_unlinked; /* It is for an open file that no longer has that name. */
    bool has_echo;
};

struct changes {
    void *files;              /* A tree of tsearch. */
    struct map by_host_watch; /* To files. */
    size_t watch_count;
    uint32_t wanted;            /* The events of all watches that there have been since there were none. */
    uint32_t cookie;            /* Of the last renaming. */
    ARRAY(struct event) events; /* The guests', not yet delivered. */
    struct timer delivery;
    struct host_listener host; /* Has the host's instance, or -1. It listens while there are watches. */
    struct kernel *kernel;
};

/* Null while nothing is watched. */
static struct changes *active_changes(const struct kernel *kernel)
{
    return posix_kernel(kernel)->on_file_use ? posix_kernel(kernel)->changes : NULL;
}

/* ---- Watched files ---- */

static int compare_files(const void *a, const void *b)
{
    const struct watched_file *first = a, *second = b;

    return first->inode != second->inode ? COMPARE(first->inode, second->inode)
                                         : COMPARE(first->device, second->device);
}

static struct watched_file *find_file(const struct changes *changes, const struct stat *status)
{
    struct watched_file key = { .device = status->st_dev, .inode = status->st_ino };
    struct watched_file **node = tfind(&key, &changes->files, compare_files);

    return node ? *node : NULL;
}

static void list_file(struct changes *changes, struct watched_file *file, const struct stat *status)
{
    file->device = status->st_dev;
    file->inode = status->st_ino;

    struct watched_file **node = tsearch(file, &changes->files, compare_files);
    if (!node)
        alloc_fail();
    file->is_listed = *node == file;
}

static void unlist_file(struct changes *changes, struct watched_file *file)
{
    if (file->is_listed)
        tdelete(file, &changes->files, compare_files);
    file->is_listed = false;
}

static void unwatch_on_host(struct changes *changes, struct watched_file *file)
{
    if (file->host_watch < 0)
        return;
    inotify_rm_watch(changes->host.host_fd, file->host_watch);
    map_remove(&changes->by_host_watch, file->host_watch);
    file->host_watch = -1;
}

static void release_file(struct changes *changes, struct watched_file *file)
{
    if (--file->references > 0)
        return;
    unlist_file(changes, file);
    unwatch_on_host(changes, file);
    owned_texts_free(&file->late_echoes);
    free(file->real_name);
    free(file);
}

/* ---- Delivering ---- */

/* The caller must hold a reference to the event's file, which may lose all its watches. */
static void deliver_event(struct changes *changes, const struct event *event)
{
    struct watched_file *file = event->file;

    for (struct list_link *link = file->watches.first, *next; link; link = next) {
        struct watch *watch = CONTAINER_OF(link, struct watch, link);
        bool is_wanted = (event->mask & watch->mask & IN_ALL_EVENTS) || (event->mask & (IN_UNMOUNT | IN_Q_OVERFLOW));
        next = link->next;
        if (is_wanted && !(event->is_unlinked && (watch->mask & IN_EXCL_UNLINK)))
            watch->on_event(watch, event->mask, event->cookie, event->name);
    }
    if (event->mask & (IN_DELETE_SELF | IN_UNMOUNT)) {
        unlist_file(changes, file);
        while (file->watches.first) {
            struct watch *watch = CONTAINER_OF(file->watches.first, struct watch, link);
            watch->on_gone(watch);
        }
    }
}

static bool take_late_echo(const struct event *event)
{
    ARRAY_FOR_EACH (entry, &event->file->late_echoes) {
        char *name = *entry;
        if ((event->mask & IN_CLOSE_WRITE) && strcmp(name, event->name) == 0) {
            ARRAY_REMOVE_POINTER(&event->file->late_echoes, name);
            free(name);
            return true;
        }
    }
    return false;
}

static bool is_echo(struct changes *changes, const struct event *event)
{
    bool is_found = false;

    ARRAY_FOR_EACH (own, &changes->events) {
        /* The layer may carry out a renaming by copying the file, and deleting the original. */
        uint32_t echoes = (own->mask & IN_ALL_EVENTS) | (own->mask & IN_MOVED_FROM ? IN_DELETE : 0);
        if (own->file == event->file && (event->mask & echoes) && strcmp(own->name, event->name) == 0)
            is_found = own->has_echo = true;
    }
    return is_found || (kernel_still_repeats(changes->kernel) && take_late_echo(event));
}

/* Whether it is where the run's output goes. When the simulator's messages reach that file is not repeatable. */
static bool is_own_output(const char *real)
{
    struct stat status, output;

    for (int host_fd = STDOUT_FILENO; host_fd <= STDERR_FILENO; host_fd++)
        if (lstat(real, &status) == 0 && fstat(host_fd, &output) == 0 && is_same_inode(&status, &output))
            return true;
    return false;
}

/* Whether the host's event is for a file that the guest does not see, or that the simulator itself writes. */
static bool is_hidden(const struct changes *changes, const struct event *event)
{
    char real[PATH_MAX];

    if (!changes->kernel->repeatable)
        return false;
    if (!event->name[0])
        return (event->mask & IN_MODIFY) && is_own_output(event->file->real_name);
    if (strstr(event->name, SCRATCH_PREFIX) || !name_join(real, event->file->real_name, event->name))
        return true;
    return ((event->mask & IN_MODIFY) && is_own_output(real)) || layer_look_up(changes->kernel->layer, real) ||
           real[0] == '\0';
}

static bool is_wanted_by_any(const struct event *event)
{
    uint32_t wanted = IN_DELETE_SELF | IN_UNMOUNT | IN_Q_OVERFLOW;

    for (struct list_link *link = event->file->watches.first; link; link = link->next)
        wanted |= CONTAINER_OF(link, struct watch, link)->mask & IN_ALL_EVENTS;
    return event->mask & wanted;
}

static void deliver_from_host(struct changes *changes, const struct event *event)
{
    if (!is_wanted_by_any(event))
        return;
    kernel_add_outside_input(changes->kernel, "a host program's change to a watched file");
    changes->host.has_met_host = true;
    event->file->references++;
    deliver_event(changes, event);
    release_file(changes, event->file);
}

/* The host has lost events, which may have been for any file. */
static void deliver_overflow(struct changes *changes)
{
    struct map files = map_copy(&changes->by_host_watch);

    for (size_t i = 0; i < files.capacity; i++) {
        struct event event = { .mask = IN_Q_OVERFLOW, .name = "" };
        event.file = files.entries[i].value ? map_get_pointer(&changes->by_host_watch, files.entries[i].key) : NULL;
        if (event.file)
            deliver_from_host(changes, &event);
    }
    map_free(&files);
}

static void take_host_event(struct changes *changes, struct inotify_event *host)
{
    struct event event = {
        .file = map_get_pointer(&changes->by_host_watch, host->wd),
        .mask = host->mask,
        .cookie = host->cookie ? host->cookie | HOST_COOKIE : 0,
        .name = host->len > 0 ? host->name : "",
    };

    if (host->mask & IN_Q_OVERFLOW)
        deliver_overflow(changes);
    else if (event.file && !is_echo(changes, &event) && !is_hidden(changes, &event))
        deliver_from_host(changes, &event);
}

static void take_host_events(struct changes *changes)
{
    _Alignas(struct inotify_event) char buffer[HOST_BUFFER_SIZE];

    for (ssize_t size; (size = read(changes->host.host_fd, buffer, sizeof buffer)) > 0;) {
        for (char *next = buffer; next < buffer + size;) {
            struct inotify_event *event = (struct inotify_event *)next;
            next += sizeof *event + event->len;
            take_host_event(changes, event);
        }
    }
}

static void expect_late_echo(const struct event *event)
{
    owned_texts *names = &event->file->late_echoes;

    if (!(event->mask & IN_CLOSE_WRITE) || event->has_echo || event->is_unlinked || names->count >= MAX_LATE_ECHOES)
        return;
    *ARRAY_PUSH(names) = alloc_string(event->name);
}

/* The host's events go first: they came before the guest's call, or else at the same time. */
void changes_deliver(struct kernel *kernel)
{
    struct changes *changes = posix_kernel(kernel)->changes;
    if (!changes)
        return;

    timer_stop(kernel, &changes->delivery);
    take_host_events(changes);
    for (size_t i = 0; i < changes->events.count; i++) {
        struct event event = changes->events.items[i];
        expect_late_echo(&event);
        if (is_wanted_by_any(&event))
            host_listeners_on_guest_traffic(kernel);
        deliver_event(changes, &event);
        release_file(changes, event.file);
        free((char *)event.name);
    }
    changes->events.count = 0;
}

static void on_delivery_due(struct kernel *kernel, struct timer *timer)
{
    (void)timer;
    changes_deliver(kernel);
}

static void schedule_delivery(struct changes *changes)
{
    timer_start(changes->kernel, &changes->delivery, 0, on_delivery_due);
}

static void on_host_ready(struct host_listener *listener)
{
    schedule_delivery(CONTAINER_OF(listener, struct changes, host));
}

static bool is_awaited(const struct host_listener *listener)
{
    const struct changes *changes = CONTAINER_OF(listener, struct changes, host);

    for (const struct file *file = posix_kernel(changes->kernel)->open_files; file; file = file->next)
        if (file->has_watches && (file->changes.waiters.first || file->watchers.first))
            return true;
    return false;
}

/* ---- Reporting ---- */

/* An event waits until the call is over, when the host has all of that call's echoes. Its file may be null. */
static void add_event(struct changes *changes, struct event event, const char *name)
{
    if (!event.file)
        return;
    event.file->references++;
    event.name = alloc_string(name);
    *ARRAY_PUSH(&changes->events) = event;
    schedule_delivery(changes);
}

static void tell_file(struct changes *changes, struct watched_file *file, uint32_t mask)
{
    add_event(changes, (struct event){ .file = file, .mask = mask }, "");
}

/* Adds the event for the directory in which the guest sees the name. */
static void tell_directory(struct changes *changes, const char *host, struct event event)
{
    struct layer *layer = changes->kernel->layer;
    char real[PATH_MAX], parent[PATH_MAX];
    struct stat status;
    size_t length = snprintf(real, sizeof real, "%s", layer_real_name(layer, host));
    if (length <= 1)
        return;

    if (real[length - 1] == '/')
        real[length - 1] = '\0';
    name_of_parent(parent, real);
    layer_look_up(layer, parent);
    event.file = lstat(parent, &status) == 0 ? find_file(changes, &status) : NULL;
    add_event(changes, event, basename(real));
}

static uint32_t directory_flag(const struct stat *status)
{
    return S_ISDIR(status->st_mode) ? IN_ISDIR : 0;
}

/* Whether a guest has the file open. A file that is being closed does not count. */
static bool is_open(const struct kernel *kernel, const struct watched_file *watched)
{
    for (const struct file *file = posix_kernel(kernel)->open_files; file; file = file->next)
        if (file->references > 0 && file_is_same_on_host(file, watched->device, watched->inode))
            return true;
    return false;
}

/* Gives an open file's name on the host, and whether it has lost that name. `host` holds PATH_MAX bytes. */
static bool find_last_name(const struct file *file, const struct stat *status, char *host)
{
    struct stat named;
    char link[PATH_OF_OPEN_FILE_SIZE];
    if (!name_of_descriptor(host, file->host_fd)) { /* As in a chroot with no /proc. */
        if (file->path && path_of_open_file(file, link) == file->path)
            snprintf(host, PATH_MAX, "%s", file->path);
        return false;
    }
    if (lstat(host, &named) == 0 && is_same_inode(&named, status))
        return false;

    char *suffix = host + strlen(host) - MIN(strlen(host), strlen(UNLINKED_SUFFIX));
    if (strcmp(suffix, UNLINKED_SUFFIX) == 0)
        *suffix = '\0';
    return true;
}

static void report_open_file(struct changes *changes, const struct file *file, uint32_t mask)
{
    struct stat status;
    char host[PATH_MAX];
    if (!(mask & changes->wanted) || file->host_fd < 0 || file->host_inode == 0 || fstat(file->host_fd, &status) != 0)
        return;

    struct event event = { .mask = mask | directory_flag(&status), .is_unlinked = find_last_name(file, &status, host) };
    /* A file that was made with O_TMPFILE has only a name that the host has made up. */
    if (file->path || !event.is_unlinked)
        tell_directory(changes, host, event);
    event.file = find_file(changes, &status);
    add_event(changes, event, "");
}

/* A file with no names is gone once it is closed. */
static void report_last_close(struct changes *changes, const struct file *file)
{
    struct stat status = { .st_dev = file->host_device, .st_ino = file->host_inode };
    struct watched_file *watched = find_file(changes, &status);

    if (watched && fstat(file->host_fd, &status) == 0 && status.st_nlink == 0 && !is_open(file->kernel, watched))
        tell_file(changes, watched, IN_DELETE_SELF);
}

static void on_file_use(struct file *file, uint32_t event)
{
    struct changes *changes = active_changes(file->kernel);

    /* A standard stream may look like a pipe, and a run must not depend on where that leads. */
    if (!(file->flags & O_PATH) && !file->borrows_host_fd)
        report_open_file(changes, file, event);
    if (event & IN_CLOSE)
        report_last_close(changes, file);
}

struct old_entry changes_examine(struct kernel *kernel, const char *host)
{
    struct changes *changes = active_changes(kernel);
    struct old_entry entry = { 0 };

    if (changes && lstat(host, &entry.status) == 0)
        entry.file = find_file(changes, &entry.status);
    return entry;
}

void changes_report(struct kernel *kernel, const struct path *path, uint32_t event)
{
    struct changes *changes = active_changes(kernel);

    if (changes && path->file) {
        report_open_file(changes, path->file, event);
    } else if (changes) {
        struct old_entry entry = changes_examine(kernel, path->host);
        tell_directory(changes, path->host, (struct event){ .mask = event | directory_flag(&entry.status) });
        tell_file(changes, entry.file, event | directory_flag(&entry.status));
    }
}

void changes_on_reading(struct kernel *kernel, const struct path *path)
{
    changes_report(kernel, path, IN_OPEN);
    changes_report(kernel, path, IN_ACCESS);
    changes_report(kernel, path, IN_CLOSE_NOWRITE);
}

void changes_on_creation(struct kernel *kernel, const char *host)
{
    struct changes *changes = active_changes(kernel);
    if (!changes)
        return;

    struct old_entry entry = changes_examine(kernel, host);
    tell_directory(changes, host, (struct event){ .mask = IN_CREATE | directory_flag(&entry.status) });
}

void changes_on_link(struct kernel *kernel, const char *host)
{
    tell_file(active_changes(kernel), changes_examine(kernel, host).file, IN_ATTRIB);
    changes_on_creation(kernel, host);
}

/* The entry has lost a name. If that was its last, and no guest has it open, it is gone. */
static void report_if_gone(struct changes *changes, const struct old_entry *entry)
{
    bool had_one_name = S_ISDIR(entry->status.st_mode) || entry->status.st_nlink == 1;

    if (entry->file && had_one_name && !is_open(changes->kernel, entry->file))
        tell_file(changes, entry->file, IN_DELETE_SELF);
}

void changes_on_removal(struct kernel *kernel, const char *host, const struct old_entry *removed)
{
    struct changes *changes = active_changes(kernel);
    if (!changes)
        return;

    if (!S_ISDIR(removed->status.st_mode))
        tell_file(changes, removed->file, IN_ATTRIB);
    report_if_gone(changes, removed);
    tell_directory(changes, host, (struct event){ .mask = IN_DELETE | directory_flag(&removed->status) });
}

/* `replaced` is null if no file has lost its name. */
static void report_move(struct changes *changes, const char *from, const char *to, const struct old_entry *moved,
                        const struct old_entry *replaced)
{
    uint32_t cookie = ++changes->cookie, flag = directory_flag(&moved->status);

    tell_directory(changes, from, (struct event){ .mask = IN_MOVED_FROM | flag, .cookie = cookie });
    tell_directory(changes, to, (struct event){ .mask = IN_MOVED_TO | flag, .cookie = cookie });
    if (replaced)
        tell_file(changes, replaced->file, IN_ATTRIB | directory_flag(&replaced->status));
    tell_file(changes, moved->file, IN_MOVE_SELF);
    if (replaced)
        report_if_gone(changes, replaced);
}

void changes_on_rename(struct kernel *kernel, const char *from, const char *to, const struct old_entry *moved,
                       const struct old_entry *target, bool is_exchange)
{
    struct changes *changes = active_changes(kernel);
    if (!changes || is_same_inode(&moved->status, &target->status)) /* Renaming a file to itself does nothing. */
        return;

    report_move(changes, from, to, moved, is_exchange ? NULL : target);
    if (is_exchange)
        report_move(changes, to, from, target, NULL);
}

void changes_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy)
{
    struct changes *changes = active_changes(kernel);
    struct watched_file *file = changes ? find_file(changes, original) : NULL;
    if (!file)
        return;

    unlist_file(changes, file);
    list_file(changes, file, copy);
    if (!S_ISDIR(copy->st_mode)) /* The guest still sees the entries of a real directory. */
        unwatch_on_host(changes, file);
}

/* ---- Watching ---- */

/* Fills in a device and an inode number that stand for the file. */
static void identify(const struct path *path, struct stat *status)
{
    *status = (struct stat){ .st_dev = NO_DEVICE };
    if (path->virtual_file)
        status->st_ino = (uintptr_t)path->virtual_file;
    else if (path->file && file_host_fd(path->file) < 0)
        status->st_ino = (uintptr_t)path->file;
    else
        fstatat(path->file ? path->file->host_fd : AT_FDCWD, path->host, status, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW);
}

struct list_link *changes_find_watches(struct thread *thread, const struct path *path)
{
    struct changes *changes = active_changes(kernel_of(thread));
    struct stat status;

    identify(path, &status);
    struct watched_file *file = changes ? find_file(changes, &status) : NULL;
    return file ? file->watches.first : NULL;
}

static struct changes *activate(struct kernel *kernel)
{
    struct posix_kernel *posix = posix_kernel(kernel);

    if (!posix->changes) {
        posix->changes = NEW(struct changes);
        posix->changes->kernel = kernel;
        posix->changes->host = (struct host_listener){
            .host_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
            .on_ready = on_host_ready,
            .is_awaited = is_awaited,
        };
    }
    if (!posix->on_file_use && posix->changes->host.host_fd >= 0)
        host_listener_add(kernel, &posix->changes->host);
    posix->on_file_use = on_file_use;
    return posix->changes;
}

/* The name of the real file that a host program would change. False if there is none. */
static bool find_real_name(const struct kernel *kernel, const struct path *path, char *real)
{
    char open_name[PATH_MAX];
    struct stat status;
    if (path->file && !name_of_descriptor(open_name, file_host_fd(path->file)))
        return false;

    const char *host = path->file ? open_name : path->host, *name = layer_real_name(kernel->layer, host);
    snprintf(real, PATH_MAX, "%s", name);
    return lstat(real, &status) == 0 && (name == host || (S_ISDIR(path->type) && S_ISDIR(status.st_mode)));
}

static void watch_on_host(struct changes *changes, struct watched_file *file, const struct path *path, uint32_t mask)
{
    char real[PATH_MAX];
    if (!find_real_name(changes->kernel, path, real))
        return;

    uint32_t events = (mask & HOST_EVENTS) | IN_DELETE_SELF;
    int number = inotify_add_watch(changes->host.host_fd, real, events | IN_MASK_ADD | IN_DONT_FOLLOW | IN_EXCL_UNLINK);
    if (number < 0)
        kernel_warn(changes->kernel, "the host refuses to watch a file, so the program will miss changes by host "
                                     "programs; raise fs.inotify.max_user_instances and max_user_watches");
    if (number < 0 || file->host_watch >= 0 || map_get(&changes->by_host_watch, number))
        return;
    file->host_watch = number;
    free(file->real_name);
    file->real_name = alloc_string(real);
    map_put_pointer(&changes->by_host_watch, number, file);
}

void changes_watch(struct file *owner, const struct path *path, struct watch *watch)
{
    struct changes *changes = activate(owner->kernel);
    struct stat status;

    identify(path, &status);
    if (!watch->file) {
        watch->file = find_file(changes, &status);
        if (!watch->file) {
            watch->file = NEW(struct watched_file);
            watch->file->host_watch = -1;
            list_file(changes, watch->file, &status);
        }
        watch->file->references++;
        list_append(&watch->file->watches, &watch->link);
        changes->watch_count++;
    }
    owner->has_watches = true;
    changes->wanted |= watch->mask;
    watch_on_host(changes, watch->file, path, watch->mask);
}

void changes_unwatch(struct kernel *kernel, struct watch *watch)
{
    struct changes *changes = posix_kernel(kernel)->changes;

    list_remove(&watch->link);
    release_file(changes, watch->file);
    watch->file = NULL;
    if (--changes->watch_count == 0) {
        changes->wanted = 0;
        host_listener_remove(&changes->host);
        posix_kernel(kernel)->on_file_use = NULL;
    }
}

void changes_free(struct kernel *kernel)
{
    struct changes *changes = posix_kernel(kernel)->changes;
    if (!changes)
        return;

    changes_deliver(kernel); /* To no watch, since all files are closed. */
    if (changes->host.host_fd >= 0)
        close(changes->host.host_fd);
    map_free(&changes->by_host_watch);
    ARRAY_FREE(&changes->events);
    free(changes);
}
