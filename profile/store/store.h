/* Profiles on disk. Every file is written as store_file does it. */
#pragma once

#include "profile/model/profile.h"
#include "profile/store/load.h"
#include "profile/store/store_file.h"

/* Creates the directory if need be, and checks that profile_save will be able to write there. Call it before a run. */
bool profile_prepare_directory(const char *directory, struct error *err);

/* Fails if profile_save would replace the input, which need not be a file. */
bool profile_spares(const char *directory, const char *input, struct error *err);

struct profile_place {
    const char *directory;
    bool keeps_earlier;    /* What is there already gets a number after its name, and is not replaced. */
    const char *gmon_name; /* Null, or a name in place of gmon.out. It may be a whole path. */
    unsigned dump_count;   /* How many parts this run has written. */
};

/* Writes sim.profile, gmon.out and gmon.syms. Whatever fails, those that the directory has are of one run. */
bool profile_save(const struct profile *profile, const struct profile_place *place, struct error *err);

/* Writes sim.profile.NUMBER alone, for a part of a run. The number goes up if that would replace what is to be kept. */
bool profile_save_part(const struct profile *profile, const struct profile_place *place, unsigned *number,
                       struct error *err);

/*
 * Fails if a report at the path would replace a profile, or the gmon.out or gmon.syms of another. `gmon_source` is null
 * unless the report is in one of those two formats.
 */
bool profile_check_report_path(const char *path, const struct profile *gmon_source, struct error *err);
