/* What the guests here share. They work with any size of page, and on the host's own Linux, to check the checks. */
#pragma once

#include "../common/check.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE ((long)getpagesize())
#define PAGE_KB (PAGE / 1024)
#define READ_WRITE (PROT_READ | PROT_WRITE)

static inline char *map_at(void *address, size_t size, int protection, int flags)
{
    return mmap(address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

/* Writable pages between two that are not, so that they are a mapping of their own. */
static inline char *map_apart(size_t size)
{
    char *pages = map_at(NULL, size + 2 * PAGE, PROT_NONE, 0) + PAGE;
    CHECK(mprotect(pages, size, READ_WRITE) == 0);
    return pages;
}

/* The first line with the label in a file of /proc, and if there is an address, among those of its mapping. */
static inline const char *find_line(const char *path, const void *address, const char *label)
{
    static char line[512];
    unsigned long start, end;
    int is_inside = !address, is_found = 0;
    FILE *in = fopen(path, "r");

    while (!is_found && fgets(line, sizeof line, in)) {
        if (address && sscanf(line, "%lx-%lx", &start, &end) == 2)
            is_inside = start <= (unsigned long)address && (unsigned long)address < end;
        is_found = is_inside && strncmp(line, label, strlen(label)) == 0;
    }
    fclose(in);
    return is_found ? line + strlen(label) : "-1";
}

static inline long smaps_figure(const void *address, const char *label)
{
    return atol(find_line("/proc/self/smaps", address, label));
}

static inline long status_figure(const char *label)
{
    return atol(find_line("/proc/self/status", NULL, label));
}

static sigjmp_buf after_fault;

static inline void leave_fault(int signal)
{
    siglongjmp(after_fault, signal);
}

/* The signal that reading the address raises, or 0. */
static inline int signal_of_reading(const volatile char *address)
{
    signal(SIGSEGV, leave_fault);
    signal(SIGBUS, leave_fault);

    int raised = sigsetjmp(after_fault, 1);
    if (raised == 0)
        (void)*address;
    signal(SIGSEGV, SIG_DFL);
    signal(SIGBUS, SIG_DFL);
    return raised;
}

static inline void await_success(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
