/*
 * The part of a run that --start-at, --start-after and --stop-after choose. Each counts from the one before:
 *
 *     the run starts ... the code of --start-at ... --start-after ... [ the window: --stop-after ] the run ends
 *
 * What comes before the window is counted as usual, and dropped as the window opens. So open calls keep their stacks,
 * and a time means what it means in the timeline of a whole run.
 */
#pragma once

#include "sim/machine/watch/duration.h"
#include "sim/machine/watch/start_code.h"

struct firmware;

struct window_options {
    text_list start_at; /* Patterns. The first code that matches any of them counts. */
    struct guest_duration start_after, stop_after;
    bool has_start_after; /* It was given, even if as 0. */
};

static inline bool window_has_start(const struct window_options *options)
{
    return options->start_at.count > 0 || options->has_start_after;
}

enum window_state {
    WINDOW_OPEN,
    WINDOW_AWAITS_CODE,
    WINDOW_AWAITS_TIME,
};

/* Fill in the first group, and call window_start. */
struct window {
    const struct window_options *options;
    const struct guest *guest;
    const struct catalog *catalog;
    struct engine *engine;
    struct platform *platform;
    struct firmware *firmware; /* Null for a Linux program. */
    void (*warn)(const char *message);

    enum window_state state;
    struct start_code code;
    struct guest_duration opened; /* When the window opened, in both units. */
    struct guest_duration edge;   /* When it next opens or closes, in one unit; or zeros. */
    bool has_looked_for_typo;
};

/* Call it before the first instruction runs. */
bool window_start(struct window *window, struct error *err);
/* Call it before each step of the run. False if the window is over. Firmware's platform sees to that by itself. */
bool window_follow(struct window *window);

/* Call it before a profile is built. If the window has not opened, it drops all that has been counted. */
void window_prepare_profile(struct window *window);
/* What a profile is to say of a run that has come to this ending. */
enum profile_ending window_judge_ending(const struct window *window, enum profile_ending ending);

/* Fails if the window has not opened. */
bool window_check(struct window *window, struct error *err);
/* After a run with this ending: warns if the window has opened, but has not lasted as long as was asked. */
void window_warn_if_short(const struct window *window, enum profile_ending ending);

void window_free(struct window *window);
