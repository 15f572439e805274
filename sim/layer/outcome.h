/* What becomes of a layer's contents when its run is over. */
#pragma once

#include "sim/layer/layer.h"
#include "support/base/error.h"

/*
 * An isolated run's files, and the record of its reads, go to its output directory. Any other run's are dropped.
 * `say` gets a line that tells of it. If `is_quiet`, it gets one only for dropped files that are more than caches.
 */
bool layer_finish(struct layer *layer, void (*say)(const char *message), bool is_quiet, struct error *err);
