/* Keeps a record for each host file that a repeatable guest has met. */
#include "sim/posix/disk/inodes.h"

#include <fcntl.h>
#include <libgen.h>

#include "sim/os/time/clock.h"
#include "sim/platform/locate.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/file_clock.h"
#include "sim/posix/disk/mounts.h"
#include "support/base/alloc.h"

enum {
    VIRTUAL_DEVICE = 1,
    BLOCK_SIZE = 4096,
    SECTOR_SIZE = 512,
    OVERFLOW_ID = 65534, /* Shown for another user whose real ID is VIRTUAL_USER_ID, as a user namespace does. */
    AT_FLAGS = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW,
};

struct device {
    dev_t host_device;
    bool has_directory; /* A directory on it has been met, so `number` is settled. */
    unsigned number;    /* As inode.device. */
    struct map inodes;  /* By the host's number. */
};

struct inodes {
    ARRAY(struct device) devices;
    unsigned other_devices;
    ARRAY(struct inode *) all;
    struct file_clock clock;
    bool uses_host_times;
    bool has_looked_at_input; /* The guest has called stat on a file of the user's that the run has not written. */
};

struct inodes *inodes_create(void)
{
    return NEW(struct inodes);
}

void inodes_destroy(struct inodes *inodes)
{
    ARRAY_FOR_EACH (device, &inodes->devices)
        map_free(&device->inodes);
    ARRAY_FOR_EACH (inode, &inodes->all)
        free(*inode);
    ARRAY_FREE(&inodes->devices);
    ARRAY_FREE(&inodes->all);
    file_clock_free(&inodes->clock);
    free(inodes);
}

struct inode *inodes_add(struct kernel *kernel)
{
    struct inode *inode = NEW(struct inode);
    *ARRAY_PUSH(&posix_kernel(kernel)->inodes->all) = inode;
    inode->number = posix_kernel(kernel)->inodes->all.count;
    return inode;
}

static struct device *find_device(struct inodes *inodes, dev_t host_device)
{
    ARRAY_FOR_EACH (device, &inodes->devices)
        if (device->host_device == host_device)
            return device;
    struct device *added = ARRAY_PUSH(&inodes->devices);
    added->host_device = host_device;
    return added;
}

/*
 * Whether the device holds one of the places that every run uses. Hosts differ in which of those share a disk, so the
 * guest sees them all on one device.
 */
static bool is_usual_device(const struct kernel *kernel, dev_t host_device)
{
    const struct sysroot *root = mounts_of(kernel)->root;
    const char *const places[] = {
        ".", "/", "/usr", "/tmp", kernel->options->location->host, root ? root->directory : "/",
    };
    struct stat status;

    for (size_t i = 0; i < COUNT(places); i++)
        if (stat(places[i], &status) == 0 && status.st_dev == host_device)
            return true;
    return false;
}

/*
 * Whether it is the start directory, which each run changes, or a sticky one like /tmp, which all sorts of programs
 * change. If stamps followed the time of such a directory, they would never repeat.
 */
static bool is_busy_directory(const struct stat *host)
{
    struct stat start;
    return S_ISDIR(host->st_mode) &&
           ((host->st_mode & S_ISVTX) || (stat(".", &start) == 0 && is_same_inode(&start, host)));
}

static struct inode *add_for_host_file(struct kernel *kernel, const struct stat *status)
{
    struct device *device = find_device(posix_kernel(kernel)->inodes, status->st_dev);
    /* Only a directory shows that there is a mount: overlayfs gives plain files the devices of its layers. */
    if (S_ISDIR(status->st_mode) && !device->has_directory) {
        device->has_directory = true;
        device->number = is_usual_device(kernel, status->st_dev) ? 0 : ++posix_kernel(kernel)->inodes->other_devices;
    }

    struct inode *inode = inodes_add(kernel);
    inode->device = device->number;
    inode->has_times = S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode);
    inode->is_busy = is_busy_directory(status);
    map_put_pointer(&device->inodes, status->st_ino, inode);
    return inode;
}

static struct inode *find_or_add(struct kernel *kernel, const struct stat *status)
{
    struct inode *inode =
        map_get_pointer(&find_device(posix_kernel(kernel)->inodes, status->st_dev)->inodes, status->st_ino);
    return inode ? inode : add_for_host_file(kernel, status);
}

struct inode *inodes_find(struct kernel *kernel, const struct stat *status)
{
    return kernel->repeatable ? find_or_add(kernel, status) : NULL;
}

static bool needs_record(const struct kernel *kernel, int host_fd, const char *host_path, struct stat *status)
{
    return kernel->repeatable && fstatat(host_fd, host_path, status, AT_FLAGS) == 0;
}

struct inode *inodes_find_at(struct kernel *kernel, int host_fd, const char *host_path)
{
    struct stat status;
    return needs_record(kernel, host_fd, host_path, &status) ? find_or_add(kernel, &status) : NULL;
}

