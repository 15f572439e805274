/*
 * Starts an interpreter as binfmt_misc would, with nothing registered: it makes up the arguments, and changes the new
 * process's auxiliary vector before that runs.
 *
 *     as_kernel [OPTIONS] FLAGS INTERPRETER PROGRAM ARGV0 [ARGS]
 *
 * FLAGS are the rule's. F always holds, and C stands for a set-user-ID program.
 *   -r DIR   Make DIR the root, after opening the interpreter.
 *   -p       PROGRAM is deleted once it is open.
 *   -m       PROGRAM is copied to a memfd, which is executed as by fexecve.
 *   -u       PROGRAM is made unreadable once it is open, and root becomes the user nobody.
 *   -s       The first of ARGS is a script, which is what was executed.
 */
#define _GNU_SOURCE

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOBODY = 65534,
    STACK_START_FIELD = 28, /* Of /proc/PID/stat. */
};

static void must(bool has_worked, const char *what)
{
    if (!has_worked)
        err(90, "%s", what);
}

static long peek(pid_t child, long *address)
{
    return ptrace(PTRACE_PEEKDATA, child, address, NULL);
}

static void poke(pid_t child, long *address, long value)
{
    must(ptrace(PTRACE_POKEDATA, child, address, value) == 0, "ptrace");
}

/* Where argc is. */
static long *stack_of(pid_t child)
{
    char path[PATH_MAX], word[PATH_MAX];

    snprintf(path, sizeof path, "/proc/%d/stat", child);
    FILE *status = fopen(path, "r");
    for (int field = 1; field <= STACK_START_FIELD; field++)
        must(status && fscanf(status, "%s", word) == 1, path);
    fclose(status);
    return (long *)strtoul(word, NULL, 10);
}

/* AT_EXECFD takes the place of AT_CLKTCK, which nothing needs. */
static void edit_vector(pid_t child, const char *flags, int program, int executed_index)
{
    long *stack = stack_of(child), *arguments = stack + 1, *entry = arguments + peek(child, stack) + 1;

    while (peek(child, entry++) != 0)
        continue;
    for (long type; (type = peek(child, entry)) != AT_NULL; entry += 2) {
        if ((type == AT_FLAGS && strchr(flags, 'P')) || (type == AT_SECURE && strchr(flags, 'C')))
            poke(child, entry + 1, 1);
        if (type == AT_EXECFN)
            poke(child, entry + 1, peek(child, arguments + executed_index));
        if (type == AT_CLKTCK && program >= 0) {
            poke(child, entry, AT_EXECFD);
            poke(child, entry + 1, program);
        }
    }
}

/* Gives the memfd's name. Its descriptor stays open, or the kernel would refuse. */
static char *copy_to_memory(const char *path, int *program)
{
    int copy = memfd_create("copy", 0);
    char *name;

    must(sendfile(copy, *program, NULL, INT_MAX) > 0, path);
    must(dup2(copy, *program) >= 0 && asprintf(&name, "/dev/fd/%d", copy) > 0, "memfd");
    return name;
}

int main(int argc, char **argv)
{
    const char *root = NULL;
    bool given[UCHAR_MAX] = { false };

    for (int option; (option = getopt(argc, argv, "+r:pmus")) != -1;) {
        given[option] = true;
        root = option == 'r' ? optarg : root;
    }

    const char *flags = argv[optind];
    char **words = argv + optind + 1, *path = words[1];
    int opened = open(words[0], O_PATH), interpreter = fcntl(opened, F_DUPFD_CLOEXEC, 100);
    must(interpreter >= 0 && close(opened) == 0, words[0]);
    must(!root || chdir(root) == 0, root);

    int program = -1;
    if (strchr(flags, 'O')) {
        program = open(root ? path + 1 : path, O_RDONLY);
        must(program >= 0 && (!given['p'] || unlink(path) == 0) && (!given['u'] || chmod(path, 0111) == 0), path);
    }
    if (given['m'])
        words[1] = copy_to_memory(path, &program);

    /* A link's name can stand for P, as for a kernel before 5.12. */
    bool preserves_argv0 = strchr(flags, 'P') || strstr(words[0], "-binfmt-P");
    if (!preserves_argv0)
        memmove(words + 2, words + 3, (argv + argc - words - 2) * sizeof *words);

    pid_t child = fork();
    if (child == 0) {
        must(!root || chroot(".") == 0, "chroot");
        must(!given['u'] || geteuid() != 0 || setuid(NOBODY) == 0, "setuid");
        must(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0, "ptrace");
        fexecve(interpreter, words, environ);
        must(false, words[0]);
    }

    int status;
    must(waitpid(child, &status, 0) == child && WIFSTOPPED(status), "the interpreter did not start");
    edit_vector(child, flags, program, given['s'] ? 2 + preserves_argv0 : 1);
    must(ptrace(PTRACE_DETACH, child, NULL, NULL) == 0 && waitpid(child, &status, 0) == child, "wait");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
