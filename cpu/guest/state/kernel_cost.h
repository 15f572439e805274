/* What the kernel does for a program. None of its code is simulated, so the cycles are the core file's estimates. */
#pragma once

#include <stdint.h>

enum kernel_event {
    KERNEL_CYCLES,
    KERNEL_SYSCALLS,
    KERNEL_CONTEXT_SWITCHES,
    KERNEL_EVENT_COUNT,
};

struct kernel_cost {
    uint64_t counts[KERNEL_EVENT_COUNT];
};

static inline void kernel_cost_add(struct kernel_cost *sum, const struct kernel_cost *more)
{
    for (unsigned event = 0; event < KERNEL_EVENT_COUNT; event++)
        sum->counts[event] += more->counts[event];
}

/* The kinds of work that a core file gives cycles for, under [kernel]. docs/timing.md says what each covers. */
enum kernel_work {
    WORK_NONE, /* Work that has no key in a core file, and costs 0. */
    WORK_ENTRY,
    WORK_VDSO,
    WORK_DESCRIPTOR,
    WORK_TRANSFER,
    WORK_SOCKET,
    WORK_PATH,
    WORK_MEMORY,
    WORK_WAIT,
    WORK_SIGNAL,
    WORK_THREAD,
    WORK_FORK,
    WORK_EXEC,
    WORK_SWITCH,
    WORK_COPY_KIB,
    WORK_PAGE_FAULT,
    WORK_COUNT,
};
