/* Hides host paths, and opens, reads and lists virtual files. */
#include "sim/posix/path/virtual_files.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <zlib.h>

#include "sim/host/path_text.h"
#include "sim/os/base/control.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/base/operations.h"
#include "sim/posix/disk/inodes.h"
#include "support/base/alloc.h"

enum {
    INODE_NUMBER_BASE = 0x40000000, /* Far above the numbers that disk/inodes.c counts up from 1. */
};

static bool lies_in_any(const char *path, const char *const *directories)
{
    while (*directories && !path_after(path, *directories))
        directories++;
    return *directories != NULL;
}

/* Files that would tell of the host's processors, or of the share of them that its control group allows. */
static bool is_about_processors(const char *host)
{
    static const char *const descriptions[] = {
        "/proc/interrupts",
        "/proc/schedstat",
        "/proc/softirqs",
        "/sys/bus/cpu",
        "/sys/bus/node",
        "/sys/devices/system/node",
        NULL,
    };
    const char *in_group = path_after(host, "/sys/fs/cgroup");

    return lies_in_any(host, descriptions) ||
           (in_group &&
            fnmatch("*/@(cpu.max|cpu.weight|cpu.shares|cpu.cfs_*_us|cpuset.*cpus*)", in_group, FNM_EXTMATCH) == 0);
}

/* Where /proc or /sys is not mounted, as in a chroot, the virtual files take its place. */
static bool is_not_mounted(const char *host)
{
    return (path_after(host, "/proc") && access("/proc/self", F_OK) != 0) ||
           (path_after(host, "/sys") && access("/sys/devices", F_OK) != 0);
}

static bool is_hidden(const struct kernel *kernel, const char *host)
{
    /* The host's processes, ours among them, and its processors. */
    static const char *const always[] = {
        "/proc/self", "/proc/thread-self",       "/proc/kcore", "/proc/cpuinfo",
        "/proc/stat", "/sys/devices/system/cpu", NULL,
    };
    /* The host's System V objects and message queues, and their limits. */
    static const char *const of_ipc[] = {
        "/proc/sysvipc",           "/proc/sys/fs/mqueue",
        "/proc/sys/kernel/sem",    "/proc/sys/kernel/msgmax",
        "/proc/sys/kernel/msgmnb", "/proc/sys/kernel/msgmni",
        "/proc/sys/kernel/shmall", "/proc/sys/kernel/shmmax",
        "/proc/sys/kernel/shmmni", NULL,
    };
    static const char *const of_counters[] = {
        "/proc/sys/kernel/perf_event_paranoid",
        "/proc/sys/kernel/perf_user_access",
        "/proc/sys/kernel/nmi_watchdog",
        "/sys/bus/event_source",
        "/sys/devices/cpu",
        NULL,
    };
    /* Files that differ from host to host, and that C libraries read unasked. */
    static const char *const unrepeatable[] = {
        "/proc", "/sys", "/etc/localtime", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/run/nscd", NULL,
    };
    static const char *const of_resolver[] = { "/etc/hosts", "/etc/host.conf", "/etc/gai.conf", "/etc/resolv.conf",
                                               NULL };
    /* Files that would contradict a kernel release that the user has chosen. */
    static const char *const of_release[] = { "/proc/version", "/proc/sys/kernel/osrelease", NULL };
    const char *name = path_after(host, "/proc");

    /* /proc itself and each /proc/PID are hidden too. */
    return (name && (name[0] == '\0' || isdigit(name[1]))) || lies_in_any(host, always) || lies_in_any(host, of_ipc) ||
           (kernel->repeatable && (lies_in_any(host, unrepeatable) || lies_in_any(host, of_resolver))) ||
           (kernel->options->kernel_release && lies_in_any(host, of_release)) || is_about_processors(host) ||
           is_not_mounted(host) || lies_in_any(host, of_counters);
}

static const struct virtual_file *find(struct thread *reader, const char *path, struct subject *subject)
{
    return posix_operations_of(kernel_of(reader))->find_virtual_file(reader, path, subject);
}

bool virtual_files_claim(struct thread *thread, struct path *path)
{
    struct subject subject;

    if (!is_hidden(kernel_of(thread), path->host) && strcmp(path->host, CONTROL_PATH) != 0)
        return false;
    path->host[0] = '\0';
    path->virtual_file = find(thread, path->guest, &subject);
    path->exists = path->virtual_file != NULL;
    path->type = path->virtual_file ? path->virtual_file->mode & S_IFMT : 0;
    return true;
}

struct file *virtual_files_linked_file(struct thread *thread, const struct path *path)
{
    struct subject subject;
    return path->virtual_file && find(thread, path->guest, &subject) ? subject.file : NULL;
}

/* Makes a virtual file's contents, or a link's target. Release the text with free, even on failure. */
static int compose(struct thread *thread, const char *path, char **text, size_t *size)
{
    struct subject subject;
    const struct virtual_file *row = find(thread, path, &subject);

    *text = NULL;
    *size = 0;
    if (!row)
        return -ESRCH;

    FILE *out = open_memstream(text, size);
    if (!out)
        return -ENOMEM;
    if (row->print)
        row->print(out, &subject);
    else if (row->text)
        fputs(row->text, out);
    else
        fprintf(out, "%d\n", row->number);
    fclose(out);
    return 0;
}

int virtual_files_read_link(struct thread *thread, const struct path *path, char *target)
{
    char *text;
    size_t size;
    int error = compose(thread, path->guest, &text, &size);

    snprintf(target, PATH_MAX, "%s", text ? text : "");
    free(text);
    return error < 0 || size == 0 ? -ENOENT : (int)strlen(target);
}

