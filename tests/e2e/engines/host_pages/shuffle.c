/*
 * Changes the mappings of some pages at random, and prints a sum of all that it sees. The sum has no meaning of its
 * own: it has to be the same as where the host's kernel does the work.
 */
#include "probe.h"

#include <stdlib.h>

enum {
    PAGES = 200,
    FILE_PAGES = 40,
    STEPS = 3000,
    STEPS_IN_CHILD = 40,
};

static char *arena;
static int file, scratch;
static uint32_t sum;

static void see(long value)
{
    sum = sum * 31 + value;
}

static void see_result(long result)
{
    see(result == -1 ? errno : result);
}

static void see_all(void)
{
    for (int page = 0; page < PAGES; page++) {
        see(load(arena + page * PAGE));
        see(load(arena + page * PAGE + PAGE - 1));
    }
}

static void change(void)
{
    static const int protections[] = { PROT_NONE, PROT_READ, READ_WRITE, READ_WRITE, READ_WRITE, READ_WRITE };
    int count = 1 + rand() % (rand() % 8 ? 6 : 90), protection = protections[rand() % 6];
    char *start = arena + rand() % (PAGES - count) * PAGE, *other = arena + rand() % (PAGES - count) * PAGE;
    size_t size = count * PAGE;
    off_t offset = rand() % FILE_PAGES * PAGE;

    switch (rand() % 14) {
    case 0:
    case 1:
        see_result((long)mmap(start, size, protection, ZEROS | MAP_FIXED, -1, 0));
        break;
    case 2:
        see_result((long)mmap(start, size, protection, MAP_PRIVATE | MAP_FIXED, file, offset));
        break;
    case 3:
        see_result((long)mmap(start, size, protection, MAP_SHARED | MAP_FIXED, file, offset));
        break;
    case 4:
        see_result(munmap(start, PAGE * (1 + count / 4)));
        break;
    case 5:
        see_result(mprotect(start, size, protection));
        break;
    case 6:
        see_result(madvise(start, size, MADV_DONTNEED));
        break;
    case 7:
        see_result((long)mremap(start, PAGE * (1 + rand() % count), size, MREMAP_MAYMOVE | MREMAP_FIXED, other));
        break;
    case 8:
        see_result(pwrite(scratch, start + PAGE - 1, size - PAGE + 1, 0));
        break;
    case 9:
        see_result(pread(scratch, start + PAGE - 1, 2, rand() % 2 * PAGE));
        break;
    default:
        for (int page = 0; page < count; page++)
            see(store(start + page * PAGE + rand() % 2 * (PAGE - 1), rand()));
    }
}

static void shuffle(int steps, int generations)
{
    for (int step = 1; step <= steps; step++) {
        change();
        if (step % 20 != 0)
            continue;
        see_all();
        if (generations == 0 || rand() % 4 != 0)
            continue;

        pid_t child = fork();
        if (child == 0) {
            see_all();
            shuffle(STEPS_IN_CHILD, generations - 1);
            _exit(0);
        }
        CHECK(child_succeeds(child));
    }
    dprintf(STDOUT_FILENO, "%08x\n", sum);
}

int main(int argc, char **argv)
{
    srand(atoi(argv[1]));
    catch_faults();
    /* Whole pages, since the kernel clears the rest of a partial one whenever it chooses to write that to disk. */
    file = lettered_file("file", FILE_PAGES * PAGE, 0600);
    scratch = lettered_file("scratch", 2 * PAGE, 0600);
    arena = free_pages(PAGES + 64); /* The pages above the arena are for what the C library maps later. */
    memset(mmap(arena, PAGES * PAGE, READ_WRITE, ZEROS | MAP_FIXED, -1, 0), 1, PAGES * PAGE);
    shuffle(STEPS, 2);
    return failures;
}
