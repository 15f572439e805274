/* The layer as a reader sees it. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "sim/host/path_text.h"
#include "sim/layer/internal.h"
#include "support/base/alloc.h"

struct layer *layer_create(struct layer_scope scope)
{
    struct layer *layer = NEW(struct layer);
    layer->scope = scope;
    layer->reads = scope.output ? reads_create(scope.sweep) : NULL;
    return layer;
}

void layer_destroy(struct layer *layer)
{
    if (!layer)
        return;
    scratch_remove(&layer->scratch);
    reads_destroy(layer->reads);
    layer_scope_free(&layer->scope);
    name_table_free(&layer->names);
    ARRAY_FREE(&layer->linked_files);
    free(layer->tree);
    free(layer->failure);
    free(layer);
}

void layer_watch(struct layer *layer, struct layer_watcher watcher)
{
    layer->watcher = watcher;
}

void layer_fail(struct layer *layer, char *why)
{
    if (layer->failure)
        free(why);
    else
        layer->failure = why;
}

bool layer_allows_host_program(struct layer *layer, const char *name)
{
    if (layer->scope.output)
        layer_fail(layer, alloc_printf("%s is a program of the host's, whose files cannot be kept apart; put one for "
                                       "the guest in the root, or give sim sweep --in-place",
                                       name));
    return !layer->scope.output;
}

bool layer_upper_name(const struct layer *layer, const char *real, char *upper)
{
    return snprintf(upper, PATH_MAX, "%s%s", layer->tree, real) < PATH_MAX;
}

const char *layer_real_name(const struct layer *layer, const char *host)
{
    const char *rest = layer->tree ? path_after(host, layer->tree) : NULL;
    if (!rest)
        return host;
    return rest[0] ? rest : "/";
}

bool layer_is_opaque(const struct layer *layer, const char *real)
{
    char name[PATH_MAX];

    snprintf(name, sizeof name, "%s", real);
    for (char *end = strchr(name, '\0'); end; end = strrchr(name, '/')) {
        *end = '\0';
        if (name_table_marks(&layer->names, name) & MARK_OPAQUE)
            return true;
    }
    return false;
}

/* The guest sees neither the layer's scratch directory nor the results of its own sweep. */
static bool is_hidden(const struct layer *layer, const char *real)
{
    return (layer->tree && path_after(real, layer->scratch.directory)) || sweep_has_written(layer->scope.sweep, real);
}

void layer_record_read(struct layer *layer, const char *host, enum read_kind kind)
{
    const char *real = layer_real_name(layer, host);
    if (layer->reads && real[0] == '/' && !layer_is_opaque(layer, real))
        reads_record(layer->reads, real, kind);
}

/* If the upper side answers for this real name, rewrites it to the upper name and returns true. */
static bool redirect(struct layer *layer, char *host)
{
    char upper[PATH_MAX];

    if (!layer->tree)
        return false;
    layer_follow_hard_link(layer, host);
    if (!(name_table_marks(&layer->names, host) & MARK_MERGED) && !layer_is_opaque(layer, host))
        return false;
    snprintf(host, PATH_MAX, "%s", layer_upper_name(layer, host, upper) ? upper : "");
    return true;
}

bool layer_look_up(struct layer *layer, char *host)
{
    if (!layer->tree && !layer->reads)
        return false;
    if (is_hidden(layer, host)) {
        host[0] = '\0';
        return false;
    }
    layer_record_read(layer, host, READ_NAME);
    return redirect(layer, host);
}

int layer_access(const struct layer *layer, const char *host, int wanted, int flags)
{
    struct stat status;

    if (layer_real_name(layer, host) != host && stat(host, &status) == 0 && (status.st_mode & S_IXUSR))
        wanted &= ~X_OK;
    return faccessat(AT_FDCWD, host, wanted, flags) == 0 ? 0 : -errno;
}

/* As lstat, for a directory's entry on whichever side answers for it. A hidden entry does not exist. */
static int stat_entry(struct layer *layer, const char *real_directory, const char *name, struct stat *status)
{
    char host[PATH_MAX];

    if (strcmp(name, ".") == 0)
        snprintf(host, sizeof host, "%s", real_directory);
    else if (strcmp(name, "..") == 0)
        name_of_parent(host, real_directory);
    else if (!name_join(host, real_directory, name) || is_hidden(layer, host) ||
             sweep_fills_directory(layer->scope.sweep, host))
        return lstat("", status); /* It fails with ENOENT. */
    redirect(layer, host);
    return lstat(host, status);
}

int layer_stat_entry(struct layer *layer, int host_fd, const char *name, struct stat *status)
{
    char directory[PATH_MAX];

    if (!layer->tree || !name_of_descriptor(directory, host_fd))
        return fstatat(host_fd, name, status, AT_SYMLINK_NOFOLLOW);
    return stat_entry(layer, layer_real_name(layer, directory), name, status);
}

typedef ARRAY(struct dirent *) entry_list;

/* Takes over one side's listing. Adds to `entries` the names that are not in `seen`, and not removed or hidden. */
static void add_side(struct layer *layer, const char *real, struct name_list side, struct name_table *seen,
                     entry_list *entries)
{
    for (int i = 0; i < side.count; i++) {
        const char *name = side.items[i]->d_name;
        struct stat status;
        if (name_table_marks(seen, name) || (stat_entry(layer, real, name, &status) != 0 && errno == ENOENT))
            continue;
        name_table_mark(seen, name, true);
        *ARRAY_PUSH(entries) = side.items[i];
        side.items[i] = NULL;
    }
    name_list_free(&side);
}

static int compare_entries(const void *a, const void *b)
{
    return name_compare_entries((const struct dirent **)a, (const struct dirent **)b);
}

int layer_scan(struct layer *layer, int host_fd, struct dirent ***entries,
               int (*compare)(const struct dirent **, const struct dirent **))
{
    char directory[PATH_MAX], upper[PATH_MAX];
    int count = scandirat(host_fd, ".", entries, NULL, compare);
    if (count <= 0 || (!layer->tree && !layer->reads) || !name_of_descriptor(directory, host_fd))
        return count;

    const char *real = layer_real_name(layer, directory);
    struct name_table seen = { 0 };
    entry_list merged = { 0 };
    layer_record_read(layer, real, READ_LISTING);
    add_side(layer, real, (struct name_list){ *entries, count }, &seen, &merged);
    /* Add the side that the descriptor is not on. layer_real_name gives back the same pointer for a real name. */
    if (real != directory)
        add_side(layer, real, name_list_read(real), &seen, &merged);
    else if (layer->tree && layer_upper_name(layer, real, upper))
        add_side(layer, real, name_list_read(upper), &seen, &merged);
    name_table_free(&seen);
    ARRAY_SORT(&merged, compare_entries);
    *entries = merged.items;
    return (int)merged.count;
}
