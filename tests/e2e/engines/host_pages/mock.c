/*
 * A library for LD_PRELOAD that makes the host seem to have pages of HOST_PAGE bytes. It is stricter than a kernel: a
 * call that such a kernel would refuse for its alignment aborts, so that no caller can overlook the error.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    REAL_PAGE = 4096,
    ZEROS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
};

/* The guest must get the same environment as without the mock. */
__attribute__((constructor)) static void hide(void)
{
    unsetenv("LD_PRELOAD");
}

int getpagesize(void)
{
    return HOST_PAGE;
}

long sysconf(int name)
{
    long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_PAGESIZE ? HOST_PAGE : real(name);
}

unsigned long getauxval(unsigned long type)
{
    unsigned long (*real)(unsigned long) = dlsym(RTLD_NEXT, "getauxval");
    return type == AT_PAGESZ ? HOST_PAGE : real(type);
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void require_aligned(const char *call, uintptr_t number)
{
    if (number % HOST_PAGE != 0) {
        dprintf(STDERR_FILENO, "mock: %s with %#lx, which is no multiple of %d\n", call, number, HOST_PAGE);
        abort();
    }
}

/* Reserves addresses that start on a host page. */
static void *find_room(size_t size)
{
    long start = syscall(SYS_mmap, NULL, size + HOST_PAGE, PROT_NONE, ZEROS, -1, 0);
    if (start == -1)
        return MAP_FAILED;

    long aligned = round_up(start, HOST_PAGE);
    if (aligned > start)
        syscall(SYS_munmap, start, aligned - start);
    syscall(SYS_munmap, aligned + size, start + HOST_PAGE - aligned);
    return (void *)aligned;
}

/*
 * The rest of a file's last host page reads as zeros, where the real kernel raises SIGBUS. Zeros that are mapped there
 * would hide what is appended later, so only a file that nobody may write gets them.
 */
static void pad_last_page(char *mapping, size_t size, int protection, int fd, off_t offset)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || (file.st_mode & 0222) || file.st_size <= offset)
        return;

    size_t start = round_up(file.st_size - offset, REAL_PAGE), end = round_up(start, HOST_PAGE);
    if (start < end && end <= size)
        syscall(SYS_mmap, mapping + start, end - start, protection, ZEROS | MAP_FIXED, -1, 0);
}

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    int is_placed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);

    size = round_up(size, HOST_PAGE);
    require_aligned("mmap", offset | (is_placed ? (uintptr_t)address : 0));
    if (!is_placed && (address = find_room(size)) == MAP_FAILED)
        return MAP_FAILED;

    void *mapping =
        (void *)syscall(SYS_mmap, address, size, protection, flags | (is_placed ? 0 : MAP_FIXED), fd, offset);
    if (mapping == MAP_FAILED && !is_placed)
        syscall(SYS_munmap, address, size);
    if (mapping != MAP_FAILED && !(flags & MAP_ANONYMOUS))
        pad_last_page(mapping, size, protection, fd, offset);
    return mapping;
}

void *mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    return mmap(address, size, protection, flags, fd, offset);
}

void *mremap(void *from, size_t old_size, size_t new_size, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *to = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);

    old_size = round_up(old_size, HOST_PAGE);
    new_size = round_up(new_size, HOST_PAGE);
    require_aligned("mremap", (uintptr_t)from | (uintptr_t)to);
    if ((flags & MREMAP_MAYMOVE) && !to) {
        to = find_room(new_size);
        flags |= MREMAP_FIXED;
    }
    return to == MAP_FAILED ? MAP_FAILED : (void *)syscall(SYS_mremap, from, old_size, new_size, flags, to);
}

static int call_on_pages(const char *name, long number, const void *address, size_t size, int argument)
{
    require_aligned(name, (uintptr_t)address);
    return syscall(number, address, round_up(size, HOST_PAGE), argument);
}

int munmap(void *address, size_t size)
{
    return call_on_pages("munmap", SYS_munmap, address, size, 0);
}

int mprotect(void *address, size_t size, int protection)
{
    return call_on_pages("mprotect", SYS_mprotect, address, size, protection);
}

int madvise(void *address, size_t size, int advice)
{
    return call_on_pages("madvise", SYS_madvise, address, size, advice);
}

int msync(void *address, size_t size, int flags)
{
    return call_on_pages("msync", SYS_msync, address, size, flags);
}
