/* Searches each object for the code of --start-at, and recognises the block that holds it. */
#include "sim/machine/watch/start_code.h"

#include "loader/dwarf/named_function.h"
#include "loader/functions/symbols.h"
#include "support/base/alloc.h"

static uint64_t place_key(const struct object *object, uint64_t link_address)
{
    return (uint64_t)object->first_function << 32 | (uint32_t)link_address;
}

static void search_object(struct start_code *code, const struct object *object, const char *pattern)
{
    struct named_function inlined = { 0 };
    uint64_t label;

    named_function_find(&inlined, &object->image->dwarf, selection_matches_inlined, pattern);
    if (image_find_symbol(object->image, pattern, &label))
        *ARRAY_PUSH(&inlined.inlined_entries) = label;
    ARRAY_FOR_EACH (address, &inlined.inlined_entries)
        map_put(&code->places, place_key(object, *address & code->address_mask), true);
    /* selection_check knows only functions, and must not miss these. */
    if (inlined.inlined_entries.count > 0)
        *ARRAY_PUSH(&code->selection.inlined) = alloc_string(pattern);
    ARRAY_FREE(&inlined.inlined_entries);
}

static void search_new_objects(struct start_code *code)
{
    const struct selection *selection = &code->selection;

    for (; code->objects_searched < selection->catalog->objects.count; code->objects_searched++) {
        for (size_t i = 0; i < selection->pattern_count; i++)
            search_object(code, selection->catalog->objects.items[code->objects_searched], selection->patterns[i]);
    }
}

unsigned start_code_find(void *context, const struct block *block)
{
    struct start_code *code = context;
    const struct image_function *function = catalog_function(code->selection.catalog, block->function);

    /* A stub has the name of the function that it leads to, and an ifunc's resolver that of the one it picks. */
    if (!function || function->role == ROLE_STUB)
        return EDGE_NOT_HERE;
    if (function->is_indirect) {
        code->names_ifunc |= selection_includes(&code->selection, block->function);
        return EDGE_NOT_HERE;
    }
    code->is_at_entry = selection_includes(&code->selection, block->function);
    if (code->is_at_entry)
        return 0;
    search_new_objects(code);

    const struct object *object = catalog_object_of(code->selection.catalog, block->function);
    for (unsigned insn = 0; object && insn < block->insn_count; insn++) {
        if (map_get(&code->places, place_key(object, (block->insns[insn].location & code->address_mask) - block->bias)))
            return insn;
    }
    return EDGE_NOT_HERE;
}

bool start_code_check(struct start_code *code, struct error *err)
{
    search_new_objects(code);
    return selection_check(&code->selection, "--start-at", err);
}

void start_code_free(struct start_code *code)
{
    selection_free(&code->selection);
    map_free(&code->places);
}
