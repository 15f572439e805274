/*
 * epoll. An instance looks only at its candidates, the items that may be ready, so a wait costs nothing for files that
 * are quiet. A file makes its items candidates when it changes. A file that cannot report its changes, such as a
 * host's, has a `watch` operation, and its items are always candidates.
 */
#include <sys/epoll.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/events/poll.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

enum {
    MAX_DEPTH = 5,           /* Of instances that watch each other. */
    EVENT_MASK = UINT16_MAX, /* The higher bits are modes, such as EPOLLET. */
};

#define ALLOWED_WITH_EXCLUSIVE (EPOLLIN | EPOLLOUT | EPOLLERR | EPOLLHUP | EPOLLWAKEUP | EPOLLET | EPOLLEXCLUSIVE)

struct epoll {
    struct file file;
    struct list items, candidates;
};

struct epoll_item {
    struct epoll *epoll;
    struct file *file;
    int number;                  /* The descriptor by which the file was added. */
    struct epoll_event interest; /* With no events at all once EPOLLONESHOT has fired. */
    unsigned reported;           /* For EPOLLET: the events that have been reported, and have had no new edge since. */
    struct list_link in_epoll, in_candidates;
    struct file_watcher watcher;
};

static const struct file_operations epoll_operations;

static struct epoll *as_epoll(struct file *file)
{
    return file->operations == &epoll_operations ? (struct epoll *)file : NULL;
}

static void make_candidate(struct epoll_item *item)
{
    if (!item->in_candidates.list)
        list_append(&item->epoll->candidates, &item->in_candidates);
    file_notify(&item->epoll->file, POLLIN);
}

static void on_events(struct file_watcher *watcher, unsigned events);

/* Takes a link in a file's list of watchers. Null if that watcher is no epoll's. */
static struct epoll_item *item_at(struct list_link *link)
{
    struct file_watcher *watcher = CONTAINER_OF(link, struct file_watcher, link);

    return watcher->on_events == on_events ? CONTAINER_OF(watcher, struct epoll_item, watcher) : NULL;
}

static void pass_on(struct epoll_item *item, unsigned events)
{
    item->reported &= ~events;
    if (item->interest.events & events)
        make_candidate(item);
}

/* Takes a link in a file's list of watchers. Null unless that is an item with EPOLLEXCLUSIVE. */
static struct epoll_item *exclusive_item_at(struct list_link *link)
{
    struct epoll_item *item = item_at(link);

    return item && (item->interest.events & EPOLLEXCLUSIVE) ? item : NULL;
}

/* A file's exclusive items get its events in turn, until one has woken a thread. All get a hang-up or an error. */
static void pass_on_exclusively(struct list_link *first, unsigned events)
{
    for (struct list_link *link = first; link; link = link->next) {
        struct epoll_item *item = exclusive_item_at(link);
        if (!item)
            continue;

        bool wakes_thread = (item->interest.events & events) && item->epoll->file.changes.waiters.first;
        pass_on(item, events);
        if (wakes_thread && !(events & (POLLHUP | POLLERR)))
            return;
    }
}

static void on_events(struct file_watcher *watcher, unsigned events)
{
    struct list_link *link = &watcher->link;
    if (!exclusive_item_at(link)) {
        pass_on(CONTAINER_OF(watcher, struct epoll_item, watcher), events);
        return;
    }

    /* The first exclusive item acts for all. */
    for (struct list_link *earlier = link->previous; earlier; earlier = earlier->previous)
        if (exclusive_item_at(earlier))
            return;
    pass_on_exclusively(link, events);
}

static void remove_item(struct epoll_item *item)
{
    list_remove(&item->in_epoll);
    list_remove(&item->in_candidates);
    list_remove(&item->watcher.link);
    free(item);
}

static void on_close(struct file_watcher *watcher)
{
    remove_item(CONTAINER_OF(watcher, struct epoll_item, watcher));
}

static void epoll_close(struct file *file)
{
    for (struct list_link *link = as_epoll(file)->items.first, *next; link; link = next) {
        next = link->next;
        remove_item(CONTAINER_OF(link, struct epoll_item, in_epoll));
    }
}

/* The events that the item has to report. */
static unsigned examine(struct thread *thread, struct epoll_item *item)
{
    unsigned wanted = item->interest.events & EVENT_MASK;
    unsigned events = wanted ? file_poll(thread, item->file, wanted) : 0;
    /* An event that has gone away counts as new when it returns. If any event is new, all present ones are reported. */
    item->reported &= events;
    return events & ~item->reported ? events : 0;
}

