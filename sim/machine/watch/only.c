/*
 * Finds where the functions of --only are inlined, and takes the code around those copies out of the profile. A
 * *container* is a function that is not selected, but has a selected function inlined in it.
 */
#include "sim/machine/watch/only.h"

#include "profile/analysis/inlined.h"
#include "profile/collect/trim.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

/* Flags that say how a container has run. One that ran in both ways cannot be trimmed. */
enum container_history {
    CONTAINER_FOUND = 1 << 0,
    CONTAINER_RAN_OUTSIDE = 1 << 1, /* Called from uncounted code, so only its inlined code counts. */
    CONTAINER_RAN_INSIDE = 1 << 2,  /* Called from counted code, so all of it counts. */
};

typedef ARRAY(uint64_t) address_list;

/* The key for `instructions` in struct only. The low half of an address is unique within one function. */
static uint64_t instruction_key(uint32_t function, uint64_t address)
{
    return (uint64_t)function << 32 | (uint32_t)address;
}

/* Every address at which an instruction may start. */
static address_list list_addresses(const struct image *image)
{
    unsigned step = image->machine == IMAGE_ARM ? 2 : 4;
    address_list addresses = { 0 };

    ARRAY_FOR_EACH (function, &image->functions) {
        for (uint64_t address = function->start; address < function->end; address += step)
            *ARRAY_PUSH(&addresses) = address;
    }
    return addresses;
}

/*
 * `places` has the source place of each address, and `is_inlined` flags the places inside a selected inlined function.
 */
static void record_containers(struct only *only, const struct object *object, const address_list *addresses,
                              const uint32_t *places, const bool *is_inlined)
{
    const struct image_function *functions = object->image->functions.items;
    uint32_t index = 0;

    for (size_t i = 0; i < addresses->count; i++) {
        if (places[i] == LINES_NONE || !is_inlined[places[i]])
            continue;
        while (addresses->items[i] >= functions[index].end)
            index++;

        /* Code in a later part of a function that the compiler has split counts for the whole function. */
        uint32_t container = object->first_function + (functions[index].is_later_part ? functions[index].whole : index);
        if (selection_includes(&only->selection, container))
            continue;
        map_put(&only->containers, container, CONTAINER_FOUND);
        map_put(&only->instructions, instruction_key(container, addresses->items[i]), true);
    }
}

/* Searches an object's debug information for inlined copies of the selected functions. */
static void search_object(struct only *only, const struct object *object)
{
    address_list addresses = list_addresses(object->image);
    uint32_t *places = alloc_zeroed(addresses.count, sizeof *places);
    struct lines lines = { 0 };
    struct error split_fault = { 0 }, fault; /* Both are reported when the profile gets its lines. */

    if (addresses.count > 0 &&
        lines_find(&lines, &object->image->dwarf, addresses.items, addresses.count, places, &split_fault, &fault)) {
        bool *symbols = selection_mark_inlined(&only->selection, object, &lines);
        bool *is_inlined = lines_find_inlined(&lines, symbols);
        record_containers(only, object, &addresses, places, is_inlined);
        free(is_inlined);
        free(symbols);
    }
    lines_free(&lines);
    free(places);
    ARRAY_FREE(&addresses);
}

static bool includes(void *context, uint32_t function)
{
    struct only *only = context;
    return selection_includes(&only->selection, function);
}

/* Says whether the function is a container, and records how it ran. It searches each object on first meeting it. */
static bool enters_container(void *context, uint32_t function, bool is_counting)
{
    struct only *only = context;
    const struct object *object = catalog_object_of(only->selection.catalog, function);

    if (object && object->image->dwarf.elf && !map_get(&only->searched, object->first_function)) {
        map_put(&only->searched, object->first_function, true);
        search_object(only, object);
    }

    uint64_t history = map_get(&only->containers, function);
    if (history)
        map_put(&only->containers, function, history | (is_counting ? CONTAINER_RAN_INSIDE : CONTAINER_RAN_OUTSIDE));
    return history != 0;
}

