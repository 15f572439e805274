/* Memory, /proc and code that is written at run time. It also runs on the host's own Linux, to check the checks. */
#include "../../common/check.h"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    READ_WRITE = PROT_READ | PROT_WRITE,
    ZEROS = MAP_PRIVATE | MAP_ANONYMOUS,
};

static char text[1 << 16];

static int read_text(const char *path)
{
    int fd = open(path, O_RDONLY), size = 0;
    for (int count; (count = read(fd, text + size, 100)) > 0;)
        size += count;
    text[size] = '\0';
    close(fd);
    return size;
}

static long number_after(const char *path, const char *label)
{
    read_text(path);
    const char *line = strstr(text, label);
    return line ? strtol(line + strlen(label), NULL, 10) : -1;
}

/* What follows the addresses in the line of /proc/self/maps that holds this one. */
static const char *mapping_of(const void *address)
{
    read_text("/proc/self/maps");
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        unsigned long start, end;
        if (sscanf(line, "%lx-%lx", &start, &end) == 2 && start <= (uintptr_t)address && (uintptr_t)address < end)
            return strchr(line, ' ') + 1;
    }
    return "";
}

static void check_remapping(void)
{
    char *pages = mmap(NULL, 4 * PAGE, READ_WRITE, ZEROS, -1, 0);
    pages[0] = 1;
    CHECK(mprotect(pages + 3 * PAGE, PAGE, PROT_NONE) == 0);
    CHECK(mremap(pages, 3 * PAGE, PAGE, 0) == pages && !*mapping_of(pages + PAGE));
    CHECK(mremap(pages, PAGE, 2 * PAGE, 0) == pages && pages[PAGE] == 0);
    CHECK_FAILS(mremap(pages, 2 * PAGE, 8 * PAGE, 0), ENOMEM);
    CHECK_FAILS(mremap(pages, 2 * PAGE, 8 * PAGE, MREMAP_FIXED, pages + 64 * PAGE), EINVAL);
    CHECK_FAILS(mremap(pages + 2 * PAGE, PAGE, 2 * PAGE, MREMAP_MAYMOVE), EFAULT);

    char *moved = mremap(pages, 2 * PAGE, 8 * PAGE, MREMAP_MAYMOVE);
    CHECK(moved != pages && moved[0] == 1 && moved[7 * PAGE] == 0 && !*mapping_of(pages));
    char *copy = mremap(moved, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    CHECK(copy != MAP_FAILED && copy[0] == 1 && moved[0] == 0);
    CHECK(mremap(copy, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, moved) == moved && moved[0] == 1);
    CHECK_FAILS(mmap(moved, PAGE, READ_WRITE, ZEROS | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);
    CHECK(madvise(moved, PAGE, MADV_DONTNEED) == 0 && moved[0] == 0);
    CHECK(madvise(moved, PAGE, MADV_POPULATE_WRITE) == 0);
    CHECK_FAILS(madvise(pages + 3 * PAGE, PAGE, MADV_POPULATE_READ), EINVAL);
}

static void check_file_mappings(void)
{
    int fd = open("mapped", O_RDWR | O_CREAT, 0600);
    CHECK(ftruncate(fd, 8 * PAGE) == 0 && pwrite(fd, "x", 1, 5 * PAGE) == 1);
    char *file = mmap(NULL, 3 * PAGE, READ_WRITE, MAP_SHARED, fd, PAGE);
    CHECK(munmap(file + PAGE, PAGE) == 0);
    CHECK(strncmp(mapping_of(file + 2 * PAGE), "rw-s 00003000", 13) == 0 && strstr(mapping_of(file), "/mapped"));
    file = mremap(file + 2 * PAGE, PAGE, 4 * PAGE, MREMAP_MAYMOVE);
    CHECK(file[2 * PAGE] == 'x' && strncmp(mapping_of(file + 3 * PAGE), "rw-s 00003000", 13) == 0);
    CHECK_FAILS(madvise(file, PAGE, MADV_WIPEONFORK), EINVAL);
    CHECK_FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("mapped", O_PATH), 0), EBADF);
    CHECK_FAILS(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, open("mapped", O_RDONLY), 0), EACCES);

    char *shared = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shared[0] = 1;
    CHECK(madvise(shared, PAGE, MADV_DONTNEED) == 0 && shared[0] == 1);
    CHECK(madvise(shared, PAGE, MADV_REMOVE) == 0 && shared[0] == 0);
}

static void check_limit(int resource, int protection, int allowed_protection)
{
    struct rlimit old, low;
    getrlimit(resource, &old);
    low = (struct rlimit){ 256 << 20, old.rlim_max };
    CHECK(setrlimit(resource, &low) == 0);
    CHECK_FAILS(mmap(NULL, 256 << 20, protection, ZEROS, -1, 0), ENOMEM);
    CHECK_FAILS(sbrk(256 << 20), ENOMEM);
    void *small = mmap(NULL, 128 << 20, protection, ZEROS, -1, 0);
    CHECK_FAILS(mremap(small, 128 << 20, 256 << 20, MREMAP_MAYMOVE), ENOMEM);
    CHECK(munmap(small, 128 << 20) == 0);
    if (allowed_protection)
        CHECK(munmap(mmap(NULL, 256 << 20, allowed_protection, ZEROS, -1, 0), 256 << 20) == 0);
    setrlimit(resource, &old);
}

