/* Moves open files, mappings and locks to each copy that the layer makes. */
#include "sim/posix/path/layered.h"

#include "sim/layer/names.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/file/lock_table.h"

/* Puts the copy behind the file's host descriptor, with the same flags and position. */
static void move_open_file(struct file *file, const char *copy, const struct stat *status)
{
    int flags = fcntl(file->host_fd, F_GETFL) & ~O_TMPFILE;
    int host_fd = open(copy, flags | O_NOFOLLOW | O_CLOEXEC, 0);
    if (host_fd < 0)
        return;

    lseek(host_fd, lseek(file->host_fd, 0, SEEK_CUR), SEEK_SET);
    dup3(host_fd, file->host_fd, O_CLOEXEC);
    close(host_fd);
    file->host_device = status->st_dev;
    file->host_inode = status->st_ino;
}

/*
 * Whether the region is a shared mapping of the file. Only those move to the copy, since POSIX does not promise that a
 * private mapping sees later writes.
 */
static bool shows_file(const struct memory_region *region, const struct stat *status)
{
    return region->is_shared && region->place.device == status->st_dev && region->place.inode == status->st_ino;
}

static void move_mappings(struct guest_memory *memory, const struct stat *original, const char *copy)
{
    for (const struct memory_region *next = memory_region_from(memory, 0); next;) {
        struct memory_region region = *next;
        if (shows_file(&region, original)) {
            int host_fd = open(copy, (region.access & MEMORY_WRITE ? O_RDWR : O_RDONLY) | O_CLOEXEC);
            if (host_fd >= 0) {
                memory_map_backed(
                    memory, region.start, region.end - region.start, region.access,
                    (struct memory_backing){ .fd = host_fd, .offset = region.place.offset, .is_shared = true });
                close(host_fd);
            }
        }
        next = memory_region_from(memory, region.end);
    }
}

static void follow_copy(void *context, const struct stat *original, const char *copy)
{
    struct kernel *kernel = context;
    struct stat status;

    if (lstat(copy, &status) != 0)
        return;
    inodes_on_copy(kernel, original, &status);
    lock_table_on_copy(kernel, original, &status);
    changes_on_copy(kernel, original, &status);
    for (struct file *file = posix_kernel(kernel)->open_files; file; file = file->next)
        if (file->path && file_host_fd(file) >= 0 && file_is_same_on_host(file, original->st_dev, original->st_ino))
            move_open_file(file, copy, &status);
    ARRAY_FOR_EACH (process, &kernel->processes)
        if ((*process)->space && S_ISREG(status.st_mode))
            move_mappings((*process)->space->memory, original, copy);
}

static bool is_in_use(void *context, const struct stat *original)
{
    const struct kernel *kernel = context;

    for (const struct file *file = posix_kernel(kernel)->open_files; file; file = file->next)
        if (file_is_same_on_host(file, original->st_dev, original->st_ino))
            return true;
    ARRAY_FOR_EACH (process, &kernel->processes) {
        if (!(*process)->space)
            continue;
        MEMORY_FOR_EACH_REGION (region, (*process)->space->memory)
            if (shows_file(region, original))
                return true;
    }
    return false;
}

void layered_start(struct kernel *kernel)
{
    layer_watch(kernel->layer,
                (struct layer_watcher){ .on_copy = follow_copy, .is_in_use = is_in_use, .context = kernel });
}

int layered_prepare_file(const struct file *file, enum layer_intent intent)
{
    const struct kernel *kernel = file->kernel;
    char host[PATH_MAX];
    struct stat status;

    /* The layer does not cover a file that has no name, or that was inherited. */
    if (!kernel->repeatable || !file->path || !name_of_descriptor(host, file_host_fd(file)) ||
        lstat(host, &status) != 0)
        return 0;
    return layer_prepare(kernel->layer, (struct layer_name){ host, mounts_is_from_root(mounts_of(kernel), file->path) },
                         intent);
}

int layered_prepare(struct kernel *kernel, struct path *path, enum layer_intent intent)
{
    if (path->file)
        return layered_prepare_file(path->file, intent);
    return layer_prepare(kernel->layer, mounts_name_for_layer(kernel, path), intent);
}

bool layered_find_real_directory(const struct file *directory, char *real)
{
    char host[PATH_MAX];
    if (!name_of_descriptor(host, directory->host_fd))
        return false;

    const char *name = layer_real_name(directory->kernel->layer, host);
    snprintf(real, PATH_MAX, "%s", name);
    /* layer_real_name gives back the same pointer unless the name is on the upper side. */
    return name != host && access(real, X_OK) == 0;
}
