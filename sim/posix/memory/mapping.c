/* Places mappings, checks them against the process's limits, and finds the code in mapped files. */
#include "sim/posix/memory/mapping.h"

#include <sys/mman.h>

#include "sim/os/memory/data.h"
#include "sim/os/memory/objects.h"
#include "sim/os/memory/space.h"
#include "sim/os/pages/host_mappings.h"
#include "sim/os/pages/residency.h"
#include "sim/posix/base/state.h"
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

/* Whether unmapping the range would turn one mapping into two. */
static bool makes_hole(const struct address_space *space, uint64_t start, uint64_t end)
{
    struct vma around = vma_first_in(space, start - 1, end + 1);
    return around.start < start && end < around.end;
}

int mapping_install(struct process *process, const struct mapping *mapping)
{
    struct memory_backing backing = {
        .fd = mapping->file ? file_host_fd(mapping->file) : -1,
        .offset = mapping->offset,
        .is_shared = mapping->is_shared,
    };
    int error = space_map(process->space, mapping->address, mapping->size, mapping->access, backing);

    if (error < 0)
        return host_mappings_explain(process->kernel, error);
    vm_flags_change(process->space, mapping->address, mapping->address + mapping->size, 0, mapping->vm_flags);
    if (mapping->file)
        add_file_area(process, mapping);
    return 0;
}

static bool limits_allow(const struct process *process, const struct mapping *mapping)
{
    uint64_t start = mapping->address, end = start + mapping->size, replaced = 0;
    bool is_data = (mapping->access & MEMORY_WRITE) && !mapping->is_shared;
    /* Private writable pages and shared anonymous ones have no file to hold them, so count against memory. */
    bool needs_memory = (is_data || (mapping->is_shared && !mapping->file)) && !(mapping->vm_flags & VM_NORESERVE);

    MEMORY_FOR_EACH_REGION_IN (region, process->space->memory, start, end)
        replaced += MIN(region->end, end) - MAX(region->start, start);
    return memory_may_grow(process, mapping->size - replaced, is_data) &&
           (!needs_memory || memory_may_commit(process, mapping->size)) &&
           memory_may_add_mappings(process, makes_hole(process->space, start, end));
}

