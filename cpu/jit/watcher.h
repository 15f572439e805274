/* For those who want to see what the JIT generates. */
#pragma once

#include "cpu/lift/block.h"

enum code_role {
    CODE_MAIN, /* A block's likely path. */
    CODE_SIDE, /* Its other ways out. */
    CODE_RUNTIME,
};

struct jit_watcher {
    /* The block is null for CODE_RUNTIME. Jumps in the code may be aimed elsewhere later. */
    void (*code_emitted)(void *owner, enum code_role role, const struct block *block, const uint8_t *code, size_t size);
    void *owner;
};
