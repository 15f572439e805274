/* Copies files to the upper side, in such a way that the guest sees no change in them. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "sim/layer/internal.h"
#include "sim/layer/xattrs.h"
#include "support/base/alloc.h"

static int copy_contents(const char *from, int to_fd)
{
    const size_t chunk = 1 << 30;
    int from_fd = open(from, O_RDONLY | O_CLOEXEC);
    if (from_fd < 0)
        return -errno;

    ssize_t count;
    do
        count = TEMP_FAILURE_RETRY(sendfile(to_fd, from_fd, NULL, chunk));
    while (count > 0);
    int error = count < 0 ? -errno : 0;
    close(from_fd);
    return error;
}

static int make_like(const char *from, const struct stat *status, const char *to, bool with_contents)
{
    char target[PATH_MAX] = "";

    if (S_ISDIR(status->st_mode))
        return mkdir(to, S_IRWXU) == 0 || errno == EEXIST ? 0 : -errno;
    if (S_ISLNK(status->st_mode))
        return readlink(from, target, sizeof target - 1) >= 0 && symlink(target, to) == 0 ? 0 : -errno;
    if (!S_ISREG(status->st_mode))
        return mknod(to, status->st_mode, status->st_rdev) == 0 ? 0 : -errno;

    int to_fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (to_fd < 0)
        return -errno;
    int error = with_contents ? copy_contents(from, to_fd) : 0;
    close(to_fd);
    if (error < 0)
        unlink(to);
    return error;
}

static void set_mode_and_times(const char *host, const struct stat *status)
{
    if (!S_ISLNK(status->st_mode))
        chmod(host, status->st_mode & ALLPERMS);
    utimensat(AT_FDCWD, host, (struct timespec[]){ status->st_atim, status->st_mtim }, AT_SYMLINK_NOFOLLOW);
}

int layer_copy_file(const char *from, const struct stat *status, const char *to, bool with_contents)
{
    int error = make_like(from, status, to, with_contents);
    if (error < 0)
        return error;

    error = xattrs_copy(from, to);
    if (error == 0)
        set_mode_and_times(to, status);
    else
        unlink(to);
    return error;
}

/* An upper directory while we add to it. It may be read-only, and its times must not move. */
struct unlocked_directory {
    char name[PATH_MAX];
    struct stat status;
};

static void relock(const struct unlocked_directory *directory)
{
    set_mode_and_times(directory->name, &directory->status);
}

/* Makes the parent of `upper` writable, until relock. It makes that directory if need be, and those that lead to it. */
static int unlock_parent(const char *upper, struct unlocked_directory *parent)
{
    if (lstat(name_of_parent(parent->name, upper), &parent->status) != 0) {
        struct unlocked_directory above = { 0 };
        int error = errno == ENOENT ? unlock_parent(parent->name, &above) : -errno;
        if (error != 0)
            return error;
        error = mkdir(parent->name, S_IRWXU) == 0 && lstat(parent->name, &parent->status) == 0 ? 0 : -errno;
        relock(&above);
        if (error != 0)
            return error;
    }
    return chmod(parent->name, S_IRWXU) == 0 ? 0 : -errno;
}

static const char *scratch_parent(const struct layer *layer)
{
    const char *temporary = getenv("TMPDIR");
    if (layer->scope.output)
        return layer->scope.output; /* So that an isolated run's files can be kept by renaming them. */
    return temporary && temporary[0] ? temporary : P_tmpdir;
}

/*
 * Fails the run because the upper side cannot be written, an error that the guest would not have met on the real files.
 */
static int fail_for_room(struct layer *layer, int error)
{
    layer_fail(layer,
               alloc_printf("cannot hold the program's writes in %s (%s); %s", scratch_parent(layer), strerror(-error),
                            layer->scope.output ? "choose another place with -o"
                                                : "name another place in TMPDIR, or give --write-root"));
    return error;
}

static int start_upper_side(struct layer *layer)
{
    if (layer->tree)
        return 0;
    int error = scratch_create(&layer->scratch, scratch_parent(layer));
    if (error < 0)
        return fail_for_room(layer, error);
    layer->tree = alloc_printf("%s/tree", layer->scratch.directory);
    return 0;
}

static struct linked_file *find_linked(const struct layer *layer, const struct stat *status)
{
    ARRAY_FOR_EACH (file, &layer->linked_files)
        if (file->device == status->st_dev && file->inode == status->st_ino && file->spare_count > 0)
            return file;
    return NULL;
}

static const char *name_spare(const struct layer *layer, const struct linked_file *file, nlink_t number, char *name)
{
    snprintf(name, PATH_MAX, "%s/link-%td-%ju", layer->scratch.directory, file - layer->linked_files.items,
             (uintmax_t)number);
    return name;
}

/* Gives the copy one spare hard link for each other name that the original has; see struct linked_file. */
static void make_spares(struct layer *layer, const struct stat *status, const char *upper)
{
    struct linked_file *file = ARRAY_PUSH(&layer->linked_files);
    char spare[PATH_MAX];

    *file = (struct linked_file){ .device = status->st_dev, .inode = status->st_ino };
    while (file->spare_count + 1 < status->st_nlink &&
           link(upper, name_spare(layer, file, file->spare_count, spare)) == 0)
        file->spare_count++;
}

/* Makes `upper`. If another hard link of the file has been copied already, it takes one of that copy's spare links. */
static int make_copy(struct layer *layer, const char *real, const struct stat *status, const char *upper,
                     bool with_contents)
{
    struct linked_file *linked = find_linked(layer, status);
    char spare[PATH_MAX];
    if (linked)
        return rename(name_spare(layer, linked, --linked->spare_count, spare), upper) == 0 ? 0 : -errno;

    int error = layer_copy_file(real, status, upper, with_contents);
    if (error < 0)
        /* A refusal of permission goes to the guest. Any other error is blamed on the scratch directory. */
        return error == -EACCES || error == -EPERM ? error : fail_for_room(layer, error);
    if (!S_ISDIR(status->st_mode) && status->st_nlink > 1)
        make_spares(layer, status, upper);
    if (layer->watcher.on_copy)
        layer->watcher.on_copy(layer->watcher.context, status, upper);
    return 0;
}

int layer_copy_up(struct layer *layer, const char *real, bool with_contents)
{
    struct unlocked_directory parent = { 0 };
    struct stat status = { 0 };
    char upper[PATH_MAX];

    if ((name_table_marks(&layer->names, real) & MARK_MERGED) || layer_is_opaque(layer, real))
        return 0;
    int error = lstat(real, &status) == 0 ? start_upper_side(layer) : -errno;
    if (error == 0)
        error = layer_upper_name(layer, real, upper) ? unlock_parent(upper, &parent) : -ENAMETOOLONG;
    if (error != 0)
        return error;

    bool is_directory = S_ISDIR(status.st_mode);
    if (!is_directory && with_contents)
        layer_record_read(layer, real, READ_CONTENTS);
    layer_record_read(layer, real, READ_XATTRS);
    error = make_copy(layer, real, &status, upper, with_contents);
    if (real[1] != '\0') /* "/" is its own parent, and relock would undo the status that it has just been given. */
        relock(&parent);
    if (error == 0)
        name_table_mark(&layer->names, real, is_directory ? MARK_MERGED : MARK_OPAQUE);
    return error;
}

void layer_follow_hard_link(struct layer *layer, const char *real)
{
    struct stat status;
    if (layer->linked_files.count > 0 && lstat(real, &status) == 0 && find_linked(layer, &status) &&
        layer_scope_covers(&layer->scope, real, true))
        layer_copy_up(layer, real, false);
}
