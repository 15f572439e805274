/* Linux's stack_t, which describes an alternate stack for signal handlers. */
#pragma once

#include "sim/os/abi/tables.h"

#define STACK_DISARMS INT32_MIN /* SS_AUTODISARM, which the C library does not name. */

struct stack_record {
    uint64_t base, size;
    int flags;
};

extern const struct guest_struct stack_layout; /* A struct stack_record. */

struct stack_record stack_record_get(const struct thread *thread);
int stack_record_set(struct thread *thread, const struct stack_record *record);
