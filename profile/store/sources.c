/* Finds source files, judges whether they fit the profile, and splits them into lines. */
#include "profile/store/sources.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/base/alloc.h"
#include "support/base/file_status.h"
#include "support/bytes/writer.h"
#include "support/text/strings.h"

enum {
    TAB_WIDTH = 8,
    MAX_SOURCE_SIZE = 1 << 28,
};

void sources_init(struct sources *sources, const struct lines *lines, const text_list *directories)
{
    *sources = (struct sources){ lines, directories, alloc_zeroed(lines->files.count, sizeof *sources->texts) };
}

void sources_free(struct sources *sources)
{
    for (size_t row = 0; row < sources->lines->files.count; row++)
        owned_texts_free(&sources->texts[row].lines);
    free(sources->texts);
}

/* A file as it is now. */
struct content {
    byte_list bytes;                            /* The file's bytes, with LF for each CRLF. */
    struct source_digest digest, stored_digest; /* The digests of `bytes`, and of the file as it is stored. */
    int64_t time;
};

/* This function is libiberty's, whose header md5.h not every system installs. */
void *md5_buffer(const char *buffer, size_t size, void *digest);

static struct source_digest digest_of(const byte_list *bytes)
{
    struct source_digest digest;

    md5_buffer(bytes->count > 0 ? (const char *)bytes->items : "", bytes->count, digest.bytes);
    return digest;
}

static void drop_carriage_returns(byte_list *bytes)
{
    size_t kept = 0;

    for (size_t i = 0; i < bytes->count; i++) {
        if (bytes->items[i] != '\r' || i + 1 == bytes->count || bytes->items[i + 1] != '\n')
            bytes->items[kept++] = bytes->items[i];
    }
    bytes->count = kept;
}

static struct source_digest digest_with_carriage_returns(const byte_list *plain)
{
    byte_list bytes = { 0 };

    ARRAY_FOR_EACH (byte, plain) {
        if (*byte == '\n')
            *ARRAY_PUSH(&bytes) = '\r';
        *ARRAY_PUSH(&bytes) = *byte;
    }

    struct source_digest digest = digest_of(&bytes);
    ARRAY_FREE(&bytes);
    return digest;
}

/* The path comes from a binary, so it may be that of a device, a pipe or something huge. Those are not read. */
static bool read_content(const char *path, struct content *content)
{
    struct stat status;
    bool may_be_source = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < MAX_SOURCE_SIZE;
    FILE *in = may_be_source ? fopen(path, "re") : NULL;
    if (!in)
        return false;

    *content = (struct content){ .time = modification_time(&status) };
    content->bytes.items = alloc_zeroed(status.st_size + 1, 1);
    content->bytes.count = fread(content->bytes.items, 1, status.st_size, in);
    fclose(in);
    content->stored_digest = digest_of(&content->bytes);
    drop_carriage_returns(&content->bytes);
    content->digest = digest_of(&content->bytes);
    return true;
}

void source_file_observe(struct source_file *file, int64_t build_time)
{
    if (source_digest_is_known(&file->compiled))
        return;

    char *path = source_file_path(file);
    struct content content;
    if (read_content(path, &content) || read_content(file->name, &content)) {
        file->seen = (struct source_observation){ .digest = content.digest, .was_newer = content.time > build_time };
        ARRAY_FREE(&content.bytes);
    }
    free(path);
}

/* A digest fits the file with either kind of line ending, since a checkout may have converted them. */
static bool has_digest(const struct content *content, const struct source_digest *wanted)
{
    if (source_digests_match(wanted, &content->digest) || source_digests_match(wanted, &content->stored_digest))
        return true;

    struct source_digest as_on_windows = digest_with_carriage_returns(&content->bytes);
    return source_digests_match(wanted, &as_on_windows);
}

/*
 * Tries the evidence in the order that sources.h gives. The digest that the run took says nothing if the file was newer
 * than the program even then. `is_trusted` says that the file lies in a directory that the user named.
 */
static enum source_state judge(const struct source_file *file, const struct content *content, bool is_trusted)
{
    const struct source_observation *seen = &file->seen;
    enum source_state if_newer = is_trusted ? SOURCE_TRUSTED : SOURCE_NEWER;

    if (source_digest_is_known(&file->compiled))
        return has_digest(content, &file->compiled) ? SOURCE_FITS : SOURCE_CHANGED;
    if (seen->was_newer)
        return if_newer;
    if (source_digest_is_known(&seen->digest))
        return has_digest(content, &seen->digest) ? SOURCE_FITS : SOURCE_CHANGED;
    return seen->profile_time != 0 && content->time > seen->profile_time ? if_newer : SOURCE_FITS;
}

static bool may_be_shown(enum source_state state)
{
    return state == SOURCE_FITS || state == SOURCE_TRUSTED;
}

/* The best of the files that have been tried. */
struct choice {
    const struct source_file *file;
    enum source_state state;
    byte_list bytes;
};

static void try_path(struct choice *choice, const char *path, bool is_trusted)
{
    struct content content;

    if (may_be_shown(choice->state) || !read_content(path, &content))
        return;

    enum source_state state = judge(choice->file, &content, is_trusted);
    if (state < choice->state) {
        ARRAY_FREE(&choice->bytes);
        *choice = (struct choice){ choice->file, state, content.bytes };
    } else {
        ARRAY_FREE(&content.bytes);
    }
}

/* For the path /a/b/c.c, tries DIRECTORY/a/b/c.c, DIRECTORY/b/c.c and DIRECTORY/c.c. */
static void try_tails(struct choice *choice, const char *directory, const char *path)
{
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
        char *moved = alloc_printf("%s%s%s", directory, directory[0] ? "/" : "", tail);
        try_path(choice, moved, true);
        free(moved);
    }
}

static struct choice choose_source(const struct sources *sources, const struct source_file *file)
{
    struct choice choice = { .file = file, .state = SOURCE_MISSING };
    char *path = source_file_path(file);

    ARRAY_FOR_EACH (directory, sources->directories) {
        if (path[0])
            try_tails(&choice, *directory, path);
    }
    try_path(&choice, path, false);
    /* The last resort is the name without the compiler's directory, which is relative to the current one. */
    if (choice.state == SOURCE_MISSING || choice.state == SOURCE_CHANGED)
        try_path(&choice, file->name, false);
    free(path);
    return choice;
}

/* A copy of a line without its ending, and with tabs expanded. */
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

/* The bytes must have room for one more, to end the last line. read_content leaves that room. */
static void split_lines(struct source_text *text, byte_list *bytes)
{
    char *next = (char *)bytes->items, *end = next + bytes->count;

    while (next < end) {
        char *newline = memchr(next, '\n', end - next), *line_end = newline ? newline : end;
        *line_end = '\0';
        const char *start = text->lines.count == 0 ? skip_byte_order_mark(next) : next;
        *ARRAY_PUSH(&text->lines) = tidy_line(start);
        next = line_end + 1;
    }
}

const char *sources_line(struct sources *sources, const struct source_file *file, uint32_t line)
{
    struct source_text *text = &sources->texts[file - sources->lines->files.items];

    if (text->state == SOURCE_UNREAD) {
        struct choice choice = choose_source(sources, file);
        text->state = choice.state;
        if (may_be_shown(text->state))
            split_lines(text, &choice.bytes);
        ARRAY_FREE(&choice.bytes);
    }
    if (text->state == SOURCE_CHANGED)
        return "(the file has changed)";
    if (text->state == SOURCE_NEWER)
        return "(the file is newer, and may have changed)";
    return line >= 1 && line <= text->lines.count ? text->lines.items[line - 1] : NULL;
}
