/* A shell that waits on a pipe removes the directory once that closes, however sim ends. */
#include "sim/layer/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/base/alloc.h"

/* Starts the shell that removes the directory. It has its own session, so a signal to our process group spares it. */
static int start_remover(struct scratch *scratch, const char *directory)
{
    const char *words[] = { "sh", "-c", "read -r _; chmod -R u+rwX \"$0\"; rm -rf \"$0\"", directory, NULL };
    const char *environment[] = { "PATH=/usr/bin:/bin", NULL };
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return -errno;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int error = posix_spawn(&scratch->remover, "/bin/sh", &actions, &attributes, (char **)words, (char **)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);

    close(ends[0]);
    if (error != 0)
        close(ends[1]);
    scratch->lifeline = ends[1];
    return -error;
}

int scratch_create(struct scratch *scratch, const char *parent)
{
    char absolute[PATH_MAX];
    if (!realpath(parent, absolute))
        return -errno;

    char *directory = alloc_printf("%s/" SCRATCH_PREFIX "XXXXXX", absolute[1] ? absolute : "");
    int error = mkdtemp(directory) ? start_remover(scratch, directory) : -errno;
    if (error < 0) {
        rmdir(directory);
        free(directory);
        return error;
    }
    scratch->directory = directory;
    return 0;
}

void scratch_remove(struct scratch *scratch)
{
    if (!scratch->directory)
        return;
    close(scratch->lifeline);
    TEMP_FAILURE_RETRY(waitpid(scratch->remover, NULL, 0));
    free(scratch->directory);
    scratch->directory = NULL;
}
