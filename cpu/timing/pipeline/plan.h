/* A block as detailed timing sees it: what each instruction needs and gives, worked out once when it is lifted. */
#pragma once

#include "cpu/guest/events.h"
#include "cpu/ir/builder.h"
#include "cpu/lift/arch.h"
#include "cpu/timing/core/figures.h"

/* The words of a block's record in the trace. Its notes follow. */
enum {
    RECORD_BLOCK,
    RECORD_NODE,
    RECORD_HEADER_SIZE,
};

/* A time, with what it would be to blame for a wait until then. The later of two is their maximum. */
typedef uint64_t stamp;

enum {
    STAMP_CAUSE_BITS = 3,
    STAMP_CYCLE = 1 << STAMP_CAUSE_BITS,
};

static inline stamp stamp_at(uint64_t cycle, enum timing_event cause)
{
    return cycle << STAMP_CAUSE_BITS | cause;
}

static inline uint64_t stamp_cycle(stamp time)
{
    return time >> STAMP_CAUSE_BITS;
}

static inline enum timing_event stamp_cause(stamp time)
{
    return time & (STAMP_CYCLE - 1);
}

enum {
    /* Most instructions have no more. Padding them to these counts spares the models a loop. */
    USUAL_SOURCES = 3,
    USUAL_RESULTS = 2,

    /* What they are padded with. Both lie in `struct cpu`, which is not timed. */
    GRANULE_NEVER_WRITTEN = 0,
    GRANULE_NEVER_READ = 1,
};

struct timed_operand {
    uint16_t granule;
    int16_t delay; /* In stamps. A source is needed this long before issue, and a result is ready this long after. */
};

struct timed_insn {
    struct timed_operand sources[USUAL_SOURCES], results[USUAL_RESULTS];
    uint16_t first_more; /* In the block's list: further sources, and then further results. */
    uint8_t more_sources, more_results;
    uint16_t busy, latency;
    uint8_t unit;
    uint8_t rule;  /* enum issue_rule */
    uint8_t cause; /* Of the cycles that it is busy for. */
    bool is_speculated;
    bool loads, stores;
};

struct cache_way;

/* These three are what a block's cost depends on from one run to the next. Notes are indices into its record. */
struct timed_fetch {
    uint64_t address;
    struct cache_way *way; /* Null, or where the line was last. */
    uint8_t insn;          /* The first that lies in the line. */
};

struct timed_access {
    uint8_t insn;
    uint8_t alignment;
    bool is_store;
    uint16_t note, size;
};

struct timed_arithmetic {
    uint8_t insn;
    uint8_t bits;
    bool divides, is_signed;
    bool may_be_skipped; /* Its notes are narrow, so one that was left untouched can be told from a value. */
    uint16_t notes[2];
    uint16_t most_saved;
};

struct timed_branch {
    bool exists, is_conditional, is_computed, links, returns, goes_back;
    uint16_t taken_cycles, not_taken_cycles;
    uint64_t address;
};

struct schedule;

enum {
    MASKED_NOTES = 4, /* So many are tested with no loop, whether or not the block has them. */
};

struct timed_block {
    uint64_t location, next_location;
    uint16_t record_size;
    uint8_t insn_count, fetch_count, access_count, arithmetic_count;
    bool starts_misaligned;
    uint16_t schedule_count, schedule_mask;
    struct schedule *schedules; /* Those that the in-order model has made, as a hash table that is never full. */

    /* For each note, and for at least MASKED_NOTES: the bits that make a delay even in ideal memory. */
    uint64_t *note_masks;
    struct timed_fetch *fetches;
    struct timed_access *accesses;
    struct timed_branch branch;
    struct timed_arithmetic *arithmetic;
    struct timed_insn *insns;
    struct timed_operand *more_operands;
    struct timing_events *events; /* For each instruction, without what is still counted in the schedules. */
};

/* How one run of a block through an in-order pipeline went. */
struct schedule {
    uint64_t key;                       /* Of the state before it, and of its delays. */
    uint64_t next_salt;                 /* That of `after`. */
    const struct pipeline_state *after; /* Null in an empty slot. */
    uint64_t count;
    uint32_t (*cycles)[CAUSE_COUNT]; /* For each instruction. */
    uint32_t total[CAUSE_COUNT];
};

/* The schedule with that key, or the empty slot where it belongs. */
static inline struct schedule *schedule_slot(const struct timed_block *block, uint64_t key)
{
    for (uint64_t index = key;; index++) {
        struct schedule *slot = &block->schedules[index & block->schedule_mask];
        if (slot->key == key || !slot->after)
            return slot;
    }
}

static inline void schedule_count(struct schedule *restrict schedule, struct timing_events *restrict spent)
{
    schedule->count++;
#pragma GCC unroll 8
    for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
        spent->counts[cause] += schedule->total[cause];
}

struct timing_planner {
    unsigned insn_count, access_count, arithmetic_count, more_count;
    struct timed_insn insns[BLOCK_MAX_INSNS];
    struct timed_access accesses[BLOCK_MAX_INSNS];
    struct timed_arithmetic arithmetic[BLOCK_MAX_INSNS];
    struct timed_operand more_operands[BLOCK_MAX_INSNS * 2 * UINT8_MAX];
};

/* Whether the trace needs the operands of such an instruction, since they may let it end early. */
bool plan_wants_operands(const struct core *core, enum timing_class timing_class);

void plan_begin(struct timing_planner *planner);
/* Call it as each instruction has been lifted. */
void plan_insn(struct timing_planner *planner, const struct guest *guest, const struct ir_builder *ir,
               const struct timing_insn *timing);
/* It also gives the block's notes their final places. */
struct timed_block *plan_finish(struct timing_planner *planner, const struct guest *guest, struct block *block,
                                const struct timing_insn *timings, struct ir_builder *ir);

/* All that one instruction has counted. */
struct timing_events timed_block_events(const struct timed_block *block, unsigned insn);
void timed_block_clear_counts(struct timed_block *block);
void timed_block_destroy(struct timed_block *block);
