/* Runs the group of checks, or the probe, that its first argument names. */
#include "events.h"
#include "registers.h"

#include <stdlib.h>

/* Misses in every cache, and mispredicts. */
static void wander(void)
{
    enum {
        SIZE = 4 << 20
    };
    volatile char *bytes = malloc(SIZE);

    for (uint32_t i = 0, random = 1; i < 5000; i++) {
        random = random * 1664525 + 1013904223;
        if (random >> 31)
            bytes[random % SIZE] = 1;
        else
            bytes[(random >> 8) % SIZE];
    }
    usleep(100);
}

/* Prints all that a child counts in its life: an inherited event, less one that is not. */
static void count_child(void)
{
    const struct {
        const char *name;
        struct perf_event_attr *event;
    } events[] = {
        { "cycles", HARDWARE(CPU_CYCLES) },         { "kernel_cycles", HARDWARE(CPU_CYCLES, .exclude_user = 1) },
        { "instructions", HARDWARE(INSTRUCTIONS) }, { "branches", HARDWARE(BRANCH_INSTRUCTIONS) },
        { "accesses", HARDWARE(CACHE_REFERENCES) }, { "mispredicts", HARDWARE(BRANCH_MISSES) },
        { "l1d_misses", HARDWARE(CACHE_MISSES) },   { "l1i_misses", CACHE(L1I, READ, MISS) },
        { "l2_misses", EVENT(RAW, 0x17) },          { "dtlb_misses", CACHE(DTLB, READ, MISS) },
        { "page_faults", SOFTWARE(PAGE_FAULTS) },   { "context_switches", SOFTWARE(CONTEXT_SWITCHES) },
    };
    enum {
        COUNT = sizeof events / sizeof *events
    };
    int own[COUNT], both[COUNT];

    for (int i = 0; i < COUNT; i++) {
        events[i].event->disabled = 1;
        own[i] = open_for(0, events[i].event, -1);
        events[i].event->inherit = 1;
        both[i] = open_for(0, events[i].event, -1);
        CHECK(both[i] >= 0 || errno == ENOENT);
    }
    prctl(PR_TASK_PERF_EVENTS_ENABLE);
    if (!fork()) {
        wander();
        _exit(0);
    }
    wait(NULL);
    prctl(PR_TASK_PERF_EVENTS_DISABLE);
    for (int i = 0; i < COUNT; i++)
        if (own[i] >= 0)
            printf("%s %llu\n", events[i].name, (unsigned long long)(value_of(both[i]) - value_of(own[i])));
}

static void ask_for_what_is_left_out(void)
{
    for (int round = 0; round < 2; round++) {
        CHECK_FAILS(open_for(0, HARDWARE(CPU_CYCLES, .sample_period = 1000), -1), EOPNOTSUPP);
        CHECK_FAILS(open_for(0, HARDWARE(BUS_CYCLES), -1), ENOENT);
        CHECK_FAILS(open_for(0, HARDWARE(INSTRUCTIONS, .exclude_user = 1), -1), ENOENT);
        CHECK_FAILS(open_for(0, CACHE(LL, READ, MISS), -1), ENOENT);
        CHECK_FAILS(syscall(SYS_perf_event_open, HARDWARE(CPU_CYCLES), -1, 0, -1, 0), EACCES);
    }
}

int main(int count, char **arguments)
{
    const char *group = count > 1 ? arguments[1] : "";

    if (strcmp(group, "loop") == 0) {
        loop(100 * TRIPS);
    } else if (strcmp(group, "registers") == 0) {
        registers();
    } else if (strcmp(group, "child") == 0) {
        count_child();
    } else if (strcmp(group, "left-out") == 0) {
        ask_for_what_is_left_out();
    } else {
        exact_counts();
        groups();
        threads();
        another_program(arguments[0]);
        faults();
        page_and_refusals();
    }
    return failures;
}
