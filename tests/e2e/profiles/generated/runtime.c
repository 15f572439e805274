/*
 * A runtime that generates counting loops, and names them as the first argument says. A loop runs two instructions a
 * round, so each function's share is known. The files of names go to the working directory.
 */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CALLS = 3000,
    SLOT_SIZE = 256,
    PADDING = 8,
    PAGE_SIZE = 65536
};

/* LOOP counts the first argument down and returns. FILLER(n) does no harm, and differs with n. */
#if defined __powerpc__
static const uint32_t LOOP[] = { 0x3463ffff /* addic. r3,r3,-1 */, 0x4082fffc /* bne */, 0x4e800020 /* blr */ };
#define FILLER(n) (0x38800000 | (n)) /* li r4,n */
#elif defined __aarch64__
static const uint32_t LOOP[] = { 0x71000400 /* subs w0,w0,1 */, 0x54ffffe1 /* b.ne */, 0xd65f03c0 /* ret */ };
#define FILLER(n) (0x52800001 | (n) << 5) /* mov w1,n */
#else
static const uint32_t LOOP[] = { 0xe2500001 /* subs r0,r0,1 */, 0x1afffffd /* bne */, 0xe12fff1e /* bx lr */ };
#define FILLER(n) (0xe3a01000 | (n)) /* mov r1,n */
#endif

enum {
    CODE_SIZE = 4 * PADDING + sizeof LOOP
};

static char *code;
static FILE *names;

/* GCC's builtin does nothing on PowerPC. */
static void flush(char *start, size_t size)
{
#ifdef __powerpc__
    for (size_t offset = 0; offset < size; offset += 32)
        __asm__ volatile("dcbst 0,%0; sync; icbi 0,%0; isync" : : "r"(start + offset) : "memory");
#else
    __builtin___clear_cache(start, start + size);
#endif
}

static char *generate(int slot, int variant)
{
    char *start = code + slot * SLOT_SIZE;

    for (int i = 0; i < PADDING; i++)
        ((uint32_t *)start)[i] = FILLER(variant);
    memcpy(start + 4 * PADDING, LOOP, sizeof LOOP);
    flush(start, CODE_SIZE);
    return start;
}

static __attribute__((noipa)) void run(const char *entry, int rounds)
{
    for (int i = 0; i < CALLS; i++)
        ((void (*)(int))entry)(rounds);
}

static void open_names(const char *pattern)
{
    char path[40];

    sprintf(path, pattern, getpid());
    names = fopen(path, "w");
}

static void name_in_map(const char *start, const char *name)
{
    fprintf(names, "%lx %x %s\n", (unsigned long)start, CODE_SIZE, name);
}

static void open_dump(void)
{
    uint32_t header[10] = { 0x4a695444, 1, sizeof header, 0, 0, getpid() };

    open_names("jit-%d.dump");
    fwrite(header, sizeof header, 1, names);
}

static void name_in_dump(const char *start, const char *name)
{
    static uint64_t index;
    uint64_t fields[] = { (uintptr_t)start, (uintptr_t)start, CODE_SIZE, index++ };
    uint32_t header[6] = { 0 /* JIT_CODE_LOAD */, sizeof header + sizeof fields + strlen(name) + 1 + CODE_SIZE };

    fwrite(header, sizeof header, 1, names);
    fwrite(fields, sizeof fields, 1, names);
    fwrite(name, strlen(name) + 1, 1, names);
    fwrite(start, CODE_SIZE, 1, names);
}

static void move_in_dump(const char *from, const char *to, uint64_t index)
{
    uint64_t fields[] = { (uintptr_t)to, (uintptr_t)from, (uintptr_t)to, CODE_SIZE, index };
    uint32_t header[6] = { 1 /* JIT_CODE_MOVE */, sizeof header + sizeof fields };

    fwrite(header, sizeof header, 1, names);
    fwrite(fields, sizeof fields, 1, names);
}

static void name_nothing(const char *start, const char *name)
{
}

/* The third takes the place of the first. */
static void run_three(void (*name)(const char *, const char *), const char *when)
{
    static const char *const NAMES[] = { "first", "second", "third" };

    if (strcmp(when, "buffered") != 0)
        setvbuf(names, NULL, _IONBF, 0);
    for (int i = 0; i < 3; i++) {
        char *start = generate(i % 2, i);
        if (strcmp(when, "late") != 0)
            name(start, NAMES[i]);
        run(start, i + 1);
        if (strcmp(when, "late") == 0)
            name(start, NAMES[i]);
    }
}

