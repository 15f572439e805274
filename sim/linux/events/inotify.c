/* inotify: a file that queues the events of its watches. sim/posix/file/changes.h finds those events. */
#include <sys/ioctl.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"

#define WATCH_OPTIONS (IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK | IN_MASK_CREATE | IN_MASK_ADD | IN_ONESHOT)
#define KNOWN_BITS (IN_ALL_EVENTS | IN_UNMOUNT | IN_Q_OVERFLOW | IN_IGNORED | IN_ISDIR | WATCH_OPTIONS)

enum {
    HEADER_SIZE = sizeof(struct inotify_event), /* A name is padded to a multiple of it. */
    NO_WATCH = -1,                              /* The watch descriptor of IN_Q_OVERFLOW. */
};

struct inotify {
    struct file file;
    struct list watches;
    struct map by_number; /* To watches. */
    int last_number;

    struct list events;
    size_t event_count, byte_count;
    bool has_overflowed; /* IN_Q_OVERFLOW is among the events. */
};

struct inotify_watch {
    struct watch watch;
    struct inotify *inotify;
    int number;
    struct list_link link;
};

struct queued_event {
    struct list_link link;
    int number;
    uint32_t mask, cookie;
    size_t name_size; /* With its padding, or 0. */
    char name[];
};

static const struct file_operations inotify_operations;

static struct inotify *as_inotify(struct file *file)
{
    return file->operations == &inotify_operations ? (struct inotify *)file : NULL;
}

/* ---- The queue ---- */

static struct queued_event *event_at(struct list_link *link)
{
    return link ? CONTAINER_OF(link, struct queued_event, link) : NULL;
}

static bool repeats_last_event(const struct inotify *inotify, int number, uint32_t mask, uint32_t cookie,
                               const char *name)
{
    const struct queued_event *last = event_at(inotify->events.last);

    return last && last->number == number && last->mask == mask && last->cookie == cookie &&
           strcmp(last->name, name) == 0;
}

static void append_event(struct inotify *inotify, int number, uint32_t mask, uint32_t cookie, const char *name)
{
    size_t name_size = name[0] ? align_up(strlen(name) + 1, HEADER_SIZE) : 0;
    struct queued_event *event = alloc_zeroed(1, sizeof *event + name_size + 1);

    event->number = number;
    event->mask = mask;
    event->cookie = cookie;
    event->name_size = name_size;
    memcpy(event->name, name, strlen(name) + 1);
    list_append(&inotify->events, &event->link);
    inotify->event_count++;
    inotify->byte_count += HEADER_SIZE + name_size;
    file_notify(&inotify->file, POLLIN);
}

static void queue_event(struct inotify *inotify, int number, uint32_t mask, uint32_t cookie, const char *name)
{
    if (mask == IN_Q_OVERFLOW || inotify->event_count >= INOTIFY_MAX_QUEUED_EVENTS) {
        if (!inotify->has_overflowed)
            append_event(inotify, NO_WATCH, IN_Q_OVERFLOW, 0, "");
        inotify->has_overflowed = true;
    } else if (!repeats_last_event(inotify, number, mask, cookie, name)) {
        append_event(inotify, number, mask, cookie, name);
    }
}

static void drop_first_event(struct inotify *inotify)
{
    struct queued_event *event = event_at(list_take_first(&inotify->events));

    inotify->event_count--;
    inotify->byte_count -= HEADER_SIZE + event->name_size;
    inotify->has_overflowed &= event->number != NO_WATCH;
    free(event);
}

/* struct inotify_event is the same everywhere, apart from its byte order. */
static void encode_event(const struct queued_event *event, bool big_endian, uint8_t *record)
{
    const uint32_t header[] = { event->number, event->mask, event->cookie, event->name_size };

    for (size_t i = 0; i < COUNT(header); i++)
        write_uint(record + i * sizeof header[i], sizeof header[i], big_endian, header[i]);
    memcpy(record + HEADER_SIZE, event->name, event->name_size);
}

/* ---- Watches ---- */

static struct inotify_watch *watch_of(struct watch *watch)
{
    return CONTAINER_OF(watch, struct inotify_watch, watch);
}

static void free_watch(struct inotify_watch *watch)
{
    changes_unwatch(watch->inotify->file.kernel, &watch->watch);
    list_remove(&watch->link);
    map_remove(&watch->inotify->by_number, watch->number);
    linux_kernel(watch->inotify->file.kernel)->inotify_watch_count--;
    free(watch);
}

static void end_watch(struct watch *watch)
{
    queue_event(watch_of(watch)->inotify, watch_of(watch)->number, IN_IGNORED, 0, "");
    free_watch(watch_of(watch));
}

static void on_event(struct watch *watch, uint32_t event, uint32_t cookie, const char *name)
{
    queue_event(watch_of(watch)->inotify, watch_of(watch)->number, event, cookie, name);
    if ((watch->mask & IN_ONESHOT) && event != IN_Q_OVERFLOW)
        end_watch(watch);
}

static struct inotify_watch *find_watch(struct thread *thread, const struct inotify *inotify, const struct path *path)
{
    for (struct list_link *link = changes_find_watches(thread, path); link; link = link->next) {
        struct watch *watch = CONTAINER_OF(link, struct watch, link);
        if (watch->on_event == on_event && watch_of(watch)->inotify == inotify)
            return watch_of(watch);
    }
    return NULL;
}

static struct inotify_watch *create_watch(struct inotify *inotify)
{
    struct inotify_watch *watch = NEW(struct inotify_watch);

