/* A board, read from a board file. docs/firmware.md describes the format. */
#pragma once

#include "support/base/bits.h"
#include "support/text/ini_file.h"

enum {
    BOARD_MAX_ALIASES = 8,
    BOARD_MAX_FOLLOWERS = 8,
};

/* Each named part starts with this. */
struct board_part {
    char *name;
    unsigned line; /* Its last in the file. A memory that only an extended file describes has 0. */
};

struct address_range {
    uint32_t first, last;
};

struct board_region {
    struct board_part part;
    uint32_t start;
    unsigned size, wait_states;
    unsigned alias_count;
    uint32_t aliases[BOARD_MAX_ALIASES];
};

struct board_uart {
    struct board_part part;
    uint32_t data, status;   /* Addresses. The second is 0 if it has no such register. */
    uint32_t idle, received; /* What the status reads as, and the bits that it adds while there is input. */
};

struct board_timer {
    struct board_part part;
    unsigned number;
    unsigned period;
    bool is_in_microseconds; /* And not in cycles. */
};

struct board_stub {
    struct address_range range;
    uint32_t value;
    bool reads_back;
    unsigned follower_count;
    struct follower {
        uint8_t low, leader_low, width;
    } followers[BOARD_MAX_FOLLOWERS];
};

struct board {
    const char *source;  /* Its name or path, as it was given. */
    ARRAY(char *) files; /* The path, or the built-in name, of it and of each that it extends. */
    char *name, *description;
    char *core;              /* Null for the image's own. */
    ARRAY(char *) overrides; /* Of the core, as SECTION.KEY=VALUE. */
    unsigned infers_memory;
    unsigned reference_divider;
    bool has_devices;
    struct address_range devices; /* Where an address that nothing models is no fault. */
    ARRAY(struct board_region) regions;
    ARRAY(struct board_uart) uarts;
    ARRAY(struct board_timer) timers;
    ARRAY(struct board_stub) stubs; /* A later one wins. */
};

extern const struct builtin_file builtin_boards[];

/* Reads a built-in board, named in any letter case, or else a file. Release it even if this fails. */
bool board_load(struct board *board, const char *name_or_path, struct error *err);
void board_free(struct board *board);

static inline bool range_holds(struct address_range range, uint64_t address)
{
    return range.first <= address && address <= range.last;
}

/* A region's views are the region itself, and then its aliases. */
static inline uint32_t board_view_start(const struct board_region *region, unsigned view)
{
    return view == 0 ? region->start : region->aliases[view - 1];
}
