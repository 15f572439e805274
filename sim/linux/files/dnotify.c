/* Keeps a watch for each open directory that has had F_NOTIFY. */
#include "sim/linux/files/dnotify.h"

#include "sim/posix/file/changes.h"
#include "sim/posix/notify/owner.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"

struct dnotify {
    struct file *file;
    int number;
    uint32_t wanted;       /* DN_CREATE and its kin. */
    uint32_t moved_cookie; /* Of the last entry that was moved from the directory. */
    struct watch watch;
    struct file_watcher watcher; /* It only waits for the file to close. */
};

static const struct {
    uint32_t flag, events;
} kinds[] = {
    { DN_ACCESS, IN_ACCESS },
    { DN_MODIFY, IN_MODIFY },
    { DN_CREATE, IN_CREATE | IN_MOVED_TO },
    { DN_DELETE, IN_DELETE | IN_MOVED_FROM },
    { DN_ATTRIB, IN_ATTRIB },
};

static uint32_t events_for(uint32_t wanted)
{
    uint32_t events = 0;

    for (size_t i = 0; i < COUNT(kinds); i++)
        events |= wanted & kinds[i].flag ? kinds[i].events : 0;
    return events;
}

static void stop(struct watch *watch)
{
    struct dnotify *dnotify = CONTAINER_OF(watch, struct dnotify, watch);

    changes_unwatch(dnotify->file->kernel, watch);
    list_remove(&dnotify->watcher.link);
    free(dnotify);
}

static void on_event(struct watch *watch, uint32_t event, uint32_t cookie, const char *name)
{
    (void)name;
    struct dnotify *dnotify = CONTAINER_OF(watch, struct dnotify, watch);
    /* DN_RENAME is for an entry that stays in the directory. */
    bool is_renamed = (event & IN_MOVED_TO) && cookie == dnotify->moved_cookie;

    if (event & IN_MOVED_FROM)
        dnotify->moved_cookie = cookie;
    if (!(event & events_for(dnotify->wanted)) && !(is_renamed && (dnotify->wanted & DN_RENAME)))
        return;
    owner_notify(dnotify->file, dnotify->number, POLL_MSG);
    if (!(dnotify->wanted & DN_MULTISHOT))
        stop(watch);
}

static void on_close(struct file_watcher *watcher)
{
    stop(&CONTAINER_OF(watcher, struct dnotify, watcher)->watch);
}

static struct dnotify *find(const struct file *file)
{
    struct file_watcher *watcher = file_find_watcher(file, on_close);

    return watcher ? CONTAINER_OF(watcher, struct dnotify, watcher) : NULL;
}

int dnotify_control(struct thread *thread, int number, struct file *file, uint32_t wanted)
{
    struct path path;

    changes_deliver(file->kernel);
    struct dnotify *dnotify = find(file);
    if (!(wanted & ~DN_MULTISHOT)) {
        if (dnotify)
            stop(&dnotify->watch);
        return 0;
    }
    int error = file_type(file) == S_IFDIR ? path_resolve(thread, number, "", AT_EMPTY_PATH, &path) : -ENOTDIR;
    if (error < 0)
        return error;

    if (!dnotify) {
        dnotify = NEW(struct dnotify);
        dnotify->file = file;
        dnotify->watch = (struct watch){ .on_event = on_event, .on_gone = stop };
        dnotify->watcher.on_close = on_close;
        list_append(&file->watchers, &dnotify->watcher.link);
    }
    dnotify->number = number;
    dnotify->wanted |= wanted;
    dnotify->watch.mask = events_for(dnotify->wanted) | (dnotify->wanted & DN_RENAME ? IN_MOVE : 0);
    changes_watch(file, &path, &dnotify->watch);
    owner_set_default(thread, file);
    return 0;
}
