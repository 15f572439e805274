/* Each scene walks pages that nothing has touched, so that every line misses and every page faults. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "walk.h"

enum {
    SIDE = 256,
    THREADS = 3,
};

int by_rows[SIDE][SIDE] PAGE_ALIGNED, by_columns[SIDE][SIDE] PAGE_ALIGNED;
char mangled[5 * PAGE] __asm__("_ZN5space5tableE") PAGE_ALIGNED;
static char twin[2 * PAGE] PAGE_ALIGNED;
__thread char per_thread[16 * PAGE] __attribute__((aligned(LINE)));

void walk_other_twin(void);

static char *next_page(void *address)
{
    return (char *)address + (PAGE - (uintptr_t)address % PAGE);
}

static char *map_zeros(void *address, size_t pages)
{
    return mmap(address, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0),
                -1, 0);
}

/* Pushes all else out of the first cache. It is not counted. */
static void empty_cache(void)
{
    static volatile char filler[16 * PAGE];

    for (size_t i = 0; i < sizeof filler; i += LINE)
        filler[i]++;
}

static void walk_arrays(void)
{
    const char *columns = (char *)by_columns;

    walk((char *)by_rows, (char *)by_rows + sizeof by_rows, sizeof(int));
    for (size_t column = 0; column < SIDE; column++)
        walk(columns + column * sizeof(int), columns + sizeof by_columns, sizeof by_columns[0]);
}

/* The pages lie at the far end of the buffer, below all that earlier calls have touched. */
__attribute__((noipa)) static void walk_stack(void)
{
    char buffer[40 * PAGE];

    walk_pages(next_page(buffer) + PAGE, 20);
}

static void walk_file(void *address, const char *path, size_t pages)
{
    char *start = mmap(address, pages * PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED, open(path, O_RDONLY), 0);

    empty_cache();
    walk_pages(start, pages);
    munmap(start, pages * PAGE);
}

static void every_kind(char **arguments)
{
    char *place = map_zeros(NULL, 16);

    walk_arrays();
    walk_pages(mangled, 5);
    walk_pages(twin, 2);
    walk_other_twin();
    walk_stack();
    walk_pages(next_page(malloc(12 * PAGE)), 10);  /* From brk. */
    walk_pages(next_page(malloc(200 * PAGE)), 30); /* From mmap. */
    walk_file(place, "first.bin", 7);
    walk_file(place, "second.bin", 9);
}

static void *in_thread(void *unused)
{
    walk_stack();
    empty_cache();
    walk_pages(per_thread, 16);
    return NULL;
}

