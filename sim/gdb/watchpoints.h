/*
 * GDB's watchpoints. On ARM and PowerPC, GDB expects one to stop the program before the access. It then takes its
 * watchpoints out, and steps over the instruction itself.
 */
#pragma once

#include "cpu/guest/memory/memory.h"
#include "support/containers/array.h"

/* The numbers are those of the Z packets. */
enum watch_kind {
    WATCH_WRITES = 2,
    WATCH_READS = 3,
    WATCH_BOTH = 4,
};

struct watchpoint {
    enum watch_kind kind;
    uint64_t address, size;
    uint8_t *bytes; /* A copy of the watched memory as last seen. Null if only reads are watched, or it is unmapped. */
};

typedef ARRAY(struct watchpoint) watchpoint_list;

/* A watchpoint that has triggered. A null `reason` means that none has. */
struct watch_hit {
    const char *reason; /* The word for the stop reply: `watch`, `rwatch` or `awatch`. */
    uint64_t address;
    bool is_after_write; /* The memory has changed already. */
};

void watchpoints_add(watchpoint_list *points, struct watchpoint point, const struct guest_memory *memory);
void watchpoints_remove(watchpoint_list *points, struct watchpoint point);
void watchpoints_free(watchpoint_list *points);

/* Finds a watchpoint that a load or store is about to trigger. */
struct watch_hit watchpoints_check_access(const watchpoint_list *points, uint64_t address, unsigned size,
                                          bool is_store);
/* Finds a write that no store made, such as that of a system call. */
struct watch_hit watchpoints_find_change(watchpoint_list *points, const struct guest_memory *memory);
