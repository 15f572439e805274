/* Merges a directory's entries on the host with those in the sysroot. */
#include "sim/posix/path/directory.h"

#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/own_output.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"

/*
 * Adds an entry with its virtual inode number. In a directory that may be read but not searched, stat fails, so the
 * entry gets a fresh number and no type.
 */
static void add_repeatably(struct file *file, int host_fd, const char *name)
{
    struct stat status;
    if (layer_stat_entry(file->kernel->layer, host_fd, name, &status) == 0)
        listing_add(&file->listing, name, inodes_find(file->kernel, &status)->number, IFTODT(status.st_mode));
    else if (errno != ENOENT)
        listing_add(&file->listing, name, inodes_add(file->kernel)->number, DT_UNKNOWN);
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_hidden_by_sysroot(struct thread *thread, const struct file *file, const char *name)
{
    const struct kernel *kernel = file->kernel;
    if (!mounts_of(kernel)->root || !file->path ||
        sysroot_hides(mounts_of(kernel)->root, file->path, kernel->repeatable))
        return false; /* If the host's directory is hidden, the one being listed is the sysroot's own. */

    struct path path;
    char *guest = alloc_printf("%s/%s", strcmp(file->path, "/") == 0 ? "" : file->path, name);
    bool is_hidden = sysroot_hides(mounts_of(kernel)->root, guest, kernel->repeatable) &&
                     path_resolve(thread, AT_FDCWD, guest, AT_SYMLINK_NOFOLLOW, &path) == 0 && !path.exists;
    free(guest);
    return is_hidden;
}

/* Leaves out the names that are also in the directory `covering`, unless that is -1. */
static int add_entries(struct thread *thread, struct file *file, int host_fd, int covering)
{
    bool repeatable = file->kernel->repeatable;
    bool may_have_output = own_output_may_lie_in(mounts_of(file->kernel), host_fd);
    struct dirent **entries;
    int count = layer_scan(file->kernel->layer, host_fd, &entries, repeatable ? compare_names : NULL);
    if (count < 0)
        return -errno;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        struct stat status;
        bool is_left_out = (covering >= 0 && layer_stat_entry(file->kernel->layer, covering, name, &status) == 0) ||
                           is_hidden_by_sysroot(thread, file, name) ||
                           (may_have_output && own_output_hides(mounts_of(file->kernel), host_fd, name));
        if (!is_left_out && repeatable)
            add_repeatably(file, host_fd, name);
        else if (!is_left_out)
            listing_add(&file->listing, name, entries[i]->d_ino, entries[i]->d_type);
        free(entries[i]);
    }
    free(entries);
    return 0;
}

/* Opens the sysroot's directory whose entries are to be added to this one's, or gives -1 if there is none. */
static int open_in_sysroot(struct thread *thread, const struct file *file)
{
    const struct mounts *mounts = mounts_of(kernel_of(thread));
    char inside[PATH_MAX];

    if (!file->path || !mounts->root || mounts_cover(mounts, file->path) || sysroot_owns_directory(file->path) ||
        !sysroot_to_host(mounts->root, file->path, inside))
        return -1;
    layer_look_up(file->kernel->layer, inside);
    return open(inside, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int directory_list_host(struct thread *thread, struct file *file)
{
    int inside = open_in_sysroot(thread, file);
    int error = add_entries(thread, file, file->host_fd, inside);

    if (inside >= 0) {
        add_entries(thread, file, inside, -1);
        close(inside);
        listing_sort(&file->listing);
    }
    return error;
}