static void write_untidy_map(void)
{
    unsigned long first = (unsigned long)generate(0, 0), second = (unsigned long)generate(1, 1);

    fprintf(names,
            "\xef\xbb\xbf"
            "0x%016lX\t0X%X  first \r\n\r\n\n",
            first, CODE_SIZE);
    fprintf(names, "no address\n%lx\n%lx 2c\n%lx 0 empty\n%lx -1 negative\n", first, first, first, first);
    fprintf(names, "%lx ffffffffffffffff huge\n1%016lx 2c overflow\n%lx 2cx joined\n", first, first, first);
    fprintf(names, "%lx 2c not_its_symbol\n", (unsigned long)run);
    fprintf(names, "%lx %x a;b \"<c>\\\x1b[0m\r\xff", second, CODE_SIZE);
    fclose(names);
    run((char *)first, 1);
    run((char *)second, 2);
}

static void move_code(void)
{
    name_in_dump(generate(0, 0), "first");
    fflush(names);
    run(code, 1);
    move_in_dump(code, generate(1, 0), 0);
    fflush(names);
    run(code + SLOT_SIZE, 2);
}

/* Parent and child both run the first, and then each has its own code at one address. */
static void fork_and_generate(void)
{
    name_in_map(generate(0, 0), "first");
    fflush(names);

    pid_t child = fork();
    if (child == 0)
        open_names("perf-%d.map");
    else
        wait(NULL);
    name_in_map(generate(1, child ? 1 : 2), child ? "second" : "third");
    fflush(names);
    run(code, 1);
    run(code + SLOT_SIZE, child ? 2 : 3);
}

/* These need no data and no other code, so they run anywhere. */
#define MOVABLE __attribute__((noipa, section("movable"), aligned(16)))
#define TIMES_4(x) x x x x
MOVABLE void small_function(int rounds)
{
    for (volatile int i = 0; i < rounds; i++)
        ;
}

MOVABLE void large_function(int rounds)
{
    __asm__ volatile(TIMES_4(TIMES_4(TIMES_4(TIMES_4("nop; nop; nop;")))));
}

extern char __start_movable[], __stop_movable[], __executable_start[];

static void copy_text(void)
{
    size_t size = __stop_movable - __start_movable;

    memcpy(code, __start_movable, size);
    flush(code, size);
    run(code + ((char *)small_function - __start_movable), 1);
    run(code + ((char *)large_function - __start_movable), 1);
}

static void copy_one_function(void)
{
    char *start = (char *)((uintptr_t)small_function & ~1ul);

    memcpy(code, start, 128);
    flush(code, 128);
    run(code + ((char *)small_function - start), 1);
}

static void map_text_again(const char *path)
{
    char *again =
        mmap(0, __stop_movable - __executable_start, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(fopen(path, "r")), 0);

    run(again + ((char *)small_function - __executable_start), 1);
    run(again + ((char *)large_function - __executable_start), 1);
}

int main(int argc, char **argv)
{
    const char *action = argv[1];

    code = mmap(0, PAGE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (strcmp(action, "dump") == 0 || strcmp(action, "move") == 0)
        open_dump();
    else
        open_names(strcmp(action, "nameless") == 0 ? "/dev/null" : "perf-%d.map");

    if (strcmp(action, "nameless") == 0)
        run_three(name_nothing, "early");
    else if (strcmp(action, "map") == 0)
        run_three(name_in_map, argv[2]);
    else if (strcmp(action, "dump") == 0)
        run_three(name_in_dump, argv[2]);
    else if (strcmp(action, "untidy") == 0)
        write_untidy_map();
    else if (strcmp(action, "move") == 0)
        move_code();
    else if (strcmp(action, "fork") == 0)
        fork_and_generate();
    else if (strcmp(action, "copy") == 0)
        copy_text();
    else if (strcmp(action, "copy-one") == 0)
        copy_one_function();
    else
        map_text_again(argv[0]);
    printf("%lx\n", (unsigned long)code);
    return 0;
}
