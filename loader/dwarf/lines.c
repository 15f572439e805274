/*
 * Finds the line and the inlined calls of each address. Each unit in which anything ran is walked once, with all of its
 * addresses in hand, and only scopes that hold one of them are entered. libdw's own search for the scopes around an
 * address would walk the whole unit each time.
 */
#include "loader/dwarf/lines.h"

#include <dwarf.h>
#include <string.h>

#include "loader/dwarf/line_digests.h"
#include "loader/dwarf/split_ranges.h"
#include "loader/dwarf/supplementary.h"
#include "loader/source/lines_index.h"
#include "support/base/alloc.h"
#include "support/base/file_status.h"

enum {
    MAX_NESTING = 1000, /* The limit on the depth of scopes. Only damage comes near it. */
};

/* Consecutive addresses among those that are searched for, by their indices. */
struct span {
    size_t first, end;
};

typedef ARRAY(struct span) span_list;

/* One copy of a function, inlined or not. Its fields mean what they do in `struct source_place`. */
struct copy {
    uint32_t inlined_at, symbol;
};

static const struct copy not_inlined = { LINES_NONE, LINES_NONE };

/* The state of one call of lines_find. An *entry* is a debugging information entry (DIE). */
struct search {
    struct lines_index index;
    const uint64_t *addresses;
    size_t count;
    uint32_t *places;
    struct copy *copies; /* For each address, the innermost copy found so far that holds it. */
    struct dwarf_file file;
    struct split_files split_files;
    range_list ranges; /* The code of the entry that read_ranges read last. */
    struct error *split_fault, *err;

    /* The compilation unit that is being read. */
    const struct split_unit *split; /* Null unless its split part is being walked. */
    digest_list digests;
    const char *directory;
    Dwarf_Files *unit_files;
    Dwarf_Lines *rows;
    size_t row_count;
    struct map files; /* From the address of libdw's path for a file to its index in the lines' `files`, plus 1. */
};

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static size_t first_at_or_after(const struct search *s, uint64_t address)
{
    return array_lower_bound(&address, s->addresses, sizeof address, 0, s->count, compare_addresses);
}

static bool read_ranges(struct search *s, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;

    s->ranges.count = 0;
    if (s->split)
        return split_ranges_read(s->split, die, &s->ranges) || error_set(s->err, "a range of addresses is invalid");
    while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0)
        *ARRAY_PUSH(&s->ranges) = (struct address_range){ start, end };
    return next == 0 || fail_in_libdw(s->err);
}

/*
 * Lists the addresses that lie in an entry's code. A linker leaves the ranges of code that it discarded at address 0.
 * So a range that starts there is ignored, unless it is a whole unit's and the instruction at address 0 really ran.
 */
static bool find_spans(struct search *s, Dwarf_Die *die, span_list *spans)
{
    bool is_unit = dwarf_tag(die) == DW_TAG_compile_unit || dwarf_tag(die) == DW_TAG_skeleton_unit;

    if (!read_ranges(s, die))
        return false;
    ARRAY_FOR_EACH (range, &s->ranges) {
        struct span span = { first_at_or_after(s, range->start), first_at_or_after(s, range->end) };
        bool is_discarded = range->start == 0 && (s->addresses[0] != 0 || !is_unit);
        if (span.first < span.end && !is_discarded)
            *ARRAY_PUSH(spans) = span;
    }
    return true;
}

/*
 * Adds a file with its digest. Digests go by file number, which is found by comparing `path` with each of libdw's
 * pointers, since libdw keeps one string for each number.
 */
static uint32_t add_file(struct search *s, const char *path)
{
    uint32_t row = lines_index_file(&s->index, s->directory, path);

    for (size_t i = 0; i < s->digests.count; i++) {
        if (dwarf_filesrc(s->unit_files, i, NULL, NULL) == path)
            source_file_join(&s->index.lines->files.items[row],
                             &(struct source_file){ .compiled = s->digests.items[i] });
    }
    return row;
}

static uint32_t add_place(struct search *s, const char *path, uint32_t line, struct copy copy)
{
    struct source_place place = { .file = LINES_NONE, .inlined_at = copy.inlined_at, .symbol = copy.symbol };

    if (path && line > 0) {
        if (map_get(&s->files, (uintptr_t)path) == 0)
            map_put(&s->files, (uintptr_t)path, add_file(s, path) + 1);
        place.file = map_get(&s->files, (uintptr_t)path) - 1;
        place.line = line;
    }
    return lines_index_place(&s->index, place);
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static const char *symbol_of(Dwarf_Die *die)
{
    static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };

    for (size_t i = 0; i < COUNT(names); i++) {
        const char *symbol = text_of(die, names[i]);
        if (symbol)
            return symbol;
    }
    return "[unknown]";
}

