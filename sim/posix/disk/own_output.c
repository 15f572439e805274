/* Recognises profiles by their names and by a mark in their contents. */
#include "sim/posix/disk/own_output.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <unistd.h>

#include "profile/store/format.h"
#include "profile/store/source_record.h"
#include "sim/host/path_text.h"
#include "support/base/alloc.h"

enum {
    MAX_DEPTH = 4, /* Of folders of folders of profiles. */
    SAMPLE_SIZE = 64,
};

static const struct output {
    const char *pattern; /* For fnmatch, with FNM_EXTMATCH. */
    const char *mark;    /* Among the file's first bytes, or its last. Null if the name is proof enough. */
    bool is_marked_at_end;
} outputs[] = {
    /* A file that another run is still writing. */
    { .pattern = "@(sim.profile|gmon.out|gmon.syms|sim.sources)*.+([0-9])-+([0-9]).tmp" },
    { .pattern = "sim.profile?(.+([0-9]))", .mark = FORMAT_MAGIC },
    /* The mark is the histogram's unit, where a C library writes "seconds". */
    { .pattern = "gmon.out?(.+([0-9]))", .mark = "cycles" },
    { .pattern = "gmon.syms", .mark = " T _end_of_code\n", .is_marked_at_end = true },
    { .pattern = SOURCE_RECORD_FILE, .mark = SOURCE_RECORD_HEADING },
};

static bool has_mark(int directory, const char *name, const struct output *output)
{
    struct stat status;
    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return false;

    int file = openat(directory, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;

    char sample[SAMPLE_SIZE];
    ssize_t size =
        pread(file, sample, SAMPLE_SIZE, output->is_marked_at_end ? MAX(status.st_size - SAMPLE_SIZE, 0) : 0);
    close(file);
    return size > 0 && memmem(sample, size, output->mark, strlen(output->mark));
}

bool own_output_is_file(int directory, const char *name)
{
    for (const struct output *output = outputs; output < outputs + COUNT(outputs); output++)
        if (fnmatch(output->pattern, name, FNM_EXTMATCH) == 0)
            return !output->mark || has_mark(directory, name, output);
    return false;
}

static bool is_same_file(int host_fd, const char *path)
{
    struct stat open, named;
    return fstat(host_fd, &open) == 0 && stat(path, &named) == 0 && is_same_inode(&open, &named);
}

/* Whether the directory is the output directory, or one of the ancestors that its path names. */
static bool leads_to_output(const struct mounts *mounts, int directory)
{
    char *copy = alloc_string(mounts->output_directory), *path = copy;
    bool is_found = is_same_file(directory, path);
    while (!is_found && strcmp(path, ".") != 0 && path[strspn(path, "/")] != '\0') {
        path = dirname(path);
        is_found = is_same_file(directory, path);
    }
    free(copy);
    return is_found;
}

bool own_output_may_lie_in(const struct mounts *mounts, int directory)
{
    return mounts->output_directory && (is_same_file(directory, ".") || leads_to_output(mounts, directory));
}

/*
 * Whether the entry is a profile's file, or a folder of nothing else. The start directory never is such a folder, and
 * an empty folder is one only if it is this run's output directory.
 */
static bool is_output(const struct mounts *mounts, int parent, const char *name, unsigned depth)
{
    if (own_output_is_file(parent, name))
        return true;

    int host_fd = depth < MAX_DEPTH ? openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    DIR *directory = host_fd >= 0 ? fdopendir(host_fd) : NULL;
    if (!directory)
        return false;

    bool is_empty = true, has_others = is_same_file(host_fd, ".");
    for (const struct dirent *entry; !has_others && (entry = readdir(directory));) {
        if (!is_dot_or_dot_dot(entry->d_name)) {
            is_empty = false;
            has_others = !is_output(mounts, host_fd, entry->d_name, depth + 1);
        }
    }
    bool is_ours = !has_others && (!is_empty || is_same_file(host_fd, mounts->output_directory));
    closedir(directory);
    return is_ours;
}

bool own_output_hides(const struct mounts *mounts, int directory, const char *name)
{
    return !is_dot_or_dot_dot(name) && is_output(mounts, directory, name, 0);
}