int mapping_add(struct process *process, const struct mapping *mapping, int flags)
{
    struct mapping added = *mapping;

    added.vm_flags |= process->space->default_vm_flags;
    if (added.is_shared && added.file && (added.file->flags & O_ACCMODE) == O_RDONLY)
        added.vm_flags |= VM_UNWRITABLE;
    if ((added.vm_flags & VM_UNWRITABLE) && (added.access & MEMORY_WRITE))
        return -EACCES;
    if ((added.vm_flags & VM_LOCKED) && !memory_may_lock(process, added.size))
        return -EAGAIN;
    if (!limits_allow(process, &added))
        return -ENOMEM;

    int error = mapping_install(process, &added);
    if (error == 0 &&
        ((flags & (MAP_POPULATE | MAP_NONBLOCK)) == MAP_POPULATE || (added.vm_flags & VM_ANY_LOCK) == VM_LOCKED))
        residency_populate(process->space, added.address, added.address + added.size);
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

/* Whether a part at one end of an anonymous mapping would only pass to its neighbour, given this access. */
static bool passes_to_neighbour(const struct address_space *space, const struct vma *part, unsigned access)
{
    uint64_t beside = vma_continues_at(space, part->start) ? part->end : part->start - 1;
    struct vma neighbour = vma_first_in(space, beside, beside + 1);

    return neighbour.start < neighbour.end && vma_is_anonymous(part) && vma_is_anonymous(&neighbour) &&
           neighbour.access == access && neighbour.flags == part->flags;
}

static bool limits_allow_access(const struct process *process, uint64_t start, uint64_t end, unsigned access)
{
    const struct address_space *space = process->space;
    struct vma first = vma_first_in(space, start, end), last = vma_first_in(space, end - 1, end);
    unsigned cuts = (first.access != access && vma_continues_at(space, start)) +
                    (last.access != access && vma_continues_at(space, end));

    if (cuts == 0 || (cuts == 1 && first.end == end && passes_to_neighbour(space, &first, access)))
        return true;
    return memory_may_add_mappings(process, cuts);
}

int mapping_protect(struct thread *thread, uint64_t address, uint64_t size, unsigned access)
{
    if ((access & MEMORY_WRITE) && (vm_flags_in(thread->process->space, address, address + size) & VM_UNWRITABLE))
        return -EACCES;
    if (!limits_allow_access(thread->process, address, address + size, access))
        return -ENOMEM;

    int error = space_protect(thread->process->space, address, size, access);
    if (error == 0 && (access & MEMORY_EXECUTE))
        recognise_objects(thread, address, address + size);
    return host_mappings_explain(kernel_of(thread), error);
}

int mapping_change_flags(struct process *process, uint64_t start, uint64_t end, unsigned cleared, unsigned set)
{
    const struct address_space *space = process->space;
    unsigned first = vm_flags_at(space, start), last = vm_flags_at(space, end - 1);
    unsigned cuts = (((first & ~cleared) | set) != first && vma_continues_at(space, start)) +
                    (((last & ~cleared) | set) != last && vma_continues_at(space, end));

    if (cuts > 0 && !vma_has_room_for(process->space, cuts))
        return -ENOMEM;
    vm_flags_change(process->space, start, end, cleared, set);
    return 0;
}

/* A mapping keeps its guard gap only from one below it that is accessible, and is no stack itself. */
static bool is_too_near(const struct address_space *space, uint64_t start)
{
    const struct memory_region *below = range_map_below(&space->memory->regions, start);

    return below && below->access != 0 && !(vm_flags_at(space, below->end - 1) & VM_GROWSDOWN) &&
           start - below->end < VMA_GUARD_PAGES * space->page_size;
}

bool mapping_grow_down(struct thread *thread, uint64_t address)
{
    struct process *process = thread->process;
    struct address_space *space = process->space;
    const struct memory_region *above = memory_region_from(space->memory, address);
    if (!above || above->start <= address || !(vm_flags_at(space, above->start) & VM_GROWSDOWN))
        return false;

    uint64_t start = start_of_page(space, address);
    struct vma stack = vma_first_in(space, start, space->user_top);
    struct mapping growth = { start, stack.start - start, stack.access, .is_shared = false };
    if (start < SPACE_LOWEST_ADDRESS || is_too_near(space, start) ||
        stack.end - start > limits_of(process)[RLIMIT_STACK].rlim_cur ||
        !memory_may_grow(process, growth.size, false) || !memory_may_commit(process, growth.size) ||
        ((stack.flags & VM_LOCKED) && !memory_may_lock(process, growth.size)) || mapping_install(process, &growth) < 0)
        return false;
    vm_flags_change(space, start, stack.start, 0, stack.flags);
    data_add_stack(space, start, stack.end);
    return true;
}

/* ---- What the calls ask before they map or unmap ---- */

static bool grow_heap(struct process *process, uint64_t address, uint64_t size, unsigned access)
{
    struct mapping mapping = { .address = address, .size = size, .access = access };
    return memory_is_free(process->space->memory, address, size) && mapping_add(process, &mapping, 0) == 0;
}

uint64_t mapping_set_break(struct thread *thread, uint64_t wanted, unsigned access)
{
    struct address_space *space = thread->process->space;

    if (wanted < space->heap_start || wanted > space->mapping_top)
        return space->heap_end;

    uint64_t old_end = whole_pages(space, space->heap_end), new_end = whole_pages(space, wanted);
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
    if (!is_page_aligned(thread->process->space, address))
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

int64_t mapping_create(struct thread *thread, struct mapping mapping, int flags)
{
    struct process *process = thread->process;

    if (!space_is_user_range(process->space, 0, mapping.size))
        return -ENOMEM;
    mapping.size = whole_pages(process->space, mapping.size);

    int64_t address = place_mapping(thread, mapping.address, mapping.size, flags);
    if (address < 0)
        return address;
    mapping.address = address;

    int error = mapping_add(process, &mapping, flags);
    if (error == 0 && (flags & (MAP_STACK | MAP_GROWSDOWN)))
        data_add_stack(process->space, mapping.address, mapping.address + mapping.size);
    return error < 0 ? error : address;
}

/* Whether the range has mapped pages, but no whole mapping. The gap that it leaves may then take one of the host's. */
static bool only_trims(const struct address_space *space, uint64_t start, uint64_t end)
{
    VMA_FOR_EACH_IN (vma, space, start, end)
        if (!vma_continues_at(space, vma.start) && !vma_continues_at(space, vma.end))
            return false;
    return !memory_is_free(space->memory, start, end - start);
}

int mapping_remove(struct thread *thread, uint64_t address, uint64_t length)
{
    if (!is_page_aligned(thread->process->space, address) || length == 0 ||
        !space_is_user_range(thread->process->space, address, length))
        return -EINVAL;

    struct address_space *space = thread->process->space;
    uint64_t end = address + whole_pages(space, length);
    if (makes_hole(space, address, end) ? !memory_may_add_mappings(thread->process, 1)
                                        : only_trims(space, address, end) && !host_mappings_take(kernel_of(thread), 1))
        return -ENOMEM;
    return host_mappings_explain(kernel_of(thread), space_unmap(space, address, end - address));
}

bool mapping_is_valid_range(const struct address_space *space, uint64_t address, uint64_t length)
{
    return is_page_aligned(space, address) && (length == 0 || address + whole_pages(space, length) > address);
}

int mapping_check_range(const struct thread *thread, uint64_t address, uint64_t length)
{
    if (!is_page_aligned(thread->process->space, address))
        return -EINVAL;
    if (!space_is_user_range(thread->process->space, address, length) ||
        !memory_allows(memory_of(thread), address, length, 0))
        return -ENOMEM;
    return 0;
}