/* Adds the place of an inlined call, and gives the copy that it makes. */
static struct copy add_inlined_copy(struct search *s, Dwarf_Die *call, struct copy caller)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line = 0;
    const char *path = NULL;

    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0)
        path = dwarf_filesrc(s->unit_files, file, NULL, NULL);
    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line);
    return (struct copy){ add_place(s, path, line, caller), lines_index_symbol(&s->index, symbol_of(call)) };
}

static void assign_copy(struct search *s, const struct span *span, struct copy copy)
{
    for (size_t i = span->first; i < span->end; i++)
        s->copies[i] = copy;
}

static bool walk_children(struct search *s, Dwarf_Die *parent, struct copy copy, bool has_run, unsigned depth);

/* Visits a function or an inlined call, and makes it the innermost copy for the addresses in it. */
static bool walk_code(struct search *s, Dwarf_Die *die, struct copy copy, unsigned depth)
{
    span_list spans = { 0 };
    bool ok = find_spans(s, die, &spans), has_run = spans.count > 0;
    bool is_inlined = dwarf_tag(die) == DW_TAG_inlined_subroutine;

    if (has_run)
        copy = is_inlined ? add_inlined_copy(s, die, copy) : not_inlined;
    ARRAY_FOR_EACH (span, &spans)
        assign_copy(s, span, copy);
    ARRAY_FREE(&spans);

    /*
     * An inlined call that never ran is skipped. A function is entered even then, because GCC describes a lambda's
     * code, and a nested function's, inside the function around it.
     */
    return ok && ((is_inlined && !has_run) || walk_children(s, die, copy, has_run, depth + 1));
}

/* `copy` is the one that the entry lies in, and `has_run` says whether that has any of the addresses. */
static bool walk_entry(struct search *s, Dwarf_Die *die, struct copy copy, bool has_run, unsigned depth)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        return dwarf_hasattr(die, DW_AT_declaration) || walk_code(s, die, copy, depth);
    case DW_TAG_inlined_subroutine:
        return !has_run || walk_code(s, die, copy, depth);
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return walk_children(s, die, copy, has_run, depth + 1);
    default:
        return true;
    }
}