static unsigned epoll_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)wanted;
    for (struct list_link *link = as_epoll(file)->candidates.first; link; link = link->next)
        if (examine(thread, CONTAINER_OF(link, struct epoll_item, in_candidates)))
            return POLLIN;
    return 0;
}

/*
 * Waits on the candidates whose files cannot report their changes. One that has reported a hang-up or an error is left
 * out, since the host would report that again at once.
 */
static void epoll_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)wanted;
    for (struct list_link *link = as_epoll(file)->candidates.first; link; link = link->next) {
        const struct epoll_item *item = CONTAINER_OF(link, struct epoll_item, in_candidates);
        unsigned events = item->interest.events & EVENT_MASK & ~item->reported;
        if (!item->file->operations->watch || !events || (item->reported & (POLLHUP | POLLERR)))
            continue;
        if (item->interest.events & EPOLLEXCLUSIVE) /* The file's own queue would wake every waiter. */
            item->file->operations->watch(thread, item->file, events & FILE_ALL_EVENTS);
        else
            file_watch(thread, item->file, events);
    }
}

static const struct file_operations epoll_operations = {
    .stat = file_stat_anonymous,
    .poll = epoll_poll,
    .watch = epoll_watch,
    .close = epoll_close,
};

/* The second argument is epoll_create's size, which only has to be positive. */
static int64_t sys_epoll_create1(struct thread *thread, const struct argument *arg)
{
    if ((arg[0].value & ~EPOLL_CLOEXEC) || arg[1].value <= 0)
        return -EINVAL;

    struct file *file = file_create_anonymous(kernel_of(thread), &epoll_operations, sizeof(struct epoll), O_RDWR);
    return descriptor_add(thread->process, file, 0, arg[0].value & EPOLL_CLOEXEC);
}

/*
 * The length of the longest chain of instances that watch `file`, itself included. If `newcomer` is in a chain, adding
 * it would make a loop, and the result is above MAX_DEPTH.
 */
static unsigned chain_above(const struct file *file, const struct file *newcomer)
{
    unsigned longest = file == newcomer ? MAX_DEPTH : 0;
    for (struct list_link *link = file->watchers.first; link; link = link->next) {
        unsigned length = item_at(link) ? chain_above(&item_at(link)->epoll->file, newcomer) : 0;
        longest = MAX(longest, length);
    }
    return longest + 1;
}

/* The length of the longest chain of instances that `file` watches, itself included. 0 if it is no instance. */
static unsigned chain_below(struct file *file)
{
    const struct epoll *epoll = as_epoll(file);
    unsigned longest = 0;
    for (struct list_link *link = epoll ? epoll->items.first : NULL; link; link = link->next) {
        unsigned length = chain_below(CONTAINER_OF(link, struct epoll_item, in_epoll)->file);
        longest = MAX(longest, length);
    }
    return epoll ? longest + 1 : 0;
}

static struct epoll_item *find_item(const struct epoll *epoll, const struct file *file, int number)
{
    for (struct list_link *link = file->watchers.first; link; link = link->next) {
        struct epoll_item *item = item_at(link);
        if (item && item->epoll == epoll && item->number == number)
            return item;
    }
    return NULL;
}

static int set_interest(struct epoll_item *item, const struct epoll_event *interest)
{
    item->interest = *interest;
    item->interest.events |= EPOLLERR | EPOLLHUP;
    item->reported = 0;
    make_candidate(item);
    return 0;
}

static int add_item(struct epoll *epoll, struct file *file, int number, const struct epoll_event *interest)
{
    if (as_epoll(file) && chain_above(&epoll->file, file) + chain_below(file) > MAX_DEPTH)
        return -ELOOP;

    struct epoll_item *item = NEW(struct epoll_item);
    *item = (struct epoll_item){ .epoll = epoll, .file = file, .number = number, .watcher = { on_events, on_close } };
    list_append(&epoll->items, &item->in_epoll);
    list_append(&file->watchers, &item->watcher.link);
    return set_interest(item, interest);
}

