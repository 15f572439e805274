/* Hashes the rows of the tables of source lines, and finds or adds each. */
#include "loader/source/lines_index.h"

#include <string.h>
#include <zlib.h>

#include "support/base/alloc.h"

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

/* Enters a row in a map under its hash, or under the first free key after that. */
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

void lines_index_close(struct lines_index *index, bool keeps_rows)
{
    if (!keeps_rows)
        lines_truncate(index->lines, index->first_file, index->first_symbol, index->first_place);
    map_free(&index->files);
    map_free(&index->symbols);
    map_free(&index->places);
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
    struct source_file file = source_file_locate(directory ? directory : "", path);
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