static struct virtual_time time_of(struct timespec time)
{
    return (struct virtual_time){ .is_set = true, .time = time };
}

static struct timespec time_or(struct virtual_time time, struct timespec otherwise)
{
    return time.is_set ? time.time : otherwise;
}

void inode_describe(const struct kernel *kernel, const struct inode *inode, mode_t mode, struct stat *status)
{
    struct timespec start = clock_start_date(kernel);

    *status = (struct stat){
        .st_dev = VIRTUAL_DEVICE + inode->device,
        .st_ino = inode->number,
        .st_mode = mode,
        .st_nlink = 1,
        .st_uid = kernel_user_id(kernel),
        .st_gid = kernel_group_id(kernel),
        .st_blksize = BLOCK_SIZE,
        .st_atim = time_or(inode->accessed, start),
        .st_mtim = time_or(inode->modified, start),
        .st_ctim = time_or(inode->changed, start),
    };
}

static unsigned foreign_id(unsigned id)
{
    return id == VIRTUAL_USER_ID ? OVERFLOW_ID : id;
}

/* The user and the user's groups are VIRTUAL_USER_ID. Others keep their numbers. */
static uid_t shown_user(uid_t host_user)
{
    return host_user == geteuid() ? VIRTUAL_USER_ID : foreign_id(host_user);
}

static gid_t shown_group(gid_t host_group)
{
    return host_group == getegid() || group_member(host_group) ? VIRTUAL_USER_ID : foreign_id(host_group);
}

static void show_times(struct kernel *kernel, struct inode *inode, const struct stat *host, struct stat *status)
{
    if (posix_kernel(kernel)->inodes->uses_host_times)
        inode->accessed = inode->modified = inode->changed = (struct virtual_time){ 0 };
    if (inode->modified.is_set && inode->host_modified.is_set &&
        !timespec_equal(inode->host_modified.time, host->st_mtim))
        inode_touch(kernel, inode); /* By another program, or by a store to a mapping. */

    status->st_mtim = time_or(inode->modified, host->st_mtim);
    status->st_ctim = time_or(inode->changed, host->st_ctim);
    /* The host's access time would show that an earlier run has read the file. */
    status->st_atim = time_or(inode->accessed, status->st_mtim);
    inode->host_modified = time_of(host->st_mtim);
}

void inodes_virtualize(struct kernel *kernel, struct stat *status)
{
    if (!kernel->repeatable)
        return;
    struct stat host = *status;
    struct inode *inode = find_or_add(kernel, &host);
    inode_describe(kernel, inode, host.st_mode, status);
    if (inode->has_times)
        show_times(kernel, inode, &host, status);
    status->st_uid = shown_user(inode->original.is_set ? inode->original.user : host.st_uid);
    status->st_gid = shown_group(inode->original.is_set ? inode->original.group : host.st_gid);
    status->st_rdev = host.st_rdev;
    /* File systems differ on a directory's size and links. One link means "not counted", as on btrfs. */
    status->st_size = S_ISDIR(host.st_mode) ? BLOCK_SIZE : host.st_size;
    status->st_nlink = S_ISDIR(host.st_mode) ? 1 : host.st_nlink;
    status->st_blocks = align_up(status->st_size, BLOCK_SIZE) / SECTOR_SIZE;
}

/* The record behind a status that the guest is given, or null. An inode's number is 1 more than its index in `all`. */
static struct inode *find_shown(const struct kernel *kernel, const struct stat *status)
{
    size_t index = status->st_ino - 1;
    return kernel->repeatable && index < posix_kernel(kernel)->inodes->all.count
               ? posix_kernel(kernel)->inodes->all.items[index]
               : NULL;
}

void inodes_on_shown(struct kernel *kernel, const struct stat *status)
{
    struct inodes *inodes = posix_kernel(kernel)->inodes;
    struct inode *inode = find_shown(kernel, status);
    if (!inode || !inode->has_times || !inode->host_modified.is_set)
        return;

    inode->last_shown = time_of(status->st_mtim);
    file_clock_on_shown(&inodes->clock, status->st_mtim, inode->host_modified.time);
    if (!inode->modified.is_set && !inode->is_busy)
        file_clock_follow(&inodes->clock, status->st_mtim);
}

void inodes_on_stat_by_name(struct kernel *kernel, const struct path *path, const struct stat *status)
{
    /*
     * Only an input counts: a plain file that the run has not written, and that is neither the system's nor the
     * program.
     */
    const struct inode *inode = find_shown(kernel, status);
    if (!inode || !inode->has_times || inode->modified.is_set || !S_ISREG(status->st_mode) || path->file ||
        sysroot_owns_directory(path->guest) || strcmp(path->guest, mounts_of(kernel)->executable) == 0)
        return;

    posix_kernel(kernel)->inodes->has_looked_at_input = true;
    if (!file_clock_searches(kernel, path->host))
        file_clock_follow_present(&posix_kernel(kernel)->inodes->clock);
}

