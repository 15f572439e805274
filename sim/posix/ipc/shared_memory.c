/* Each segment is a file in memory, which attaching maps. */
#include "sim/posix/ipc/shared_memory.h"

#include <sys/mman.h>

#include "sim/os/memory/space.h"
#include "sim/os/pages/vm_flags.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/memory/mapping.h"

struct segment {
    struct ipc_object object;
    struct file *file; /* A memfd. */
};

static struct segment *segment_of(struct ipc_object *object)
{
    return (struct segment *)object;
}

static bool maps_segment(const struct memory_region *region, const struct segment *segment)
{
    return region->is_shared && file_is_same_on_host(segment->file, region->place.device, region->place.inode);
}

/* Counting the mappings themselves stays right through fork, execve and munmap. */
static size_t count_attachments(const struct kernel *kernel, const struct segment *segment)
{
    size_t count = 0;
    ARRAY_FOR_EACH (process, &kernel->processes) {
        /* A child in vfork only borrows its parent's memory, and a host program's stand-in has left its own. */
        if (!(*process)->space || family_of(*process)->holds_parent || family_of(*process)->host_id)
            continue;
        MEMORY_FOR_EACH_REGION (region, (*process)->space->memory)
            count += maps_segment(region, segment);
    }
    return count;
}

static void refresh_segment(const struct kernel *kernel, struct ipc_object *object)
{
    object->status.memory.shm_nattch = count_attachments(kernel, segment_of(object));
}

void shared_memory_sweep(struct kernel *kernel)
{
    ARRAY_FOR_EACH (object, &ipc_table_of(kernel, IPC_KIND_MEMORY)->slots)
        if (*object && ((*object)->status.permissions.mode & SHM_DEST) &&
            count_attachments(kernel, segment_of(*object)) == 0)
            ipc_destroy(kernel, *object);
}

/* A removed segment loses its key, and lasts until it is no longer attached. */
static void remove_segment(struct kernel *kernel, struct ipc_object *object)
{
    object->status.permissions.mode |= SHM_DEST;
    ipc_forget_key(kernel, object);
    shared_memory_sweep(kernel);
}

static void release_segment(struct ipc_object *object)
{
    file_release(segment_of(object)->file);
}

static const struct ipc_operations segment_operations = {
    .kind = IPC_KIND_MEMORY,
    .max_count = SHARED_MEMORY_MAX_SEGMENTS,
    .size = sizeof(struct segment),
    .refresh = refresh_segment,
    .remove = remove_segment,
    .release = release_segment,
};

static struct segment *find_attached_at(const struct thread *thread, uint64_t address)
{
    const struct memory_region *region = memory_region_at(memory_of(thread), address);
    if (!region || region->start != address || region->place.offset != 0)
        return NULL;
    ARRAY_FOR_EACH (object, &ipc_table_of(kernel_of(thread), IPC_KIND_MEMORY)->slots)
        if (*object && maps_segment(region, segment_of(*object)))
            return segment_of(*object);
    return NULL;
}

static int create(struct thread *thread, key_t key, uint64_t size, int flags)
{
    struct kernel *kernel = kernel_of(thread);
    if (size == 0 || size > INT64_MAX - kernel_page_size(kernel))
        return -EINVAL;

    int host_fd = memfd_create("segment", MFD_CLOEXEC);
    if (host_fd < 0)
        return -ENFILE;

    struct file *file = host_file_adopt_new(kernel, host_fd, O_RDWR);
    if (ftruncate(host_fd, (off_t)whole_pages(thread->process->space, size)) != 0) {
        file_release(file);
        return -ENOMEM;
    }

    struct ipc_object *object = ipc_create(thread, &segment_operations, key, flags);
    if (!object) {
        file_release(file);
        return -ENOSPC;
    }
    segment_of(object)->file = file;
    object->status.memory.shm_segsz = size;
    object->status.memory.shm_cpid = thread->process->id;
    return object->id;
}

