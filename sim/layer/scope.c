/* Tells a root's system folders and a sweep's results from the user's own files. */
#include "sim/layer/scope.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/store/store.h"
#include "sim/host/path_text.h"
#include "sim/layer/names.h"
#include "support/base/alloc.h"

/*
 * Whether the name is one that a sweep gives to the directory of a *point*, which is its run with one choice of
 * settings: core=750, or l1d.size=8K,latency.mul=3.
 */
static bool is_name_of_point(const char *name)
{
    return starts_with(name, "core=") || fnmatch("[a-zA-Z]*.*=*", name, 0) == 0;
}

bool sweep_has_written(const char *sweep, const char *real)
{
    const char *rest = sweep ? path_after(real, sweep) : NULL;
    struct stat status;

    if (!rest || rest[0] == '\0' || strchr(rest + 1, '/'))
        return false;
    if (fnmatch("/sweep.@(csv|json|svg)", rest, FNM_EXTMATCH) == 0)
        return true;
    return is_name_of_point(rest + 1) && lstat(real, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sweep_fills_directory(const char *sweep, const char *real)
{
    if (!sweep || strcmp(sweep, real) != 0)
        return false;

    struct name_list entries = name_list_read(sweep);
    bool is_all = true;
    for (int i = 0; i < entries.count && is_all; i++) {
        char entry[PATH_MAX];
        is_all = name_join(entry, sweep, entries.items[i]->d_name) && sweep_has_written(sweep, entry);
    }
    name_list_free(&entries);
    return is_all;
}

/*
 * Adds a guest's path to the scope's arguments, by its host name. It follows the links in the first `length`
 * characters, or in as many of their names as exist.
 */
static void add_path(struct layer_scope *scope, const struct sysroot *root, const char *guest, size_t length)
{
    char known[PATH_MAX], resolved[PATH_MAX], host[PATH_MAX];

    snprintf(known, sizeof known, "%.*s", (int)length, guest);
    while (!sysroot_resolve(root, known, resolved))
        *strrchr(known, '/') = '\0';
    if (!sysroot_to_host(root, resolved, host))
        return;

    char *path = *ARRAY_PUSH(&scope->arguments) = alloc_printf("%s%s", host, guest + strlen(known));
    for (char *end = strchr(path, '\0'); end[-1] == '/'; end--)
        end[-1] = '\0';
}

/* A path may be the whole word, or follow an option, as in --out=/x, of=/x and -o/x. */
static void add_argument(struct layer_scope *scope, const struct sysroot *root, const char *word)
{
    const char *path = strchr(word, '/');
    if (!path || strlen(path) >= PATH_MAX)
        return;

    bool follows_name = path > word && path[-1] == '=' && !memchr(word, ' ', path - word);
    if (path == word || follows_name || (word[0] == '-' && path == word + 2)) {
        add_path(scope, root, path, strlen(path));
        /* If the last name is a link, the link itself may be meant. */
        add_path(scope, root, path, strrchr(path, '/') - path);
    }
}

static bool isolate(struct layer_scope *scope, const char *directory, struct error *err)
{
    static const char *const kept[] = { KEPT_FILES, KEPT_OTHER_FILES };
    char name[PATH_MAX];

    if (!profile_prepare_directory(directory, err))
        return false;
    scope->output = realpath(directory, NULL);
    if (!scope->output)
        return store_cannot_write(directory, err);
    for (size_t i = 0; i < COUNT(kept); i++)
        if (name_join(name, scope->output, kept[i]) && access(name, F_OK) == 0)
            return error_set(err, "--isolate: %s exists already; remove it, or " STORE_OTHER_PLACE, name);
    if (is_name_of_point(basename(scope->output)))
        scope->sweep = alloc_string(name_of_parent(name, scope->output));
    return true;
}

bool layer_scope_choose(struct layer_scope *scope, const struct layer_request *request, struct error *err)
{
    const struct sysroot *root = request->root;

    *scope = (struct layer_scope){ 0 };
    if (request->is_isolated && (request->writes_root || !request->repeatable))
        return error_set(err, "--isolate changes no file, so it cannot go with %s; leave one out",
                         request->writes_root ? "--write-root" : "sim exec");
    if (!request->is_isolated && (!root || request->writes_root || !request->repeatable))
        return true;

    scope->start_directory = getcwd(NULL, 0);
    if (!scope->start_directory)
        return error_set(err, "cannot find the current directory: %s; change to one that exists", strerror(errno));
    if (request->is_isolated)
        return isolate(scope, request->output_directory, err);
    scope->root = alloc_string(root->directory);
    for (char *const *word = request->arguments; word && *word; word++)
        add_argument(scope, root, *word);
    return true;
}

void layer_scope_free(struct layer_scope *scope)
{
    ARRAY_FOR_EACH (argument, &scope->arguments)
        free(*argument);
    ARRAY_FREE(&scope->arguments);
    free(scope->start_directory);
    free(scope->root);
    free(scope->output);
    free(scope->sweep);
}

static bool is_system_folder(const struct layer_scope *scope, const char *real)
{
    const char *guest = path_after(real, scope->root);
    return guest && (sysroot_owns_directory(guest) || path_after(guest, "/opt") || sysroot_holds_state(guest));
}

/*
 * Whether the file lies beside the argument and has the same stem, as x.gz does with x, and x.db-wal with x.db. Such a
 * file is the user's too: if gzip's output were dropped, its input would be lost.
 */
static bool is_named_after(const char *real, const char *argument)
{
    const char *name = basename(argument);
    /* The directory and the stem, which ends at the first dot after the name's first character. */
    size_t length = name - argument + 1 + strcspn(name + 1, ".");

    return strncmp(real, argument, length) == 0 && !strchr(real + length, '/') &&
           (real[length] == '\0' || strchr(".-_~", real[length]));
}

/*
 * Whether a file in a system folder is the user's all the same: it is below a start directory that is in such a folder,
 * or an argument names it, or it is a missing directory on the way to an argument.
 */
static bool is_users(const struct layer_scope *scope, const char *real)
{
    if (is_system_folder(scope, scope->start_directory) && path_after(real, scope->start_directory))
        return true;
    ARRAY_FOR_EACH (argument, &scope->arguments) {
        bool leads_to_it = path_after(*argument, real) && access(real, F_OK) != 0;
        if (path_after(real, *argument) || leads_to_it || is_named_after(real, *argument))
            return true;
    }
    return false;
}

bool layer_scope_covers(const struct layer_scope *scope, const char *real, bool is_from_root)
{
    if (scope->output)
        return path_after(real, "/dev/shm") ||
               !(path_after(real, "/dev") || path_after(real, "/proc") || path_after(real, "/sys"));
    return scope->root && is_from_root && is_system_folder(scope, real) && !is_users(scope, real);
}
