/* Searches for .dwp and .dwo files, and for one unit in them. */
#include "loader/dwarf/split_dwarf.h"

#include <dwarf.h>
#include <unistd.h>

#include "support/base/alloc.h"

enum {
    INDEX_FIELD_SIZE = 4,
    UNIT_ID_SIZE = 8,
};

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static const char *dwo_name_of(Dwarf_Die *unit)
{
    const char *name = text_of(unit, DW_AT_dwo_name);
    return name ? name : text_of(unit, DW_AT_GNU_dwo_name);
}

bool is_skeleton(Dwarf_Die *unit)
{
    return dwo_name_of(unit) != NULL;
}

/* Adds the paths of a file in the directories that the user named, and in those of the object and its debug file. */
static void add_usual_places(owned_texts *paths, const struct dwarf_source *source, const char *name)
{
    const char *const neighbours[] = { source->object_path, source->path };

    for (size_t i = 0; i < source->search->directory_count; i++)
        *ARRAY_PUSH(paths) = alloc_printf("%s/%s", source->search->directories[i], name);
    for (size_t i = 0; i < COUNT(neighbours); i++)
        *ARRAY_PUSH(paths) =
            alloc_printf("%.*s%s", (int)(basename(neighbours[i]) - neighbours[i]), neighbours[i], name);
}

/* Opens the first .dwp that exists. A damaged one is left closed but keeps its path, for find_in_file to report. */
static void seek_package(struct split_files *files)
{
    char *name = alloc_printf("%s.dwp", basename(files->source->object_path));
    owned_texts paths = { 0 };
    struct error ignored;

    add_usual_places(&paths, files->source, name);
    *ARRAY_PUSH(&paths) = alloc_printf("%s.dwp", files->source->path);
    ARRAY_FOR_EACH (path, &paths) {
        debug_search_announce(files->source->search, *path);
        if (!files->package_path && access(*path, F_OK) == 0)
            files->package_path = alloc_string(*path);
    }
    if (files->package_path && !dwarf_file_open_path(&files->package, files->package_path, true, &ignored))
        dwarf_file_close(&files->package);
    files->has_sought_package = true;
    owned_texts_free(&paths);
    free(name);
}

/* The number at an index in a table whose numbers each take `size` bytes. */
static uint64_t entry_at(const struct dwarf_file *file, struct reader table, uint64_t index, size_t size)
{
    table = reader_from(table, index * size);
    return reader_uint(&table, size, file->big_endian);
}

/*
 * Looks a unit up in the package's hash table (DWARF 5, 7.3.5.3). Gives its row, counted from 1; or 0 if it has none.
 */
static uint64_t find_row(const struct dwarf_file *package, struct reader ids, struct reader rows, uint64_t id)
{
    uint64_t slots = rows.left / INDEX_FIELD_SIZE, step = id >> 32 | 1;

    for (uint64_t probe = 0; probe < slots; probe++) {
        uint64_t slot = (id + probe * step) & (slots - 1);
        uint64_t row = entry_at(package, rows, slot, INDEX_FIELD_SIZE);
        if (row == 0 || entry_at(package, ids, slot, UNIT_ID_SIZE) == id)
            return row;
    }
    return 0;
}

/*
 * The section that a column of a package's index is about, or DEBUG_SECTION_COUNT if we do not need it. GNU's form uses
 * the number of DW_SECT_RNGLISTS for something else.
 */
static enum dwarf_section section_in_column(uint64_t column, const struct split_unit *unit)
{
    switch (column) {
    case DW_SECT_INFO:
        return DEBUG_INFO;
    case DW_SECT_ABBREV:
        return DEBUG_ABBREV;
    case DW_SECT_STR_OFFSETS:
        return DEBUG_STR_OFFSETS;
    case DW_SECT_RNGLISTS:
        return unit->version >= 5 ? DEBUG_RNGLISTS : DEBUG_SECTION_COUNT;
    default:
        return DEBUG_SECTION_COUNT;
    }
}

/* Cuts a package's sections down to one unit's parts of them. False if the unit is not in the package. */
static bool narrow_to_unit(const struct dwarf_file *package, const struct split_unit *unit, struct reader *parts)
{
    struct reader index = reader_from(package->sections[DEBUG_CU_INDEX], INDEX_FIELD_SIZE); /* Past the version. */
    uint64_t column_count = reader_uint(&index, INDEX_FIELD_SIZE, package->big_endian);
    uint64_t row_count = reader_uint(&index, INDEX_FIELD_SIZE, package->big_endian);
    uint64_t slot_count = reader_uint(&index, INDEX_FIELD_SIZE, package->big_endian);
    struct reader ids = reader_take(&index, slot_count * UNIT_ID_SIZE);
    struct reader rows = reader_take(&index, slot_count * INDEX_FIELD_SIZE);
    struct reader columns = reader_take(&index, column_count * INDEX_FIELD_SIZE);
    struct reader offsets = reader_take(&index, row_count * column_count * INDEX_FIELD_SIZE), sizes = index;
    uint64_t row = index.failed ? 0 : find_row(package, ids, rows, unit->id);

    for (uint64_t column = 0; row > 0 && column < column_count; column++) {
        enum dwarf_section kind = section_in_column(entry_at(package, columns, column, INDEX_FIELD_SIZE), unit);
        uint64_t cell = (row - 1) * column_count + column;
        if (kind == DEBUG_SECTION_COUNT)
            continue;
        struct reader rest = reader_from(parts[kind], entry_at(package, offsets, cell, INDEX_FIELD_SIZE));
        parts[kind] = reader_take(&rest, entry_at(package, sizes, cell, INDEX_FIELD_SIZE));
    }
    return row > 0;
}

