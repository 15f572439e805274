/* Usage: churn MODE COUNT. Each mode does one thing COUNT times, and prints a sum that shows it was done. */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_AND_WRITE = PROT_READ | PROT_WRITE,
    PAGE_SIZE = 4096,
    BUFFER_SIZE = 64 << 10,
    HEAP_BLOCK_SIZE = 1 << 20,
    LARGE_SIZE = 200 << 20,
    STACK_SIZE = 128 << 10,
    ROUNDS = 10,
    CODE_SLOT_SIZE = 64,
    CALLS_PER_FUNCTION = 100,
};

static void require(bool is_done, const char *what)
{
    if (!is_done) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static char *map(size_t size, int protection)
{
    char *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "mmap");
    return memory;
}

/* ---- Threads ---- */

struct worker {
    pthread_t thread;
    long number, rounds;
};

static pthread_barrier_t barrier;

static void *meet(void *argument)
{
    for (struct worker *worker = argument; worker->rounds < ROUNDS; worker->rounds++)
        pthread_barrier_wait(&barrier);
    return NULL;
}

static void *nap(void *argument)
{
    pthread_barrier_wait(&barrier);
    for (struct worker *worker = argument; worker->rounds < ROUNDS; worker->rounds++)
        usleep(100 + worker->number % 1000);
    return NULL;
}

static long run_together(long count, void *(*work)(void *))
{
    struct worker *workers = calloc(count, sizeof *workers);
    pthread_attr_t attributes;
    long rounds = 0;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_barrier_init(&barrier, NULL, count);
    for (long i = 0; i < count; i++) {
        workers[i].number = i;
        require(pthread_create(&workers[i].thread, &attributes, work, &workers[i]) == 0, "pthread_create");
    }
    for (long i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        rounds += workers[i].rounds;
    }
    pthread_barrier_destroy(&barrier);
    free(workers);
    return rounds;
}

static long threads_in_turn(long count)
{
    long rounds = 0;
    for (long i = 0; i < count; i++)
        rounds += run_together(1, meet);
    return rounds;
}

static long threads_at_a_barrier(long count)
{
    return run_together(count, meet);
}

static long sleeping_threads(long count)
{
    return run_together(count, nap);
}

static void *yield(void *count)
{
    for (long i = 0; i < *(long *)count; i++)
        sched_yield();
    return NULL;
}

static long thread_switches(long count)
{
    pthread_t other;
    require(pthread_create(&other, NULL, yield, &count) == 0, "pthread_create");
    yield(&count);
    pthread_join(other, NULL);
    return count;
}

/* ---- Processes ---- */

static bool is_new_child(void)
{
    pid_t id = fork();
    require(id >= 0, "fork");
    return id == 0;
}

static long sum_of_statuses(void)
{
    long sum = 0;
    for (int status; wait(&status) > 0;)
        sum += WEXITSTATUS(status);
    return sum;
}

static long forks_in_turn(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++) {
        if (is_new_child())
            _exit((int)(i % 256));
        sum += sum_of_statuses();
    }
    return sum;
}

static long children_at_once(long count)
{
    int ends[2];

    require(pipe(ends) == 0, "pipe");
    for (long i = 0; i < count; i++) {
        if (is_new_child()) {
            char byte;
            close(ends[1]);
            _exit(read(ends[0], &byte, 1) == 0);
        }
    }
    close(ends[1]);
    return sum_of_statuses();
}

static long children_of_a_large_parent(long count)
{
    memset(map(LARGE_SIZE, READ_AND_WRITE), 1, LARGE_SIZE);
    return children_at_once(count);
}

/* ---- Memory ---- */

static long mappings_in_turn(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++) {
        volatile char *buffer = map(BUFFER_SIZE, READ_AND_WRITE);
        sum += ++buffer[0];
        munmap((void *)buffer, BUFFER_SIZE);
    }
    return sum;
}

/* Neighbours differ in access, so that they stay separate mappings. */
static long mappings_at_once(long count)
{
    for (long i = 0; i < count; i++)
        map(PAGE_SIZE, i % 2 ? READ_AND_WRITE : PROT_READ);
    return count;
}

static long mappings_among_many(long count)
{
    return mappings_at_once(count) + mappings_in_turn(count);
}

static long changes_of_access(long count)
{
    char *page = map(PAGE_SIZE, READ_AND_WRITE);
    for (long i = 0; i < count; i++) {
        require(mprotect(page, PAGE_SIZE, PROT_READ) == 0 && mprotect(page, PAGE_SIZE, READ_AND_WRITE) == 0,
                "mprotect");
        ++*(long *)page;
    }
    return *(long *)page;
}

static long heap_blocks(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++) {
        volatile char *block = map(HEAP_BLOCK_SIZE, READ_AND_WRITE);
        for (size_t offset = 0; offset < HEAP_BLOCK_SIZE; offset += PAGE_SIZE)
            sum += block[offset] = 1;
    }
    return sum;
}

