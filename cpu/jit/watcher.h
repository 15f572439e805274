/* Shows each piece of compiled code to someone outside the JIT, as --dump-code and --perf-map need. */
#pragma once

#include "cpu/lift/block.h"

enum code_role {
    CODE_MAIN,    /* The likely path through a block. */
    CODE_SIDE,    /* A block's other paths, and its stubs. */
    CODE_RUNTIME, /* The routines that all blocks share. */
};

struct jit_watcher {
    /* The block is null for CODE_RUNTIME. Jumps in the code may be aimed elsewhere later. */
    void (*code_emitted)(void *owner, enum code_role role, const struct block *block, const uint8_t *code, size_t size);
    void *owner;
};
