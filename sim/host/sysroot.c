/* Maps a guest's paths into its root, and says which of the host's files a root hides. */
#include "sim/host/sysroot.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "sim/host/path_text.h"
#include "support/base/alloc.h"

/* Whether the path, or a directory above it, matches one of the patterns. They end with a null pointer. */
static bool lies_in(const char *path, const char *const *patterns)
{
    /* fnmatch is slow, and every name of every path comes here. So the part before a wildcard is compared first. */
    for (; *patterns; patterns++)
        if (strncmp(*patterns, path, strcspn(*patterns, "*")) == 0 &&
            fnmatch(*patterns, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static bool has_directory(const struct sysroot *root, const char *guest)
{
    char resolved[PATH_MAX];
    return sysroot_resolve(root, guest, resolved);
}

/*
 * Gives "/lib/TRIPLET" if the root is a Debian cross toolchain that lacks that directory, and otherwise null.
 * sysroot_to_host maps it to the root's /lib. Such a toolchain keeps its libraries in /usr/TRIPLET/lib, but its loader
 * looks in /lib/TRIPLET first, and might otherwise take the host's multiarch C library from there.
 */
static char *find_multiarch(const struct sysroot *root)
{
    const char *triplet = basename(root->directory);
    if (root->is_whole_system || !strstr(triplet, "-linux-"))
        return NULL;
    char *directory = alloc_printf("/lib/%s", triplet);
    if (!has_directory(root, directory))
        return directory;
    free(directory);
    return NULL;
}

static void find_package_directories(struct sysroot *root)
{
    static const char *const parents[] = { "/run", "/var/cache", "/var/lib", "/var/log", "/var/spool", "/var/www" };

    for (size_t i = 0; i < COUNT(parents); i++) {
        char resolved[PATH_MAX], host[PATH_MAX];
        bool has_parent = sysroot_resolve(root, parents[i], resolved) && sysroot_to_host(root, resolved, host);
        DIR *parent = has_parent ? opendir(host) : NULL;
        if (!parent)
            continue;
        for (const struct dirent *entry; (entry = readdir(parent));)
            if (entry->d_name[0] != '.')
                *ARRAY_PUSH(&root->package_directories) = alloc_printf("%s/%s", parents[i], entry->d_name);
        closedir(parent);
    }
}

struct sysroot *sysroot_open(const char *directory)
{
    char *inside = alloc_printf("%s/", directory); /* The slash makes a plain file fail. */
    char *real = realpath(inside, NULL);
    free(inside);
    if (!real)
        return NULL;

    struct sysroot *root = NEW(struct sysroot);
    root->directory = real;
    root->is_whole_system = has_directory(root, "/usr/lib");
    root->multiarch = find_multiarch(root);
    find_package_directories(root);
    return root;
}

void sysroot_close(struct sysroot *root)
{
    if (!root)
        return;
    ARRAY_FOR_EACH (directory, &root->package_directories)
        free(*directory);
    ARRAY_FREE(&root->package_directories);
    free(root->directory);
    free(root->multiarch);
    free(root);
}

bool sysroot_to_host(const struct sysroot *root, const char *guest, char *host)
{
    static const char *const mounted_over[] = { "/dev", "/proc", "/sys", NULL };
    const char *library = root->multiarch ? path_after(guest, root->multiarch) : NULL;

    return !lies_in(guest, mounted_over) && snprintf(host, PATH_MAX, "%s%s%s", root->directory, library ? "/lib" : "",
                                                     library ? library : guest) < PATH_MAX;
}

/* Adds names to `resolved`, in which the root itself is the empty string. */
static bool resolve_names(const struct sysroot *root, const char *names, char *resolved, unsigned *links_left)
{
    for (size_t length; *(names += strspn(names, "/")) != '\0'; names += length) {
        char host[PATH_MAX], target[PATH_MAX];
        size_t end = strlen(resolved);

        length = strcspn(names, "/");
        if (length <= 2 && strspn(names, ".") == length) { /* "." or ".." */
            if (length == 2 && end > 0)
                *strrchr(resolved, '/') = '\0';
            continue;
        }
        if (end + 1 + length >= PATH_MAX)
            return false;
        snprintf(resolved + end, PATH_MAX - end, "/%.*s", (int)length, names);
        if (!sysroot_to_host(root, resolved, host))
            return false;

        ssize_t size = readlink(host, target, sizeof target - 1);
        if (size < 0 && errno == EINVAL) /* The name exists, and is no link. */
            continue;
        if (size < 0 || (*links_left)-- == 0)
            return false;
        target[size] = '\0';
        /* A link's target starts from the root if it is absolute, and otherwise from the link's directory. */
        resolved[target[0] == '/' ? 0 : end] = '\0';
        if (!resolve_names(root, target, resolved, links_left))
            return false;
    }
    return true;
}

bool sysroot_resolve(const struct sysroot *root, const char *guest, char *resolved)
{
    unsigned links_left = PATH_MAX_LINKS;

    resolved[0] = '\0';
    return resolve_names(root, guest, resolved, &links_left);
}

bool sysroot_owns_directory(const char *guest)
{
    static const char *const system[] = { "/bin", "/etc", "/lib*", "/sbin", "/usr", NULL };
    return lies_in(guest, system);
}

bool sysroot_holds_state(const char *guest)
{
    return path_after(guest, "/run") || (path_after(guest, "/var") && !path_after(guest, "/var/tmp"));
}

static bool belongs_to_package(const struct sysroot *root, const char *guest)
{
    if (!sysroot_holds_state(guest))
        return false;
    ARRAY_FOR_EACH (directory, &root->package_directories)
        if (path_after(guest, *directory))
            return true;
    return false;
}

bool sysroot_hides(const struct sysroot *root, const char *guest, bool repeatable)
{
    static const char *const loader_settings[] = { "/etc/ld.so.*", "/etc/ld-musl-*", NULL };
    /* Interpreters search these unasked, for modules and locales, and what they found would vary with the host. */
    static const char *const libraries[] = {
        "/lib*", "/usr/lib*", "/usr/local/lib*", "/usr/share/locale", "/etc/locale.alias", NULL,
    };
    /* These name the host's processes, which a guest cannot see. */
    static const char *const process_ids[] = { "/run/*.pid", NULL };

    if (lies_in(guest, loader_settings))
        return true;
    return repeatable && root->is_whole_system &&
           (lies_in(guest, libraries) || lies_in(guest, process_ids) || belongs_to_package(root, guest));
}
