/*
 * Works out what lies at an address from the space's mappings, and remembers the answer until they next change. Each
 * question about an address narrows an extent, so that all of the extent has the same answers.
 */
#include "sim/os/memory/data.h"

#include "loader/data/data_catalog.h"

enum {
    ARM_TCB_WORDS = 2,                /* The thread control block, which lies at ARM's thread pointer. */
    PPC_THREAD_POINTER_BIAS = 0x7000, /* How far PowerPC's thread pointer lies past the first thread-local variable. */
};

/* An item of `known_ranges`. It is all one datum, unless the placement has an object. */
struct known_range {
    struct data_extent extent;
    struct data_placement placement;
};

/*
 * Narrows the extent to the item of a range map that holds the address, and gives that. If there is none, it narrows
 * the extent to the gap and gives null.
 */
static const void *narrow_to_item(struct data_extent *extent, uint64_t address, const struct range_map *map)
{
    const struct code_range *below = range_map_below(map, address), *next = range_map_from(map, address);

    if (below)
        extent->start = MAX(extent->start, below->end);
    return next && extent_narrow(extent, address, next->start, next->end) ? next : NULL;
}

/* Whether each segment of the object shows its own part of one file, as it does once a loader has mapped them all. */
static bool is_loaded(const struct address_space *space, const struct placement *code)
{
    const struct area *file = range_map_at(&space->files.map, code->start);

    if (!code->object->image->elf) /* The kernel's own pages have no file. */
        return true;
    ARRAY_FOR_EACH (segment, &code->object->image->segments) {
        uint64_t start = segment->address + code->bias;
        const struct area *area = range_map_at(&space->files.map, start);
        bool shows_file = area && file && area->device == file->device && area->inode == file->inode &&
                          area->offset + (start - area->start) == segment->file_offset;
        if (segment->file_size > 0 && !shows_file)
            return false;
    }
    return true;
}

/* Whether the address lies in a page of the object that `code` is a part of. `code` may be null. */
static bool find_in_object(const struct address_space *space, const struct placement *code, uint64_t address,
                           struct known_range *range)
{
    if (!code || !code->object || code->is_copy || !is_loaded(space, code))
        return false;
    ARRAY_FOR_EACH (segment, &code->object->image->segments) {
        uint64_t start = segment->address + code->bias;
        if (extent_narrow(&range->extent, address, align_down(start, MEMORY_PAGE_SIZE),
                          align_up(start + segment->memory_size, MEMORY_PAGE_SIZE))) {
            range->placement = (struct data_placement){ .object = code->object, .bias = code->bias };
            return true;
        }
    }
    return false;
}

/* The layout has only the code of objects. An object's data lie next to its code, so only two objects can hold them. */
static bool find_in_objects(const struct address_space *space, uint64_t address, struct known_range *range)
{
    const struct range_map *placements = &space->layout.placements;

    narrow_to_item(&range->extent, address, placements);
    return find_in_object(space, range_map_from(placements, address), address, range) ||
           find_in_object(space, range_map_below(placements, address), address, range);
}

static bool find_in_thread_locals(const struct address_space *space, uint64_t address, struct known_range *range)
{
    const struct area *copy = narrow_to_item(&range->extent, address, &space->data.thread_locals.map);

    if (copy)
        range->placement =
            (struct data_placement){ space->program, .bias = copy->start - copy->offset, .is_thread_local = true };
    return copy != NULL;
}

static uint32_t find_outside_objects(const struct address_space *space, uint64_t address, struct data_extent *extent)
{
    if (extent_narrow(extent, address, space->stack_bottom, space->stack_top))
        return DATUM_OF_STACK;
    if (narrow_to_item(extent, address, &space->data.stacks.map))
        return DATUM_OF_THREAD_STACKS;

    const struct area *file = narrow_to_item(extent, address, &space->files.map);
    if (file)
        return data_catalog_file(space->data.catalog, file->path);
    return narrow_to_item(extent, address, &space->memory->regions) ? DATUM_OF_HEAP : DATUM_OF_OTHER_MEMORY;
}