void inodes_on_new_program(struct kernel *kernel)
{
    if (posix_kernel(kernel)->inodes->has_looked_at_input)
        file_clock_follow_present(&posix_kernel(kernel)->inodes->clock);
}

void inodes_prepare_change(struct kernel *kernel, const char *host_path)
{
    if (!kernel->repeatable)
        return;
    struct stat status;
    bool is_old =
        lstat(host_path, &status) == 0 && S_ISREG(status.st_mode) && !find_or_add(kernel, &status)->modified.is_set;
    file_clock_search(&posix_kernel(kernel)->inodes->clock, kernel, is_old ? &status : NULL);

    /*
     * The guest is changing a file from before the run, and has either asked for its time or found it outside the
     * searched tree. Files that were made from its old version must now seem out of date. They may lie anywhere, so
     * stamps must follow the present.
     */
    if (is_old && (find_or_add(kernel, &status)->last_shown.is_set || !file_clock_searches(kernel, host_path))) {
        file_clock_follow(&posix_kernel(kernel)->inodes->clock, status.st_mtim);
        file_clock_follow_present(&posix_kernel(kernel)->inodes->clock);
    }
}

void inode_touch_status(struct kernel *kernel, struct inode *inode)
{
    if (inode && inode->has_times)
        inode->changed = time_of(file_clock_stamp(&posix_kernel(kernel)->inodes->clock, kernel));
}

void inode_touch(struct kernel *kernel, struct inode *inode)
{
    if (!inode || !inode->has_times)
        return;
    inode_touch_status(kernel, inode);
    /* A stamp may be earlier than the real time that a busy file has shown, yet the file's time must not go back. */
    if (inode->is_busy && inode->last_shown.is_set && !timespec_is_after(inode->changed.time, inode->last_shown.time))
        inode->changed.time.tv_sec = inode->last_shown.time.tv_sec + 1;
    inode->modified = inode->changed;
    inode->host_modified.is_set = false;
}

static void set_time(struct virtual_time *time, struct timespec wanted, struct timespec now)
{
    if (wanted.tv_nsec != UTIME_OMIT)
        *time = time_of(wanted.tv_nsec == UTIME_NOW ? now : wanted);
}

int inodes_set_times(struct kernel *kernel, int host_fd, const char *host_path, const struct timespec times[2])
{
    struct file_clock *clock = &posix_kernel(kernel)->inodes->clock;
    struct timespec on_host[2];
    for (size_t i = 0; i < COUNT(on_host); i++)
        on_host[i] = kernel->repeatable ? file_clock_to_host(clock, kernel, times[i]) : times[i];
    if (utimensat(host_fd, host_path, on_host, AT_FLAGS) != 0)
        return -errno;

    struct inode *inode = inodes_find_at(kernel, host_fd, host_path);
    if (!inode)
        return 0;
    inode->changed = time_of(file_clock_stamp(clock, kernel));
    set_time(&inode->accessed, times[0], inode->changed.time);
    set_time(&inode->modified, times[1], inode->changed.time);
    inode->host_modified.is_set = false;
    /* If the guest has dated the file in its future, later stamps must still be newer than that. */
    if (times[1].tv_nsec != UTIME_OMIT && timespec_is_after(inode->modified.time, inode->changed.time))
        file_clock_follow(clock, inode->modified.time);
    return 0;
}

void inodes_use_host_times(struct kernel *kernel)
{
    posix_kernel(kernel)->inodes->uses_host_times = true;
}

void inodes_on_creation(struct kernel *kernel, int host_fd, const char *host_path)
{
    struct stat status;
    if (needs_record(kernel, host_fd, host_path, &status))
        inode_touch(kernel, add_for_host_file(kernel, &status));
}

/* The copy shares the original's record. That keeps the original's ctime and owner, which copying cannot preserve. */
void inodes_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy)
{
    struct inode *inode = find_or_add(kernel, original);
    inode->changed = time_of(time_or(inode->changed, original->st_ctim));
    inode->original = (struct original_owner){ true, original->st_uid, original->st_gid };
    map_put_pointer(&find_device(posix_kernel(kernel)->inodes, copy->st_dev)->inodes, copy->st_ino, inode);
}

void inodes_on_entry_change(struct kernel *kernel, const char *host_path)
{
    if (!kernel->repeatable)
        return;
    file_clock_search(&posix_kernel(kernel)->inodes->clock, kernel, NULL);
    claims_on_entry_change(kernel, host_path);

    char *copy = alloc_string(host_path);
    inode_touch(kernel, inodes_find_at(kernel, AT_FDCWD, dirname(copy)));
    free(copy);
}
