/* Follows a name's links as the host would, so that the layer can take the write. */
#include "sim/layer/by_name.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "sim/host/path_text.h"
#include "sim/layer/internal.h"

/* Puts in `host` the name to use for `name`, which starts from `directory`. It follows all links but the last name. */
static int find_entry(struct layer *layer, const char *directory, const char *name, char *host)
{
    char absolute[PATH_MAX], parent[PATH_MAX], real_parent[PATH_MAX];

    if (name[0] == '\0')
        return -ENOENT;
    if (!(name[0] == '/' ? name_join(absolute, "/", name + 1) : name_join(absolute, directory, name)))
        return -ENAMETOOLONG;
    layer_record_read(layer, name_of_parent(parent, absolute), READ_DESTINATION);
    if (!realpath(parent, real_parent))
        return -errno;
    if (!name_join(host, real_parent, basename(absolute)))
        return -ENAMETOOLONG;
    layer_look_up(layer, host);
    return 0;
}

/* Follows all the links in a name. It stops at /proc, where only the host can follow a link such as /dev/stdout's. */
static int find_file(struct layer *layer, const char *name, char *host)
{
    int error = find_entry(layer, layer->scope.start_directory, name, host);

    for (unsigned links = 0; error == 0 && !path_after(host, "/proc"); links++) {
        char target[PATH_MAX] = "", parent[PATH_MAX];
        if (readlink(host, target, sizeof target - 1) < 0)
            break;
        name_of_parent(parent, layer_real_name(layer, host));
        error = links < MAXSYMLINKS ? find_entry(layer, parent, target, host) : -ELOOP;
    }
    return error;
}

static int or_negated_errno(int result)
{
    return result < 0 ? -errno : result;
}

/*
 * Only firmware opens files by name, and it has no sysroot. So the layer matters only in an isolated run, which is one
 * whose scope has an `output`.
 */
int layer_open_by_name(struct layer *layer, const char *name, int flags, mode_t mode)
{
    char host[PATH_MAX] = "";
    if (!layer->scope.output)
        return or_negated_errno(open(name, flags, mode));

    int error = find_file(layer, name, host);
    if (error == 0)
        error = layer_prepare_open(layer, (struct layer_name){ .host = host }, flags);
    return error < 0 ? error : or_negated_errno(open(host, flags, mode));
}

int layer_remove_by_name(struct layer *layer, const char *name)
{
    char host[PATH_MAX];
    if (!layer->scope.output)
        return or_negated_errno(remove(name));

    int error = find_entry(layer, layer->scope.start_directory, name, host);
    if (error == 0)
        error = layer_remove(layer, (struct layer_name){ .host = host }, 0);
    return error == -EISDIR ? layer_remove(layer, (struct layer_name){ .host = host }, AT_REMOVEDIR) : error;
}

int layer_rename_by_name(struct layer *layer, const char *from, const char *to)
{
    char source[PATH_MAX], destination[PATH_MAX];
    if (!layer->scope.output)
        return or_negated_errno(rename(from, to));

    int error = find_entry(layer, layer->scope.start_directory, from, source);
    if (error == 0)
        error = find_entry(layer, layer->scope.start_directory, to, destination);
    if (error < 0)
        return error;
    return layer_rename(layer, (struct layer_name){ .host = source }, (struct layer_name){ .host = destination }, 0);
}

void layer_record_read_by_name(struct layer *layer, const char *name)
{
    char host[PATH_MAX] = "";
    if (layer->scope.output && find_file(layer, layer_real_name(layer, name), host) == 0)
        layer_record_read(layer, host, READ_CONTENTS);
}
