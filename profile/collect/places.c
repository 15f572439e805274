/* Looks up the instructions of each object in its DWARF, and takes digests of the source files that this names. */
#include "profile/collect/places.h"

#include "loader/dwarf/lines.h"
#include "profile/store/sources.h"
#include "support/base/alloc.h"
#include "support/base/file_status.h"

static int compare_addresses(const void *left, const void *right)
{
    const struct profile_pc *const *a = left, *const *b = right;
    return COMPARE((*a)->address, (*b)->address);
}

static bool add_places_in_object(struct profile *profile, uint32_t object, const struct dwarf_source *source,
                                 struct error *split_fault, struct error *err)
{
    ARRAY(struct profile_pc *) pcs = { 0 };

    ARRAY_FOR_EACH (pc, &profile->pcs) {
        if (profile->functions.items[pc->function].object == object)
            *ARRAY_PUSH(&pcs) = pc;
    }
    if (pcs.count == 0)
        return true;
    ARRAY_SORT(&pcs, compare_addresses); /* One function may lie inside another. */

    uint64_t *addresses = alloc_zeroed(pcs.count, sizeof *addresses);
    uint32_t *places = alloc_zeroed(pcs.count, sizeof *places);
    for (size_t i = 0; i < pcs.count; i++)
        addresses[i] = pcs.items[i]->address;

    size_t first_file = profile->lines.files.count;
    bool is_found = lines_find(&profile->lines, source, addresses, pcs.count, places, split_fault, err);
    for (size_t i = 0; is_found && i < pcs.count; i++)
        pcs.items[i]->place = places[i];
    for (size_t row = first_file; row < profile->lines.files.count; row++)
        source_file_observe(&profile->lines.files.items[row], modification_time(&source->status));

    free(places);
    free(addresses);
    ARRAY_FREE(&pcs);
    return is_found;
}

void profile_add_places(struct profile *profile, const struct catalog *catalog, void (*warn)(const char *text))
{
    for (size_t object = 0; object < catalog->objects.count; object++) {
        const struct image *image = catalog->objects.items[object]->image;
        struct error split_fault = { 0 }, err;
        char *warning = NULL;

        if (image->dwarf.elf && !add_places_in_object(profile, object, &image->dwarf, &split_fault, &err))
            warning = alloc_printf("%s gets no source lines, because the debug information in %s cannot be read (%s); "
                                   "rebuild it or install it again",
                                   image->name, image->dwarf.path, err.message);
        else if (split_fault.message[0])
            warning = alloc_printf("%s lacks inlined functions, because its split debug file %s; rebuild it, or pass "
                                   "--debug-dir DIR",
                                   image->name, split_fault.message);
        profile->objects.items[object].lacks_inlining = split_fault.message[0] != '\0';
        if (warning)
            warn(warning);
        free(warning);
    }
}
