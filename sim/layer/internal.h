/* What the parts of the layer share. */
#pragma once

#include <limits.h>

#include "sim/layer/layer.h"
#include "sim/layer/names.h"
#include "sim/layer/scratch.h"

/* What has become of a real name. An upper directory with no mark only leads to others, and is never seen. */
enum {
    MARK_OPAQUE = 1, /* The upper side alone says what is at this name and below it: perhaps nothing. */
    MARK_MERGED = 2, /* A directory with the status of the upper one, and the entries of both. */
    MARK_MADE = 4,   /* The run has created this file for real. */
};

/*
 * A file with several hard links. Its copy gets as many at once, so that the count stays right. The spare ones lie in
 * the scratch directory until the guest comes to the file's other names.
 */
struct linked_file {
    dev_t device;
    ino_t inode;
    nlink_t spare_count;
};

struct layer {
    struct layer_scope scope;
    struct layer_watcher watcher;
    struct scratch scratch;
    char *tree; /* The top of the upper side. Null until the first write. */
    struct name_table names;
    ARRAY(struct linked_file) linked_files;
    struct reads *reads;       /* Null unless the run is isolated. */
    char *failure;             /* Null, or why the run cannot be trusted. */
    bool has_taken_users_file; /* It has moved or removed a real file that it did not make. */
};

/* Whether the name, or a directory that leads to it, has MARK_OPAQUE. */
bool layer_is_opaque(const struct layer *layer, const char *real);
/* `upper` holds PATH_MAX bytes. */
bool layer_upper_name(const struct layer *layer, const char *real, char *upper);
/* Records why the run cannot be trusted, unless there is a reason already. It takes over the text. */
void layer_fail(struct layer *layer, char *why);

/* Makes one file, link, node or empty directory like another. */
int layer_copy_file(const char *from, const struct stat *status, const char *to, bool with_contents);
/* A directory becomes merged, and anything else opaque. It does nothing to what is on the upper side already. */
int layer_copy_up(struct layer *layer, const char *real, bool with_contents);
/* If the name is another link to a file that has been copied up, copies it up too, unless it is the user's. */
void layer_follow_hard_link(struct layer *layer, const char *real);