/* Finds the unit with the skeleton's ID in an open .dwo or .dwp file. */
static bool find_in_file(struct dwarf_file *file, const char *path, struct split_unit *unit, struct error *err)
{
    struct reader parts[DEBUG_SECTION_COUNT];
    struct error cause;
    Dwarf_CU *cu = NULL;
    uint8_t type;
    uint64_t id;

    memcpy(parts, file->sections, sizeof parts);
    if (parts[DEBUG_INFO].left == 0)
        return error_set(err, "%s is damaged", path);
    if (parts[DEBUG_CU_INDEX].left > 0 && !narrow_to_unit(file, unit, parts))
        return error_set(err, "%s is from another build", path);
    if (!dwarf_file_select(file, parts, &cause))
        return error_set(err, "%s is damaged (%s)", path, cause.message);

    while (dwarf_get_units(file->dwarf, cu, &cu, NULL, &type, &unit->die, NULL) == 0) {
        if (dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &id, NULL, NULL) != 0 || id != unit->id || !unit->die.addr)
            continue;
        unit->file = file;
        unit->path = alloc_string(path);
        if (unit->version >= 5)
            unit->ranges = parts[DEBUG_RNGLISTS];
        return true;
    }
    return error_set(err, "%s is damaged or from another build", path);
}

static bool find_in_dwo(struct dwarf_file *dwo, const char *path, struct split_unit *unit, struct error *err)
{
    struct error cause;

    dwarf_file_close(dwo);
    if (!dwarf_file_open_path(dwo, path, true, &cause))
        return error_set(err, "%s cannot be read (%s)", path, cause.message);
    return find_in_file(dwo, path, unit, err);
}

/* The paths to try for a .dwo file. The first is where the compiler wrote it. The others allow for a moved build. */
static owned_texts places_of_dwo(const struct split_files *files, Dwarf_Die *skeleton)
{
    const char *name = dwo_name_of(skeleton), *directory = text_of(skeleton, DW_AT_comp_dir);
    const char *root = files->source->search->root;
    char *recorded = name[0] == '/' || !directory ? alloc_string(name) : alloc_printf("%s/%s", directory, name);
    owned_texts paths = { 0 };

    *ARRAY_PUSH(&paths) = recorded;
    if (root)
        *ARRAY_PUSH(&paths) = alloc_printf("%s/%s", root, recorded);
    /* For the path /a/b/c.dwo, the usual places are tried with a/b/c.dwo, b/c.dwo and c.dwo. */
    for (const char *tail = recorded; tail && tail[0]; tail = strchr(tail + 1, '/'))
        add_usual_places(&paths, files->source, tail + (tail[0] == '/'));
    return paths;
}

/* Starts a split unit from its skeleton. In DWARF 5, find_in_file replaces `ranges` by the split file's own. */
static void read_skeleton(const struct dwarf_file *file, Dwarf_Die *skeleton, struct split_unit *unit)
{
    *unit = (struct split_unit){ 0 };
    dwarf_cu_info(skeleton->cu, &unit->version, NULL, NULL, NULL, &unit->id, &unit->address_size, &unit->offset_size);
    dwarf_lowpc(skeleton, &unit->base_address);

    unsigned address_base = unit->version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base;
    unit->addresses = reader_from(file->sections[DEBUG_ADDR], dwarf_file_offset(file, skeleton, address_base));
    unit->ranges = reader_from(file->sections[DEBUG_RANGES], dwarf_file_offset(file, skeleton, DW_AT_GNU_ranges_base));
}

bool split_unit_find(struct split_files *files, Dwarf_Die *skeleton, struct split_unit *unit, struct error *err)
{
    read_skeleton(files->skeletons, skeleton, unit);
    if (!files->has_sought_package)
        seek_package(files);
    if (files->package_path && find_in_file(&files->package, files->package_path, unit, err))
        return true;

    /* The error is about the first file that exists and cannot be used. */
    owned_texts paths = places_of_dwo(files, skeleton);
    bool has_error = files->package_path != NULL, is_found = false;
    struct error later;
    if (!has_error)
        error_set(err, "%s is missing", paths.items[0]);
    ARRAY_FOR_EACH (path, &paths) {
        debug_search_announce(files->source->search, *path);
        if (is_found || access(*path, F_OK) != 0)
            continue;
        is_found = find_in_dwo(&files->dwo, *path, unit, has_error ? &later : err);
        has_error = true;
    }
    owned_texts_free(&paths);
    return is_found;
}

void split_unit_free(struct split_unit *unit)
{
    free(unit->path);
}

void split_files_close(struct split_files *files)
{
    dwarf_file_close(&files->package);
    dwarf_file_close(&files->dwo);
    free(files->package_path);
}
