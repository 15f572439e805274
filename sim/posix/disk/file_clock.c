/* Keeps the lead of file times over the guest's clock. */
#include "sim/posix/disk/file_clock.h"

#include <fcntl.h>

#include "sim/host/path_text.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/own_output.h"
#include "support/base/alloc.h"

enum {
    MAX_SEARCHED = 10000, /* The most entries that are searched below the start directory. That many take some 20 ms. */
};

void file_clock_free(struct file_clock *clock)
{
    map_free(&clock->host_times);
}

void file_clock_follow(struct file_clock *clock, struct timespec time)
{
    clock->newest = MAX(clock->newest, MIN(time.tv_sec, (time_t)UINT32_MAX));
}

void file_clock_follow_present(struct file_clock *clock)
{
    struct timespec present;

    if (!clock->follows_present && clock_gettime(CLOCK_REALTIME, &present) == 0)
        file_clock_follow(clock, present);
    clock->follows_present = true;
}

struct search {
    struct file_clock *clock;
    const struct stat *target; /* The file that the guest is about to change, or null. */
    const int *streams;        /* The host's descriptors for the standard streams. */
    unsigned entries_left;
    struct stat results; /* For a point of a sweep, the directory where the others are writing. */
};

/*
 * Whether the file is the search's target, standard output or standard error. Stamps must not follow those, since their
 * times are new in each run.
 */
static bool is_output(const struct search *search, const struct stat *file)
{
    if (search->target && is_same_inode(search->target, file))
        return true;

    struct stat stream;
    for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++)
        if (fstat(search->streams[number], &stream) == 0 && is_same_inode(&stream, file))
            return true;
    return false;
}

/*
 * Makes stamps follow each regular file in the tree. Names that start with a dot, such as .git, change for reasons of
 * their own, and are passed over. A file dated in the future counts as dated now, so that it cannot push stamps past
 * what 32 bits hold.
 */
static void follow_tree(struct search *search, int parent, const char *name)
{
    int host_fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = host_fd >= 0 ? fdopendir(host_fd) : NULL;
    if (!directory)
        return;

    for (const struct dirent *entry; search->entries_left > 0 && (entry = readdir(directory));) {
        struct stat status;
        search->entries_left--;
        if (entry->d_name[0] == '.' || fstatat(host_fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !is_same_inode(&status, &search->results))
            follow_tree(search, host_fd, entry->d_name);
        else if (S_ISREG(status.st_mode) && !is_output(search, &status) && !own_output_is_file(host_fd, entry->d_name))
            file_clock_follow(search->clock, (struct timespec){ .tv_sec = MIN(status.st_mtime, time(NULL)) });
    }
    closedir(directory);
}

/*
 * The search cannot wait until the guest looks at a file. `cp -u new old` reads the stamp of `new`, which the run
 * wrote, before it looks at `old`, and that stamp must be the later one already.
 */
void file_clock_search(struct file_clock *clock, const struct kernel *kernel, const struct stat *target)
{
    if (clock->has_searched)
        return;
    clock->has_searched = true;

    struct search search = {
        .clock = clock,
        .target = target,
        .streams = kernel->options->inherited.streams,
        .entries_left = MAX_SEARCHED,
    };
    if (kernel->options->is_isolated) {
        char *results = alloc_printf("%s/..", kernel->options->output_directory);
        stat(results, &search.results);
        free(results);
    }
    follow_tree(&search, AT_FDCWD, ".");
    if (search.entries_left == 0) /* The files that were not reached may be of any age. */
        file_clock_follow_present(clock);
}

bool file_clock_searches(const struct kernel *kernel, const char *host_path)
{
    char start[PATH_MAX];
    mounts_to_host(mounts_of(kernel), mounts_of(kernel)->start_directory, start);
    const char *rest = path_after(layer_real_name(kernel->layer, host_path), start);
    return rest && !strstr(rest, "/.");
}

struct timespec file_clock_stamp(struct file_clock *clock, const struct kernel *kernel)
{
    struct timespec now = clock_date(kernel);

    clock->lead = MAX(clock->lead, clock->newest + 1 - now.tv_sec);
    now.tv_sec += clock->lead;
    return now;
}

void file_clock_on_shown(struct file_clock *clock, struct timespec shown, struct timespec real)
{
    uint64_t nanoseconds;
    if (!timespec_equal(shown, real) && timespec_to_nanoseconds(&real, &nanoseconds) == 0 && nanoseconds != 0)
        map_put(&clock->host_times, shown.tv_sec, nanoseconds);
    else
        map_remove(&clock->host_times, shown.tv_sec);
}

struct timespec file_clock_to_host(const struct file_clock *clock, const struct kernel *kernel, struct timespec time)
{
    if (time.tv_nsec < 0 || time.tv_nsec >= NANOSECONDS_PER_SECOND) /* UTIME_NOW, UTIME_OMIT, or an error. */
        return time;

    uint64_t nanoseconds = map_get(&clock->host_times, time.tv_sec); /* Many programs copy only the seconds. */
    if (nanoseconds != 0)
        return timespec_from_nanoseconds(nanoseconds);

    /* A time within the run so far was probably read from the guest's clock, and so means "now". */
    const struct start_date *date = kernel->options->date;
    bool is_from_clock = date->was_read && !timespec_is_after(time, clock_date(kernel)) &&
                         timespec_is_after(time, clock_start_date(kernel));
    return is_from_clock ? (struct timespec){ .tv_nsec = UTIME_NOW } : time;
}
