/* What the groups of checks share: opening events, and a loop whose instructions are known. */
#pragma once

#include "../common/check.h"

#include <linux/perf_event.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define EVENT(kind, number, ...) \
    (&(struct perf_event_attr){ .type = PERF_TYPE_##kind, .size = PERF_ATTR_SIZE_VER5, .config = number, __VA_ARGS__ })
#define HARDWARE(name, ...) EVENT(HARDWARE, PERF_COUNT_HW_##name, __VA_ARGS__)
#define SOFTWARE(name, ...) EVENT(SOFTWARE, PERF_COUNT_SW_##name, __VA_ARGS__)
#define CACHE(cache, operation, result)                                                     \
    EVENT(HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                        PERF_COUNT_HW_CACHE_RESULT_##result << 16)

enum {
    TRIPS = 10000,
    LOOP_INSNS = 5,
    SLACK = 100, /* The most instructions that lie between a loop and the calls around it. */
};

/* Each trip has two loads, a store, a subtraction and a branch. */
__attribute__((noinline)) static void loop(long trips)
{
    long word, scratch;
#if defined __aarch64__
    __asm__ volatile("1: ldr %1, [%2]; ldr %1, [%2]; str %1, [%2]; subs %0, %0, 1; b.ne 1b"
#elif defined __arm__
    __asm__ volatile("1: ldr %1, [%2]; ldr %1, [%2]; str %1, [%2]; subs %0, %0, #1; bne 1b"
#else
    __asm__ volatile("1: lwz %1, 0(%2); lwz %1, 0(%2); stw %1, 0(%2); addic. %0, %0, -1; bne 1b"
#endif
#ifdef __powerpc__
                     : "+b"(trips), "=&r"(scratch)
                     : "b"(&word)
                     : "cc", "xer", "memory");
#else
                     : "+r"(trips), "=&r"(scratch)
                     : "r"(&word)
                     : "cc", "memory");
#endif
}

static int open_for(pid_t id, struct perf_event_attr *event, int group)
{
    return syscall(SYS_perf_event_open, event, id, -1, group, 0);
}

static int open_event(struct perf_event_attr *event)
{
    int fd = open_for(0, event, -1);
    CHECK(fd >= 0);
    return fd;
}

static uint64_t value_of(int fd)
{
    uint64_t value = 0;
    CHECK(read(fd, &value, sizeof value) == sizeof value);
    return value;
}

static int is_about(uint64_t value, uint64_t least)
{
    return value >= least && value < least + SLACK;
}
