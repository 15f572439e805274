/* What the parts of main.c share. */
#pragma once

#include "../common/check.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Gives the child's ID. It runs the statements, and then exits with its own failures. */
#define CHILD(...)            \
    ({                        \
        pid_t child = fork(); \
        if (child == 0) {     \
            failures = 0;     \
            __VA_ARGS__;      \
            _exit(failures);  \
        }                     \
        child;                \
    })

/* The child's status word. */
static int end_of(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static int is_killed_by(pid_t child, int signal)
{
    int status = end_of(child);
    return WIFSIGNALED(status) && WTERMSIG(status) == signal;
}

static int file_has(const char *path, const char *wanted)
{
    static char text[1 << 16];
    int fd = open(path, O_RDONLY);
    ssize_t size = read(fd, text, sizeof text - 1);

    close(fd);
    text[size > 0 ? size : 0] = '\0';
    return strstr(text, wanted) != NULL;
}

/* Waits until a process or a thread is blocked. */
static void await_sleep(pid_t id)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", id);
    while (!file_has(path, "State:\tS"))
        usleep(200);
}

static void ignore(int signal)
{
    (void)signal;
}

/* A signal with SA_RESTART comes while the calling process is next blocked. Gives the ID of the child that sends it. */
static pid_t interrupt_soon(void)
{
    sigaction(SIGUSR2, &(struct sigaction){ .sa_handler = ignore, .sa_flags = SA_RESTART }, NULL);
    return CHILD(await_sleep(getppid()), kill(getppid(), SIGUSR2));
}
