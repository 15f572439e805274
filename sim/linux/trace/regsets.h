/* A stopped thread's registers, in the layouts that ptrace has for them. */
#pragma once

#include "sim/linux/frames/frame.h"

enum {
    REGSET_MAX_SIZE = 1024,
};

struct regset {
    enum abi_id abi;
    uint32_t note; /* Its NT_ number in a core file. */
    unsigned size, unit;
    unsigned feature; /* What the core needs to have it, or ANY_CORE. */
    void (*exchange)(const struct frame *image);
};

/* Null if the thread has no such registers. */
const struct regset *regset_find(const struct thread *thread, uint64_t note);

/* `image` has REGSET_MAX_SIZE bytes, and is in the guest's byte order. */
void regset_read(struct thread *thread, const struct regset *set, uint8_t *image);
void regset_write(struct thread *thread, const struct regset *set, uint8_t *image);
