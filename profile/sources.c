#include "profile/sources.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/alloc.h"
#include "support/text.h"

enum {
    TAB_WIDTH = 8,
};

void sources_init(struct sources *sources, const struct lines *lines, const text_list *directories)
{
    *sources = (struct sources){ lines, directories, alloc_zeroed(lines->files.count, sizeof *sources->texts) };
}

void sources_free(struct sources *sources)
{
    for (struct source_text *text = sources->texts; text < sources->texts + sources->lines->files.count; text++) {
        ARRAY_FOR_EACH (line, &text->lines)
            free(*line);
        ARRAY_FREE(&text->lines);
    }
    free(sources->texts);
}

/* The name comes from a binary, and may be that of a device or a pipe. */
static FILE *open_regular(const char *directory, const char *name)
{
    char *path = alloc_printf("%s%s%s", directory, directory[0] ? "/" : "", name);
    struct stat status;
    FILE *in = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;

    free(path);
    return in;
}

static FILE *open_by_tail(const char *directory, const char *path)
{
    FILE *in = NULL;

    for (const char *tail = path; tail && !in; tail = strchr(tail + 1, '/'))
        in = open_regular(directory, tail);
    return in;
}

static FILE *open_source(const struct sources *sources, const struct source_file *file)
{
    char *path = source_file_path(file);
    FILE *in = NULL;

    ARRAY_FOR_EACH (directory, sources->directories) {
        if (!in && path[0])
            in = open_by_tail(*directory, path);
    }
    if (!in)
        in = open_regular("", path);
    if (!in)
        in = open_regular("", file->name);
    free(path);
    return in;
}

static char *tidy_line(const char *line)
{
    size_t length = strcspn(line, "\r\n"), column = 0;
    char *tidy = alloc_zeroed(length + 1, strchr(line, '\t') ? TAB_WIDTH : 1);

    for (const char *next = line; next < line + length; next++) {
        do
            tidy[column++] = *next == '\t' ? ' ' : *next;
        while (*next == '\t' && column % TAB_WIDTH != 0);
    }
    return tidy;
}

static void read_source(struct source_text *text, FILE *in)
{
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, in) >= 0) {
        const char *start = text->lines.count == 0 ? skip_byte_order_mark(line) : line;
        *ARRAY_PUSH(&text->lines) = tidy_line(start);
    }
    free(line);
    fclose(in);
}

const char *sources_line(struct sources *sources, const struct source_file *file, uint32_t line)
{
    struct source_text *text = &sources->texts[file - sources->lines->files.items];

    if (!text->is_read) {
        FILE *in = open_source(sources, file);
        text->is_read = true;
        text->is_missing = !in;
        if (in)
            read_source(text, in);
    }
    return line >= 1 && line <= text->lines.count ? text->lines.items[line - 1] : NULL;
}
