#include "loader/source/lines_index.h"

#include <string.h>
#include <zlib.h>

#include "support/base/alloc.h"
#include "support/text/strings.h"

static uint64_t hash_text(uint64_t seed, const char *text)
{
    return crc32_z(seed, (const uint8_t *)text, strlen(text));
}

static uint64_t hash_file(const struct source_file *file)
{
    return hash_text(hash_text(0, file->directory), file->name);
}

static uint64_t hash_place(const struct source_place *place)
{
    return crc32_z(0, (const uint8_t *)place, sizeof *place);
}

static void remember(struct map *map, uint64_t key, size_t row)
{
    while (map_get(map, key) != 0)
        key++;
    map_put(map, key, row + 1);
}

void lines_index_init(struct lines_index *index, struct lines *lines)
{
    *index = (struct lines_index){
        .lines = lines,
        .first_file = lines->files.count,
        .first_symbol = lines->symbols.count,
        .first_place = lines->places.count,
    };
    for (size_t row = 0; row < lines->files.count; row++)
        remember(&index->files, hash_file(&lines->files.items[row]), row);
    for (size_t row = 0; row < lines->symbols.count; row++)
        remember(&index->symbols, hash_text(0, lines->symbols.items[row]), row);
    for (size_t row = 0; row < lines->places.count; row++)
        remember(&index->places, hash_place(&lines->places.items[row]), row);
}

static void cut_back(struct lines *lines, size_t files, size_t symbols, size_t places)
{
    while (lines->files.count > files) {
        struct source_file *file = &lines->files.items[--lines->files.count];
        free(file->directory);
        free(file->name);
    }
    while (lines->symbols.count > symbols)
        free(lines->symbols.items[--lines->symbols.count]);
    lines->places.count = places;
}

void lines_index_close(struct lines_index *index, bool keeps_rows)
{
    if (!keeps_rows)
        cut_back(index->lines, index->first_file, index->first_symbol, index->first_place);
    map_free(&index->files);
    map_free(&index->symbols);
    map_free(&index->places);
}

void lines_free(struct lines *lines)
{
    cut_back(lines, 0, 0, 0);
    ARRAY_FREE(&lines->files);
    ARRAY_FREE(&lines->symbols);
    ARRAY_FREE(&lines->places);
}

char *source_file_path(const struct source_file *file)
{
    return alloc_printf("%s%s", file->directory, file->name);
}

static void join_digests(struct source_digest *digest, const struct source_digest *other)
{
    if (!source_digest_is_known(digest))
        *digest = *other;
    else if (source_digest_is_known(other) && !source_digests_match(digest, other))
        memset(digest, UINT8_MAX, sizeof *digest);
}

void source_file_join(struct source_file *file, const struct source_file *other)
{
    struct source_sighting *seen = &file->seen;

    join_digests(&file->compiled, &other->compiled);
    join_digests(&seen->digest, &other->seen.digest);
    seen->was_newer |= other->seen.was_newer;
    if (seen->profile_time == 0 || (other->seen.profile_time != 0 && other->seen.profile_time < seen->profile_time))
        seen->profile_time = other->seen.profile_time;
}

/* Drops `.` and `x/..` by the text alone, so that a header has one name however it was reached. */
static char *plain_path(const char *path)
{
    char *plain = alloc_zeroed(strlen(path) + sizeof "/", 1);
    char *start = path[0] == '/' ? stpcpy(plain, "/") : plain, *end = start;
    size_t removable = 0; /* The parts so far that a `..` would take away. */

    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        bool is_parent = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_parent && removable > 0) {
            removable--;
            end--; /* Over the slash after the last part, and then over that part. */
            while (end > start && end[-1] != '/')
                end--;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            removable += !is_parent;
            end = stpcpy(mempcpy(end, path, length), "/");
        }
    }
    if (end > start)
        end--; /* The last slash. */
    *end = '\0';
    return plain;
}

static bool is_inside(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    return length > 0 && starts_with(path, directory) && path[length] == '/';
}

/* libdw puts the compiler's directory before the files that lie right in it, but not before other relative ones. */
static struct source_file locate_file(const char *directory, const char *path)
{
    bool is_whole = path[0] == '/' || !directory[0] || is_inside(path, directory);
    char *joined = is_whole ? alloc_string(path) : alloc_printf("%s/%s", directory, path);
    char *whole = plain_path(joined), *base = plain_path(directory);

    /* A relative directory is what a distribution has left of its own, and belongs to the name. */
    size_t length = base[0] == '/' && is_inside(whole, base) ? strlen(base) + 1 : 0;
    struct source_file file = { alloc_printf("%.*s", (int)length, whole), .name = alloc_string(whole + length) };

    free(joined);
    free(whole);
    free(base);
    return file;
}

static bool is_same_file(const struct source_file *a, const struct source_file *b)
{
    char *left = source_file_path(a), *right = source_file_path(b);
    bool is_same = strcmp(left, right) == 0;

    free(left);
    free(right);
    return is_same;
}

uint32_t lines_index_file(struct lines_index *index, const char *directory, const char *path)
{
    struct lines *lines = index->lines;
    struct source_file file = locate_file(directory ? directory : "", path);
    uint64_t key = hash_file(&file);

    for (uint64_t known; (known = map_get(&index->files, key)) != 0; key++) {
        if (is_same_file(&lines->files.items[known - 1], &file)) {
            free(file.directory);
            free(file.name);
            return known - 1;
        }
    }
    *ARRAY_PUSH(&lines->files) = file;
    map_put(&index->files, key, lines->files.count);
    return lines->files.count - 1;
}

uint32_t lines_index_symbol(struct lines_index *index, const char *symbol)
{
    struct lines *lines = index->lines;
    uint64_t key = hash_text(0, symbol);

    for (uint64_t known; (known = map_get(&index->symbols, key)) != 0; key++) {
        if (strcmp(lines->symbols.items[known - 1], symbol) == 0)
            return known - 1;
    }
    *ARRAY_PUSH(&lines->symbols) = alloc_string(symbol);
    map_put(&index->symbols, key, lines->symbols.count);
    return lines->symbols.count - 1;
}

uint32_t lines_index_place(struct lines_index *index, struct source_place place)
{
    struct lines *lines = index->lines;
    uint64_t key = hash_place(&place);

    for (uint64_t known; (known = map_get(&index->places, key)) != 0; key++) {
        if (memcmp(&lines->places.items[known - 1], &place, sizeof place) == 0)
            return known - 1;
    }
    *ARRAY_PUSH(&lines->places) = place;
    map_put(&index->places, key, lines->places.count);
    return lines->places.count - 1;
}
