/* The counter registers, by the architectures' manuals. */
#include "common.h"

#if defined __aarch64__
#define GET(name, CRm, opc2)                                      \
    ({                                                            \
        uint64_t value_;                                          \
        __asm__ volatile("mrs %0, " #name "_el0" : "=r"(value_)); \
        value_;                                                   \
    })
#define SET(name, CRm, opc2, value) __asm__ volatile("msr " #name "_el0, %x0" : : "rZ"((uint64_t)(value)))
#elif defined __arm__
#define GET(name, CRm, opc2)                                                      \
    ({                                                                            \
        uint32_t value_;                                                          \
        __asm__ volatile("mrc p15, 0, %0, c9, c" #CRm ", " #opc2 : "=r"(value_)); \
        value_;                                                                   \
    })
#define SET(name, CRm, opc2, value) __asm__ volatile("mcr p15, 0, %0, c9, c" #CRm ", " #opc2 : : "r"(value))
#else
#define GET(number)                                            \
    ({                                                         \
        unsigned long value_;                                  \
        __asm__ volatile("mfspr %0, " #number : "=r"(value_)); \
        value_;                                                \
    })
#endif

#if defined __aarch64__ || defined __arm__
#define CYCLES() GET(pmccntr, 13, 0)
#define INSTRUCTIONS() GET(pmxevcntr, 13, 2)

static void start_registers(void)
{
    const uint32_t enable_and_reset = 7, inst_retired = 0x08, br_pred = 0x12, cycles_and_first_two = 0x80000003;

    CHECK(GET(pmuserenr, 14, 0) & 1);
    CHECK(GET(pmceid0, 12, 6) >> inst_retired & 1);
    SET(pmselr, 12, 5, 1);
    SET(pmxevtyper, 13, 1, br_pred);
    SET(pmcntenset, 12, 1, cycles_and_first_two);
    SET(pmcr, 12, 0, enable_and_reset);
    loop(TRIPS);
    SET(pmcntenclr, 12, 2, 2);
    loop(TRIPS);
    CHECK(is_about(GET(pmxevcntr, 13, 2), TRIPS));

    SET(pmselr, 12, 5, 0);
    SET(pmxevtyper, 13, 1, inst_retired);
    SET(pmxevcntr, 13, 2, UINT32_MAX - TRIPS);
    CHECK(GET(pmovsclr, 12, 3) == 0);
    loop(TRIPS);
    CHECK(GET(pmovsclr, 12, 3) == 1);
}
#else
#define CYCLES() GET(776)
#define INSTRUCTIONS() GET(775)

static void start_registers(void)
{
}
#endif

#ifdef __aarch64__
/* As Linux's Documentation/arch/arm64/perf.rst has it. */
static void user_access(void)
{
    int fd = open_event(HARDWARE(INSTRUCTIONS, .config1 = 3));
    volatile struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

    loop(TRIPS);
    CHECK(page->cap_user_rdpmc && page->index == 1 && page->pmc_width == 64);
    uint64_t direct = page->offset + GET(pmevcntr0, 0, 0);
    CHECK(is_about(value_of(fd), direct) && direct > LOOP_INSNS * TRIPS);
    ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
    CHECK(page->index == 0 && (uint64_t)page->offset == value_of(fd));
}
#endif

static void registers(void)
{
    uint32_t counts[2];

    start_registers();
    for (volatile int i = 0; i < 2; i++) {
        uint32_t before = INSTRUCTIONS();
        loop((i + 1) * TRIPS);
        counts[i] = INSTRUCTIONS() - before;
    }
    CHECK(counts[1] - counts[0] == LOOP_INSNS * TRIPS);

    /* The event's count encloses the register's, and has two system calls more. */
    int fd = open_event(HARDWARE(CPU_CYCLES));
    uint32_t before = CYCLES();
    loop(100 * TRIPS);
    uint32_t cycles = CYCLES() - before;
    CHECK(value_of(fd) - cycles < TRIPS && cycles > 100 * TRIPS);
    printf("%u %u\n", counts[0], cycles);
#ifdef __aarch64__
    user_access();
#endif
}
