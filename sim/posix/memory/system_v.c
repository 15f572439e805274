/* Each segment is a file in memory, which attaching maps. */
#include "sim/posix/memory/system_v.h"

#include <sys/mman.h>

#include "sim/os/memory/space.h"
#include "sim/os/pages/vm_flags.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/state.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/memory/mapping.h"
#include "support/base/alloc.h"

enum {
    MAX_SEGMENTS = 4096, /* SHMMNI */
};

struct segment {
    int id;
    struct file *file; /* A memfd. */
    struct shmid_ds status;
};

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

static void destroy(struct segment *segment)
{
    file_release(segment->file);
    free(segment);
}

void system_v_free(struct kernel *kernel)
{
    ARRAY_FOR_EACH (segment, &posix_kernel(kernel)->segments)
        destroy(*segment);
    ARRAY_FREE(&posix_kernel(kernel)->segments);
}

/* A removed segment lasts until it is no longer attached. Returns how many are left. */
static size_t destroy_unused(struct kernel *kernel)
{
    for (size_t i = posix_kernel(kernel)->segments.count; i-- > 0;) {
        struct segment *segment = posix_kernel(kernel)->segments.items[i];
        if ((segment->status.shm_perm.mode & SHM_DEST) && count_attachments(kernel, segment) == 0) {
            ARRAY_REMOVE_POINTER(&posix_kernel(kernel)->segments, segment);
            destroy(segment);
        }
    }
    return posix_kernel(kernel)->segments.count;
}

static struct segment *find(struct kernel *kernel, int64_t id)
{
    destroy_unused(kernel);
    ARRAY_FOR_EACH (segment, &posix_kernel(kernel)->segments)
        if ((*segment)->id == id)
            return *segment;
    return NULL;
}

static struct segment *find_by_key(const struct kernel *kernel, key_t key)
{
    ARRAY_FOR_EACH (segment, &posix_kernel(kernel)->segments)
        if (key != IPC_PRIVATE && (*segment)->status.shm_perm.__key == key)
            return *segment;
    return NULL;
}

static struct segment *find_attached_at(const struct thread *thread, uint64_t address)
{
    const struct memory_region *region = memory_region_at(memory_of(thread), address);
    ARRAY_FOR_EACH (segment, &posix_kernel(kernel_of(thread))->segments)
        if (region && region->start == address && region->place.offset == 0 && maps_segment(region, *segment))
            return *segment;
    return NULL;
}

static int create(struct thread *thread, key_t key, uint64_t size, mode_t mode)
{
    struct kernel *kernel = kernel_of(thread);
    if (size == 0 || size > INT64_MAX - kernel_page_size(kernel))
        return -EINVAL;
    if (destroy_unused(kernel) >= MAX_SEGMENTS)
        return -ENOSPC;

    int host_fd = memfd_create("segment", MFD_CLOEXEC);
    if (host_fd < 0)
        return -ENFILE;

    struct file *file = host_file_adopt_new(kernel, host_fd, O_RDWR);
    if (ftruncate(host_fd, (off_t)whole_pages(thread->process->space, size)) != 0) {
        file_release(file);
        return -ENOMEM;
    }

    struct segment *segment = NEW(struct segment);
    uid_t user = kernel_user_id(kernel);
    gid_t group = kernel_group_id(kernel);
    segment->id = posix_kernel(kernel)->segments_made++;
    segment->file = file;
    segment->status = (struct shmid_ds){
        .shm_perm = { .__key = key, .uid = user, .gid = group, .cuid = user, .cgid = group, .mode = mode },
        .shm_segsz = size,
        .shm_ctime = clock_date(kernel).tv_sec,
        .shm_cpid = thread->process->id,
    };
    *ARRAY_PUSH(&posix_kernel(kernel)->segments) = segment;
    return segment->id;
}

int system_v_get(struct thread *thread, key_t key, uint64_t size, int flags)
{
    const struct segment *segment = find_by_key(kernel_of(thread), key);

    if (!segment)
        return key == IPC_PRIVATE || (flags & IPC_CREAT) ? create(thread, key, size, flags & ACCESSPERMS) : -ENOENT;
    if ((flags & IPC_CREAT) && (flags & IPC_EXCL))
        return -EEXIST;
    return size > segment->status.shm_segsz ? -EINVAL : segment->id;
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

int64_t system_v_attach(struct thread *thread, int id, uint64_t address, int flags)
{
    struct segment *segment = find(kernel_of(thread), id);

    if (!segment)
        return -EINVAL;

    mode_t needed = flags & SHM_RDONLY ? S_IRUSR : S_IRUSR | S_IWUSR;
    /* All guests are one user, so the owner's bits decide. The superuser needs no permission. */
    if ((segment->status.shm_perm.mode & needed) != needed && kernel_user_id(kernel_of(thread)) != 0)
        return -EACCES;

    struct mapping mapping = {
        .size = whole_pages(thread->process->space, segment->status.shm_segsz),
        .access = MEMORY_READ | (flags & SHM_RDONLY ? 0 : MEMORY_WRITE) | (flags & SHM_EXEC ? MEMORY_EXECUTE : 0),
        .is_shared = true,
        .file = segment->file,
        .vm_flags = flags & SHM_RDONLY ? VM_UNWRITABLE : 0,
    };
    int error = place(thread->process, address, flags, &mapping);
    if (error == 0)
        error = mapping_add(thread->process, &mapping, 0);
    if (error < 0)
        return error;
    segment->status.shm_atime = clock_date(kernel_of(thread)).tv_sec;
    segment->status.shm_lpid = thread->process->id;
    return (int64_t)mapping.address;
}

int system_v_detach(struct thread *thread, uint64_t start)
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
    segment->status.shm_dtime = clock_date(kernel_of(thread)).tv_sec;
    segment->status.shm_lpid = thread->process->id;
    destroy_unused(kernel_of(thread));
    return 0;
}

int system_v_control(struct thread *thread, int id, int command, struct shmid_ds *given)
{
    struct segment *segment = find(kernel_of(thread), id);
    if (!segment)
        return -EINVAL;

    struct shmid_ds *status = &segment->status;

    switch (command) {
    case IPC_STAT:
        status->shm_nattch = count_attachments(kernel_of(thread), segment);
        *given = *status;
        return 0;
    case IPC_SET:
        if (!given)
            return -EFAULT;
        status->shm_perm.uid = given->shm_perm.uid;
        status->shm_perm.gid = given->shm_perm.gid;
        status->shm_perm.mode = (status->shm_perm.mode & ~ACCESSPERMS) | (given->shm_perm.mode & ACCESSPERMS);
        status->shm_ctime = clock_date(kernel_of(thread)).tv_sec;
        return 0;
    case IPC_RMID:
        status->shm_perm.mode |= SHM_DEST;
        status->shm_perm.__key = IPC_PRIVATE;
        destroy_unused(kernel_of(thread));
        return 0;
    case SHM_LOCK:
    case SHM_UNLOCK:
        return 0;
    default:
        return -EINVAL;
    }
}
