/* Decides on which side each write falls, and gets that side ready for it. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "sim/layer/internal.h"
#include "support/base/alloc.h"

/* A name that is to be written. */
struct target {
    struct layer_name name;
    char real[PATH_MAX]; /* With no final slash. */
    bool is_layered;     /* The write goes to the upper side. */
};

static void find_target(const struct layer *layer, struct layer_name name, struct target *target)
{
    const char *real = layer_real_name(layer, name.host);
    size_t length = strlen(real);

    snprintf(target->real, PATH_MAX, "%.*s", (int)(length > 1 && real[length - 1] == '/' ? length - 1 : length), real);
    target->name = name;
    target->is_layered = real[0] == '/' && (layer_is_opaque(layer, target->real) ||
                                            layer_scope_covers(&layer->scope, target->real, name.is_from_root));
}

bool layer_takes(const struct layer *layer, struct layer_name name)
{
    struct target target;
    find_target(layer, name, &target);
    return target.is_layered;
}

/*
 * Rewrites the target's host name to the side where the write belongs. That may be back to the real name: a lookup
 * gives the upper name of a merged directory even if the scope does not cover it.
 */
static int choose_side(const struct layer *layer, const struct target *target)
{
    const char *real = layer_real_name(layer, target->name.host);
    char host[PATH_MAX];

    if (!target->is_layered)
        snprintf(host, sizeof host, "%s", real);
    else if (!layer_upper_name(layer, real, host))
        return -ENAMETOOLONG;
    snprintf(target->name.host, PATH_MAX, "%s", host);
    return 0;
}

/*
 * Makes the checks that the host cannot make on the copy, which is ours and lies on a writable file system. Gives
 * `refusal` if the real file is another user's and may not be written, or its file system's error, such as -EROFS. A
 * file of our own passes, since the host will check the copy's mode.
 */
static int check_real_file(const struct layer *layer, const char *real, int refusal)
{
    struct stat status;

    if (layer_is_opaque(layer, real) || lstat(real, &status) != 0 || S_ISLNK(status.st_mode) || access(real, W_OK) == 0)
        return 0;
    if (errno != EACCES)
        return -errno;
    return status.st_uid == geteuid() ? 0 : refusal;
}

static int prepare_parent(struct layer *layer, const char *real)
{
    char parent[PATH_MAX];
    int error = check_real_file(layer, name_of_parent(parent, real), -EACCES);
    return error < 0 ? error : layer_copy_up(layer, parent, false);
}

/* Gets the upper side ready to take a new file with this name, and makes that side answer for the name. */
static int prepare_free_name(struct layer *layer, const char *real)
{
    int error = prepare_parent(layer, real);
    if (error == 0)
        name_table_mark(&layer->names, real, MARK_OPAQUE);
    return error;
}

/* Copies up a file, or a directory with all that is in it. */
static int make_opaque(struct layer *layer, const char *real)
{
    if (layer_is_opaque(layer, real))
        return 0;
    int error = layer_copy_up(layer, real, true);
    if (error < 0 || layer_is_opaque(layer, real))
        return error;

    struct name_list entries = name_list_read(real);
    layer_record_read(layer, real, READ_LISTING);
    for (int i = 0; i < entries.count && error == 0; i++) {
        char entry[PATH_MAX];
        error = name_join(entry, real, entries.items[i]->d_name) ? make_opaque(layer, entry) : -ENAMETOOLONG;
    }
    name_list_free(&entries);
    if (error == 0)
        name_table_mark(&layer->names, real, MARK_OPAQUE);
    return error;
}

static int prepare_upper_side(struct layer *layer, const struct target *target, enum layer_intent intent)
{
    if (intent == LAYER_CREATE)
        return prepare_free_name(layer, target->real);
    /* The copy will be empty, so a write that the host would refuse must be refused before the copy is made. */
    if (intent == LAYER_OVERWRITE && access(target->name.host, W_OK) != 0)
        return -errno;
    int error = check_real_file(layer, target->real, intent == LAYER_ATTRIBUTES ? -EPERM : -EACCES);
    return error < 0 ? error : layer_copy_up(layer, target->real, intent != LAYER_OVERWRITE);
}

int layer_prepare(struct layer *layer, struct layer_name name, enum layer_intent intent)
{
    struct target target;

    find_target(layer, name, &target);
    if (!target.is_layered && intent == LAYER_CREATE && layer->scope.root)
        name_table_mark(&layer->names, target.real, MARK_MADE);
    int error = target.is_layered ? prepare_upper_side(layer, &target, intent) : 0;
    return error < 0 ? error : choose_side(layer, &target);
}

int layer_prepare_open(struct layer *layer, struct layer_name name, int flags)
{
    struct stat status;
    bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC);

    if (flags & O_PATH)
        return 0;
    if (!writes)
        layer_record_read(layer, name.host, READ_CONTENTS);
    if (!writes && !(flags & O_CREAT))
        return 0;
    if (lstat(name.host, &status) != 0)
        return errno == ENOENT && (flags & O_CREAT) ? layer_prepare(layer, name, LAYER_CREATE) : 0;

    /*
     * Only a write to a regular file, or O_TMPFILE in a directory, needs a copy. Writing to a device or a pipe changes
     * no file. The host refuses a write to any other type, and O_EXCL on a name that exists.
     */
    bool needs_copy = (flags & O_TMPFILE) == O_TMPFILE ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode);
    if (!writes || !needs_copy || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL))
        return 0;
    return layer_prepare(layer, name, flags & O_TRUNC ? LAYER_OVERWRITE : LAYER_WRITE);
}

