/* What the viewer shows: one profile, or a new one beside an old one, with costs in one event. */
#pragma once

#include "profile/diff/compare_stacks.h"

/* A row of the function table. In a comparison it may stand for several functions, or for one that is gone. */
struct entry {
    const char *label;
    uint32_t function; /* The costliest function of the new profile that it stands for, or PROFILE_NONE. */
    uint64_t self[SIDE_COUNT], inclusive[SIDE_COUNT], calls[SIDE_COUNT];
    bool has_inexact_inclusive;
};

/* A caller or a callee. */
struct neighbour {
    uint32_t entry;
    uint64_t calls, inclusive;
    bool has_inexact_inclusive;
};

typedef ARRAY(struct neighbour) neighbour_list;

struct subject {
    const struct profile *profile;
    char *program; /* Safe to show, as the threads' names are. */
    owned_texts thread_names;
    struct graph graph;
    struct stacks stacks;
    bool is_comparison;
    struct comparison comparison;

    size_t event, event_count; /* The event that costs are shown in, and how many there are to choose from. */
    char *event_title;
    ARRAY(struct entry) entries;
    uint64_t total[SIDE_COUNT];
    struct old_stack *old_stacks; /* In a comparison, for each node of `stacks`. */
};

/* `old` may be null. The profiles must outlive the subject, which must not move. */
void subject_init(struct subject *subject, const struct profile *old, const struct profile *profile);
void subject_free(struct subject *subject);

/* Makes the entries and totals those of an event. */
void subject_set_event(struct subject *subject, size_t event);

/* The entry that stands for a function of the new profile. PROFILE_NONE gives PROFILE_NONE. */
uint32_t subject_entry_of(const struct subject *subject, uint32_t function);

/* An entry's callers or its callees, the costliest first. Release the list with ARRAY_FREE. */
neighbour_list subject_neighbours(const struct subject *subject, uint32_t entry, bool wants_callers);

static inline uint32_t subject_entry_of_box(const struct subject *subject, uint32_t node)
{
    return subject_entry_of(subject, subject->stacks.nodes.items[node].function);
}

static inline uint64_t subject_cost_of_box(const struct subject *subject, uint32_t node)
{
    return cost_row(&subject->stacks.inclusive, node)[subject->event];
}

/* When the timeline's last span ends. */
uint64_t subject_duration(const struct subject *subject);

/* The size of a change. Outside a comparison the old figure is 0, so this is the figure itself. */
static inline uint64_t distance_between(const uint64_t figures[SIDE_COUNT])
{
    return MAX(figures[OLD], figures[NEW]) - MIN(figures[OLD], figures[NEW]);
}
