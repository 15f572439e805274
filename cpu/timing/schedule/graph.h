/* The dependence graph of a path: which instruction waits for which, and for how long. */
#pragma once

#include "cpu/timing/schedule/path.h"

/* An instruction. A multiply or divide that can end early is taken to have operands of middling size. */
struct graph_node {
    const struct timed_insn *insn;
    uint16_t busy, latency;
};

struct dependence {
    uint8_t producer; /* PATH_OUTSIDE if the value comes from before the path. */
    uint8_t consumer;
    bool is_carried;  /* The producer is that of the loop's trip before. */
    bool is_early;    /* It does not wait for the producer's full latency: see result_is_early. */
    uint8_t cause;    /* The enum timing_event to blame for the wait. */
    int16_t cycles;   /* From the producer's start until the consumer can start. */
    uint16_t granule; /* GRANULE_NEVER_READ if it is through memory, or for a unit. */
};

struct dependence_graph {
    const struct core *core;
    const struct path *path;
    unsigned node_count, dependence_count;
    struct graph_node nodes[PATH_MAX_INSNS];

    /* For each granule, the last instruction that writes it, or PATH_OUTSIDE; and that result's timing. */
    uint8_t writers[IR_GRANULE_COUNT];
    struct written {
        int16_t delay;
        bool is_early;
    } results[IR_GRANULE_COUNT];

    /* In the order of their consumers. */
    struct dependence dependences[PATH_MAX_INSNS * (UINT8_MAX + 2) + 1];
};

/* The path must outlive the graph's use. */
void graph_build(struct dependence_graph *graph, const struct core *core, const struct path *path);

/* With units enough: when each instruction can start, if all that comes from before the path is ready at cycle 0. */
struct earliest_starts {
    int cycles[PATH_OUTSIDE + 1];
    uint8_t awaited[PATH_MAX_INSNS]; /* The producer that each waits for longest, or PATH_OUTSIDE. */
};

/* `trip_before` is null, or the starts of a loop's previous trip. */
void graph_find_starts(const struct dependence_graph *graph, const struct earliest_starts *trip_before,
                       struct earliest_starts *starts);
