/* A core's features and timing figures, read from a core file. docs/cores.md describes the format. */
#pragma once

#include <stdio.h>

#include "cpu/lift/timing_class.h"
#include "cpu/timing/core/parts.h"
#include "support/base/bits.h"
#include "support/text/ini_file.h"

struct arch_family;

enum {
    CORE_MAX_UNITS = 16,
    CORE_MAX_UNIT_COPIES = 8,   /* Of one kind of unit. */
    CORE_MAX_EARLY = 4,         /* The largest FIGURE_EARLY. */
    CORE_BASE_FEATURE = 1 << 0, /* Every core of every family has it. */
    CORE_NO_UNIT = 0,           /* Kinds of unit are numbered from 1. */
    CORE_PER_WORD_ONE = 1000,   /* FIGURE_PER_WORD is in thousandths of a cycle. */
};

/* How an instruction shares its cycle with its neighbours. */
enum issue_rule {
    ISSUE_ANY,
    ISSUE_FIRST,    /* It must be the oldest of its cycle. */
    ISSUE_LAST,     /* It must be the youngest of its cycle. */
    ISSUE_ALONE,    /* Nothing else issues for as long as it is busy. */
    ISSUE_SERIAL,   /* It waits for all earlier results, and then issues alone. */
    ISSUE_FOLDED,   /* It takes no issue slot. */
    ISSUE_BLOCKING, /* It takes any slot, but holds up what follows until its last busy cycle. */
};

/* What a core file says about each timing class. */
enum class_figure {
    FIGURE_LATENCY,  /* Cycles from its issue to that of an instruction which uses its result. */
    FIGURE_BUSY,     /* Cycles until its unit takes another instruction. */
    FIGURE_PER_WORD, /* Added to the latency and the busy time for each 32-bit word that it moves after the first. */
    FIGURE_UNIT,     /* The kind of unit that runs it, or CORE_NO_UNIT. */
    FIGURE_ISSUE,    /* enum issue_rule */
    FIGURE_EARLY,    /* How many cycles before its issue it needs its operands. */
    FIGURE_LATE,     /* How many cycles after its issue it needs what it stores or accumulates. */
    FIGURE_QUICKEST, /* 0, or the latency of a multiply or divide whose operands let it end at once. */
    FIGURE_COUNT,
};

/* The ways out of a block that ends in a branch. */
enum core_exit {
    CORE_EXIT_NOT_TAKEN,
    CORE_EXIT_TAKEN,
    CORE_EXIT_INDIRECT,
    CORE_EXIT_RETURN,
    CORE_EXIT_LOAD_PC,
    CORE_EXIT_COUNT,
};

/* One number of a core. If no file gives it, it takes the value of a related one. */
struct core_figure {
    uint16_t value;
    bool is_given;
};

struct core_unit {
    char name[24];
    unsigned copies;
};

/* A core holds no allocation, so it can be copied and needs no freeing. */
struct core {
    char name[64];
    char description[200];
    char checked[200]; /* What the model was checked against. Empty if it is an estimate. */
    unsigned version;  /* Of the model's figures. */

    const struct arch_family *family;
    uint64_t features; /* By the family's bit numbers. */
    unsigned mhz;
    unsigned cache_block_size; /* What dcbz and DC ZVA clear, and what one cache maintenance instruction covers. */
    uint32_t id_register;      /* MIDR or PVR. */

    unsigned width; /* Instructions that can issue in one cycle. */
    bool is_out_of_order;
    bool speculates; /* Branches do not wait for their operands. */
    struct core_unit units[CORE_MAX_UNITS + 1];
    unsigned unit_count;
    struct core_figure classes[TIMING_CLASS_COUNT][FIGURE_COUNT];
    struct core_figure exits[CORE_EXIT_COUNT]; /* Extra cycles. */
    struct core_parts parts;
};

extern const struct builtin_file builtin_cores[];

/* Reads a built-in core, named in any letter case, or else a file. */
bool core_load(struct core *core, const char *name_or_path, struct error *err);

/* Changes one key, given as SECTION.KEY=VALUE. */
bool core_override(struct core *core, const char *assignment, struct error *err);

/* The first level of timing on which SECTION.KEY=VALUE can have an effect. */
enum timing_level core_override_level(const char *assignment);

/* All the core's parameters, as a core file that extends nothing. Release the text with free. */
char *core_text(const struct core *core);

bool core_is_microcontroller(const struct core *core);

static inline bool core_has_feature(const struct core *core, unsigned feature)
{
    return bit(core->features, feature);
}
