/*
 * Which function each address belongs to. An object's functions are fixed before its code first runs. Code that the
 * guest generates is given to functions as control reaches it, so the map hears of each arrival, block and flush. Every
 * engine reports those in the same order.
 */
#pragma once

#include "support/base/bits.h"
#include "support/containers/array.h"

enum {
    FUNCTION_UNKNOWN = 0, /* Code that has no function. */
};

enum function_role {
    ROLE_PLAIN,
    ROLE_STUB, /* It passes a call on, as a PLT entry or a veneer does. Any address in it is an entry. */
    /* If a stub leads to this function, it is the dynamic loader's lazy binder, whose last jump passes the call on. */
    ROLE_BINDER,
    ROLE_TASK_SWITCH, /* Its indirect jump resumes the task that `task_register` names, as Go's gogo does. */
};

/* Some addresses that all belong to one function. */
struct function_range {
    uint64_t start, end;
    uint64_t bias;         /* Its run-time addresses less its link-time ones. */
    uint32_t function;     /* A number of the map's choosing. Several ranges may share one. */
    uint32_t local_entry;  /* The offset of a second entry, such as ELFv2 functions have; otherwise 0. */
    uint8_t role;          /* enum function_role */
    uint8_t task_register; /* For ROLE_TASK_SWITCH: the number of a general register. Otherwise 0. */
    bool has_no_entry;     /* The function is entered elsewhere, so `start` is not an entry. */
    bool may_hold_several; /* It may be several functions, so a call within it is always a call. */
    bool is_generated;     /* The guest has generated the code, and no file holds it. */
};

enum arrival_kind {
    ARRIVAL_NONE, /* Not classified yet. */
    ARRIVAL_CALL,
    ARRIVAL_FALL,   /* Falling through from the instruction before. */
    ARRIVAL_HOP,    /* A jump while the function still has its frame on the stack, so no ordinary tail call. */
    ARRIVAL_JUMP,   /* A jump with the stack pointer that the function was called with. */
    ARRIVAL_RESUME, /* A return, or a jump that leaves frames behind. */
};

/* How control first comes to an address from one place. */
struct code_arrival {
    enum arrival_kind kind;
    uint64_t target;
    uint64_t site;        /* Where a fall, a hop or a jump comes from. */
    uint64_t caller_site; /* Of an indirect jump: where the innermost open call was made. Otherwise 0. */
};

struct code_range {
    uint64_t start, end;
};

struct function_map;

/* Only `find` is required. A map that gives functions to generated code has all the others too. */
struct function_map_operations {
    struct function_range (*find)(const struct function_map *map, uint64_t address);
    struct function_range (*reach)(struct function_map *map, struct code_arrival arrival);
    void (*report_block)(struct function_map *map, struct code_range block, bool ends_in_call);
    void (*report_flush)(struct function_map *map, struct code_range flushed);
};

/* An implementation has this as a member of its own struct. In a zeroed map, all code is FUNCTION_UNKNOWN. */
struct function_map {
    const struct function_map_operations *operations;
    ARRAY(struct code_range) changes; /* Where code has lost its function, for engine_follow_functions. */
};

/* The range for addresses that have no function. */
struct function_range function_gap(uint64_t start, uint64_t end);

struct function_range function_map_find(const struct function_map *map, uint64_t address);
/*
 * Reports an arrival, and gives the range of the target's function. Generated code that has no function gets one. A
 * block that starts at the target must end by the range's end.
 */
struct function_range function_map_reach(struct function_map *map, struct code_arrival arrival);
/* Reports a block that has been lifted from a generated function. */
void function_map_report_block(struct function_map *map, struct code_range block, bool ends_in_call);
/* Reports that the guest has flushed these addresses from the instruction cache. */
void function_map_report_flush(struct function_map *map, struct code_range flushed);

static inline bool function_is_entry(const struct function_range *range, uint64_t address)
{
    return range->role == ROLE_STUB ||
           (!range->has_no_entry && (address == range->start || address == range->start + range->local_entry));
}
