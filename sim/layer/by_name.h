/*
 * The C library's calls on files, made through a layer, for a guest that leaves it to the host to follow its paths.
 * A call that fails returns a negated errno.
 */
#pragma once

#include "sim/layer/layer.h"

int layer_open_by_name(struct layer *layer, const char *name, int flags, mode_t mode);
int layer_remove_by_name(struct layer *layer, const char *name);
int layer_rename_by_name(struct layer *layer, const char *from, const char *to);

/* For a file that sim itself looks for, and on which the profile depends. */
void layer_record_read_by_name(struct layer *layer, const char *name);
