/* Builds the page of restorers as an image, and maps it. */
#include "sim/linux/frames/restorers.h"

#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/vdso.h"
#include "sim/os/memory/objects.h"
#include "support/base/alloc.h"

enum {
    THUMB_INSN_SIZE = 2,
    TRAILER_OFFSET = 32,
};

static void add_restorer(struct image *image, uint8_t *page, const struct restorer *restorer, unsigned offset)
{
    for (unsigned i = 0; restorer->code[i]; i++)
        write_uint(page + offset + i * restorer->insn_size, restorer->insn_size, image->guest.big_endian_code,
                   restorer->code[i]);
    write_uint(page + offset + TRAILER_OFFSET, sizeof restorer->trailer, image->guest.big_endian, restorer->trailer);

    uint64_t start = align_down(offset, RESTORER_SPACING);
    *ARRAY_PUSH(&image->functions) = (struct image_function){ .name = alloc_string(restorer->name),
                                                              .start = start,
                                                              .end = start + RESTORER_SPACING };
}

static struct image *create_image(const struct restorer_set *set, enum abi_id abi, const struct guest *guest)
{
    struct image *image = image_create_synthetic(set->vdso_name ? "[vdso]" : "[sigpage]");
    uint8_t *page = alloc_pages(MEMORY_PAGE_SIZE);

    image->machine = linux_abis[abi].machine;
    image->guest = *guest;
    image->guest.core = NULL;
    image->bytes = page;
    image->size = MEMORY_PAGE_SIZE;
    *ARRAY_PUSH(&image->segments) = (struct image_segment){
        .memory_size = MEMORY_PAGE_SIZE,
        .file_size = MEMORY_PAGE_SIZE,
        .access = MEMORY_READ | MEMORY_EXECUTE,
    };

    for (size_t i = 0; i < set->count; i++)
        add_restorer(image, page, &set->restorers[i], restorer_offset(set, i));
    if (set->vdso_name)
        vdso_describe(page, guest, set);
    return image;
}

/* Maps the page, unless it is there already. */
static bool map_page(struct address_space *space, const struct restorer_set *set, enum abi_id abi,
                     const struct guest *guest)
{
    uint64_t address = space->mapping_top;
    if (memory_region_at(space->memory, address))
        return true;
    if (!memory_map(space->memory, address, space->page_size, MEMORY_WRITE))
        return false;

    const struct object *object = catalog_enter(space->layout.catalog, create_image(set, abi, guest));
    objects_place_whole(space, object, address);
    memory_write(space->memory, address, object->image->bytes, MEMORY_PAGE_SIZE);
    return memory_protect(space->memory, address, space->page_size, MEMORY_EXECUTE);
}

uint64_t restorer_location(struct thread *thread, const struct restorer_set *set, size_t index)
{
    struct process *process = thread->process;

    if (!map_page(process->space, set, process->abi, process->guest))
        return 0;
    unsigned thumb_bit = set->restorers[index].insn_size == THUMB_INSN_SIZE;
    return process->space->mapping_top + restorer_offset(set, index) + thumb_bit;
}

uint64_t restorers_vdso_address(const struct address_space *space, const struct restorer_set *set)
{
    return set->vdso_name ? space->mapping_top : 0;
}

bool restorers_map_vdso(struct address_space *space, const struct restorer_set *set, enum abi_id abi,
                        const struct guest *guest, struct error *err)
{
    return !set->vdso_name || map_page(space, set, abi, guest) ||
           error_set(err, "cannot map the kernel's vDSO: %s", strerror(errno));
}
