/* Records where a dynamic loader has looked in vain, and explains its failure. */
#include "sim/posix/path/missing_library.h"

#include "sim/posix/base/state.h"
#include "sim/posix/disk/mounts.h"
#include "support/base/alloc.h"

enum {
    LOADER_FAILURE = 127, /* A dynamic loader's exit status when it gives up. */
    MAX_DIRECTORIES_TEXT = 600,
};

struct library_search {
    char *name;
    char *directories; /* Where it was looked for, ready for a message: each directory is followed by ", ". */
};

static const struct image *image_that_needs(const struct address_space *space, const char *name)
{
    AREAS_FOR_EACH (area, &space->files) {
        if (!area->object)
            continue;
        ARRAY_FOR_EACH (needed, &area->object->image->needed)
            if (strcmp(basename(*needed), name) == 0)
                return area->object->image;
    }
    return NULL;
}

static struct library_search *search_for(struct process *process, const char *name)
{
    ARRAY_FOR_EACH (search, &posix_process(process)->library_searches)
        if (strcmp(search->name, name) == 0)
            return search;
    struct library_search *search = ARRAY_PUSH(&posix_process(process)->library_searches);
    search->name = alloc_string(name);
    return search;
}

void missing_library_on_open(struct process *process, const struct path *path)
{
    const char *name = basename(path->guest);
    if (path->exists || !image_that_needs(process->space, name))
        return;

    struct library_search *search = search_for(process, name);
    char *old = search->directories;
    /* The path's directory, without its last slash unless it is "/". */
    char *added = alloc_printf("%.*s, ", (int)MAX(name - 1 - path->guest, 1), path->guest);
    if (!old || (!strstr(old, added) && strlen(old) < MAX_DIRECTORIES_TEXT)) {
        search->directories = alloc_printf("%s%s", old ? old : "", added);
        free(old);
    }
    free(added);
}

static bool is_loaded(const struct address_space *space, const char *name)
{
    AREAS_FOR_EACH (area, &space->files) {
        const struct image *image = area->object ? area->object->image : NULL;
        if (image && (strcmp(image->name, name) == 0 || (image->soname && strcmp(image->soname, name) == 0)))
            return true;
    }
    return false;
}

static void explain(const struct kernel *kernel, const struct image *user, const struct library_search *search)
{
    const struct sysroot *root = mounts_of(kernel)->root;
    char *message = alloc_printf("%s needs the library %s, which is not in %s%s%s; pass --sysroot DIR with a root that "
                                 "has it, or --env LD_LIBRARY_PATH=DIR",
                                 user->name, search->name, search->directories, root ? "under " : "on the host",
                                 root ? root->directory : "");
    kernel->options->warn(message);
    free(message);
}

void missing_library_explain(const struct process *process, int status)
{
    if (status != LOADER_FAILURE || !process->space || !process->kernel->options->warn)
        return;
    ARRAY_FOR_EACH (search, &posix_process(process)->library_searches) {
        const struct image *user = image_that_needs(process->space, search->name);
        if (user && !is_loaded(process->space, search->name))
            explain(process->kernel, user, search);
    }
}

void missing_library_forget(struct process *process)
{
    ARRAY_FOR_EACH (search, &posix_process(process)->library_searches) {
        free(search->name);
        free(search->directories);
    }
    ARRAY_FREE(&posix_process(process)->library_searches);
}
