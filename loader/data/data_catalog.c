/* Enters objects, files and slices of memory in the catalog of data, and finds the datum at an address in an object. */
#include "loader/data/data_catalog.h"

#include <zlib.h>

#include "loader/functions/symbols.h"
#include "support/base/alloc.h"

/* Data with consecutive numbers, which are in order of address and do not overlap. */
struct data_span {
    uint32_t first, end;
};

struct object_data {
    struct data_span variables, sections, thread_locals;
    uint32_t unnamed;               /* The datum of what lies in no section, such as the file's headers. */
    uint32_t unnamed_thread_locals; /* The datum of what no thread-local variable covers. */
};

static uint32_t add(struct data_catalog *catalog, struct datum datum)
{
    *ARRAY_PUSH(&catalog->data) = datum;
    return catalog->data.count - 1;
}

/* Takes over the name, which then lasts as long as the catalog. */
static const char *keep(struct data_catalog *catalog, char *name)
{
    *ARRAY_PUSH(&catalog->names) = name;
    return name;
}

void data_catalog_init(struct data_catalog *catalog)
{
    static const struct datum fixed[] = {
        [DATUM_OF_OTHER_MEMORY] = { DATUM_OTHER, .name = "[other memory]" },
        [DATUM_OF_HEAP] = { DATUM_HEAP, .name = "[heap]" },
        [DATUM_OF_STACK] = { DATUM_STACK, .name = "[stack]" },
        [DATUM_OF_THREAD_STACKS] = { DATUM_STACK, .name = "[thread stacks]" },
    };

    *catalog = (struct data_catalog){ 0 };
    for (size_t i = 0; i < COUNT(fixed); i++)
        add(catalog, fixed[i]);
}

void data_catalog_free(struct data_catalog *catalog)
{
    ARRAY_FREE(&catalog->data);
    ARRAY_FREE(&catalog->objects);
    map_free(&catalog->by_object);
    map_free(&catalog->by_path);
    map_free(&catalog->by_slice);
    owned_texts_free(&catalog->names);
}

uint32_t data_catalog_file(struct data_catalog *catalog, const char *path)
{
    const char *name = path[0] ? path : "[shared memory]";
    uint64_t key = crc32_z(0, (const uint8_t *)name, strlen(name));

    /* A path whose checksum is taken has the next key that is free. */
    for (uint32_t known; (known = map_get(&catalog->by_path, key)) != 0; key++) {
        if (strcmp(catalog->data.items[known].name, name) == 0)
            return known;
    }

    uint32_t number = add(catalog, (struct datum){ DATUM_FILE, .name = keep(catalog, alloc_string(name)) });
    map_put(&catalog->by_path, key, number);
    return number;
}

uint32_t data_catalog_slice(struct data_catalog *catalog, struct data_extent slice, uint32_t like)
{
    uint32_t number = map_get(&catalog->by_slice, slice.start);

    if (number == 0) {
        struct datum datum = catalog->data.items[like];
        datum.address = slice.start;
        datum.size = slice.end - slice.start;
        number = add(catalog, datum);
        map_put(&catalog->by_slice, slice.start, number);
    }
    return number;
}

/* ---- Objects ---- */

/*
 * Adds a datum for each symbol. Where symbols overlap, the first keeps the bytes that they share, and an alias that is
 * left with none gets no datum.
 */
static struct data_span add_symbols(struct data_catalog *catalog, const struct object *object, enum datum_kind kind,
                                    const symbol_list *symbols)
{
    uint32_t first = catalog->data.count;
    uint64_t covered = 0;

    ARRAY_FOR_EACH (symbol, symbols) {
        uint64_t start = MAX(symbol->address, covered), end = symbol->address + symbol->size;
        if (start >= end)
            continue;
        add(catalog, (struct datum){ kind, symbol->name, object, start, end - start });
        covered = end;
    }
    return (struct data_span){ first, catalog->data.count };
}

/* The sections that take up memory, as symbols with names such as [.bss]. */
static symbol_list list_sections(struct data_catalog *catalog, const struct image *image)
{
    symbol_list sections = { 0 };

    ARRAY_FOR_EACH (section, &image->sections) {
        if (!section->is_in_memory)
            continue;
        *ARRAY_PUSH(&sections) = (struct image_symbol){
            .name = keep(catalog, alloc_printf("[%s]", section->name)),
            .address = section->address,
            .size = section->size,
        };
    }
    symbols_sort(&sections);
    return sections;
}

static struct object_data enter_object(struct data_catalog *catalog, const struct object *object)
{
    struct variable_symbols variables = image_read_variables(object->image);
    symbol_list sections = list_sections(catalog, object->image);
    struct object_data entered;

    entered.variables = add_symbols(catalog, object, DATUM_VARIABLE, &variables.shared);
    entered.sections = add_symbols(catalog, object, DATUM_SECTION, &sections);
    entered.thread_locals = add_symbols(catalog, object, DATUM_THREAD_LOCAL, &variables.per_thread);
    entered.unnamed = add(catalog, (struct datum){ DATUM_SECTION, "[unnamed]", .object = object });
    entered.unnamed_thread_locals = add(catalog, (struct datum){ DATUM_SECTION, "[thread-local]", .object = object });
    ARRAY_FREE(&variables.shared);
    ARRAY_FREE(&variables.per_thread);
    ARRAY_FREE(&sections);
    return entered;
}

static const struct object_data *data_of_object(struct data_catalog *catalog, const struct object *object)
{
    size_t position = map_get(&catalog->by_object, (uintptr_t)object);

    if (position == 0) {
        *ARRAY_PUSH(&catalog->objects) = enter_object(catalog, object);
        position = catalog->objects.count;
        map_put(&catalog->by_object, (uintptr_t)object, position);
    }
    return &catalog->objects.items[position - 1];
}

void data_catalog_enter(struct data_catalog *catalog, const struct object *object)
{
    data_of_object(catalog, object);
}

/* Never gives 0, so that a search finds the first datum that ends after the address. */
static int compare_with_end(const void *address, const void *item)
{
    const struct datum *datum = item;
    return *(const uint64_t *)address < datum->address + datum->size ? -1 : 1;
}

/* Narrows the extent to the span's datum at the address, or else to the gap there. True if it has found a datum. */
static bool search(const struct data_catalog *catalog, struct data_span span, uint64_t address,
                   struct data_extent *extent)
{
    const struct datum *data = catalog->data.items;
    size_t next = array_lower_bound(&address, data, sizeof *data, span.first, span.end, compare_with_end);

    if (next > span.first)
        extent->start = MAX(extent->start, data[next - 1].address + data[next - 1].size);
    if (next == span.end || !extent_narrow(extent, address, data[next].address, data[next].address + data[next].size))
        return false;
    extent->datum = next;
    return true;
}

struct data_extent data_catalog_find(struct data_catalog *catalog, struct data_placement placement,
                                     struct data_extent within, uint64_t address)
{
    const struct object_data *object = data_of_object(catalog, placement.object);
    uint64_t bias = placement.bias;
    struct data_extent found = {
        .start = within.start - bias,
        .end = within.end - bias,
        .datum = placement.is_thread_local ? object->unnamed_thread_locals : object->unnamed,
    };

    if (placement.is_thread_local)
        search(catalog, object->thread_locals, address - bias, &found);
    else if (!search(catalog, object->variables, address - bias, &found))
        search(catalog, object->sections, address - bias, &found);
    return (struct data_extent){ found.start + bias, found.end + bias, found.datum };
}