int shared_memory_get(struct thread *thread, key_t key, uint64_t size, int flags)
{
    struct ipc_object *object;

    shared_memory_sweep(kernel_of(thread));
    int error = ipc_look_up(thread, IPC_KIND_MEMORY, key, flags, &object);
    if (error < 0)
        return error;
    if (!object)
        return create(thread, key, size, flags);
    return size > object->status.memory.shm_segsz ? -EINVAL : object->id;
}

static int place(const struct process *process, uint64_t address, int flags, struct mapping *mapping)
{
    if (address == 0 && !(flags & SHM_REMAP))
        return space_find_room(process->space, 0, mapping->size, &mapping->address) ? 0 : -ENOMEM;
    mapping->address = start_of_page(process->space, address);
    if ((mapping->address != address && !(flags & SHM_RND)) || mapping->address < SPACE_LOWEST_ADDRESS ||
        !space_is_user_range(process->space, mapping->address, mapping->size))
        return -EINVAL;
    return (flags & SHM_REMAP) || memory_is_free(process->space->memory, mapping->address, mapping->size) ? 0 : -EINVAL;
}

int64_t shared_memory_attach(struct thread *thread, int id, uint64_t address, int flags)
{
    int access = R_OK | (flags & SHM_RDONLY ? 0 : W_OK) | (flags & SHM_EXEC ? X_OK : 0);
    struct ipc_object *object;

    shared_memory_sweep(kernel_of(thread));
    int error = ipc_open(thread, IPC_KIND_MEMORY, id, access, &object);
    if (error < 0)
        return error;

    struct segment *segment = segment_of(object);
    struct mapping mapping = {
        .size = whole_pages(thread->process->space, segment->object.status.memory.shm_segsz),
        .access = MEMORY_READ | (flags & SHM_RDONLY ? 0 : MEMORY_WRITE) | (flags & SHM_EXEC ? MEMORY_EXECUTE : 0),
        .is_shared = true,
        .file = segment->file,
        .vm_flags = flags & SHM_RDONLY ? VM_UNWRITABLE : 0,
    };
    error = place(thread->process, address, flags, &mapping);
    if (error == 0)
        error = mapping_add(thread->process, &mapping, 0);
    if (error < 0)
        return error;
    segment->object.status.memory.shm_atime = clock_date(kernel_of(thread)).tv_sec;
    segment->object.status.memory.shm_lpid = thread->process->id;
    return (int64_t)mapping.address;
}

int shared_memory_detach(struct thread *thread, uint64_t start)
{
    const struct memory_region *region = memory_region_at(memory_of(thread), start);
    struct segment *segment = find_attached_at(thread, start);
    if (!segment)
        return -EINVAL;

    /* mprotect may have split the attachment, so unmap each following region that continues it. */
    while (region && maps_segment(region, segment) && region->place.offset == region->start - start) {
        uint64_t end = region->end;
        if (space_unmap(thread->process->space, region->start, end - region->start) < 0)
            return -ENOMEM;
        region = memory_region_at(memory_of(thread), end);
    }
    segment->object.status.memory.shm_dtime = clock_date(kernel_of(thread)).tv_sec;
    segment->object.status.memory.shm_lpid = thread->process->id;
    shared_memory_sweep(kernel_of(thread));
    return 0;
}

int shared_memory_lock(const struct thread *thread, struct ipc_object *object, bool is_locked)
{
    bool may_lock = limits_of(thread->process)[RLIMIT_MEMLOCK].rlim_cur > 0 || thread_is_capable(thread, CAP_IPC_LOCK);

    if (!ipc_is_controlled_by(thread, object, CAP_IPC_LOCK) || (is_locked && !may_lock))
        return -EPERM;
    object->status.permissions.mode &= ~SHM_LOCKED;
    object->status.permissions.mode |= is_locked ? SHM_LOCKED : 0;
    return 0;
}
