/* Maps, unmaps, protects and moves memory, and keeps the areas and the layout in step. */
#include "sim/os/memory/space.h"

#include "sim/os/memory/data.h"
#include "sim/os/memory/objects.h"
#include "support/base/alloc.h"

enum {
    STACK_GUARD_SIZE = 1 << 20, /* The gap between the largest stack and mapping_top. */
};

#define LARGEST_FLAT_SPACE ((uint64_t)1 << 39)

/* A program that keeps below its stack has a flat space, unless that alone would take much of the host's. */
static struct guest_memory *create_memory(const struct address_plan *plan, struct error *err)
{
    if (plan->size <= LARGEST_FLAT_SPACE)
        return memory_create(plan->size, err);
    return memory_create_large(plan->size, plan->stack_top <= LARGEST_FLAT_SPACE ? plan->stack_top : 0);
}

struct address_space *space_create(const struct address_plan *plan, struct catalog *catalog, bool has_executable_stack,
                                   struct error *err)
{
    struct guest_memory *memory = create_memory(plan, err);
    if (!memory)
        return NULL;

    struct address_space *space = NEW(struct address_space);
    space->references = 1;
    space->memory = memory;
    layout_init(&space->layout, catalog, memory);
    space->stack_top = plan->stack_top;
    space->user_top = plan->user_top;
    space->stack_bottom = space->stack_top - SPACE_STACK_SIZE;
    space->mapping_top = space->stack_top - SPACE_MAX_STACK_SIZE - STACK_GUARD_SIZE;

    unsigned access = MEMORY_WRITE | (has_executable_stack ? MEMORY_EXECUTE : 0);
    if (!memory_map(memory, space->stack_bottom, SPACE_STACK_SIZE, access)) {
        error_set(err, "cannot map the guest's stack: %s", strerror(errno));
        space_release(space);
        return NULL;
    }
    if (has_executable_stack)
        /* GCC's nested functions are called through trampolines, which the program writes on its stack. */
        layout_place_trampolines(&space->layout, space->stack_bottom, space->stack_top);
    return space;
}

struct address_space *space_fork(const struct address_space *parent, struct guest_memory *memory)
{
    struct address_space *space = NEW(struct address_space);
    space->references = 1;
    space->memory = memory;
    space->is_forked = true;
    layout_init_copy(&space->layout, &parent->layout, memory);
    space->program = parent->program;
    space->data.stacks = areas_copy(&parent->data.stacks);
    space->heap_start = parent->heap_start;
    space->heap_end = parent->heap_end;
    space->stack_bottom = parent->stack_bottom;
    space->mapping_top = parent->mapping_top;
    space->reads_imply_execute = parent->reads_imply_execute;
    space->stack_top = parent->stack_top;
    space->user_top = parent->user_top;
    space->first_stack_pointer = parent->first_stack_pointer;
    space->files = areas_copy(&parent->files);
    space->wiped_on_fork = areas_copy(&parent->wiped_on_fork);

    AREAS_FOR_EACH (area, &parent->wiped_on_fork)
        memory_discard(memory, area->start, area->end - area->start);
    AREAS_FOR_EACH (area, &parent->not_forked)
        space_unmap(space, area->start, area->end - area->start);
    return space;
}

void space_release(struct address_space *space)
{
    if (!space || --space->references > 0)
        return;
    if (space->code)
        engine_end_space(space->engine, space->code);
    memory_destroy(space->memory);
    layout_free(&space->layout);
    areas_free(&space->files);
    areas_free(&space->not_forked);
    areas_free(&space->wiped_on_fork);
    areas_free(&space->data.stacks);
    areas_free(&space->data.thread_locals);
    range_map_free(&space->data.known_ranges);

    free(space);
}

void space_grow_stack(struct address_space *space, uint64_t size)
{
    uint64_t bottom = space->stack_top - whole_pages(MIN(size, SPACE_MAX_STACK_SIZE));
    const struct memory_region *stack = memory_region_at(space->memory, space->stack_bottom);
    if (!stack || bottom >= space->stack_bottom)
        return;
    uint64_t growth = space->stack_bottom - bottom;
    if (memory_is_free(space->memory, bottom, growth) && memory_map(space->memory, bottom, growth, stack->access))
        space->stack_bottom = bottom;
    data_forget(space);
}

bool space_find_room(const struct address_space *space, uint64_t hint, uint64_t size, uint64_t *address)
{
    /* A hint above the stack is passed over, since runtimes give random ones, and a sparse space is slower. */
    *address = whole_pages(hint);
    if (*address >= SPACE_LOWEST_ADDRESS && memory_is_free(space->memory, *address, size) &&
        *address + size <= space->stack_top)
        return true;
    return memory_find_free(space->memory, size, SPACE_LOWEST_ADDRESS, space->mapping_top, address) ||
           memory_find_free(space->memory, size, space->stack_top, space->user_top, address);
}