static void threads(char **arguments)
{
    pthread_t started[THREADS];

    for (int i = 0; i < THREADS; i++)
        pthread_create(&started[i], NULL, in_thread, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(started[i], NULL);
    in_thread(NULL);
}

static int in_bare_thread(void *is_done)
{
    walk_stack();
    *(volatile int *)is_done = 1;
    return 0;
}

/*
 * Starts a thread as musl does: on a mapping that has a guard page and was not made with MAP_STACK, and with a thread
 * pointer above its stack.
 */
static void guarded_stack(char **arguments)
{
    int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SETTLS;
    static volatile int is_done;
    char *stack = map_zeros(NULL, 96);

    mprotect(stack, PAGE, PROT_NONE);
    clone(in_bare_thread, stack + 64 * PAGE, flags, (void *)&is_done, NULL, stack + 64 * PAGE, NULL);
    while (!is_done)
        sched_yield();
}

/* A forked child walks 5 pages of an array, and then executes this program, which walks 2 of another. */
static void processes(char **arguments)
{
    if (arguments[0]) {
        walk_pages(twin, 2);
    } else if (fork() == 0) {
        walk_pages(mangled, 5);
        execl("/proc/self/exe", "scenes", "processes", "executed", NULL);
    } else {
        wait(NULL);
        empty_cache();
        walk_pages(mangled, 3);
    }
}

/* Empties the file that the argument names, which is the program's own, before anything is counted. */
static void overwritten(char **arguments)
{
    if (truncate(arguments[0], 0) == 0)
        walk_pages(mangled, 5);
}

#ifdef DYNAMIC
/* Loads each library in turn at the same address, and walks one more page of each. */
static void libraries(char **arguments)
{
    for (int i = 0; arguments[i]; i++) {
        void *library = dlopen(arguments[i], RTLD_NOW);
        char *table = ((char *(*)(void))dlsym(library, "find_table"))();

        printf("%p\n", table);
        empty_cache();
        walk_pages(table, 4 + i);
        dlclose(library);
    }
}
#endif

/* Walks 10 fresh pages, does to them what the argument says, and walks them again. */
static void again(char **arguments)
{
    char *pages = strcmp(arguments[0], "brk") == 0 ? next_page(sbrk(12 * PAGE)) : map_zeros(NULL, 20);

    walk_pages(pages, 10);
    if (strcmp(arguments[0], "munmap") == 0) {
        munmap(pages, 10 * PAGE);
        map_zeros(pages, 10);
    } else if (strcmp(arguments[0], "mmap") == 0) {
        map_zeros(pages, 6);
    } else if (strcmp(arguments[0], "madvise") == 0) {
        madvise(pages + PAGE, 4 * PAGE, MADV_DONTNEED);
    } else if (strcmp(arguments[0], "mprotect") == 0) {
        mprotect(pages, 10 * PAGE, PROT_READ);
    } else if (strcmp(arguments[0], "mremap") == 0) {
        mremap(pages, 3 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    } else if (strcmp(arguments[0], "move") == 0) {
        pages = mremap(pages, 8 * PAGE, 100 * PAGE, MREMAP_MAYMOVE);
    } else if (strcmp(arguments[0], "brk") == 0) {
        brk(pages + 8 * PAGE);
        brk(pages + 10 * PAGE);
    }
    walk_pages(pages, 10);
}

static long faults_in_stat(void)
{
    static char text[1024];
    int fd = open("/proc/self/stat", O_RDONLY);
    long faults = -1;

    read(fd, text, sizeof text - 1);
    close(fd);
    sscanf(strrchr(text, ')'), ") %*c %*d %*d %*d %*d %*d %*u %ld", &faults);
    return faults;
}

static long milliseconds(struct timeval time)
{
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

/*
 * Prints what 100 fresh pages add to ru_minflt, to the milliseconds of system time and to the faults in /proc. It does
 * so twice, since the first round also faults in its own code. Then it prints the faults of a child that walks 1,000.
 */
static void usage(char **arguments)
{
    struct rusage before, after;

    for (int round = 0; round < 2; round++) {
        char *pages = map_zeros(NULL, 100);
        long in_stat = faults_in_stat();

        getrusage(RUSAGE_SELF, &before);
        walk_pages(pages, 100);
        getrusage(RUSAGE_SELF, &after);
        in_stat = faults_in_stat() - in_stat;
        printf("%ld %ld %ld\n", after.ru_minflt - before.ru_minflt,
               milliseconds(after.ru_stime) - milliseconds(before.ru_stime), in_stat);
    }
    if (fork() == 0) {
        walk_pages(map_zeros(NULL, 1000), 1000);
        _exit(0);
    }
    wait(NULL);
    getrusage(RUSAGE_CHILDREN, &after);
    printf("%ld\n", after.ru_minflt);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(char **arguments);
    } scenes[] = {
        { "every_kind", every_kind },   { "threads", threads }, { "guarded_stack", guarded_stack },
        { "processes", processes },     { "again", again },     { "usage", usage },
        { "overwritten", overwritten },
#ifdef DYNAMIC
        { "libraries", libraries },
#endif
    };

    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        if (strcmp(words[1], scenes[i].name) == 0) {
            scenes[i].run(words + 2);
            return 0;
        }
    }
    return 1;
}
