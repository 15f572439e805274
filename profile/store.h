/* Profiles on disk. Every file is written as store_file does it. */
#pragma once

#include "profile/profile.h"
#include "profile/store_file.h"

/* Creates the directory if need be, and checks that profile_save will be able to write there. Call it before a run. */
bool profile_prepare_directory(const char *directory, struct error *err);

struct profile_place {
    const char *directory;
    bool keeps_earlier;    /* What is there already gets a number after its name, and is not replaced. */
    const char *gmon_name; /* Null, or a name in place of gmon.out. It may be a whole path. */
};

/* Writes sim.profile, gmon.out and gmon.syms. */
bool profile_save(const struct profile *profile, const struct profile_place *place, struct error *err);

/* Writes sim.profile.NUMBER alone, for a part of a run. The number goes up if that would replace what is to be kept. */
bool profile_save_part(const struct profile *profile, const struct profile_place *place, unsigned *number,
                       struct error *err);

/* The path is a profile, or a directory that holds sim.profile. Release the result with profile_free. */
struct profile *profile_load(const char *path, struct error *err);
/* Whether there is a profile at the path that `sim merge` wrote. */
bool profile_is_merged(const char *path);
