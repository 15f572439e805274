/* Parses perf maps and jitdump files piece by piece, as they are written. */
#include "sim/os/memory/code_names.h"

#include <ctype.h>
#include <limits.h>

#include "loader/generated/jitdump.h"
#include "loader/generated/perf_map.h"
#include "sim/os/base/ids.h"
#include "sim/os/memory/objects.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

enum {
    MAX_PENDING = 64 << 20, /* No real line or record is this long, so the rest of such a file is ignored. */
};

struct code_names {
    struct kernel *kernel;
    pid_t process_id;
    bool is_jitdump;
    struct jitdump jitdump;
    uint8_t *pending; /* The bytes of a line or record that is not complete yet. */
    size_t pending_size;
};

/* The process ID in a name of the form PREFIX ID SUFFIX, or 0 if the name has another form. */
static pid_t id_in(const char *name, const char *prefix, const char *suffix)
{
    char *end;

    if (!starts_with(name, prefix) || !isdigit((unsigned char)name[strlen(prefix)]))
        return 0;
    long id = strtol(name + strlen(prefix), &end, 10);
    return strcmp(end, suffix) == 0 && id <= INT_MAX ? (pid_t)id : 0;
}

/* Null once the process has ended. */
static struct address_space *space_of(const struct kernel *kernel, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel, id);
    return entry && entry->process ? entry->process->space : NULL;
}

struct code_names *code_names_open(struct kernel *kernel, const char *name)
{
    pid_t map_id = id_in(name, "perf-", ".map"), dump_id = id_in(name, "jit-", ".dump");
    struct code_names names = { .kernel = kernel, .process_id = map_id ? map_id : dump_id, .is_jitdump = !map_id };
    struct address_space *space = names.process_id ? space_of(kernel, names.process_id) : NULL;

    if (!space)
        return NULL;
    space->layout.generated.expects_names = true;
    return alloc_copy(&names, sizeof names);
}

/* Names the code that the complete lines or records describe, and leaves an incomplete last one pending. */
static void take_pending(struct code_names *names, bool is_end_of_file)
{
    struct address_space *space = space_of(names->kernel, names->process_id);
    code_name_list list = { 0 };
    size_t taken = names->is_jitdump
                       ? jitdump_read(&names->jitdump, names->pending, names->pending_size, &list)
                       : perf_map_read((const char *)names->pending, names->pending_size, is_end_of_file, &list);

    if (space)
        objects_name_code(space, &list);
    ARRAY_FREE(&list);
    names->pending_size -= taken;
    memmove(names->pending, names->pending + taken, names->pending_size);
}

void code_names_write(struct code_names *names, const void *bytes, size_t size)
{
    if (names->pending_size > MAX_PENDING)
        return;
    names->pending = alloc_resize(names->pending, names->pending_size + size, 1);
    memcpy(names->pending + names->pending_size, bytes, size);
    names->pending_size += size;
    if (names->is_jitdump || memchr(bytes, '\n', size))
        take_pending(names, false);
}

void code_names_close(struct code_names *names)
{
    if (!names)
        return;
    if (names->pending_size > 0)
        take_pending(names, true);
    jitdump_free(&names->jitdump);
    free(names->pending);
    free(names);
}
