/* Looks for the program in the root and on the host, and for a root that has the program's dynamic loader. */
#include "sim/platform/locate.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/host/handover.h"
#include "sim/host/path_text.h"
#include "sim/platform/options.h"
#include "support/base/alloc.h"

/*
 * Where toolchains keep their roots, from their bin directory. The four endings are, in order, those of Debian and
 * musl-cross-make; of Arm and Linaro; of crosstool-NG; and of Fedora.
 */
#define TOOLCHAIN_ROOTS "/../*-linux*{,/libc,/sysroot,/sys-root}"

static bool find_in_root(struct program_location *location, const char *guest)
{
    if (sysroot_resolve(location->root, guest, location->executable) &&
        sysroot_to_host(location->root, location->executable, location->host))
        return snprintf(location->guest, PATH_MAX, "%s", guest) < PATH_MAX;
    location->executable[0] = '\0';
    return false;
}

/*
 * Finds a program that the user named by a host path into the root. The host may follow the path only until it enters
 * the root, since an absolute link there is relative to the root.
 */
static bool find_by_host_name(struct program_location *location, const char *path)
{
    char *absolute = path[0] == '/' ? alloc_string(path) : alloc_printf("./%s", path);
    bool is_found = false;

    for (char *slash = absolute; !is_found && (slash = strchr(slash + 1, '/'));) {
        char directory[PATH_MAX], guest[PATH_MAX];
        *slash = '\0';
        const char *inside = realpath(absolute, directory) ? path_after(directory, location->root->directory) : NULL;
        *slash = '/';
        is_found =
            inside && snprintf(guest, sizeof guest, "%s%s", inside, slash) < PATH_MAX && find_in_root(location, guest);
    }
    free(absolute);
    return is_found;
}

static bool find_command(struct program_location *location, const char *name)
{
    static const char *const directories[] = { COMMAND_DIRECTORIES };

    for (size_t i = 0; i < COUNT(directories); i++) {
        char guest[PATH_MAX];
        if (snprintf(guest, sizeof guest, "%s/%s", directories[i], name) < PATH_MAX && find_in_root(location, guest))
            return true;
    }
    return false;
}

/*
 * Whether the program is in the root. The path may be a host path into the root, an absolute path of the guest's, or
 * the bare name of a command. A file in the current directory wins over a command.
 */
static bool find_inside(struct program_location *location, const char *path)
{
    if (!location->root)
        return false;
    if (find_by_host_name(location, path))
        return true;
    if (path[0] == '/')
        return find_in_root(location, path);
    return !strchr(path, '/') && access(path, F_OK) != 0 && find_command(location, path);
}

static bool is_suitable_loader(const char *host, const struct image *program)
{
    struct error ignored;
    struct image *loader = image_open_library(host, "", &ignored);
    bool is_suitable = loader && image_suits(loader, &program->guest);

    image_close(loader);
    return is_suitable;
}

/* The root, if the directory holds a loader that the program can use. */
static struct sysroot *open_if_suitable(const char *directory, const struct image *program)
{
    struct sysroot *root = sysroot_open(directory);
    char resolved[PATH_MAX], host[PATH_MAX];

    if (root && sysroot_resolve(root, program->interpreter, resolved) && sysroot_to_host(root, resolved, host) &&
        is_suitable_loader(host, program))
        return root;
    sysroot_close(root);
    return NULL;
}

/* The nearest of the program's ancestor directories that is a suitable root, or null. "/" does not count. */
static struct sysroot *find_root_above(const char *host, const struct image *program)
{
    char buffer[PATH_MAX];
    struct sysroot *root = NULL;

    snprintf(buffer, sizeof buffer, "%s", host);
    for (char *directory = dirname(buffer); !root && strlen(directory) > 1; directory = dirname(directory)) {
        /* Where /lib is a link to /usr/lib, /usr seems to hold the loader too. */
        if (strcmp(strrchr(directory, '/'), "/usr") != 0)
            root = open_if_suitable(directory, program);
    }
    return root;
}

static struct sysroot *find_toolchain_root(const struct image *program)
{
    const char *path = getenv("PATH");
    char *directories = alloc_printf("/usr/bin:%s", path ? path : "");
    struct sysroot *root = NULL;

    for (char *rest = directories; !root && rest;) {
        char *pattern = alloc_printf("%s" TOOLCHAIN_ROOTS, strsep(&rest, ":"));
        glob_t found = { 0 };
        glob(pattern, GLOB_BRACE | GLOB_ONLYDIR, NULL, &found);
        for (size_t i = 0; !root && i < found.gl_pathc; i++)
            root = open_if_suitable(found.gl_pathv[i], program);
        globfree(&found);
        free(pattern);
    }
    free(directories);
    return root;
}

static bool open_given_root(const struct program_options *options, struct program_location *location, struct error *err)
{
    const char *directory = options->sysroot;

    location->root = sysroot_open(directory);
    if (!location->root && options->may_lack_sysroot)
        return true;
    if (!location->root)
        return error_set(err, "--sysroot: cannot use %s (%s); name the directory that holds the program's lib and usr",
                         directory, strerror(errno));
    if (strcmp(location->root->directory, "/") == 0)
        program_location_free(location); /* A root of "/" is the same as none. */
    return true;
}

/* A program that the kernel has handed over may have been deleted, but its name must still be absolute. */
static void find_on_host(struct program_location *location, const char *path)
{
    if (realpath(path, location->host))
        return;

    char *directory = path[0] == '/' ? NULL : getcwd(NULL, 0);
    snprintf(location->host, sizeof location->host, "%s%s%s", directory ? directory : "", directory ? "/" : "", path);
    free(directory);
}

static struct image *open_program(const struct program_options *options, struct program_location *location,
                                  struct error *err)
{
    const struct kernel_handover *handover = options->handover;
    const char *path = options->path;
    /* The kernel has found the program by a name on the host, which is not to be taken for a name in the root. */
    bool is_inside = handover ? location->root && find_by_host_name(location, path) : find_inside(location, path);

    if (!is_inside)
        find_on_host(location, path);

    const char *host = is_inside ? location->host : path, *slash = strrchr(location->host, '/');
    const char *name = slash ? slash + 1 : path;
    if (handover && handover->program_fd >= 0)
        return image_read_program(handover->program_fd, host, name, err);
    return image_open(host, name, err);
}

struct image *program_locate(const struct program_options *options, struct program_location *location,
                             struct error *err)
{
    const char *path = options->path;

    *location = (struct program_location){ 0 };
    if (options->sysroot && !open_given_root(options, location, err))
        return NULL;

    struct image *image = open_program(options, location, err);
    if (!image && err->kind == ERROR_NOT_FOUND && location->root)
        error_set_kind(err, ERROR_NOT_FOUND, "%s does not exist, under %s or on the host; check the path", path,
                       location->root->directory);
    /* Only a dynamic program for which the user gave no root needs one found. */
    if (!image || options->sysroot || !image->interpreter || location->host[0] != '/')
        return image;
    /* In a foreign container "/" is the program's root, whatever toolchains it holds. */
    if (options->handover && is_suitable_loader(image->interpreter, image))
        return image;

    /* A root above the program also holds the program, whose name inside that root must then be found. */
    location->root = find_root_above(location->host, image);
    if (!location->root)
        location->root = find_toolchain_root(image);
    else if (!find_by_host_name(location, path))
        find_on_host(location, path); /* The failed search may have overwritten location->host. */
    return image;
}

void program_location_free(struct program_location *location)
{
    sysroot_close(location->root);
    location->root = NULL;
}