/* ---- Generated code ---- */

/* A function that returns a number below 256. */
static void write_function(uint32_t *code, uint32_t result)
{
#if defined(__aarch64__)
    code[0] = 0x52800000 | result << 5; /* mov w0, #result */
    code[1] = 0xd65f03c0;               /* ret */
#elif defined(__arm__)
    code[0] = 0xe3a00000 | result; /* mov r0, #result */
    code[1] = 0xe12fff1e;          /* bx lr */
#else
    code[0] = 0x38600000 | result; /* li r3, result */
    code[1] = 0x4e800020;          /* blr */
#endif
    __builtin___clear_cache((char *)code, (char *)(code + 2));
#if defined(__powerpc__) /* GCC's built-in does nothing there. */
    __asm__ volatile("dcbst 0, %0; sync; icbi 0, %0; isync" : : "r"(code) : "memory");
#endif
}

static long call_function(void *code)
{
#if defined(__powerpc64__) && _CALL_ELF == 1
    static void *volatile descriptor[3];
    descriptor[0] = code;
    code = (void *)descriptor;
#endif
    int (*function)(void);
    long sum = 0;

    memcpy(&function, &code, sizeof function);
    for (int call = 0; call < CALLS_PER_FUNCTION; call++)
        sum += function();
    return sum;
}

static long generate_functions(long count, size_t stride, bool is_never_both)
{
    char *area = map(count * stride + PAGE_SIZE, is_never_both ? PROT_NONE : READ_AND_WRITE | PROT_EXEC);
    long sum = 0;

    for (long i = 0; i < count; i++) {
        char *code = area + i * stride, *page = area + i * stride / PAGE_SIZE * PAGE_SIZE;
        if (is_never_both)
            require(mprotect(page, PAGE_SIZE, READ_AND_WRITE) == 0, "mprotect");
        write_function((uint32_t *)code, i % 256);
        if (is_never_both)
            require(mprotect(page, PAGE_SIZE, PROT_READ | PROT_EXEC) == 0, "mprotect");
        sum += call_function(code);
    }
    return sum;
}

static long rewritten_function(long count)
{
    return generate_functions(count, 0, false);
}

static long new_functions(long count)
{
    return generate_functions(count, CODE_SLOT_SIZE, false);
}

static long new_protected_functions(long count)
{
    return generate_functions(count, CODE_SLOT_SIZE, true);
}

/* ---- Other system calls ---- */

static long empty_calls(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += getppid() > 0;
    return sum;
}

static volatile sig_atomic_t signals_taken;

static void take_signal(int number)
{
    signals_taken += number == SIGUSR1;
}

static long signals(long count)
{
    sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = take_signal }, NULL);
    for (long i = 0; i < count; i++)
        raise(SIGUSR1);
    return signals_taken;
}

static long one_byte_transfers(long count)
{
    int from = open("/dev/zero", O_RDONLY), to = open("/dev/null", O_WRONLY);
    long sum = 0;
    char byte;

    for (long i = 0; i < count; i++)
        sum += read(from, &byte, 1) + write(to, &byte, 1);
    return sum;
}

static long files_in_a_directory(long count)
{
    long sum = 0;

    require(mkdir("files", S_IRWXU) == 0, "mkdir");
    for (long i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "files/%ld", i);
        require(close(creat(name, S_IRUSR)) == 0, name);
    }
    DIR *directory = opendir("files");
    require(directory != NULL, "opendir");
    for (struct dirent *entry; (entry = readdir(directory));)
        sum += unlinkat(dirfd(directory), entry->d_name, 0) == 0;
    closedir(directory);
    require(rmdir("files") == 0, "rmdir");
    return sum;
}

static const struct {
    const char *name;
    long (*run)(long count);
} modes[] = {
    { "threads", threads_in_turn },
    { "barrier", threads_at_a_barrier },
    { "sleepers", sleeping_threads },
    { "switches", thread_switches },
    { "forks", forks_in_turn },
    { "children", children_at_once },
    { "prefork", children_of_a_large_parent },
    { "mmap", mappings_in_turn },
    { "mappings", mappings_at_once },
    { "crowded-mmap", mappings_among_many },
    { "mprotect", changes_of_access },
    { "heap", heap_blocks },
    { "rewrite", rewritten_function },
    { "jit", new_functions },
    { "jit-wx", new_protected_functions },
    { "syscalls", empty_calls },
    { "signals", signals },
    { "bytes", one_byte_transfers },
    { "files", files_in_a_directory },
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof modes / sizeof modes[0]; i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            printf("%ld\n", modes[i].run(strtol(argv[2], NULL, 10)));
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: churn MODE COUNT\n", stderr);
    return EXIT_FAILURE;
}
