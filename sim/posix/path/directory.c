#include "sim/posix/path/directory.h"

#include "sim/layer/layer.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/disk/own_output.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"

struct entry {
    char *name;
    uint64_t inode_number;
    unsigned char type;
};

struct listing {
    ARRAY(struct entry) entries;
    bool is_filled;
    uint64_t position;
};

static struct listing *listing_of(struct file *file)
{
    if (!file->listing)
        file->listing = NEW(struct listing);
    return file->listing;
}

void directory_add(struct file *file, const char *name, uint64_t inode_number, unsigned char type)
{
    struct listing *listing = listing_of(file);
    *ARRAY_PUSH(&listing->entries) = (struct entry){ alloc_string(name), inode_number, type };
}

void directory_forget(struct file *file)
{
    if (!file->listing)
        return;
    ARRAY_FOR_EACH (entry, &file->listing->entries)
        free(entry->name);
    ARRAY_FREE(&file->listing->entries);
    free(file->listing);
    file->listing = NULL;
}

/* A directory that may be read but not searched has names, and nothing more. */
static void add_repeatably(struct file *file, int host_fd, const char *name)
{
    struct stat status;
    if (layer_stat_entry(file->kernel->layer, host_fd, name, &status) == 0)
        directory_add(file, name, inodes_find(file->kernel, &status)->number, IFTODT(status.st_mode));
    else if (errno != ENOENT)
        directory_add(file, name, inodes_add(file->kernel)->number, DT_UNKNOWN);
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
        return false; /* A directory whose host counterpart is hidden can only be the root's. */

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
        bool is_covered = (covering >= 0 && layer_stat_entry(file->kernel->layer, covering, name, &status) == 0) ||
                          is_hidden_by_sysroot(thread, file, name) ||
                          (may_have_output && own_output_hides(mounts_of(file->kernel), host_fd, name));
        if (!is_covered && repeatable)
            add_repeatably(file, host_fd, name);
        else if (!is_covered)
            directory_add(file, name, entries[i]->d_ino, entries[i]->d_type);
        free(entries[i]);
    }
    free(entries);
    return 0;
}

/* The sysroot's counterpart of one of the host's directories, or -1. */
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

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return strcmp(a->name, b->name);
}

int directory_list_host(struct thread *thread, struct file *file)
{
    int inside = open_in_sysroot(thread, file);
    int error = add_entries(thread, file, file->host_fd, inside);

    if (inside >= 0) {
        add_entries(thread, file, inside, -1);
        close(inside);
        ARRAY_SORT(&listing_of(file)->entries, compare_entries);
    }
    return error;
}

int64_t directory_seek(struct file *file, int64_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset = (int64_t)(offset + listing_of(file)->position);
    if (offset < 0 || (whence != SEEK_SET && whence != SEEK_CUR))
        return -EINVAL;
    if (offset == 0)
        directory_forget(file); /* rewinddir shows what has changed. */
    listing_of(file)->position = offset;
    return offset;
}

/* Where the parts of a record go. The inode number and the next position come first, and then the record's size. */
struct record_format {
    unsigned number_size;
    bool has_type_last; /* As getdents has it. In getdents64 it comes before the name. */
    bool big_endian;
};

/* Returns the record's size, or 0 if it does not fit. */
static size_t write_entry(const struct entry *entry, uint64_t next, struct record_format format, uint8_t *record,
                          size_t room)
{
    size_t header = 2 * (size_t)format.number_size + sizeof(uint16_t), name_size = strlen(entry->name) + 1;
    size_t size = align_up(header + name_size + sizeof entry->type, format.number_size);
    if (size > room)
        return 0;
    memset(record, 0, size);
    write_uint(record, format.number_size, format.big_endian, entry->inode_number);
    write_uint(record + format.number_size, format.number_size, format.big_endian, next);
    write_uint(record + header - sizeof(uint16_t), sizeof(uint16_t), format.big_endian, size);
    record[format.has_type_last ? size - 1 : header] = entry->type;
    memcpy(record + header + (format.has_type_last ? 0 : sizeof entry->type), entry->name, name_size);
    return size;
}

static int64_t read_entries(struct thread *thread, struct file *file, uint8_t *bytes, size_t size,
                            struct record_format format)
{
    if (!file->operations->list)
        return -ENOTDIR;
    struct listing *listing = listing_of(file);
    int error = listing->is_filled ? 0 : file->operations->list(thread, file);
    if (error < 0)
        return error;
    listing->is_filled = true;

    size_t done = 0;
    for (; listing->position < listing->entries.count; listing->position++) {
        size_t written = write_entry(&listing->entries.items[listing->position], listing->position + 1, format,
                                     bytes + done, size - done);
        if (written == 0)
            return done > 0 ? (int64_t)done : -EINVAL;
        done += written;
    }
    return done;
}

static int64_t sys_getdents(struct thread *thread, const struct argument *arg)
{
    struct record_format format = {
        .number_size = word_size_of(thread),
        .has_type_last = true,
        .big_endian = thread->process->guest->big_endian,
    };
    return read_entries(thread, arg[0].file, arg[1].data, arg[2].value, format);
}

static int64_t sys_getdents64(struct thread *thread, const struct argument *arg)
{
    struct record_format format = { .number_size = sizeof(uint64_t), .big_endian = thread->process->guest->big_endian };
    return read_entries(thread, arg[0].file, arg[1].data, arg[2].value, format);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(getdents,   sys_getdents,   ARG_FILE, ARG_BYTES_OUT),
    SYSCALL(getdents64, sys_getdents64, ARG_FILE, ARG_BYTES_OUT),
};
/* clang-format on */

const struct syscall_area directory_calls = { rows, COUNT(rows) };
