/* Places mappings, checks them against the process's limits, and finds the code in mapped files. */
#include "sim/posix/memory/mapping.h"

#include "sim/os/memory/objects.h"
#include "sim/os/memory/space.h"
#include "sim/posix/path/lookup.h"

static const struct object *recognise_file(const struct process *process, const struct file *file)
{
    return objects_recognise(process, file_host_fd(file), file_name(file));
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

/* A loader may map a library first, and make it executable afterwards. */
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
