/*
 * An overlay on the host's files, which takes the writes that must not outlast a run, or reach another one.
 *
 * The real files are the lower side. The upper side is a scratch directory, made at the first write, in which a file
 * has its whole real name: /usr/x is SCRATCH/tree/usr/x. A file is copied up before it changes, and the host then
 * carries out the guest's call on the copy, so the results and errors are those of a real file system.
 *
 * The scope (scope.h) says which writes the layer takes. In an *isolated* run (--isolate) that is nearly all of them.
 *
 * An argument called `host` is a buffer of PATH_MAX bytes. It holds an absolute name on either side, with no link but
 * perhaps the last. Errors are negated errno values.
 */
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include "sim/layer/reads.h"
#include "sim/layer/scope.h"

struct layer;

/*
 * Callbacks to the owner of the guest's open files. `on_copy` is told of each copy, so that whatever has the original
 * open can go over to it. `is_in_use` decides whether a file that is being unlinked still needs its contents copied.
 */
struct layer_watcher {
    void (*on_copy)(void *context, const struct stat *original, const char *copy);
    bool (*is_in_use)(void *context, const struct stat *original); /* Open, or mapped. */
    void *context;
};

/* It takes over the scope. */
struct layer *layer_create(struct layer_scope scope);
void layer_destroy(struct layer *layer);
void layer_watch(struct layer *layer, struct layer_watcher watcher);

/* ---- Reading ---- */

/* Turns a real name into the one to use: empty if the file is hidden. Returns whether it is on the upper side. */
bool layer_look_up(struct layer *layer, char *host);
/* The real name for a name on either side. The result points into `host`. */
const char *layer_real_name(const struct layer *layer, const char *host);
/* Adds the file to an isolated run's record of reads (reads.h), unless the upper side alone answers for it. */
void layer_record_read(struct layer *layer, const char *host, enum read_kind kind);

/* As faccessat. A copy that has its execute bit may be run, even if the upper side's file system is mounted noexec. */
int layer_access(const struct layer *layer, const char *host, int wanted, int flags);

/* As scandirat, for a directory that is open on either side. It fails with -1 and errno. */
int layer_scan(struct layer *layer, int host_fd, struct dirent ***entries,
               int (*compare)(const struct dirent **, const struct dirent **));
/* As fstatat, for an entry that layer_scan has given. It fails with -1 and errno. */
int layer_stat_entry(struct layer *layer, int host_fd, const char *name, struct stat *status);

/* ---- Writing ---- */

struct layer_name {
    char *host;        /* Moved to the upper side, if that is where the write belongs. */
    bool is_from_root; /* The guest named it as the sysroot's own (/usr/x), and not by its host name (SYSROOT/usr/x). */
};

enum layer_intent {
    LAYER_CREATE,     /* The name is free. */
    LAYER_WRITE,      /* To a file, or to a nameless one in a directory. */
    LAYER_OVERWRITE,  /* A write that discards the old contents, so that they need not be copied. */
    LAYER_ATTRIBUTES, /* A change of mode, times or number of links. */
};

/* Whether a write to the name would go to the upper side. */
bool layer_takes(const struct layer *layer, struct layer_name name);

/* Gets a name ready for a change. The caller then has the host make that change to `name.host`. */
int layer_prepare(struct layer *layer, struct layer_name name, enum layer_intent intent);
/* As layer_prepare, for whatever change open would make with these flags. */
int layer_prepare_open(struct layer *layer, struct layer_name name, int flags);

/* As unlinkat. */
int layer_remove(struct layer *layer, struct layer_name name, int flags);
/* As renameat2. */
int layer_rename(struct layer *layer, struct layer_name from, struct layer_name to, unsigned flags);

/* A host program sees only the real files, so an isolated run must not start one. A refusal fails the run. */
bool layer_allows_host_program(struct layer *layer, const char *name);
