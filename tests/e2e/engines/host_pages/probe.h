/* Tries loads and stores, and says which signal each raised and at what address. */
#pragma once

#include "../../common/check.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    LARGEST_HOST_PAGE = 16 * PAGE,
    READ_WRITE = PROT_READ | PROT_WRITE,
    ZEROS = MAP_PRIVATE | MAP_ANONYMOUS,
};

static sigjmp_buf after_fault;
static siginfo_t last_fault;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    last_fault = *info;
    siglongjmp(after_fault, 1);
}

static void catch_faults(void)
{
    struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

/* Gives the byte, or minus the signal. */
static int load(const char *address)
{
    return sigsetjmp(after_fault, 1) ? -last_fault.si_signo : *(const volatile unsigned char *)address;
}

/* Gives 0, or minus the signal. */
static int store(char *address, char value)
{
    if (sigsetjmp(after_fault, 1))
        return -last_fault.si_signo;
    *(volatile char *)address = value;
    return 0;
}

/* Free addresses that start on a page of any host, so that a test knows which of its pages have one in common. */
static char *free_pages(size_t count)
{
    size_t size = count * PAGE + LARGEST_HOST_PAGE;
    char *room = mmap(NULL, size, PROT_NONE, ZEROS, -1, 0);

    munmap(room, size);
    return room + -(uintptr_t)room % LARGEST_HOST_PAGE;
}

/* Makes a file whose first page is full of 'a', its second of 'b', and so on. */
static int lettered_file(const char *name, size_t size, mode_t mode)
{
    char page[PAGE];

    unlink(name);
    int fd = open(name, O_RDWR | O_CREAT, mode);
    for (size_t done = 0; done < size; done += PAGE)
        write(fd, memset(page, 'a' + done / PAGE, PAGE), size - done < PAGE ? size - done : PAGE);
    return fd;
}

static int child_succeeds(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}
