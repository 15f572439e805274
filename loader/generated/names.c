/* Decides whether a name is of the code that is now at its addresses, or of code that has been replaced since. */
#include "loader/generated/names.h"

#include <assert.h>

#include "loader/generated/similarity.h"
#include "support/base/alloc.h"

enum {
    MAX_NAMED_SIZE = 1 << 30, /* In bytes. A name for a larger range is ignored. */

    /* find_replaced looks at only so many pages of a name's range, and so many functions in each. */
    MAX_PAGES = 256,
    MAX_FUNCTIONS_IN_PAGE = 4096,
};

typedef ARRAY(struct generated_function *) function_list;

void code_names_add(code_name_list *names, uint64_t start, uint64_t size, struct code_name name)
{
    start = align_down(start, 2); /* Without the bit that marks Thumb code. */
    name.range = (struct code_range){ start, start + size };
    if (name.length > 0 && size > 0 && size <= MAX_NAMED_SIZE && name.range.end > start)
        *ARRAY_PUSH(names) = name;
}

static bool holds(struct code_range range, uint64_t address)
{
    return range.start <= address && address < range.end;
}

static struct generated_function *add_function(struct generated_code *code, const struct code_name *name)
{
    char *text = alloc_printf("%.*s", (int)name->length, name->text);
    struct generated_function *function = catalog_add_generated(code->catalog, text, name->range);

    assert(function);
    return function;
}

static void give_name(struct generated_function *function, struct generated_function *named)
{
    function->awaits_name = false;
    function->named_as = named;
    named->has_late_name = true;
}

/* Whether a replaced function had the code that came with the name. */
static bool had_these_bytes(const struct generated_function *function, const struct code_name *name)
{
    uint64_t entry = function->function.start;
    struct similarity similarity = { 0 };

    similarity_add(&similarity, function->last_bytes, name->bytes + (entry - name->range.start),
                   MIN(function->last_size, name->range.end - entry));
    return similarity_is_same_code(similarity);
}

/* The functions in the name's range that were replaced while they awaited a name, and that the name may fit. */
static function_list find_replaced(const struct generated_code *code, const struct code_name *name)
{
    uint64_t first_page = name->range.start / MEMORY_PAGE_SIZE, last_page = (name->range.end - 1) / MEMORY_PAGE_SIZE;
    function_list found = { 0 };

    for (uint64_t page = first_page; page <= MIN(last_page, first_page + MAX_PAGES); page++) {
        struct generated_function *function = map_get_pointer(&code->nameless_by_page, page);
        for (unsigned seen = 0; function && seen < MAX_FUNCTIONS_IN_PAGE;
             seen++, function = function->earlier_in_page) {
            if (function->awaits_name && function->retirement != 0 && holds(name->range, function->function.start) &&
                (!name->bytes || had_these_bytes(function, name)))
                *ARRAY_PUSH(&found) = function;
        }
    }
    return found;
}

/* Gives the name to the functions that were replaced last, among those that it fits. */
static void name_replaced_code(struct generated_code *code, const struct code_name *name)
{
    function_list candidates = find_replaced(code, name);
    if (candidates.count == 0) {
        ARRAY_FREE(&candidates);
        return;
    }

    struct generated_function *named = add_function(code, name);
    uint64_t latest = 0;
    ARRAY_FOR_EACH (function, &candidates)
        latest = MAX(latest, (*function)->retirement);
    ARRAY_FOR_EACH (function, &candidates) {
        if ((*function)->retirement == latest)
            give_name(*function, named);
    }
    ARRAY_FREE(&candidates);
}

/* Whether the same addresses have this very name already. */
static bool is_repeated(const struct generated_code *code, const struct code_name *name)
{
    const struct named_range *known = range_map_at(&code->named, name->range.start);
    if (!known || known->start != name->range.start || known->end != name->range.end || known->function->awaits_name)
        return false;

    const char *text = known->function->function.name;
    return strlen(text) == name->length && memcmp(text, name->text, name->length) == 0;
}

static void add_named_range(struct generated_code *code, struct generated_function *function)
{
    struct named_range named = { function->function.start, function->function.end, function };
    range_map_add(&code->named, &named, sizeof named);
}

/*
 * Names the code that is now in memory. A function there that awaits a name takes this one. One that has another name
 * has been overwritten, and is retired.
 */
static void name_present_code(struct generated_code *code, const struct code_name *name)
{
    struct code_range range = name->range;
    struct generated_function *named = add_function(code, name);
    struct named_range *older;
    struct code_chunk *chunk;

    for (uint64_t next = range.start;
         (chunk = range_map_from(&code->chunks, next)) && MAX(chunk->start, next) < range.end;) {
        struct generated_function *function = chunk->function;
        next = chunk->end;
        /* A function that discovery grew into the range from an entry outside it loses only that part. */
        if (!holds(range, function->function.start) && (function->awaits_name || function->named_as))
            generated_cut_chunk(code, chunk, range.start);
        else if (function->awaits_name)
            give_name(function, named);
        else if (function->named_as != named)
            generated_retire(code, function);
    }
    while ((older = range_map_from(&code->named, range.start)) && older->start < range.end)
        range_map_remove(&code->named, older);
    add_named_range(code, named);
}

/* Whether memory still has the code that the name is of, as far as the name allows us to tell. */
static bool is_present(const struct generated_code *code, const struct code_name *name)
{
    uint64_t size = name->bytes ? name->range.end - name->range.start : 1;
    const uint8_t *now = memory_host(code->memory, name->range.start, size, MEMORY_READ);
    struct similarity similarity = { 0 };

    if (!now || !name->bytes)
        return now != NULL;
    similarity_add(&similarity, name->bytes, now, size);
    return similarity_is_same_code(similarity);
}

/*
 * Takes the names from last to first. The last name for an address is of the code that is there now, and each earlier
 * name is of code that was replaced earlier.
 */
void names_apply(struct generated_code *code, const code_name_list *names)
{
    /* The ranges of the names so far that are of the code now in memory. */
    struct range_map present = { 0 };

    for (size_t i = names->count; i-- > 0;) {
        const struct code_name *name = &names->items[i];
        const struct code_range *later = range_map_from(&present, name->range.start);

        if ((later && later->start < name->range.end) || !is_present(code, name)) {
            name_replaced_code(code, name);
            continue;
        }
        range_map_add(&present, &name->range, sizeof name->range);
        if (!is_repeated(code, name))
            name_present_code(code, name);
    }
    range_map_free(&present);
}

void names_borrow(struct generated_code *code, const struct image_function *original, uint64_t entry)
{
    struct code_range extent = { entry, entry + (original->end - original->start) };

    if (extent.end <= generated_gap_at(code, entry).end)
        add_named_range(code, generated_add_nameless(code, alloc_string(original->name), extent));
}
