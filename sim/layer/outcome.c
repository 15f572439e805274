/* Finds what a run has changed in its layer, and either keeps that or reports that it is dropped. */
#include "sim/layer/outcome.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "profile/store/store.h"
#include "sim/host/path_text.h"
#include "sim/layer/internal.h"
#include "sim/layer/xattrs.h"
#include "support/base/alloc.h"

enum {
    MAX_NAMES_SHOWN = 3,
};

struct change {
    char *real;
    mode_t type;   /* 0 if it has been removed. */
    bool is_cache; /* It is in Python's __pycache__. */
};

typedef ARRAY(struct change) change_list;

static void add_change(change_list *changes, const char *real, mode_t mode)
{
    bool is_cache = strstr(real, "/__pycache__/") || strcmp(basename(real), "__pycache__") == 0;
    *ARRAY_PUSH(changes) = (struct change){ alloc_string(real), mode & S_IFMT, is_cache };
}

/* Whether the copy differs from the real file. A file is copied up when opened for writing, even if never written. */
static bool differs(const char *real, const char *upper, const struct stat *copy)
{
    struct stat original;

    if (lstat(real, &original) != 0 || original.st_mode != copy->st_mode ||
        xattrs_checksum(real) != xattrs_checksum(upper))
        return true;
    return !S_ISDIR(copy->st_mode) &&
           (original.st_size != copy->st_size || original.st_mtim.tv_sec != copy->st_mtim.tv_sec ||
            original.st_mtim.tv_nsec != copy->st_mtim.tv_nsec ||
            (S_ISREG(copy->st_mode) && checksum_of_file(real) != checksum_of_file(upper)));
}

static void find_changes_in(const struct layer *layer, const char *real, change_list *changes)
{
    char upper[PATH_MAX], entry[PATH_MAX];
    struct stat status;

    if (!layer_upper_name(layer, real, upper) || lstat(upper, &status) != 0)
        return;
    bool is_visible_to_guest = (name_table_marks(&layer->names, real) & MARK_MERGED) || layer_is_opaque(layer, real);
    if (is_visible_to_guest && differs(real, upper, &status))
        add_change(changes, real, status.st_mode);
    if (!S_ISDIR(status.st_mode))
        return;

    /* The guest may have left the directory with a mode that forbids us to list it, or to move files out of it. */
    chmod(upper, S_IRWXU);
    struct name_list entries = name_list_read(upper);
    for (int i = 0; i < entries.count; i++)
        if (name_join(entry, real, entries.items[i]->d_name))
            find_changes_in(layer, entry, changes);
    name_list_free(&entries);
}

static change_list find_changes(const struct layer *layer)
{
    change_list changes = { 0 };
    if (!layer->tree)
        return changes;

    find_changes_in(layer, "/", &changes);
    /* A real file has been removed if its name is opaque and the upper side has nothing there. */
    ARRAY_FOR_EACH (entry, &layer->names.all) {
        char upper[PATH_MAX];
        struct stat status;
        const char *real = (*entry)->name;
        if (((*entry)->marks & MARK_OPAQUE) && lstat(real, &status) == 0 && layer_upper_name(layer, real, upper) &&
            lstat(upper, &status) != 0)
            add_change(&changes, real, 0);
    }
    return changes;
}

static char *describe_dropped(const struct layer *layer, const change_list *changes, size_t cache_count)
{
    size_t size, others = changes->count - cache_count, shown = 0;
    char *text;
    FILE *out = alloc_text_stream(&text, &size);

    fprintf(out, "dropped %zu change%s to the root's system folders: ", changes->count, changes->count > 1 ? "s" : "");
    ARRAY_FOR_EACH (change, changes) {
        const char *guest = path_after(change->real, layer->scope.root);
        if (!change->is_cache && shown < MAX_NAMES_SHOWN)
            fprintf(out, "%s%s%s", shown++ > 0 ? ", " : "", guest ? guest : change->real,
                    change->type ? "" : " (removed)");
    }
    if (others > shown)
        fprintf(out, ", %zu more", others - shown);
    if (cache_count > 0)
        fputs(others > 0 ? ", and Python's caches" : "Python's caches", out);
    fputs("; --write-root keeps such changes", out);
    fclose(out);
    return text;
}

static char *message_for_dropped(const struct layer *layer, const change_list *changes, bool is_quiet)
{
    size_t cache_count = 0;
    ARRAY_FOR_EACH (change, changes)
        cache_count += change->is_cache;
    return changes->count > (is_quiet ? cache_count : 0) ? describe_dropped(layer, changes, cache_count) : NULL;
}

/* Makes `top`, with `top_mode`, and then the directories below it that lead to `path`. */
static bool make_directories(char *path, const char *top, mode_t top_mode)
{
    mkdir(top, top_mode);
    for (char *slash = path + strlen(top); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        bool exists = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

static bool keep_file(const struct layer *layer, const struct change *change, struct error *err)
{
    const char *inside = path_after(change->real, layer->scope.start_directory);
    char *top = alloc_printf("%s/%s", layer->scope.output, inside ? KEPT_FILES : KEPT_OTHER_FILES);
    char *kept = alloc_printf("%s%s%s", top, inside ? inside : change->real, S_ISDIR(change->type) ? "/" : "");
    char upper[PATH_MAX];

    /* Files from outside the start directory may have been private, so their folder is for the user alone. */
    bool ok = make_directories(kept, top, inside ? ACCESSPERMS : S_IRWXU) &&
              (S_ISDIR(change->type) || (layer_upper_name(layer, change->real, upper) && rename(upper, kept) == 0));
    if (!ok)
        store_cannot_write(kept, err);
    free(kept);
    free(top);
    return ok;
}

static bool keep(const struct layer *layer, const change_list *changes, size_t *count, struct error *err)
{
    ARRAY_FOR_EACH (change, changes) {
        if (!change->type || change->is_cache)
            continue;
        if (!keep_file(layer, change, err))
            return false;
        ++*count;
    }

    char *record = alloc_printf("%s/" KEPT_READS, layer->scope.output);
    bool ok = store_file(layer->reads, reads_write, record, err);
    free(record);
    return ok;
}

bool layer_finish(struct layer *layer, void (*say)(const char *message), bool is_quiet, struct error *err)
{
    change_list changes = find_changes(layer);
    size_t kept_count = 0;
    bool ok = !layer->scope.output || keep(layer, &changes, &kept_count, err);
    char *line = layer->scope.output ? NULL : message_for_dropped(layer, &changes, is_quiet);

    if (kept_count > 0 && !is_quiet)
        line = alloc_printf("what the program wrote is in %s, under " KEPT_FILES " or " KEPT_OTHER_FILES,
                            layer->scope.output);
    if (line)
        say(line);
    free(line);
    ARRAY_FOR_EACH (change, &changes)
        free(change->real);
    ARRAY_FREE(&changes);
    return layer->failure ? error_set(err, "%s", layer->failure) : ok;
}
