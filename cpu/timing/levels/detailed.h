/*
 * The `detailed` level of timing. Both engines write a trace, with a *trace record* for each run of a block:
 *
 *     | block's plan | call tree node | value 0 | value 1 | ...
 *
 * The values are those of the block's IR_TRACE operations: the addresses of its accesses, and some operands. The model
 * times the records in batches, so it costs compiled code only a few stores, and cannot tell which engine ran.
 */
#pragma once

#include "cpu/calls/tree/tree.h"
#include "cpu/timing/levels/shared_parts.h"
#include "cpu/timing/pipeline/plan.h"

enum {
    TRACE_WORDS_PER_INSN = RECORD_HEADER_SIZE + IR_MAX_READS, /* At the most. */
};

struct timing_model;

/* The model adds what it counts to the events of the tree's nodes. */
struct timing_model *timing_model_create(const struct core *core, struct shared_parts *parts, struct call_tree *tree);
void timing_model_destroy(struct timing_model *model);

/* Where the first record goes. */
uint64_t *timing_model_trace(const struct timing_model *model);
/* How many more instructions surely fit in the trace after `cursor`. */
uint64_t timing_model_room(const struct timing_model *model, const uint64_t *cursor);

/* Writes a record's header at the cursor, and gives the end of the record. */
static inline uint64_t *trace_begin_record(uint64_t *cursor, const struct timed_block *block, struct call_node *node)
{
    cursor[RECORD_BLOCK] = (uintptr_t)block;
    cursor[RECORD_NODE] = (uintptr_t)node;
    return cursor + block->record_size;
}

enum {
    TRACE_WHOLE_BLOCK = BLOCK_MAX_INSNS,
};

struct trace_end {
    uint64_t *cursor;
    uint64_t location;   /* Where the last block went. */
    unsigned insn_count; /* How many of its instructions retired, or TRACE_WHOLE_BLOCK. */
};

/* Times all the records, and empties the trace. */
void timing_model_drain(struct timing_model *model, struct trace_end end);

/*
 * Times all the records but the last, whose block has not gone anywhere yet, and leaves them in the trace. Gives that
 * last record, or null if there is none. The model then refers to no other node of the call tree, so the tree can be
 * folded.
 */
uint64_t *timing_model_catch_up(struct timing_model *model, const uint64_t *cursor);

/* Call it when standard timing takes over the shared parts, and when it gives them back. The trace must be empty. */
void timing_model_interrupt(struct timing_model *model);

/* Charges cycles that no instruction accounts for to the block's first. The trace must be empty. */
void timing_model_spend(struct timing_model *model, struct timed_block *block, struct call_node *node, unsigned cycles);

uint64_t timing_model_cycles(const struct timing_model *model);
