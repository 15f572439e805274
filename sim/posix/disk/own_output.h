/*
 * The profiles that sim has written, which a run that profiles leaves out of listings. Otherwise the run with `-o new`
 * would find one entry more than the run with `-o old` did. They are known by their contents, not by their names alone.
 */
#pragma once

#include "sim/posix/disk/mounts.h"

/* Whether the name, in the host's directory, is one of the files of a profile. */
bool own_output_is_file(int directory, const char *name);

/* Whether anything is left out of the host's directory. Only those where profiles are expected are searched. */
bool own_output_may_lie_in(const struct mounts *mounts, int directory);
/*
 * For a directory that own_output_may_lie_in accepts: whether the name is a profile's file, or a folder that holds
 * nothing but profiles.
 */
bool own_output_hides(const struct mounts *mounts, int directory, const char *name);