static void forget_range(struct address_space *space, uint64_t start, uint64_t end)
{
    objects_remove(space, start, end);
    areas_remove(&space->files, start, end);
    areas_remove(&space->not_forked, start, end);
    areas_remove(&space->wiped_on_fork, start, end);
    areas_remove(&space->data.stacks, start, end);
    space_forget_pages(space, start, end);
    data_forget(space);
}

int space_map(struct address_space *space, uint64_t address, uint64_t size, unsigned access,
              struct memory_backing backing)
{
    space_forget_code(space, address, address + size);
    if (!memory_map_backed(space->memory, address, size, access, backing))
        return -errno;
    forget_range(space, address, address + size);
    return 0;
}

void space_add_file(struct address_space *space, struct area area)
{
    areas_add(&space->files, area);
    data_forget(space);
    if (area.object)
        objects_place(space, &area);
    objects_share_code(space, &area);
}

int space_unmap(struct address_space *space, uint64_t address, uint64_t size)
{
    const struct memory_region *region = memory_region_at(space->memory, address);
    bool makes_hole = region && region->start < address && address + size < region->end;
    /* A hole turns one mapping into two. */
    if (makes_hole && space->memory->regions.count >= SPACE_MAX_MAPPINGS)
        return -ENOMEM;

    space_forget_code(space, address, address + size);
    if (!memory_unmap(space->memory, address, size))
        return -errno;
    forget_range(space, address, address + size);
    return 0;
}

int space_protect(struct address_space *space, uint64_t address, uint64_t size, unsigned access)
{
    space_forget_code(space, address, address + size);
    return memory_protect(space->memory, address, size, access) ? 0 : -errno;
}

int space_move(struct address_space *space, uint64_t from, uint64_t old_size, uint64_t to, uint64_t new_size)
{
    space_forget_code(space, from, from + old_size);
    if (to != from && !memory_move(space->memory, from, to, old_size))
        return -errno;
    if (new_size > old_size && !memory_grow(space->memory, to + old_size, new_size - old_size)) {
        int error = -errno;
        if (to != from)
            memory_move(space->memory, to, from, old_size);
        return error;
    }

    objects_remove(space, from, from + old_size);
    areas_move(&space->files, from, old_size, to, new_size);
    areas_move(&space->not_forked, from, old_size, to, new_size);
    areas_move(&space->wiped_on_fork, from, old_size, to, new_size);
    areas_move(&space->data.stacks, from, old_size, to, new_size);
    if (to != from && space->engine)
        engine_move_pages(space->engine, space->code, from, to, old_size);
    data_forget(space);
    const struct area *area = areas_from(&space->files, to);
    if (area && area->start == to && area->object)
        objects_place(space, area);
    return 0;
}

/*
 * Takes pages of a segment that segments_load has copied back to what the file holds, since discarding alone would
 * leave zeros. Pages that are not writable are left as they are.
 */
static bool discard_copy(struct guest_memory *memory, const struct area *area, uint64_t start, uint64_t end)
{
    const struct image *image = area->object->image;
    uint64_t offset = MIN(area->offset + (start - area->start), image->size);

    if (!memory_allows(memory, start, end - start, MEMORY_WRITE))
        return true;
    return memory_discard(memory, start, end - start) &&
           memory_write(memory, start, image->bytes + offset, MIN(end - start, image->size - offset));
}

int space_discard(struct address_space *space, uint64_t start, uint64_t end)
{
    space_forget_code(space, start, end);
    space_forget_pages(space, start, end);
    while (start < end) {
        /* Each turn takes a piece that lies in one region, and wholly inside or outside a file's area. */
        const struct memory_region *region = memory_region_at(space->memory, start);
        const struct area *area = areas_from(&space->files, start);
        bool shows_file = area && area->start <= start;
        uint64_t stop = MIN(end, region->end);
        if (area)
            stop = MIN(stop, shows_file ? area->end : area->start);

        bool is_copy = shows_file && area->object && !region->is_backed;
        if (is_copy ? !discard_copy(space->memory, area, start, stop)
                    : !memory_discard(space->memory, start, stop - start))
            return -errno;
        start = stop;
    }
    return 0;
}

void space_forget_pages(struct address_space *space, uint64_t start, uint64_t end)
{
    if (space->engine)
        engine_unmap_pages(space->engine, space->code, start, end);
}

void space_forget_code(struct address_space *space, uint64_t start, uint64_t end)
{
    if (!space->engine)
        return;
    MEMORY_FOR_EACH_REGION_IN (region, space->memory, start, end)
        if (region->access & MEMORY_EXECUTE)
            engine_invalidate(space->engine, space->code, MAX(start, region->start), MIN(end, region->end));
}
