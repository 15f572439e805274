/*
 * Which of the guest's registers live in which of the host's. A guest register is a *slot* of the guest's state in
 * memory (see ir.h). While a slot is *pinned* to a host register, that register has its value, and the memory may be
 * out of date.
 *
 * The planner knows host registers only by number. A back end numbers them as it likes, from 0.
 */
#pragma once

#include "cpu/ir/ir.h"

enum {
    HOST_MAX_REGISTERS = 64, /* Of all kinds together. */
};

struct register_list {
    const uint8_t *numbers;
    size_t count;
};

/* What a back end tells the planner about the host. */
struct host_registers {
    unsigned count;                       /* Every register has a number below this. */
    struct register_list general, vector; /* The registers that slots may be pinned to. */
};

struct pin {
    ir_slot slot;
    uint8_t size;    /* In bytes. It is 0 if the register holds no slot. */
    bool is_written; /* The code may change the slot, so it must be stored when it loses its register. */
};

struct pinning {
    unsigned register_count;
    struct pin pins[HOST_MAX_REGISTERS]; /* By the number of the host register. */
};

static inline bool pins_hold_same_slot(struct pin a, struct pin b)
{
    return a.slot == b.slot && a.size == b.size;
}
