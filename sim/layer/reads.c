/*
 * Writes and checks the record of reads. An entry is `KIND STATE PATH` and a zero byte, which no path can hold.
 */
#include "sim/layer/reads.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/layer/names.h"
#include "sim/layer/scope.h"
#include "sim/layer/xattrs.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

#define DIRECTORY_STATE "directory"
#define PIPE_STATE "pipe" /* What was read from it cannot be checked. */

static const char *const kind_names[READ_KIND_COUNT] = {
    [READ_NAME] = "name",         [READ_DESTINATION] = "destination", [READ_STATUS] = "status",
    [READ_CONTENTS] = "contents", [READ_LISTING] = "listing",         [READ_XATTRS] = "xattrs",
};

struct reads {
    const char *sweep;
    struct name_table recorded; /* With a bit for each kind. */
    ARRAY(char *) entries;
};

unsigned long checksum_of_file(const char *path)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    unsigned long checksum = 0;
    uint8_t bytes[1 << 16];

    if (fd < 0)
        return 0;
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(fd, bytes, sizeof bytes))) > 0;)
        checksum = crc32_z(checksum, bytes, count);
    close(fd);
    return checksum;
}

static unsigned long add_text(unsigned long checksum, const char *text)
{
    return crc32_z(checksum, (const uint8_t *)text, strlen(text) + 1);
}

static unsigned long checksum_of_listing(const char *directory, const char *sweep)
{
    struct name_list entries = name_list_read(directory);
    unsigned long checksum = 0;

    for (int i = 0; i < entries.count; i++) {
        char entry[PATH_MAX];
        if (name_join(entry, directory, entries.items[i]->d_name) && !sweep_has_written(sweep, entry) &&
            !sweep_fills_directory(sweep, entry))
            checksum = crc32_z(add_text(checksum, entry), &entries.items[i]->d_type, 1);
    }
    name_list_free(&entries);
    return checksum;
}

/* The STATE of an entry: a word with no blanks, which changes if this kind of read would give another answer. */
static char *describe_state(const char *real, enum read_kind kind, const char *sweep)
{
    char target[PATH_MAX] = "";
    struct stat status;

    if (lstat(real, &status) != 0)
        return alloc_string(strerrorname_np(errno));
    if (kind == READ_DESTINATION)
        return alloc_printf("%08lx", realpath(real, target) ? add_text(0, target) : 0);
    if (kind == READ_NAME)
        return alloc_printf("%o,%u,%u,%08lx", status.st_mode, status.st_uid, status.st_gid,
                            readlink(real, target, sizeof target - 1) > 0 ? add_text(0, target) : 0);
    if (kind == READ_XATTRS)
        return alloc_printf("%08lx", xattrs_checksum(real));
    if (kind == READ_LISTING)
        return alloc_printf(DIRECTORY_STATE ",%08lx", checksum_of_listing(real, sweep));

    intmax_t seconds = status.st_mtim.tv_sec;
    if (S_ISDIR(status.st_mode))
        return alloc_printf(DIRECTORY_STATE ",%jd.%09ld", seconds, status.st_mtim.tv_nsec);
    if (S_ISFIFO(status.st_mode) && kind == READ_CONTENTS)
        return alloc_string(PIPE_STATE);
    if (!S_ISREG(status.st_mode))
        return alloc_printf("%o", status.st_mode); /* The time of a device, such as /dev/null, is noise. */
    return alloc_printf("%jd,%ju,%jd.%09ld,%08lx", (intmax_t)status.st_size, (uintmax_t)status.st_nlink, seconds,
                        status.st_mtim.tv_nsec, kind == READ_CONTENTS ? checksum_of_file(real) : 0);
}

static char *make_entry(const char *real, enum read_kind kind, const char *sweep)
{
    char *state = describe_state(real, kind, sweep);
    char *entry = alloc_printf("%s %s %s", kind_names[kind], state, real);

    free(state);
    return entry;
}

struct reads *reads_create(const char *sweep)
{
    struct reads *reads = NEW(struct reads);
    reads->sweep = sweep;
    return reads;
}

void reads_destroy(struct reads *reads)
{
    if (!reads)
        return;
    ARRAY_FOR_EACH (entry, &reads->entries)
        free(*entry);
    ARRAY_FREE(&reads->entries);
    name_table_free(&reads->recorded);
    free(reads);
}

/* The state is taken now, so that a file which changes while the run goes on counts as changed. */
void reads_record(struct reads *reads, const char *real, enum read_kind kind)
{
    if (name_table_marks(&reads->recorded, real) & 1u << kind)
        return;
    name_table_mark(&reads->recorded, real, 1u << kind);
    *ARRAY_PUSH(&reads->entries) = make_entry(real, kind, reads->sweep);
}

void reads_write(const void *content, FILE *out)
{
    const struct reads *reads = content;
    ARRAY_FOR_EACH (entry, &reads->entries)
        fwrite(*entry, 1, strlen(*entry) + 1, out);
}

/* Whether making the entry again now would give the same text. `real` is the path in the entry. */
static bool still_holds(const char *entry, const char *real, const char *sweep, bool is_strict)
{
    const char *state = strchrnul(entry, ' ');
    if (starts_with(state, " " PIPE_STATE))
        return !is_strict;
    if (!is_strict && starts_with(state, " " DIRECTORY_STATE))
        return true;

    for (unsigned kind = 0; kind < READ_KIND_COUNT; kind++) {
        if (strncmp(entry, kind_names[kind], state - entry) != 0)
            continue;
        char *now = make_entry(real, kind, sweep);
        bool is_same = strcmp(now, entry) == 0;
        free(now);
        return is_same;
    }
    return false;
}

char *reads_find_change(const char *record, const char *sweep, bool is_strict)
{
    FILE *in = fopen(record, "re");
    char *entry = NULL, *changed = NULL;
    size_t size = 0;

    if (!in)
        return alloc_string(record);
    while (!changed && getdelim(&entry, &size, '\0', in) > 0) {
        const char *real = strchr(entry, '/');
        if (!real || !still_holds(entry, real, sweep, is_strict))
            changed = alloc_string(real ? real : record);
    }
    free(entry);
    fclose(in);
    return changed;
}
