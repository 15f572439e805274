/* What it means for one exit of a block to reach one target, when it is not a return. Each pair is classified once. */
#pragma once

#include "cpu/block.h"
#include "cpu/calls/tree.h"

struct tracker;

enum transfer_kind {
    TRANSFER_JUMP,
    TRANSFER_CALL,
    TRANSFER_SIDEWAYS, /* A tail call or a slide; but if it is indirect, only while the stack pointer is near. */
    TRANSFER_UNWIND,   /* Where it lands depends on the stack pointer. */
};

struct transfer {
    uint64_t target;
    enum transfer_kind kind;
    uint8_t task_register; /* 0, or the register that names the task which this resumes. */
    struct call_arc *arc;  /* Null for a jump, and when there is no profile. */
    struct block *block;   /* The target's, if the engine has looked it up. */
    struct transfer *next; /* Of the same exit. */
};

struct transfer *transfer_classify(struct tracker *tracker, struct block *block, enum block_way way, uint64_t target);
void transfers_free(struct block *block);

/* For a change of flow that no branch accounts for. Null when there is no profile. */
struct call_arc *transfer_arc_between(struct tracker *tracker, enum call_arc_kind kind, uint64_t from, uint64_t to);
