/* Finds the loads that surely read what an earlier store on the same path has written. */
#pragma once

#include "cpu/timing/schedule/path.h"

struct forwarding {
    uint8_t store;   /* The instruction that wrote what this one loads, or PATH_OUTSIDE. */
    bool is_carried; /* It did so on the loop's trip before. */
};

/* Fills in an entry for each instruction of the path. */
void forwarding_find(const struct path *path, struct forwarding *by_insn);