static int count_entries(const char *path)
{
    struct dirent **entries;
    return scandir(path, &entries, NULL, NULL) - 2;
}

static void check_process_files(char **argv)
{
    char path[64];
    CHECK(read_text("/proc/self/cmdline") == (int)strlen(argv[0]) + 1 && strcmp(text, argv[0]) == 0);
    CHECK(read_text("/proc/self/environ") > 0 && strcmp(text, environ[0]) == 0);
    CHECK(number_after("/proc/self/stat", "") == getpid() && number_after("/proc/self/stat", ") R ") == getppid());
    CHECK(number_after("/proc/thread-self/status", "\nPid:") == gettid());
    CHECK(number_after("/proc/self/status", "\nThreads:") == 1 && count_entries("/proc/self/task") == 1);
    CHECK(number_after("/proc/self/statm", "") * 4 == number_after("/proc/self/status", "VmSize:"));
    CHECK(strstr(mapping_of(path), "[stack]") && strstr(mapping_of(malloc(1)), "[heap]"));
    CHECK(strncmp(mapping_of(__builtin_return_address(0)), "r-xp", 4) == 0);

    static ElfW(auxv_t) vector[64];
    memcpy(vector, text, read_text("/proc/self/auxv"));
    ElfW(auxv_t) *entry = vector;
    while (entry->a_type != AT_NULL && entry->a_type != AT_BASE)
        entry++;
    CHECK(entry->a_un.a_val == getauxval(AT_BASE) && strstr(mapping_of((void *)getauxval(AT_BASE)), "/ld"));

    int before = count_entries("/proc/self/fd"), memory = memfd_create("test", 0);
    CHECK(count_entries("/dev/fd") == before + 1 && write(memory, "bytes", 5) == 5);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), memory);
    CHECK(read_text(path) == 5);

    snprintf(path, sizeof path, "/proc/self/task/%d/comm", gettid());
    CHECK(write(open(path, O_WRONLY), "a name that is too long", 23) == 23);
    CHECK(pthread_getname_np(pthread_self(), text, 16) == 0 && strcmp(text, "a name that is ") == 0);

    /* The C library finds the first thread's stack in the maps. */
    pthread_attr_t attributes;
    void *stack;
    size_t size;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    CHECK(pthread_attr_getstack(&attributes, &stack, &size) == 0 && (size_t)(path - (char *)stack) < size);
}

static void check_system_files(void)
{
    struct sysinfo machine;
    sysinfo(&machine);
    CHECK(number_after("/proc/meminfo", "MemTotal:") == (long)((uint64_t)machine.totalram * machine.mem_unit >> 10));

    long processors = 0;
    read_text("/proc/cpuinfo");
    for (const char *rest = text; (rest = strstr(rest, "processor\t:")); rest++)
        processors++;
    CHECK(processors == sysconf(_SC_NPROCESSORS_ONLN));
    CHECK(number_after("/sys/devices/system/cpu/online", "0-") == processors - 1);

    int directory = open("/proc/self", O_RDONLY | O_DIRECTORY), fd = openat(directory, "../self/statm", O_RDONLY);
    char first[32] = "", second[32] = "";
    CHECK(read(fd, first, 8) == 8 && mmap(NULL, PAGE, PROT_NONE, ZEROS, -1, 0) != MAP_FAILED);
    CHECK(pread(fd, second, 8, 0) == 8 && atol(second) == atol(first) + 1);
    CHECK_FAILS(read(directory, first, 1), EISDIR);
}

#ifdef SYS_getdents
static void check_old_listing(void)
{
    struct {
        unsigned long inode, next;
        unsigned short size;
        char name[256];
    } entry;
    struct stat status;
    int size = syscall(SYS_getdents, open("/proc/self/task", O_RDONLY), &entry, 4 * sizeof(long));
    CHECK(size == entry.size && strcmp(entry.name, ".") == 0 && ((char *)&entry)[size - 1] == DT_DIR);
    CHECK(stat("/proc/self/task", &status) == 0 && status.st_ino == entry.inode);
}
#endif

__attribute__((noipa)) static int apply(int (*function)(int), int argument)
{
    return function(argument);
}

/* GCC writes each one's trampoline at the same place on the stack. */
__attribute__((noipa)) static int use_nested_function(int factor, int is_sum)
{
    int add(int n)
    {
        return n + factor;
    }
    int multiply(int n)
    {
        return n * factor;
    }
    return apply(is_sum ? add : multiply, 10);
}

int main(int argc, char **argv)
{
    (void)argc;
    check_remapping();
    check_file_mappings();
    check_limit(RLIMIT_AS, PROT_NONE, 0);
    check_limit(RLIMIT_DATA, READ_WRITE, PROT_READ);
    check_process_files(argv);
    check_system_files();
#ifdef SYS_getdents
    check_old_listing();
#endif
    for (int i = 0; i < 200; i++)
        CHECK(use_nested_function(i, 1) == 10 + i && use_nested_function(i, 0) == 10 * i);
    return failures;
}
