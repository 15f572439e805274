/* Places mappings, checks them against the process's limits, and finds the code in mapped files. */
#include "sim/posix/memory/mapping.h"

#include <sys/mman.h>

#include "sim/os/memory/data.h"
#include "sim/os/memory/objects.h"
#include "sim/os/memory/space.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/memory/limits.h"
#include "sim/posix/path/lookup.h"

static const struct object *recognise_file(const struct process *process, const struct file *file)
{
    return objects_recognise(process, file_host_fd(file), file->path ? file->path : file_name(file));
}

static void add_file_area(struct process *process, const struct mapping *mapping)
{
    struct file *file = mapping->file;
    struct stat status = { 0 };
    char unnamed[] = "";

    file->operations->stat(file, &status);
    struct area area = {
        .start = mapping->address,
        .end = mapping->address + mapping->size,
        .path = file->path ? file->path : unnamed,
        .device = status.st_dev,
        .inode = status.st_ino,
        .offset = mapping->offset,
        .object = mapping->access & MEMORY_EXECUTE ? recognise_file(process, file) : NULL,
    };
    space_add_file(process->space, area);
}

int mapping_install(struct process *process, const struct mapping *mapping)
{
    struct memory_backing backing = {
        .fd = mapping->file ? file_host_fd(mapping->file) : -1,
        .offset = mapping->offset,
        .is_shared = mapping->is_shared,
    };
    int error = space_map(process->space, mapping->address, mapping->size, mapping->access, backing);

    if (error == 0 && mapping->file)
        add_file_area(process, mapping);
    return error;
}

/* The object in a file that is mapped and no longer open, provided that the file still has its name. Or null. */
static const struct object *recognise_area(struct thread *thread, const struct area *area)
{
    struct path path;
    struct stat status;
    struct file *file;

    if (path_resolve(thread, AT_FDCWD, area->path, 0, &path) < 0 || !S_ISREG(path.type) ||
        path_stat(thread, &path, &status) < 0 || status.st_dev != area->device || status.st_ino != area->inode ||
        path_open(thread, &path, O_RDONLY, 0, &file) < 0)
        return NULL;

    const struct object *object = recognise_file(thread->process, file);
    file_release(file);
    return object;
}

/*
 * Looks for programs and libraries among the files mapped in a range that has just become executable. A loader may map
 * a library first, and make it executable afterwards.
 */
static void recognise_objects(struct thread *thread, uint64_t start, uint64_t end)
{
    struct address_space *space = thread->process->space;

    for (struct area *area; (area = areas_from(&space->files, start)) && area->start < end; start = area->end) {
        if (area->object)
            continue;
        area->object = recognise_area(thread, area);
        if (area->object)
            objects_place(space, area);
    }
}

int mapping_protect(struct thread *thread, uint64_t address, uint64_t size, unsigned access)
{
    int error = space_protect(thread->process->space, address, size, access);

    if (error == 0 && (access & MEMORY_EXECUTE))
        recognise_objects(thread, address, address + size);
    return error;
}

/* ---- What the calls ask before they map or unmap ---- */

static bool grow_heap(struct process *process, uint64_t address, uint64_t size, unsigned access)
{
    struct mapping mapping = { .address = address, .size = size, .access = access };
    return memory_may_grow(process, size, true) && memory_may_commit(process, size) &&
           memory_is_free(process->space->memory, address, size) && mapping_install(process, &mapping) == 0;
}

uint64_t mapping_set_break(struct thread *thread, uint64_t wanted, unsigned access)
{
    struct address_space *space = thread->process->space;

    if (wanted < space->heap_start || wanted > space->mapping_top)
        return space->heap_end;

    uint64_t old_end = whole_pages(space->heap_end), new_end = whole_pages(wanted);
    if (new_end < old_end && space_unmap(space, new_end, old_end - new_end) < 0)
        return space->heap_end;
    if (new_end > old_end && !grow_heap(thread->process, old_end, new_end - old_end, access))
        return space->heap_end;
    space->heap_end = wanted;
    return wanted;
}

static int64_t place_mapping(const struct thread *thread, uint64_t address, uint64_t size, int64_t flags)
{
    const struct process *process = thread->process;
    if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)))
        return space_find_room(process->space, address, size, &address) ? (int64_t)address : -ENOMEM;
    if (!is_page_aligned(address))
        return -EINVAL;
    if (!space_is_user_range(thread->process->space, address, size))
        return -ENOMEM;
    if (address < SPACE_LOWEST_ADDRESS)
        return -EPERM;
    if ((flags & MAP_FIXED_NOREPLACE) && !memory_is_free(memory_of(thread), address, size))
        return -EEXIST;
    return address;
}

int mapping_find_file(struct thread *thread, int64_t number, struct file **file)
{
    *file = descriptor_file(thread->process, number);
    if (!*file || ((*file)->flags & O_PATH))
        return -EBADF;
    return file_host_fd(*file) < 0 ? -ENODEV : 0;
}

static bool limits_allow(const struct process *process, const struct mapping *mapping, int64_t flags, uint64_t address)
{
    bool is_data = (mapping->access & MEMORY_WRITE) && !mapping->is_shared;
    /* Private writable pages and shared anonymous ones have no file to hold them, so count against memory. */
    bool needs_memory = (is_data || (mapping->is_shared && !mapping->file)) && !(flags & MAP_NORESERVE);
    uint64_t replaced = flags & MAP_FIXED ? memory_span(process->space->memory, address, mapping->size, 0) : 0;

    return memory_may_grow(process, mapping->size - replaced, is_data) &&
           (!needs_memory || memory_may_commit(process, mapping->size));
}

int64_t mapping_create(struct thread *thread, struct mapping mapping, int flags)
{
    struct process *process = thread->process;

    if (!space_is_user_range(process->space, 0, mapping.size))
        return -ENOMEM;
    mapping.size = whole_pages(mapping.size);
    if (!limits_allow(process, &mapping, flags, mapping.address))
        return -ENOMEM;

    int64_t address = place_mapping(thread, mapping.address, mapping.size, flags);
    if (address < 0)
        return address;
    mapping.address = address;

    int error = mapping_install(process, &mapping);
    if (error == 0 && (flags & (MAP_STACK | MAP_GROWSDOWN)))
        data_add_stack(process->space, mapping.address, mapping.address + mapping.size);
    return error < 0 ? error : address;
}

int mapping_remove(struct thread *thread, uint64_t address, uint64_t length)
{
    if (!is_page_aligned(address) || length == 0 || !space_is_user_range(thread->process->space, address, length))
        return -EINVAL;
    return space_unmap(thread->process->space, address, whole_pages(length));
}

int mapping_check_range(const struct thread *thread, uint64_t address, uint64_t length)
{
    if (!is_page_aligned(address))
        return -EINVAL;
    if (!space_is_user_range(thread->process->space, address, length) ||
        !memory_allows(memory_of(thread), address, length, 0))
        return -ENOMEM;
    return 0;
}