static bool walk_children(struct search *s, Dwarf_Die *parent, struct copy copy, bool has_run, unsigned depth)
{
    Dwarf_Die die;
    int status;

    if (depth > MAX_NESTING)
        return error_set(s->err, "scopes are nested without end");
    for (status = dwarf_child(parent, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
        if (!walk_entry(s, &die, copy, has_run, depth))
            return false;
    }
    return status > 0 || fail_in_libdw(s->err);
}

/* The last row of the unit's line table that is not past the address; or null if that ends a sequence. */
static Dwarf_Line *row_at(const struct search *s, uint64_t address)
{
    size_t low = 0, high = s->row_count;
    bool is_end = true;

    while (low < high) {
        size_t middle = (low + high) / 2;
        Dwarf_Addr start = 0;
        dwarf_lineaddr(dwarf_onesrcline(s->rows, middle), &start);
        if (start <= address)
            low = middle + 1;
        else
            high = middle;
    }

    Dwarf_Line *row = low > 0 ? dwarf_onesrcline(s->rows, low - 1) : NULL;
    dwarf_lineendsequence(row, &is_end);
    return is_end ? NULL : row;
}

static void find_lines(struct search *s, const struct span *span)
{
    for (size_t i = span->first; i < span->end; i++) {
        Dwarf_Line *row = row_at(s, s->addresses[i]);
        int line;
        if (dwarf_lineno(row, &line) == 0)
            s->places[i] = add_place(s, dwarf_linesrc(row, NULL, NULL), line, s->copies[i]);
    }
}

/* Without its split file a unit still has its lines, so that is no error. */
static void walk_split_unit(struct search *s, Dwarf_Die *skeleton, const span_list *spans)
{
    struct split_unit unit;
    struct error fault;
    bool ok = split_unit_find(&s->split_files, skeleton, &unit, &fault);

    s->split = &unit;
    if (ok && !walk_children(s, &unit.die, not_inlined, false, 0)) {
        ok = error_set(&fault, "%s is damaged (%s)", unit.path, s->err->message);
        ARRAY_FOR_EACH (span, spans)
            assign_copy(s, span, not_inlined);
    }
    s->split = NULL;
    split_unit_free(&unit);
    if (!ok && !s->split_fault->message[0])
        *s->split_fault = fault;
}

/*
 * Sets `rows` and `unit_files`. In DWARF 4, libdw mistakes a skeleton that has children, as LLVM's may, for a split
 * unit, and finds no lines for it. The table of such a unit is therefore read by its offset in .debug_line.
 */
static bool read_line_table(struct search *s, Dwarf_Die *unit)
{
    Dwarf_Off offset = dwarf_file_offset(&s->file, unit, DW_AT_stmt_list), next;
    Dwarf_CU *cu = unit->cu;
    uint8_t type = DW_UT_compile;
    size_t count;

    dwarf_cu_info(cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    if (type != DW_UT_split_compile)
        return dwarf_getsrclines(unit, &s->rows, &s->row_count) == 0 &&
               dwarf_getsrcfiles(unit, &s->unit_files, &count) == 0;
    return dwarf_next_lines(s->file.dwarf, offset, &next, &cu, &s->unit_files, &count, &s->rows, &s->row_count) == 0;
}

static bool read_unit(struct search *s, Dwarf_Die *unit, const span_list *spans)
{
    if (!read_line_table(s, unit))
        return fail_in_libdw(s->err);
    s->directory = text_of(unit, DW_AT_comp_dir);
    s->digests = line_digests_read(&s->file, unit);
    if (is_skeleton(unit))
        walk_split_unit(s, unit, spans);
    else if (!walk_children(s, unit, not_inlined, false, 0))
        return false;
    ARRAY_FOR_EACH (span, spans)
        find_lines(s, span);
    return true;
}

/* Visits every unit and asks for its ranges. The index .debug_aranges would be quicker, but Clang does not write it. */
static bool read_units(struct search *s, Dwarf *dwarf)
{
    Dwarf_CU *cu = NULL;
    Dwarf_Die unit;
    int status;

    while ((status = dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL)) == 0) {
        if (!unit.addr || dwarf_tag(&unit) == DW_TAG_invalid)
            return error_set(s->err, "a unit is of no known kind");
        if (!dwarf_hasattr(&unit, DW_AT_stmt_list))
            continue;

        span_list spans = { 0 };
        bool ok = find_spans(s, &unit, &spans) && (spans.count == 0 || read_unit(s, &unit, &spans));
        ARRAY_FREE(&spans);
        ARRAY_FREE(&s->digests);
        map_free(&s->files);
        if (!ok)
            return false;
    }
    return status > 0 || fail_in_libdw(s->err);
}

/*
 * Whether the mapped file has been written to since it was found, as cp does, which changes the bytes that we see. A
 * new file under the same name has another inode, and leaves our mapping as it was.
 */
static bool was_overwritten(const struct dwarf_source *source)
{
    const struct stat *before = &source->status;
    struct stat now;

    return stat(source->path, &now) == 0 && is_same_inode(&now, before) &&
           (now.st_size != before->st_size || memcmp(&now.st_mtim, &before->st_mtim, sizeof now.st_mtim) != 0);
}

bool lines_find(struct lines *lines, const struct dwarf_source *source, const uint64_t *addresses, size_t count,
                uint32_t *places, struct error *split_fault, struct error *err)
{
    struct search s = {
        .addresses = addresses, .count = count, .places = places, .split_fault = split_fault, .err = err
    };
    struct dwarf_file supplementary = { 0 };

    if (was_overwritten(source))
        return error_set(err, "it was overwritten during the run");
    lines_index_init(&s.index, lines);
    s.copies = alloc_zeroed(count, sizeof *s.copies);
    for (size_t i = 0; i < count; i++) {
        s.copies[i] = not_inlined;
        places[i] = LINES_NONE;
    }

    s.split_files = (struct split_files){ .source = source, .skeletons = &s.file };
    bool ok = dwarf_file_open(&s.file, source->elf, err) &&
              supplementary_open(&supplementary, s.file.dwarf, source, err) && read_units(&s, s.file.dwarf);

    split_files_close(&s.split_files);
    dwarf_file_close(&s.file);
    dwarf_file_close(&supplementary);
    lines_index_close(&s.index, ok);
    ARRAY_FREE(&s.ranges);
    free(s.copies);
    return ok;
}
