/*
 * Watches on files and directories. Events have the values and the meanings of the host's inotify.
 *
 * The code that carries out a guest's call reports what the call has done, so those events repeat, and show what the
 * guest sees rather than what the layer does on the disk. Changes by host programs come from an inotify instance of the
 * host's. That also has an *echo* of each change by a guest, which is dropped. The rest are an outside input.
 *
 * An argument called `host` is a name on the host, as in struct path.
 */
#pragma once

#include <sys/inotify.h>

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

struct watched_file;

/* It lies inside its owner, which CONTAINER_OF finds. */
struct watch {
    uint32_t mask; /* The events that it wants, and perhaps IN_EXCL_UNLINK. */
    /* `name` is that of a directory's entry, or empty for the watched file itself. It may remove the watch. */
    void (*on_event)(struct watch *watch, uint32_t event, uint32_t cookie, const char *name);
    void (*on_gone)(struct watch *watch); /* The file is no more. It must remove the watch. */
    struct watched_file *file;
    struct list_link link;
};

/* ---- Watching ---- */

/* The first of the watches on the file, linked by their `link`. Null if it has none. */
struct list_link *changes_find_watches(struct thread *thread, const struct path *path);

/* Starts a watch for `owner` on a path that exists. Call it again when the watch's mask has grown. */
void changes_watch(struct file *owner, const struct path *path, struct watch *watch);

void changes_unwatch(struct kernel *kernel, struct watch *watch);

/* Gives the watches all events so far. That happens anyway after each call, and soon after a host program's change. */
void changes_deliver(struct kernel *kernel);

void changes_free(struct kernel *kernel);

/* ---- Reporting what a guest has done. An open file reports through file_report_use. ---- */

/* What a name leads to, before it is removed or renamed. */
struct old_entry {
    struct watched_file *file; /* Null unless it is watched. */
    struct stat status;        /* Zeroed if the name is free, or if nothing at all is watched. */
};

struct old_entry changes_examine(struct kernel *kernel, const char *host);

/* For an event such as IN_ATTRIB, which goes to the file's watches and to its directory's. */
void changes_report(struct kernel *kernel, const struct path *path, uint32_t event);

/* The system has opened, read and closed the file, as for execve. */
void changes_on_reading(struct kernel *kernel, const struct path *path);

void changes_on_creation(struct kernel *kernel, const char *host);

/* The name is a new link to an old file. */
void changes_on_link(struct kernel *kernel, const char *host);

void changes_on_removal(struct kernel *kernel, const char *host, const struct old_entry *removed);

/* `target` is what was at `to`. It has been replaced, or with `is_exchange` has moved to `from`. */
void changes_on_rename(struct kernel *kernel, const char *from, const char *to, const struct old_entry *moved,
                       const struct old_entry *target, bool is_exchange);

/* The layer has copied a file, and its watches must follow the copy. */
void changes_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy);
