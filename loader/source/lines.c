/* Releases rows of the tables of source lines. */
#include "loader/source/lines.h"

void lines_truncate(struct lines *lines, size_t files, size_t symbols, size_t places)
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

void lines_free(struct lines *lines)
{
    lines_truncate(lines, 0, 0, 0);
    ARRAY_FREE(&lines->files);
    ARRAY_FREE(&lines->symbols);
    ARRAY_FREE(&lines->places);
}
