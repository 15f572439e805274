/* What the static schedule tells standard timing about a block's accesses and its branch, for levels/stalls.h. */
#pragma once

#include "cpu/lift/block.h"

enum {
    /* A hint names a register in six bits. General registers have their own numbers, and all others share the rest. */
    HINT_GENERAL_REGISTERS = 32,
    HINT_REGISTERS = 64,
    HINT_NO_REGISTER = HINT_REGISTERS - 1,
    HINT_MAX_FEEDS = 3,
};

/* Out of order: what an address, or a branch's outcome, is computed from. */
struct hinted_inputs {
    uint32_t first : 6, second : 6, third : 6;    /* Registers, as they were at the block's start. */
    uint32_t nearest_load : 6, farthest_load : 6; /* Loads of the block, by how many instructions back, or 0. */
    /* The registers are on a chain that the static schedule is already waiting for, so it makes up none of a delay. */
    uint32_t is_critical : 1;
};

struct access_hint {
    struct hinted_inputs inputs;
    uint8_t feeds[HINT_MAX_FEEDS]; /* Out of order: registers that depend on what it loads, at the block's end. */
    uint8_t slack;                 /* The cycles by which its data can be late before the core has to wait. */
};

struct branch_hint {
    struct hinted_inputs inputs;
    /* For each way that it goes: the cycles from the end of the block's static cycles until that is known. */
    int16_t resolution[BLOCK_WAY_COUNT];
};

_Static_assert(sizeof(struct access_hint) == 8 && sizeof(struct branch_hint) == 8, "every probe and block has one");

struct schedule_hints {
    struct access_hint accesses[BLOCK_MAX_INSNS]; /* By instruction. Only those of loads and stores are filled in. */
    struct branch_hint branch;
};
