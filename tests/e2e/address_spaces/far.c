/* Uses addresses all over a 47-bit space. It prints "ok" on Linux, or the line of the first check that fails. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d\n", __LINE__), exit(1)))
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define TIB ((size_t)1 << 40)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define PRIVATE (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static sigjmp_buf after_fault;
static void *volatile fault_address;

static void on_fault(int number, siginfo_t *info, void *context)
{
    fault_address = info->si_addr;
    siglongjmp(after_fault, 1);
}

static int faults(volatile char *address)
{
    if (sigsetjmp(after_fault, 1))
        return fault_address == address;
    *address = 1;
    return 0;
}

static char *map(uintptr_t address, size_t size, int protection, int flags, int fd)
{
    char *start = mmap((void *)address, size, protection, flags | (address ? MAP_FIXED_NOREPLACE : 0), fd, 0);

    CHECK(start != MAP_FAILED);
    return start;
}

/* Runs often enough to be compiled. Each word lies across a multiple of `step`. */
static __attribute__((noinline)) uint64_t add_to_words(char *start, size_t step, int count)
{
    uint64_t sum = 0;

    for (int round = 0; round < 2000; round++) {
        for (int i = 1; i <= count && i <= 1 + round / 100; i++) {
            volatile struct __attribute__((packed)) {
                uint64_t word;
                double number;
            } *place = (void *)(start + i * step - 4);
            place->word += 0x0101010101010101;
            place->number += 0.5;
            sum += (place->word & 0xff) + (uint64_t)place->number;
        }
    }
    return sum;
}

static void huge_mapping_holds_what_is_stored(char *huge)
{
    static char near[64 * 21];

    CHECK(add_to_words(huge, 256 * MIB, 20) == add_to_words(near, 64, 20));
    CHECK(memcmp(huge + 20 * 256 * MIB - 4, near + 20 * 64 - 4, 16) == 0);
    for (size_t i = 1; i < 32; i++)
        huge[i * TIB / 4] = (char)i;
    for (size_t i = 1; i < 32; i++)
        CHECK(huge[i * TIB / 4] == (char)i && huge[i * TIB / 4 - 1] == 0);
}

static void calls_reach_untouched_pages(char *untouched)
{
    struct iovec parts[] = { { untouched + 16, 3 }, { untouched + MIB - 2, 4 }, { untouched + 65534, 4 } };
    int ends[2];

    CHECK(pipe(ends) == 0 && write(ends[1], "onefourfive", 11) == 11 && readv(ends[0], parts, 3) == 11);
    CHECK(!strcmp(untouched + 16, "one") && !strcmp(untouched + MIB - 2, "four") && !strcmp(untouched + 65534, "five"));
}

static void child_gets_a_copy(char *huge)
{
    char *shared = map(70 * TIB, MIB, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
    int status;

    memset(huge + 7 * GIB - MIB, 9, 2 * MIB);
    if (fork() == 0) {
        huge[7 * GIB]++;
        huge[7 * GIB + 256 * MIB] = 1;
        shared[5] = (char)(huge[7 * GIB - 1] + huge[7 * GIB] + huge[5 * TIB]);
        _exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0 && shared[5] == 9 + 10 + 20);
    CHECK(huge[7 * GIB] == 9 && huge[7 * GIB + 256 * MIB] == 0);

    /* A neighbour makes no difference to pages that a fork has shared, nor to a shared mapping. */
    map(70 * TIB + 256 * MIB, MIB, READ_WRITE, PRIVATE, -1)[0] = 1;
    huge[7 * GIB + 512 * MIB] = 1;
    CHECK(shared[5] == 39 && huge[7 * GIB + MIB - 1] == 9);
}

static void changes_cover_touched_and_untouched_pages(char *huge)
{
    CHECK(mprotect(huge + TIB, 2 * TIB, PROT_READ) == 0);
    CHECK(faults(huge + TIB) && faults(huge + 2 * TIB + 5 * GIB) && huge[2 * TIB] == 8 && !faults(huge + 3 * TIB + 1));
    CHECK(madvise(huge + 4 * TIB, TIB, MADV_DONTNEED) == 0 && huge[4 * TIB] == 0 && huge[5 * TIB] == 20);

    char *moved = mremap(huge + 6 * TIB, GIB, 2 * GIB, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)(60 * TIB));
    CHECK(moved == (char *)(60 * TIB) && moved[0] == 24 && !faults(moved + GIB) && faults(moved + 2 * GIB));
    CHECK(faults(huge + 6 * TIB));
    CHECK(munmap(huge, 8 * TIB) == 0 && faults(huge + 5 * TIB));
}

static void scattered_mappings_come_and_go(void)
{
    for (size_t i = 0; i < 40; i++) {
        char *block = map(100 * TIB + i * 256 * GIB, 8 * GIB, READ_WRITE, PRIVATE, -1);
        CHECK(!faults(block + i * MIB) && munmap(block, 8 * GIB) == 0 && faults(block));
    }
}

int main(void)
{
    sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO }, NULL);

    char *reserved = map(0, 4 * TIB, PROT_NONE, PRIVATE, -1);
    CHECK(faults(reserved + TIB) && faults((char *)(50 * TIB)) && munmap(reserved, 4 * TIB) == 0);

    char *huge = map(32 * TIB, 8 * TIB, READ_WRITE, PRIVATE, -1);
    huge_mapping_holds_what_is_stored(huge);
    calls_reach_untouched_pages(huge + 100 * GIB);
    child_gets_a_copy(huge);
    changes_cover_touched_and_untouched_pages(huge);
    scattered_mappings_come_and_go();
    puts("ok");
    return 0;
}
