/* Hashes a function's object and original name, in the same way for a run and for a stored profile. */
#include "profile/collect/families.h"

#include "loader/catalog/catalog.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

/*
 * The length of a symbol without the variant of a destructor. The Itanium C++ ABI ends the variants' names with D0Ev,
 * D1Ev and D2Ev, and all after the D is dropped.
 */
static size_t without_destructor_variant(const char *symbol, size_t length)
{
    const size_t ending = strlen("0Ev");
    const char *end = symbol + length;
    bool is_destructor = length > ending + strlen("_Z") && strncmp(symbol, "_Z", strlen("_Z")) == 0 && end[-4] == 'D' &&
                         end[-3] >= '0' && end[-3] <= '2' && end[-2] == 'E' && end[-1] == 'v';

    return is_destructor ? length - ending : length;
}

/* A hash that is the same for the whole family: FNV-1a, of 64 bits. */
static uint64_t family_key(uint32_t object, const char *symbol)
{
    const uint64_t offset_basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    size_t length = without_destructor_variant(symbol, symbol_original_length(symbol));
    uint64_t key = (offset_basis ^ object) * prime;

    for (size_t i = 0; i < length; i++)
        key = (key ^ (uint8_t)symbol[i]) * prime;
    return key;
}

uint64_t family_key_in_catalog(void *catalog, uint32_t function)
{
    const struct object *object = catalog_object_of(catalog, function);

    /* Code outside the objects has no copies, so its own number serves as its key. */
    if (!object)
        return function;
    return family_key(object->first_function, object->image->functions.items[function - object->first_function].name);
}

uint32_t *profile_find_families(const struct profile *profile)
{
    uint32_t *families = alloc_zeroed(profile->functions.count, sizeof *families);
    struct map firsts = { 0 }; /* From a family's key to its first row, plus 1. */

    for (uint32_t row = 0; row < profile->functions.count; row++) {
        const struct profile_function *function = &profile->functions.items[row];
        /* A generated function has no copies. */
        bool stands_alone = strcmp(profile_object_of(profile, row)->name, GENERATED_NAME) == 0;
        uint64_t key = stands_alone ? row : family_key(function->object, function->symbol);
        if (!map_get(&firsts, key))
            map_put(&firsts, key, row + 1);
        families[row] = map_get(&firsts, key) - 1;
    }
    map_free(&firsts);
    return families;
}