/* Whether it is a directory with something in it on either side. */
static bool is_occupied(struct layer *layer, const char *host)
{
    const int dots = 2; /* The entries "." and "..". */
    struct name_list entries = { 0 };
    int host_fd = open(host, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (host_fd < 0)
        return false;

    entries.count = layer_scan(layer, host_fd, &entries.items, NULL);
    name_list_free(&entries);
    close(host_fd);
    return entries.count > dots;
}

/* Whether the file's contents can still be reached after it is unlinked. */
static bool outlives_its_name(const struct layer *layer, const struct stat *status)
{
    return status->st_nlink > 1 ||
           (layer->watcher.is_in_use && layer->watcher.is_in_use(layer->watcher.context, status));
}

/* For a name that is to be removed, renamed or replaced. If the layer takes it, copies up all that is at it. */
static int prepare_entry(struct layer *layer, const struct target *target)
{
    struct stat status;
    int error = 0;

    if (target->is_layered && lstat(target->name.host, &status) != 0) {
        error = prepare_free_name(layer, target->real);
    } else if (target->is_layered) {
        error = prepare_parent(layer, target->real);
        if (error == 0)
            error = make_opaque(layer, target->real);
    }
    return error < 0 ? error : choose_side(layer, target);
}

static bool is_made(const struct layer *layer, const struct target *target)
{
    return name_table_marks(&layer->names, target->real) & MARK_MADE;
}

/*
 * After a real name has been removed or renamed: its upper directory, if any, is no longer shown, and the layer records
 * whether the file was the user's, for spare_users_file.
 */
static void follow_real_removal(struct layer *layer, const struct target *target)
{
    if (target->is_layered)
        return;
    name_table_unmark(&layer->names, target->real, MARK_MERGED);
    layer->has_taken_users_file |= !is_made(layer, target);
}

/*
 * Copies up a file that is to be unlinked, without its contents unless they outlive the name. The unlink must then not
 * fail, so the parent's permissions are checked first.
 */
static int prepare_unlink(struct layer *layer, const struct target *target, const struct stat *status)
{
    char parent[PATH_MAX];
    int error = prepare_parent(layer, target->real);
    if (error < 0)
        return error;

    name_of_parent(parent, target->real);
    layer_look_up(layer, parent);
    if (access(parent, W_OK | X_OK) != 0)
        return -errno;
    return layer_copy_up(layer, target->real, outlives_its_name(layer, status));
}

int layer_remove(struct layer *layer, struct layer_name name, int flags)
{
    struct target target;
    struct stat status = { 0 };

    find_target(layer, name, &target);
    if (target.is_layered && lstat(name.host, &status) != 0)
        return -errno;
    if (target.is_layered && S_ISDIR(status.st_mode) && !(flags & AT_REMOVEDIR))
        return -EISDIR;
    if (target.is_layered && is_occupied(layer, name.host))
        return -ENOTEMPTY;
    int error = target.is_layered && !(flags & AT_REMOVEDIR) ? prepare_unlink(layer, &target, &status) : 0;
    if (error == 0)
        error = prepare_entry(layer, &target);
    if (error < 0)
        return error;
    if (unlinkat(AT_FDCWD, name.host, flags) != 0)
        return -errno;
    follow_real_removal(layer, &target);
    return 0;
}

/* Renames by copying, since the two sides may be on different file systems where the real names are not. */
static int move_across(struct layer *layer, const char *from, const char *to, unsigned flags)
{
    struct stat status;
    if (lstat(from, &status) != 0 || S_ISDIR(status.st_mode) || (flags & RENAME_EXCHANGE))
        return -EXDEV;

    char *beside = alloc_printf("%s" SCRATCH_PREFIX "%d", to, getpid());
    int error = layer_copy_file(from, &status, beside, true);
    if (error == 0 && renameat2(AT_FDCWD, beside, AT_FDCWD, to, flags) != 0) {
        error = -errno;
        unlink(beside);
    }
    free(beside);
    if (error == 0 && layer->watcher.on_copy)
        layer->watcher.on_copy(layer->watcher.context, &status, to);
    return error == 0 && unlink(from) != 0 ? -errno : error;
}

/*
 * A real file that is renamed into the layer would be lost with the layer. So the source is treated as layered too, and
 * only a copy of it moves. A file that the run itself has made needs no such care, until the run has moved or removed a
 * file of the user's: from then on it may hold all that is left of that file, as an archive does.
 */
static void spare_users_file(const struct layer *layer, struct target *source, const struct target *destination)
{
    if (destination->is_layered && (!is_made(layer, source) || layer->has_taken_users_file))
        source->is_layered = source->real[0] == '/';
}

int layer_rename(struct layer *layer, struct layer_name from, struct layer_name to, unsigned flags)
{
    struct target source, destination;
    struct stat status;

    find_target(layer, from, &source);
    find_target(layer, to, &destination);
    if ((source.is_layered || destination.is_layered) && lstat(from.host, &status) != 0)
        return -errno;
    spare_users_file(layer, &source, &destination);
    if (flags & RENAME_EXCHANGE)
        spare_users_file(layer, &destination, &source);

    int error = prepare_entry(layer, &source);
    if (error == 0)
        error = prepare_entry(layer, &destination);
    if (error != 0)
        return error;
    if (renameat2(AT_FDCWD, from.host, AT_FDCWD, to.host, flags) != 0)
        return errno == EXDEV && source.is_layered != destination.is_layered
                   ? move_across(layer, from.host, to.host, flags)
                   : -errno;
    if (flags & RENAME_EXCHANGE)
        follow_real_removal(layer, &destination);
    follow_real_removal(layer, &source);
    return 0;
}
