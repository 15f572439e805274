/* Which writes a run's layer takes. All names here are the host's: absolute, with no links. */
#pragma once

#include "sim/host/sysroot.h"
#include "support/base/error.h"
#include "support/containers/array.h"

/* Where an isolated run leaves things, in its output directory. */
#define KEPT_FILES "files"             /* What it wrote in the start directory. */
#define KEPT_OTHER_FILES "other-files" /* What it wrote elsewhere. */
#define KEPT_READS "sim.inputs"

/* A zeroed one covers nothing. */
struct layer_scope {
    char *start_directory;
    char *root;              /* Null, or the root whose system folders are covered. */
    ARRAY(char *) arguments; /* Paths in the root that the command line names. They are the user's, and not covered. */
    char *output;            /* Null, or the output directory of an isolated run, where everything is covered. */
    char *sweep;             /* Null, or the directory of the sweep that the run is a point of. */
};

/* The options of a run that decide its scope. */
struct layer_request {
    bool repeatable;
    bool writes_root;           /* --write-root */
    bool is_isolated;           /* --isolate */
    const struct sysroot *root; /* Or null. */
    char *const *arguments;     /* The program's, ending with a null pointer. */
    const char *output_directory;
};

/*
 * Covers everything for an isolated run. Otherwise it covers the root's system folders, if the run is repeatable, has a
 * root, and was not given --write-root. In any other case it covers nothing.
 */
bool layer_scope_choose(struct layer_scope *scope, const struct layer_request *request, struct error *err);
void layer_scope_free(struct layer_scope *scope);
/* Whether the layer takes a write to the file. For `is_from_root`, see struct layer_name in layer.h. */
bool layer_scope_covers(const struct layer_scope *scope, const char *real, bool is_from_root);

/* Whether the file is a result of the sweep, which its points must not see. `sweep` may be null. */
bool sweep_has_written(const char *sweep, const char *real);
/* Whether `real` is the sweep's directory, and holds none of the user's files. `sweep` may be null. */
bool sweep_fills_directory(const char *sweep, const char *real);