/* The address must be in none of the known ranges yet, and must not be the very last, which no range can hold. */
static const struct known_range *add_known_range(struct address_space *space, uint64_t address)
{
    struct known_range range = { .extent = { .start = 0, .end = UINT64_MAX } };

    narrow_to_item(&range.extent, address, &space->data.known_ranges);
    if (!find_in_thread_locals(space, address, &range) && !find_in_objects(space, address, &range))
        range.extent.datum = find_outside_objects(space, address, &range.extent);
    return range_map_add(&space->data.known_ranges, &range, sizeof range);
}

static struct data_extent find(void *context, uint64_t address)
{
    struct address_space *space = context;
    const struct known_range *range = range_map_at(&space->data.known_ranges, MIN(address, UINT64_MAX - 1));

    if (!range)
        range = add_known_range(space, MIN(address, UINT64_MAX - 1));
    if (!range->placement.object)
        return range->extent;
    return data_catalog_find(space->data.catalog, range->placement, range->extent, address);
}

void data_tell_engine(struct address_space *space, struct data_catalog *catalog)
{
    space->data.catalog = catalog;
    if (!catalog)
        return;
    engine_set_data_map(space->engine, space->code, (struct data_map){ find, space });
    if (space->is_forked)
        return;
    /* All that a new space has is the executable and its dynamic loader. */
    AREAS_FOR_EACH (area, &space->files)
        data_catalog_enter(catalog, area->object);
}

void data_forget(struct address_space *space)
{
    if (!space->data.catalog)
        return;
    range_map_free(&space->data.known_ranges);
    engine_forget_data(space->engine, space->code);
}

/* ---- Stacks ---- */

void data_add_stack(struct address_space *space, uint64_t start, uint64_t end)
{
    if (!space->data.catalog)
        return;
    areas_add(&space->data.stacks, (struct area){ .start = start, .end = end });
    data_forget(space);
}

void data_add_guarded_stack(struct address_space *space, uint64_t top)
{
    if (!space->data.catalog || range_map_at(&space->data.stacks.map, top - 1))
        return;

    const struct memory_region *stack = memory_region_at(space->memory, top - 1);
    const struct memory_region *guard = stack ? memory_region_at(space->memory, stack->start - 1) : NULL;
    if (guard && guard->access == 0)
        data_add_stack(space, stack->start, top);
}

/* ---- Thread-local variables ---- */

/*
 * Where the thread's copy of the executable's thread-local variables starts. The ABIs fix that, but leave it to the
 * dynamic loader where a library's lie. See Drepper's "ELF Handling For Thread-Local Storage", variant I.
 */
static uint64_t thread_locals_start(const struct thread *thread, const struct image *program)
{
    const struct arch *arch = thread->process->guest->arch;
    uint64_t pointer = cpu_get_word(engine_thread_cpu(kernel_of(thread)->engine, thread->code), arch->thread_pointer);

    if (program->machine == IMAGE_PPC || program->machine == IMAGE_PPC64)
        return pointer - PPC_THREAD_POINTER_BIAS;
    return pointer + MAX((uint64_t)ARM_TCB_WORDS * arch->word_size, program->thread_local_alignment);
}

void data_follow_thread(struct thread *thread)
{
    struct address_space *space = thread->process->space;
    if (!space->data.catalog || space->program->image->thread_local_size == 0)
        return;

    const struct image *program = space->program->image;
    uint64_t start = thread_locals_start(thread, program), size = program->thread_local_size;
    /* The child of a vfork has its parent's copy, and drops it on leaving. So the record is checked every time. */
    if (start == thread->thread_locals && range_map_at(&space->data.thread_locals.map, start))
        return;

    data_drop_thread(thread);
    if (memory_allows(space->memory, start, size, MEMORY_WRITE)) {
        thread->thread_locals = start;
        areas_add(&space->data.thread_locals, (struct area){ .start = start, .end = start + size });
        data_forget(space);
    }
}

void data_drop_thread(struct thread *thread)
{
    struct address_space *space = thread->process->space;
    uint64_t start = thread->thread_locals;

    if (start == 0)
        return;
    thread->thread_locals = 0;
    areas_remove(&space->data.thread_locals, start, start + space->program->image->thread_local_size);
    data_forget(space);
}
