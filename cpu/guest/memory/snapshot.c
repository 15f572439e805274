/* The snapshot's file, and the count of each part's users that says when the host may have that part back. */
#include "cpu/guest/memory/snapshot.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/base/alloc.h"
#include "support/containers/map.h"

enum {
    GRANULE_SIZE = 256 << 10, /* The unit in which pages go back to the host. */
    STEP_SIZE = 2 << 20,      /* Pages move in steps of this size, since they are in memory twice meanwhile. */
};

/*
 * One snapshot serves a process and all that are forked from it, so they take one descriptor between them. Its file
 * only grows, and unused parts become holes.
 */
struct memory_snapshot {
    unsigned references;
    int fd;
    uint64_t size;
    struct map mapped_bytes; /* For each granule of the file: how many of its bytes the views of all spaces map. */
};

/* Adds a range of the file to `mapped_bytes`, or takes it off. A granule that no view maps goes back to the host. */
static void count_use(struct memory_snapshot *snapshot, uint64_t offset, uint64_t size, bool is_added)
{
    for (uint64_t end = offset + size, next; offset < end; offset = next) {
        uint64_t granule = align_down(offset, GRANULE_SIZE);
        uint64_t bytes = map_get(&snapshot->mapped_bytes, granule);

        next = MIN(end, granule + GRANULE_SIZE);
        bytes = is_added ? bytes + (next - offset) : bytes - (next - offset);
        if (bytes > 0) {
            map_put(&snapshot->mapped_bytes, granule, bytes);
        } else {
            map_remove(&snapshot->mapped_bytes, granule);
            fallocate(snapshot->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)granule, GRANULE_SIZE);
        }
    }
}

/* The part of a view that lies in a range. */
static struct snapshot_view clip(const struct snapshot_view *view, uint64_t start, uint64_t end)
{
    start = MAX(start, view->start);
    return (struct snapshot_view){ start, MIN(end, view->end), view->offset + (start - view->start) };
}

void snapshot_forget(struct snapshot_user *user, uint64_t start, uint64_t end)
{
    struct range_map *views = &user->views;

    for (struct snapshot_view *view; (view = range_map_from(views, start)) && view->start < end;) {
        struct snapshot_view lost = clip(view, start, end), rest = clip(view, end, UINT64_MAX);

        if (view->start < start)
            range_map_set_end(views, view, start);
        else
            range_map_remove(views, view);
        if (rest.start < rest.end)
            range_map_add(views, &rest, sizeof rest);
        count_use(user->file, lost.offset, lost.end - lost.start, false);
    }
}

/* The new view is counted before the old ones are forgotten, so that a granule which both map is not given back. */
static void record_view(struct snapshot_user *user, struct snapshot_view view)
{
    count_use(user->file, view.offset, view.end - view.start, true);
    snapshot_forget(user, view.start, view.end);

    struct snapshot_view *below = range_map_at(&user->views, view.start - 1);
    if (below && below->offset + (below->end - below->start) == view.offset)
        range_map_set_end(&user->views, below, view.end);
    else
        range_map_add(&user->views, &view, sizeof view);
}

static bool map_view(struct snapshot_user *user, uint8_t *home, struct snapshot_view view, int protection)
{
    if (mmap(home, view.end - view.start, protection, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, user->file->fd,
             (off_t)view.offset) == MAP_FAILED)
        return false;
    record_view(user, view);
    return true;
}

static struct memory_snapshot *create_snapshot(void)
{
    int fd = memfd_create("snapshot", MFD_CLOEXEC);
    if (fd < 0)
        return NULL;

    struct memory_snapshot *snapshot = NEW(struct memory_snapshot);
    snapshot->references = 1;
    snapshot->fd = fd;
    return snapshot;
}

/* A file in memory is subject to `ulimit -f` like any other, and passing that would raise SIGXFSZ. */
static bool may_grow(const struct memory_snapshot *snapshot, uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && snapshot->size + size <= limit.rlim_cur;
}

uint64_t snapshot_take(struct snapshot_user *user, uint8_t *home, uint64_t start, uint64_t end, int protection)
{
    if (!user->file)
        user->file = create_snapshot();
    struct memory_snapshot *snapshot = user->file;
    if (!snapshot || !may_grow(snapshot, end - start))
        return start;

    while (start < end) {
        uint64_t size = MIN(end - start, STEP_SIZE);
        struct snapshot_view view = { start, start + size, snapshot->size };

        if (pwrite(snapshot->fd, home, size, (off_t)view.offset) != (ssize_t)size ||
            !map_view(user, home, view, protection))
            break;
        snapshot->size += align_up(size, GRANULE_SIZE);
        start += size;
        home += size;
    }
    return start;
}

bool snapshot_inherit(struct snapshot_user *child, const struct snapshot_user *parent, uint8_t *home, uint64_t start,
                      uint64_t end, int protection)
{
    RANGE_MAP_FOR_EACH_IN (const struct snapshot_view, view, &parent->views, start, end) {
        if (!child->file) {
            child->file = parent->file;
            child->file->references++;
        }
        struct snapshot_view part = clip(view, start, end);
        if (!map_view(child, home + (part.start - start), part, protection))
            return false;
    }
    return true;
}

void snapshot_record_move(struct snapshot_user *user, uint64_t from, uint64_t to, uint64_t size)
{
    snapshot_forget(user, to, to + size);

    for (uint64_t done = from, end = from + size; done < end;) {
        const struct snapshot_view *view = range_map_from(&user->views, done);
        if (!view || view->start >= end)
            break;
        struct snapshot_view part = clip(view, done, end);
        done = part.end;
        record_view(user, (struct snapshot_view){ to + (part.start - from), to + (part.end - from), part.offset });
    }
}

void snapshot_leave(struct snapshot_user *user)
{
    struct memory_snapshot *snapshot = user->file;
    if (!snapshot)
        return;

    if (--snapshot->references > 0) {
        snapshot_forget(user, 0, UINT64_MAX);
        return;
    }
    range_map_free(&user->views);
    map_free(&snapshot->mapped_bytes);
    close(snapshot->fd);
    free(snapshot);
}