static int64_t sys_epoll_ctl(struct thread *thread, const struct argument *arg)
{
    struct epoll *epoll = as_epoll(arg[0].file);
    struct file *file = arg[2].file;
    struct epoll_event interest = { 0 };
    if (arg[1].value != EPOLL_CTL_DEL && guest_read_struct(thread, arg[3].value, arg[3].layout, &interest) < 0)
        return -EFAULT;
    /* As on Linux, a file that is always ready, such as a regular file, cannot be watched. */
    if (!file->operations->poll)
        return -EPERM;
    if (!epoll || file == &epoll->file)
        return -EINVAL;
    if ((interest.events & EPOLLEXCLUSIVE) &&
        (arg[1].value != EPOLL_CTL_ADD || as_epoll(file) || (interest.events & ~ALLOWED_WITH_EXCLUSIVE)))
        return -EINVAL;

    struct epoll_item *item = find_item(epoll, file, (int)arg[2].value);
    switch (arg[1].value) {
    case EPOLL_CTL_ADD:
        return item ? -EEXIST : add_item(epoll, file, (int)arg[2].value, &interest);
    case EPOLL_CTL_MOD:
        if (!item)
            return -ENOENT;
        return item->interest.events & EPOLLEXCLUSIVE ? -EINVAL : set_interest(item, &interest);
    case EPOLL_CTL_DEL:
        if (!item)
            return -ENOENT;
        remove_item(item);
        return 0;
    default:
        return -EINVAL;
    }
}

/*
 * Writes up to `limit` events to the guest's array, and returns how many. An item that stays a candidate goes to the
 * back, so that a short array starves no file. The loop therefore ends with the item that was last when it began.
 */
static int64_t collect(struct thread *thread, struct epoll *epoll, const struct argument *array, int64_t limit)
{
    const struct list_link *last = epoll->candidates.last;
    int64_t count = 0;

    for (bool is_done = !last; !is_done && count < limit;) {
        struct epoll_item *item = CONTAINER_OF(epoll->candidates.first, struct epoll_item, in_candidates);
        struct epoll_event event = { .events = examine(thread, item), .data = item->interest.data };
        uint64_t address = array->value + count * guest_struct_size(thread, array->layout);
        if (event.events && guest_write_struct(thread, address, array->layout, &event) < 0)
            return count > 0 ? count : -EFAULT;

        count += event.events != 0;
        if (event.events && (item->interest.events & EPOLLET))
            item->reported = event.events;
        if (event.events && (item->interest.events & EPOLLONESHOT))
            item->interest.events = 0;
        is_done = &item->in_candidates == last;
        list_remove(&item->in_candidates);
        /* An item stays a candidate if it may still be ready, or if its file would not report a change. */
        if (event.events || item->file->operations->watch)
            list_append(&epoll->candidates, &item->in_candidates);
    }
    return count;
}

static int64_t sys_epoll_pwait(struct thread *thread, const struct argument *arg)
{
    struct epoll *epoll = as_epoll(arg[0].file);
    uint64_t deadline;
    if (!epoll || arg[2].value <= 0)
        return -EINVAL;

    int64_t result = poll_read_timeout(thread, &arg[3], &deadline);
    if (result == 0)
        result = poll_mask_signals(thread, arg[4].value, arg[5].value);
    if (result == 0)
        result = collect(thread, epoll, &arg[1], arg[2].value);
    if (result != 0 || wait_is_over(thread, deadline))
        return result;
    file_watch(thread, &epoll->file, POLLIN);
    return wait_park(thread, deadline, WAIT_INTERRUPTS);
}

/* clang-format off */
static const struct guest_field event_fields[] = {
    FIELD(struct epoll_event, events, AT(0, 4)),
    FIELD_NAMED("data", struct epoll_event, data.u64, AT(8, 8)),
};
static const struct guest_struct event_layout = {
    "linux/eventpoll.h", { EVERYWHERE("struct epoll_event") }, { EVERYWHERE(16) }, ROWS(event_fields),
};

static const struct syscall rows[] = {
    SYSCALL(epoll_create,  sys_epoll_create1, IMPLIED(flags, 0), INT(size)),
    SYSCALL(epoll_create1, sys_epoll_create1, HEX(flags), IMPLIED(size, 1)),
    SYSCALL(epoll_ctl,     sys_epoll_ctl,     FD(epfd), INT(op), FD(fd), POINTER_TO(event, event_layout)),
    SYSCALL(epoll_wait,    sys_epoll_pwait,   FD(epfd), POINTER_TO(events, event_layout), INT(maxevents), INT(timeout)),
    SYSCALL(epoll_pwait,   sys_epoll_pwait,   FD(epfd), POINTER_TO(events, event_layout), INT(maxevents), INT(timeout),
                                              POINTER(sigmask), SIZE(sigsetsize)),
    SYSCALL(epoll_pwait2,  sys_epoll_pwait,   FD(epfd), POINTER_TO(events, event_layout), INT(maxevents),
                                              POINTER_TO(timeout, timespec64_layout), POINTER(sigmask),
                                              SIZE(sigsetsize)),
};
/* clang-format on */

const struct syscall_table epoll_calls = { ROWS(rows) };