static bool includes_instruction(void *context, uint32_t container, uint64_t address)
{
    struct only *only = context;
    return map_get(&only->instructions, instruction_key(container, address));
}

struct function_selection only_hooks(struct only *only)
{
    return (struct function_selection){
        .includes = includes,
        .context = only,
        .enters_container = enters_container,
        .includes_instruction = includes_instruction,
    };
}

/* For each of the profile's functions, its number in the catalog. Both list objects and functions in one order. */
static uint32_t *find_catalog_numbers(const struct catalog *catalog, const struct profile *profile)
{
    uint32_t *numbers = alloc_zeroed(profile->functions.count, sizeof *numbers);
    uint32_t index = 0;

    ARRAY_FOR_EACH (function, &profile->functions) {
        if (function->object >= catalog->objects.count)
            break;

        const struct object *object = catalog->objects.items[function->object];
        if (function > profile->functions.items && function[-1].object != function->object)
            index = 0;
        while (object->image->functions.items[index].start < function->start)
            index++;
        numbers[function - profile->functions.items] = object->first_function + index;
    }
    return numbers;
}

static void fail_in_container(struct only *only, struct profile *profile, uint32_t container, const char *reason)
{
    char *name = display_short_name(profile->functions.items[container].symbol);

    error_set(&only->failure, "--only: a function is inlined in %.200s, and cannot be counted there: %s", name, reason);
    only->has_failed = true;
    profile->run.ending = ENDING_OTHER;
    free(name);
}

/* Drops the instructions of each container that lie outside its selected inlined code. */
static void trim_containers(struct only *only, struct profile *profile)
{
    uint32_t *numbers = find_catalog_numbers(only->selection.catalog, profile);
    bool *is_container = alloc_zeroed(profile->functions.count, sizeof *is_container);
    bool *is_dropped = alloc_zeroed(profile->pcs.count, sizeof *is_dropped);

    for (uint32_t row = 0; row < profile->functions.count; row++) {
        uint64_t history = map_get(&only->containers, numbers[row]);
        is_container[row] = history & CONTAINER_RAN_OUTSIDE;
        if (is_container[row] && history & CONTAINER_RAN_INSIDE)
            fail_in_container(only, profile, row,
                              "that also runs inside the counted code; mark it noinline, or name both");
    }
    for (size_t row = 0; row < profile->pcs.count; row++) {
        const struct profile_pc *pc = &profile->pcs.items[row];
        is_dropped[row] = is_container[pc->function] && !includes_instruction(only, numbers[pc->function], pc->address);
    }

    uint32_t folded = only->has_failed ? PROFILE_NONE : profile_trim_containers(profile, is_container, is_dropped);
    if (folded != PROFILE_NONE)
        fail_in_container(only, profile, folded, "its stacks were folded; mark it noinline, or raise --max-stacks");
    free(is_dropped);
    free(is_container);
    free(numbers);
}

void only_finish_profile(struct only *only, struct profile *profile)
{
    if (only->containers.count > 0)
        trim_containers(only, profile);
    only->has_counted |= profile->pcs.count > 0;
}

bool only_check(const struct only *only, struct error *err)
{
    if (only->has_failed)
        return error_set(err, "%s", only->failure.message);
    if (only->has_counted)
        return true;
    if (only->selection.pattern_count > 0)
        return error_set(err, "nothing was counted, as no function of --only ran; if it is inlined, build with -g");
    return error_set(err, "nothing was counted, as nothing ran while counting was on; check --instr-atstart, "
                          "--collect-atstart, the program's requests, and that it does not sleep through its window");
}

void only_free(struct only *only)
{
    selection_free(&only->selection);
    map_free(&only->searched);
    map_free(&only->instructions);
    map_free(&only->containers);
}
