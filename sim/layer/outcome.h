/* What becomes of a layer's contents when its run is over. */
#pragma once

#include "sim/layer/layer.h"
#include "support/base/error.h"

/*
 * An isolated run's files, and the record of its reads, go to its output directory. Any other run's files are dropped.
 * `say` gets a line that tells which happened. With `is_quiet`, it gets one only if files other than Python's caches
 * were dropped.
 */
bool layer_finish(struct layer *layer, void (*say)(const char *message), bool is_quiet, struct error *err);
