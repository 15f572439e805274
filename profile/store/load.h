/* Reads a profile from disk. */
#pragma once

#include "profile/model/profile.h"
#include "support/base/error.h"

#define PROFILE_FILE "sim.profile"

/* The path is a profile, or a directory that holds sim.profile. Release the result with profile_free. */
struct profile *profile_load(const char *path, struct error *err);
/* Sets the error from errno, and returns false. */
bool profile_cannot_read(const char *path, struct error *err);
/* Whether a file's name is sim.profile or sim.profile.N. */
bool profile_is_usual_name(const char *name);
