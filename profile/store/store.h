/*
 * Writes a run's files into a directory: sim.profile, and the gmon.out and gmon.syms that are made from it. Each file
 * is replaced atomically, as store_file.h does it.
 */
#pragma once

#include "profile/model/profile.h"
#include "profile/store/load.h"
#include "profile/store/store_file.h"

/* Creates the directory if need be, and checks that profile_save will be able to write there. Call it before a run. */
bool profile_prepare_directory(const char *directory, struct error *err);

/* Fails if profile_save would replace `input`, which is an argument of the run, and need not name a file. */
bool profile_spares(const char *directory, const char *input, struct error *err);

/* Where a run's files go. */
struct profile_destination {
    const char *directory;
    bool keeps_earlier;    /* What is there already gets a number after its name, and is not replaced. */
    const char *gmon_name; /* Null, or a name in place of gmon.out. It may be a whole path. */
    unsigned dump_count;   /* How many dumps this run has written with profile_save_part. */
};

/* Writes sim.profile, gmon.out and gmon.syms. Whatever fails, those of the three that are left are all from one run. */
bool profile_save(const struct profile *profile, const struct profile_destination *place, struct error *err);

/* Writes sim.profile.NUMBER alone, for a part of a run. Under `keeps_earlier`, the number goes up until it is free. */
bool profile_save_part(const struct profile *profile, const struct profile_destination *place, unsigned *number,
                       struct error *err);

/*
 * Fails if a report at the path would replace a profile, or the gmon.out or gmon.syms of another profile. `gmon_source`
 * is the report's profile if the report is in one of those two formats, and otherwise null.
 */
bool profile_check_report_path(const char *path, const struct profile *gmon_source, struct error *err);
