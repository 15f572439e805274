/*
 * sim.sources: what the source files were when a profile was made. That depends on the host, so it lies beside the
 * profile and not in it. docs/profile.md describes the file.
 */
#pragma once

#include "profile/model/profile.h"
#include "support/base/error.h"

#define SOURCE_RECORD_FILE "sim.sources"
#define SOURCE_RECORD_HEADING "# What sim saw of the source files\n"

/* Writes sim.sources in the directory, unless no source file was seen. `keeps_earlier` appends to the file. */
bool source_record_save(const struct profile *profile, const char *directory, bool keeps_earlier, struct error *err);

/* Fills in `seen` for each file of a profile that was read from the path. */
void source_record_load(struct profile *profile, const char *profile_path);
