/* Searches PATH and the usual directories for the root's command of a name. */
#include "sim/posix/exec/root_command.h"

#include <elf.h>
#include <fcntl.h>

#include "sim/platform/locate.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/exec/host_program.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

enum command_kind {
    COMMAND_SCRIPT,
    COMMAND_FOR_GUEST,
    COMMAND_FOR_HOST,
};

/* The names that a command may have: in the directories of PATH, and then in the usual ones. */
typedef ARRAY(char *) candidate_list;

static enum command_kind kind_of(const struct path *path)
{
    char header[sizeof(Elf64_Ehdr)] = { 0 };
    int host_fd = open(path->host, O_RDONLY | O_CLOEXEC);
    if (host_fd < 0)
        return COMMAND_SCRIPT;

    bool is_elf = read(host_fd, header, sizeof header) > 0 && memcmp(header, ELFMAG, SELFMAG) == 0;
    close(host_fd);
    if (!is_elf)
        return COMMAND_SCRIPT;
    return host_program_is(header) ? COMMAND_FOR_HOST : COMMAND_FOR_GUEST;
}

static candidate_list list_candidates(const char *command, char *const *environment)
{
    static const char *const usual[] = { COMMAND_DIRECTORIES, "/usr/local/bin", "/usr/local/sbin" };
    candidate_list candidates = { 0 };

    while (*environment && !starts_with(*environment, "PATH="))
        environment++;
    char *search_path = *environment ? alloc_string(*environment + strlen("PATH=")) : NULL;
    for (char *rest = search_path; rest;) {
        const char *directory = strsep(&rest, ":");
        if (directory[0] == '/')
            *ARRAY_PUSH(&candidates) = alloc_printf("%s/%s", directory, command);
    }
    free(search_path);
    for (size_t i = 0; i < COUNT(usual); i++)
        *ARRAY_PUSH(&candidates) = alloc_printf("%s/%s", usual[i], command);
    return candidates;
}

/*
 * Whether the name is one of the candidates, and leads to a host program or to a script in a system folder. The user's
 * own scripts and guest programs do not count, so they are never replaced.
 */
static bool is_hosts_command(const char *name, const struct path *path, const candidate_list *candidates)
{
    bool is_on_search_path = false;
    ARRAY_FOR_EACH (candidate, candidates)
        is_on_search_path |= strcmp(*candidate, name) == 0;
    if (!is_on_search_path)
        return false;

    enum command_kind kind = kind_of(path);
    return kind == COMMAND_FOR_HOST || (kind == COMMAND_SCRIPT && sysroot_owns_directory(path->guest));
}

/*
 * Whether the sysroot has the name, as a command that the guest can run. A program for the host does not count: a cross
 * toolchain's directory has the host's `as` and `ld` in its bin.
 */
static bool find_in_root(struct thread *thread, const char *name, struct path *path)
{
    return path_resolve(thread, AT_FDCWD, name, 0, path) == 0 && path->is_in_sysroot && S_ISREG(path->type) &&
           layer_access(kernel_of(thread)->layer, path->host, X_OK, 0) == 0 && kind_of(path) != COMMAND_FOR_HOST;
}

bool root_command_replace(struct thread *thread, const char *name, char *const *environment, struct path *path,
                          char *name_in_root)
{
    if (!mounts_of(kernel_of(thread))->root || path->is_in_sysroot || !S_ISREG(path->type) || name[0] != '/')
        return false;

    candidate_list candidates = list_candidates(basename(name), environment);
    bool is_wanted = is_hosts_command(name, path, &candidates), is_found = false;
    ARRAY_FOR_EACH (candidate, &candidates) {
        struct path inside;
        if (is_wanted && !is_found && find_in_root(thread, *candidate, &inside)) {
            is_found = true;
            *path = inside;
            snprintf(name_in_root, PATH_MAX, "%s", *candidate);
        }
        free(*candidate);
    }
    ARRAY_FREE(&candidates);
    return is_found;
}
