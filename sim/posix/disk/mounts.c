/* Builds the table of mounts, and maps a guest's paths through it. */
#include "sim/posix/disk/mounts.h"

#include "sim/host/path_text.h"
#include "sim/platform/locate.h"
#include "sim/posix/base/state.h"
#include "support/base/alloc.h"

/* The first three names stand for the real directory's three nearest ancestors, so that ".." finds a fixed name too. */
#define START_DIRECTORY "/.start/_/_/work"
#define PROGRAM_DIRECTORY "/.program/_/_/bin"

static void add_mount(struct mounts *mounts, const char *guest, const char *host)
{
    *ARRAY_PUSH(&mounts->entries) = (struct mount){ alloc_string(guest), alloc_string(host) };
}

/* "/" is written as the empty string, which is left as it is. */
static void remove_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

static void add_with_ancestors(struct mounts *mounts, const char *guest_path, const char *host_path)
{
    char *guest = alloc_string(guest_path);
    char *host = alloc_string(strcmp(host_path, "/") == 0 ? "" : host_path);
    for (; guest[0] != '\0'; remove_last_name(guest), remove_last_name(host))
        add_mount(mounts, guest, host);
    free(guest);
    free(host);
}

static void name_program(struct mounts *mounts, const struct program_options *options)
{
    const struct program_location *location = options->location;

    if (location->guest[0] != '\0') {
        mounts->executable = alloc_string(location->executable);
        mounts->program_name = alloc_string(location->guest);
    } else if (options->repeatable) {
        mounts->executable = alloc_printf(PROGRAM_DIRECTORY "/%s", basename(location->host));
        mounts->program_name = alloc_printf(PROGRAM_DIRECTORY "/%s", basename(options->path));
        add_with_ancestors(mounts, mounts->executable, location->host);
        add_mount(mounts, mounts->program_name, location->host); /* It may have been started through a link. */
    } else {
        mounts->executable = alloc_string(location->host);
        mounts->program_name = alloc_string(options->path);
    }
}

struct mounts *mounts_create(const struct program_options *options, struct error *err)
{
    char start[PATH_MAX];
    if (!getcwd(start, sizeof start)) {
        error_set(err, "cannot find the current directory: %s; change to one that exists", strerror(errno));
        return NULL;
    }

    struct mounts *mounts = NEW(struct mounts);
    mounts->root = options->location->root;
    mounts->start_directory = alloc_string(options->repeatable ? START_DIRECTORY : start);
    if (options->repeatable)
        add_with_ancestors(mounts, mounts->start_directory, start);
    if (options->repeatable && options->profiles && options->output_directory)
        mounts->output_directory = alloc_string(options->output_directory); /* It may not exist yet. */
    name_program(mounts, options);
    return mounts;
}

void mounts_destroy(struct mounts *mounts)
{
    ARRAY_FOR_EACH (mount, &mounts->entries) {
        free(mount->guest);
        free(mount->host);
    }
    ARRAY_FREE(&mounts->entries);
    free(mounts->start_directory);
    free(mounts->executable);
    free(mounts->program_name);
    free(mounts->output_directory);
    free(mounts);
}

int mounts_to_host(const struct mounts *mounts, const char *guest, char *host)
{
    const char *prefix = "", *rest = guest;
    ARRAY_FOR_EACH (mount, &mounts->entries) {
        const char *after = path_after(guest, mount->guest);
        /* Both point into `guest`, so the later one belongs to the longer match. */
        if (after && after > rest) {
            prefix = mount->host;
            rest = after;
        }
    }
    if (prefix[0] == '\0' && rest[0] == '\0')
        rest = "/";
    return snprintf(host, PATH_MAX, "%s%s", prefix, rest) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

bool mounts_cover(const struct mounts *mounts, const char *guest)
{
    ARRAY_FOR_EACH (mount, &mounts->entries)
        if (path_after(guest, mount->guest))
            return true;
    return false;
}

bool mounts_is_mount_point(const struct mounts *mounts, const char *guest)
{
    ARRAY_FOR_EACH (mount, &mounts->entries)
        if (strcmp(mount->guest, guest) == 0)
            return true;
    return false;
}

bool mounts_is_from_root(const struct mounts *mounts, const char *guest)
{
    return mounts->root && !mounts_cover(mounts, guest) && !path_after(guest, mounts->root->directory);
}

struct layer_name mounts_name_for_layer(const struct kernel *kernel, struct path *path)
{
    return (struct layer_name){ path->host, mounts_is_from_root(mounts_of(kernel), path->guest) };
}