/* A hash of the path, so that a virtual file has the same number each time, with no record kept. */
static uint64_t inode_number(const char *path)
{
    return INODE_NUMBER_BASE + crc32_z(0, (const uint8_t *)path, strlen(path)) % INODE_NUMBER_BASE;
}

/* A process's files belong to its effective user and group. */
void virtual_files_stat(struct thread *thread, const struct path *path, struct stat *status)
{
    struct inode inode = { .number = inode_number(path->guest) };
    struct subject subject;

    inode_describe(kernel_of(thread), &inode, path->virtual_file->mode, status);
    if (find(thread, path->guest, &subject) && subject.process) {
        status->st_uid = credentials_of_process(subject.process)->user.effective;
        status->st_gid = credentials_of_process(subject.process)->group.effective;
    }
}

struct open_virtual_file {
    struct file file;
    const struct virtual_file *row;
    struct stat status; /* As it was at the opening. */
    char *text;         /* As it was at the last read from the start. */
    size_t size;
    int64_t position;
};

static struct open_virtual_file *virtual_of(struct file *file)
{
    return (struct open_virtual_file *)file;
}

static int64_t text_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    struct open_virtual_file *open = virtual_of(file);
    uint64_t start = offset == FILE_POSITION ? open->position : offset;

    if (start == 0 || !open->text) {
        free(open->text);
        int error = compose(thread, file->path, &open->text, &open->size);
        if (error < 0)
            return error;
    }
    if (start >= open->size)
        return 0;
    size = MIN(size, open->size - start);
    memcpy(bytes, open->text + start, size);
    open->position += offset == FILE_POSITION ? (int64_t)size : 0;
    return (int64_t)size;
}

static int64_t text_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    struct subject subject;
    const struct virtual_file *row = find(thread, file->path, &subject);

    (void)offset;
    if (!row || (subject.process && !subject.thread))
        return -ESRCH;

    int error = row->store(&subject, bytes, size);
    return error < 0 ? error : (int64_t)size;
}

/* Reads into `target`, or if that is null writes from `source`. */
static int64_t transfer_at(struct thread *thread, struct file *file, void *target, const void *source, size_t size,
                           int64_t offset)
{
    struct open_virtual_file *open = virtual_of(file);
    uint64_t start = offset == FILE_POSITION ? open->position : offset;
    struct subject subject;

    if (!find(thread, file->path, &subject) || !subject.thread)
        return 0;
    int64_t done =
        target ? open->row->read_at(&subject, target, size, start) : open->row->write_at(&subject, source, size, start);
    if (done > 0 && offset == FILE_POSITION)
        open->position += done;
    return done;
}

static int64_t large_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    return size == 0 ? 0 : transfer_at(thread, file, bytes, NULL, size, offset);
}

static int64_t large_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    return size == 0 ? 0 : transfer_at(thread, file, NULL, bytes, size, offset);
}

static int64_t text_seek(struct file *file, int64_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset = (int64_t)((uint64_t)offset + virtual_of(file)->position);
    if (offset < 0 || (whence != SEEK_SET && whence != SEEK_CUR))
        return -EINVAL;
    return virtual_of(file)->position = offset;
}

static int virtual_stat(struct file *file, struct stat *status)
{
    *status = virtual_of(file)->status;
    return 0;
}

static void text_close(struct file *file)
{
    free(virtual_of(file)->text);
}

static const struct file_operations text_operations = {
    .read = text_read,
    .write = text_write,
    .seek = text_seek,
    .stat = virtual_stat,
    .close = text_close,
};

static const struct file_operations large_operations = {
    .read = large_read,
    .write = large_write,
    .seek = text_seek,
    .stat = virtual_stat,
};

struct directory_reader {
    struct thread *thread;
    struct file *file;
};

static void add_entry(void *context, const char *name)
{
    const struct directory_reader *reader = context;
    char *path = alloc_printf("%s/%s", reader->file->path, name);
    struct subject subject;
    const struct virtual_file *row = find(reader->thread, path, &subject);

    if (row)
        listing_add(&reader->file->listing, name, inode_number(path), IFTODT(row->mode));
    free(path);
}

static int list_directory(struct thread *thread, struct file *file)
{
    char *parent = alloc_string(file->path);

    listing_add(&file->listing, ".", inode_number(file->path), DT_DIR);
    listing_add(&file->listing, "..", inode_number(dirname(parent)), DT_DIR);
    posix_operations_of(file->kernel)
        ->list_virtual_files(thread, file->path, add_entry, &(struct directory_reader){ thread, file });
    free(parent);
    return 0;
}

static int64_t refuse_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)thread, (void)file, (void)bytes, (void)size, (void)offset;
    return -EISDIR;
}

static const struct file_operations directory_operations = {
    .read = refuse_read,
    .seek = file_seek_listing,
    .stat = virtual_stat,
    .list = list_directory,
};

int virtual_files_open(struct thread *thread, const struct path *path, int flags, struct file **file)
{
    const struct virtual_file *row = path->virtual_file;

    if ((flags & O_CREAT) && (flags & O_EXCL))
        return -EEXIST;
    if (S_ISLNK(row->mode) && !(flags & O_PATH))
        return -ELOOP;
    if ((flags & O_ACCMODE) != O_RDONLY && !row->store && !row->write_at)
        return S_ISDIR(row->mode) ? -EISDIR : -EACCES;

    const struct file_operations *operations = S_ISDIR(row->mode) ? &directory_operations : &text_operations;
    if (row->read_at)
        operations = &large_operations;
    *file = file_create(kernel_of(thread), operations, sizeof(struct open_virtual_file), flags);
    (*file)->path = alloc_string(path->guest);
    virtual_of(*file)->row = row;
    virtual_files_stat(thread, path, &virtual_of(*file)->status);
    return 0;
}
