/*
 * The times, or *stamps*, that a repeatable guest sees on the files that it writes. Programs such as make need a new
 * file to be newer than the old ones. The guest's clock will not do, since it starts before most real files were made,
 * and the host's would not repeat. So a stamp is the guest's clock plus a *lead*. To *follow* a file is to grow the
 * lead until stamps are later than that file's time. Stamps follow every file that the guest has seen, and every file
 * below the start directory. The lead is in whole seconds, so the nanoseconds of a stamp depend on the run alone.
 *
 * That leaves files elsewhere, which the guest may look at only afterwards. No repeatable time is sure to be later than
 * those, so once a run shows that it may compare them with its own, stamps follow the host's present.
 *
 * The host stamps the same files with its own clock, and that is what stays on the disk.
 */
#pragma once

#include <time.h>

#include "sim/os/base/kernel.h"

/* A zeroed one is ready for use. */
struct file_clock {
    time_t newest; /* The latest of the real times that stamps must follow. */
    time_t lead;
    bool has_searched; /* file_clock_search has run. */
    bool follows_present;
    /*
     * Turns a stamp back into a real time. The key is the stamp's whole seconds, and the value is the host's time, in
     * nanoseconds, of the last file that was shown with that stamp.
     */
    struct map host_times;
};

void file_clock_free(struct file_clock *clock);

/*
 * Follows the files below the start directory, when the guest first changes any file. Later calls do nothing. `target`
 * is null, or the file that it is changing.
 */
void file_clock_search(struct file_clock *clock, const struct kernel *kernel, const struct stat *target);
/* Whether the file lies where file_clock_search looks: below the start directory, by no name that starts with a dot. */
bool file_clock_searches(const struct kernel *kernel, const char *host_path);
/* The time for a file that the guest changes now. */
struct timespec file_clock_stamp(struct file_clock *clock, const struct kernel *kernel);
/* Makes all later stamps newer than this real time. */
void file_clock_follow(struct file_clock *clock, struct timespec time);
/* Makes all later stamps newer than every file that was written before this run. */
void file_clock_follow_present(struct file_clock *clock);

/* The guest is told that a file has the time `shown`, and the host has `real`. */
void file_clock_on_shown(struct file_clock *clock, struct timespec shown, struct timespec real);
/* What to put on the disk when the guest sets a time, which it may have copied from a stamp or from its clock. */
struct timespec file_clock_to_host(const struct file_clock *clock, const struct kernel *kernel, struct timespec time);

static inline bool timespec_equal(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static inline bool timespec_is_after(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}
