/* Joins a guest's paths, open files and mappings to the run's layer; see sim/layer/layer.h. */
#pragma once

#include "sim/layer/layer.h"
#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* From now on, what the guest has open or mapped follows each file that is copied up. */
void layered_start(struct kernel *kernel);

/*
 * Call it before the host is asked to change the file that the path names, even an open one. It may change
 * `path->host`.
 */
int layered_prepare(struct kernel *kernel, struct path *path, enum layer_intent intent);

/* Call it before the host is asked to change an open file. */
int layered_prepare_file(const struct file *file, enum layer_intent intent);

/* Whether an open directory is the upper side of a real one, whose name `real` then gets. It holds PATH_MAX bytes. */
bool layered_find_real_directory(const struct file *directory, char *real);