    do
        inotify->last_number = inotify->last_number % INT_MAX + 1;
    while (map_get(&inotify->by_number, inotify->last_number));
    watch->watch = (struct watch){ .on_event = on_event, .on_gone = end_watch };
    watch->inotify = inotify;
    watch->number = inotify->last_number;
    list_append(&inotify->watches, &watch->link);
    map_put_pointer(&inotify->by_number, watch->number, watch);
    linux_kernel(inotify->file.kernel)->inotify_watch_count++;
    return watch;
}

/* ---- The file ---- */

static int64_t inotify_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    struct inotify *inotify = as_inotify(file);
    size_t done = 0;

    changes_deliver(file->kernel);
    if (!inotify->events.first)
        return -EAGAIN;
    for (const struct queued_event *event; (event = event_at(inotify->events.first)); drop_first_event(inotify)) {
        if (HEADER_SIZE + event->name_size > size - done)
            break;
        encode_event(event, thread->process->guest->big_endian, (uint8_t *)bytes + done);
        done += HEADER_SIZE + event->name_size;
    }
    return done > 0 ? (int64_t)done : -EINVAL;
}

static int64_t inotify_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    if (call->request != FIONREAD)
        return -ENOTTY;
    changes_deliver(kernel_of(thread));
    *(int *)call->operand = (int)as_inotify(file)->byte_count;
    return 0;
}

static unsigned inotify_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    return as_inotify(file)->events.first ? POLLIN : 0;
}

static void inotify_close(struct file *file)
{
    struct inotify *inotify = as_inotify(file);

    for (struct list_link *link = inotify->watches.first, *next; link; link = next) {
        next = link->next;
        free_watch(CONTAINER_OF(link, struct inotify_watch, link));
    }
    while (inotify->events.first)
        drop_first_event(inotify);
    map_free(&inotify->by_number);
    linux_kernel(file->kernel)->inotify_count--;
}

static const struct file_operations inotify_operations = {
    .read = inotify_read,
    .stat = file_stat_anonymous,
    .ioctl = inotify_ioctl,
    .poll = inotify_poll,
    .close = inotify_close,
    .sends_sigio = true,
};

/* ---- The calls ---- */

static int64_t sys_inotify_init1(struct thread *thread, const struct argument *arg)
{
    struct kernel *kernel = kernel_of(thread);
    int flags = (int)arg[0].value;
    if (flags & ~(IN_CLOEXEC | IN_NONBLOCK))
        return -EINVAL;
    if (linux_kernel(kernel)->inotify_count >= INOTIFY_MAX_INSTANCES)
        return -EMFILE;

    struct file *file = file_create_anonymous(kernel, &inotify_operations, sizeof(struct inotify), O_RDONLY | flags);
    linux_kernel(kernel)->inotify_count++;
    return descriptor_add(thread->process, file, 0, flags & IN_CLOEXEC);
}

/* Only a file that may be read may be watched. */
static int find_file(struct thread *thread, const char *name, uint32_t mask, struct path *path)
{
    int error = path_resolve(thread, AT_FDCWD, name, mask & IN_DONT_FOLLOW ? AT_SYMLINK_NOFOLLOW : 0, path);
    if (error < 0 || !path->exists)
        return error < 0 ? error : -ENOENT;
    if ((mask & IN_ONLYDIR) && !S_ISDIR(path->type))
        return -ENOTDIR;
    if (path->host[0] == '\0' || S_ISLNK(path->type))
        return 0;
    return (int)host_result(faccessat(AT_FDCWD, path->host, R_OK, AT_EACCESS));
}

static int64_t sys_inotify_add_watch(struct thread *thread, const struct argument *arg)
{
    struct inotify *inotify = as_inotify(arg[0].file);
    uint32_t mask = arg[2].value;
    struct path path;
    if (!inotify || mask == 0 || (mask & ~KNOWN_BITS) || ((mask & IN_MASK_ADD) && (mask & IN_MASK_CREATE)))
        return -EINVAL;

    int error = find_file(thread, arg[1].text, mask, &path);
    if (error < 0)
        return error;

    changes_deliver(kernel_of(thread)); /* Earlier events are not for this watch. */
    struct inotify_watch *watch = find_watch(thread, inotify, &path);
    if (watch && (mask & IN_MASK_CREATE))
        return -EEXIST;
    if (!watch && linux_kernel(kernel_of(thread))->inotify_watch_count >= INOTIFY_MAX_WATCHES)
        return -ENOSPC;
    if (!watch)
        watch = create_watch(inotify);
    watch->watch.mask = mask & IN_MASK_ADD ? watch->watch.mask | mask : mask;
    changes_watch(&inotify->file, &path, &watch->watch);
    return watch->number;
}

static int64_t sys_inotify_rm_watch(struct thread *thread, const struct argument *arg)
{
    struct inotify *inotify = as_inotify(arg[0].file);

    changes_deliver(kernel_of(thread));
    struct inotify_watch *watch = inotify ? map_get_pointer(&inotify->by_number, arg[1].value) : NULL;
    if (!watch)
        return -EINVAL;
    end_watch(&watch->watch);
    return 0;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(inotify_init,      sys_inotify_init1,     IMPLIED(flags, 0)),
    SYSCALL(inotify_init1,     sys_inotify_init1,     HEX(flags)),
    SYSCALL(inotify_add_watch, sys_inotify_add_watch, FD(fd), STRING(pathname), HEX(mask)),
    SYSCALL(inotify_rm_watch,  sys_inotify_rm_watch,  FD(fd), INT(wd)),
};
/* clang-format on */

const struct syscall_table inotify_calls = { ROWS(rows) };
