#include "sim/linux/inodes.h"

#include <fcntl.h>
#include <libgen.h>

#include "sim/linux/clock.h"

enum {
    VIRTUAL_DEVICE = 1,
    BLOCK_SIZE = 4096,
    SECTOR_SIZE = 512,
};

struct device {
    dev_t host_device;
    struct map inodes; /* By the host's number. */
};

struct inodes {
    ARRAY(struct device) devices;
    ARRAY(struct inode *) all;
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
    free(inodes);
}

struct inode *inodes_add(struct kernel *kernel)
{
    struct inode *inode = NEW(struct inode);
    *ARRAY_PUSH(&kernel->inodes->all) = inode;
    inode->number = kernel->inodes->all.count;
    inode->accessed = inode->modified = inode->changed = (struct timespec){ .tv_sec = CLOCK_BOOT_DATE };
    return inode;
}

static struct map *inodes_of_device(struct inodes *inodes, dev_t host_device)
{
    ARRAY_FOR_EACH (device, &inodes->devices)
        if (device->host_device == host_device)
            return &device->inodes;
    struct device *added = ARRAY_PUSH(&inodes->devices);
    added->host_device = host_device;
    return &added->inodes;
}

static struct inode *add_for_host_file(struct kernel *kernel, const struct stat *status)
{
    struct inode *inode = inodes_add(kernel);
    map_put_pointer(inodes_of_device(kernel->inodes, status->st_dev), status->st_ino, inode);
    return inode;
}

static struct inode *find_or_add(struct kernel *kernel, const struct stat *status)
{
    struct inode *inode = map_get_pointer(inodes_of_device(kernel->inodes, status->st_dev), status->st_ino);
    return inode ? inode : add_for_host_file(kernel, status);
}

struct inode *inodes_find(struct kernel *kernel, const struct stat *status)
{
    return kernel->repeatable ? find_or_add(kernel, status) : NULL;
}

static bool needs_record(const struct kernel *kernel, int host_fd, const char *host_path, struct stat *status)
{
    return kernel->repeatable && fstatat(host_fd, host_path, status, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) == 0;
}

struct inode *inodes_find_at(struct kernel *kernel, int host_fd, const char *host_path)
{
    struct stat status;
    return needs_record(kernel, host_fd, host_path, &status) ? find_or_add(kernel, &status) : NULL;
}

void inode_describe(const struct kernel *kernel, const struct inode *inode, mode_t mode, struct stat *status)
{
    *status = (struct stat){
        .st_dev = VIRTUAL_DEVICE,
        .st_ino = inode->number,
        .st_mode = mode,
        .st_nlink = 1,
        .st_uid = kernel_user_id(kernel),
        .st_gid = kernel_group_id(kernel),
        .st_blksize = BLOCK_SIZE,
        .st_atim = inode->accessed,
        .st_mtim = inode->modified,
        .st_ctim = inode->changed,
    };
}

void inodes_disguise(struct kernel *kernel, struct stat *status)
{
    if (!kernel->repeatable)
        return;
    struct stat host = *status;
    inode_describe(kernel, find_or_add(kernel, &host), host.st_mode, status);
    status->st_rdev = host.st_rdev;
    /* File systems differ on a directory's size and links. One link means "not counted", as on btrfs. */
    status->st_size = S_ISDIR(host.st_mode) ? BLOCK_SIZE : host.st_size;
    status->st_nlink = S_ISDIR(host.st_mode) ? 1 : host.st_nlink;
    status->st_blocks = align_up(status->st_size, BLOCK_SIZE) / SECTOR_SIZE;
}

void inode_touch(struct kernel *kernel, struct inode *inode)
{
    if (inode)
        inode->modified = inode->changed = clock_date(kernel);
}

void inodes_note_creation(struct kernel *kernel, int host_fd, const char *host_path)
{
    struct stat status;
    if (needs_record(kernel, host_fd, host_path, &status)) {
        struct inode *inode = add_for_host_file(kernel, &status);
        inode->accessed = inode->modified = inode->changed = clock_date(kernel);
    }
}

void inodes_note_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy)
{
    struct inode *inode = inodes_find(kernel, original);
    map_put_pointer(inodes_of_device(kernel->inodes, copy->st_dev), copy->st_ino, inode);
}

void inodes_note_entry_change(struct kernel *kernel, const char *host_path)
{
    char *copy = alloc_string(host_path);
    inode_touch(kernel, inodes_find_at(kernel, AT_FDCWD, dirname(copy)));
    free(copy);
}
