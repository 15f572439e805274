/* The registers and memory that one instruction uses. The builder records them for the timing model. */
#pragma once

#include "cpu/ir/ir.h"

enum {
    IR_STATE_SIZE = 2048, /* No architecture's state is larger. */
    /* State is followed in granules of this many bytes. ARM's NZCV, or a PowerPC condition field, is one. */
    IR_GRANULE_SIZE = 4,
    IR_GRANULE_COUNT = IR_STATE_SIZE / IR_GRANULE_SIZE,
};

/* Bit n stands for the granule of state at offset n * IR_GRANULE_SIZE. */
struct ir_granules {
    uint64_t words[IR_GRANULE_COUNT / 64];
};

static inline bool ir_granules_have(const struct ir_granules *granules, unsigned granule)
{
    return bit(granules->words[granule / 64], granule % 64);
}

struct ir_usage {
    struct ir_granules reads;
    struct ir_granules writes;
    struct ir_granules loaded; /* The writes whose value comes from memory: for lwzu, the target but not the base. */
    uint8_t loads;
    uint8_t stores;
    uint16_t bytes_moved;
};

/* The bytes of memory that an instruction reaches. One that loads and stores, as an atomic does, moves each twice. */
static inline unsigned ir_usage_access_size(const struct ir_usage *usage)
{
    return usage->loads && usage->stores ? usage->bytes_moved / 2 : usage->bytes_moved;
}

/* It clears each member apart, since compilers would clear the whole with an instruction that is slow to start. */
static inline void ir_usage_clear(struct ir_usage *usage)
{
    usage->reads = (struct ir_granules){ 0 };
    usage->writes = (struct ir_granules){ 0 };
    usage->loaded = (struct ir_granules){ 0 };
    usage->loads = usage->stores = 0;
    usage->bytes_moved = 0;
}
