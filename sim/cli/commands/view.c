/* `sim view`, which loads one or two profiles and hands them to the viewer in sim/view. */
#include <string.h>

#include "profile/analysis/match.h"
#include "profile/model/event_order.h"
#include "profile/store/store.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/profiles.h"
#include "sim/view/display.h"
#include "support/base/alloc.h"

#define MIN_SCALE 0.5
#define MAX_SCALE 4.0

enum {
    MAX_SIDE = 4096,
};

struct view_settings {
    struct display_options display;
    const char *screenshot, *function, *search, *event;
    text_list source_directories;
    bool shows_stats;
};

static bool parse_size(const char *value, void *field, struct error *err)
{
    struct display_options *display = field;
    char *rest;
    long width = strtol(value, &rest, 10);
    long height = *rest == 'x' || *rest == 'X' ? strtol(rest + 1, &rest, 10) : 0;

    if (*rest || width < MIN_WINDOW_WIDTH || height < MIN_WINDOW_HEIGHT || MAX(width, height) > MAX_SIDE)
        return error_set(err, "'%.100s' is not valid; give a size from %dx%d to %dx%d", value, MIN_WINDOW_WIDTH,
                         MIN_WINDOW_HEIGHT, MAX_SIDE, MAX_SIDE);
    display->width = (int)width;
    display->height = (int)height;
    return true;
}

static bool parse_scale(const char *value, void *field, struct error *err)
{
    char *rest;
    double scale = strtod(value, &rest);

    if (*rest || !(scale >= MIN_SCALE && scale <= MAX_SCALE))
        return error_set(err, "'%.100s' is not valid; give a factor from %g to %g", value, MIN_SCALE, MAX_SCALE);
    *(double *)field = scale;
    return true;
}

static bool choose_event(struct subject *subject, const char *name, struct error *err)
{
    size_t event;

    if (!match_event(subject->profile, name, &event, err))
        return false;
    if (event >= subject->event_count)
        return error_set(err, "the old profile does not count %s; sort by cycles or instructions", name);
    subject_set_event(subject, event);
    return true;
}

/* Selects the costliest function that matches the pattern. */
static bool select_function(struct view *view, const char *pattern, struct error *err)
{
    const struct subject *subject = view->subject;
    size_t count = subject->profile->functions.count;
    bool *is_match = alloc_zeroed(count, sizeof *is_match);
    uint32_t *order = rank_by_event(&subject->graph.self, count, subject->event);
    bool is_found = match_functions(&subject->graph, pattern, is_match, err);

    for (size_t rank = 0; rank < count; rank++) {
        if (is_match[order[rank]]) {
            view_select(view, subject_entry_of(subject, order[rank]));
            break;
        }
    }
    free(order);
    free(is_match);
    return is_found;
}

static bool check_screenshot(const struct view_settings *settings, struct error *err)
{
    if (settings->display.font && store_is_same_file(settings->screenshot, settings->display.font))
        return error_set(err, "the screenshot would replace the font %s; choose another name", settings->screenshot);
    return profile_check_report_path(settings->screenshot, NULL, err);
}

static bool show(struct view *view, const struct view_settings *settings, struct error *err)
{
    struct frame_times times = { 0 };

    if (settings->search && strlen(settings->search) >= SEARCH_SIZE)
        return error_set(err, "--search takes at most %d bytes; give a part of the name", SEARCH_SIZE - 1);
    if (settings->search)
        view_search(view, settings->search);
    if (settings->function && !select_function(view, settings->function, err))
        return false;
    ARRAY_FOR_EACH (remark, &view->subject->comparison.remarks)
        message("%s", *remark);

    bool ok = settings->screenshot ? display_in_file(view, &settings->display, settings->screenshot, &times, err)
                                   : display_in_window(view, &settings->display, &times, err);
    if (ok && settings->shows_stats)
        message("frames: %zu, mean: %.2f ms, worst: %.2f ms, call-tree nodes: %zu", times.count,
                1000 * times.total_seconds / (double)times.count, 1000 * times.worst_seconds,
                view->subject->stacks.nodes.count);
    return ok;
}

static bool view_profiles(struct profile *const profiles[SIDE_COUNT], const struct view_settings *settings,
                          struct error *err)
{
    struct subject subject;
    struct view view;

    if (profiles[OLD])
        profiles_align_events(profiles[OLD], profiles[NEW]);
    subject_init(&subject, profiles[OLD], profiles[NEW]);

    bool ok = !settings->event || choose_event(&subject, settings->event, err);
    if (ok) {
        view_init(&view, &subject, &settings->source_directories);
        ok = show(&view, settings, err);
        view_free(&view);
    }
    subject_free(&subject);
    return ok;
}

static bool load(const char *path, struct profile **profile, struct error *err)
{
    *profile = open_profiles(path, err);
    if (*profile && (*profile)->pcs.count == 0)
        return error_set(err, "%s is empty, as nothing ran while counting was on; run the program again", path);
    return *profile != NULL;
}

static int view_main(const struct command *command, const struct command_line *line)
{
    struct view_settings settings = { .display = { WINDOW_WIDTH, WINDOW_HEIGHT } };
    struct profile *profiles[SIDE_COUNT] = { 0 };
    size_t count = line->operands.count;
    struct error err;
    bool ok = command_line_apply(line, &settings, &err) &&
              (!settings.screenshot || check_screenshot(&settings, &err)) &&
              (count < SIDE_COUNT || load(line->operands.items[OLD], &profiles[OLD], &err)) &&
              load(count > 0 ? line->operands.items[count - 1] : "sim.profile", &profiles[NEW], &err) &&
              view_profiles(profiles, &settings, &err);

    profile_free(profiles[OLD]);
    profile_free(profiles[NEW]);
    ARRAY_FREE(&settings.source_directories);
    return ok ? EXIT_SUCCESS : command_fail(command, &err);
}

#define FIELD(name) offsetof(struct view_settings, name)

static const struct option options[] = {
    /* clang-format off */
    { "screenshot", 0, "FILE",   option_text,  FIELD(screenshot),         "Draw one frame into a .png or .bmp file" },
    { "select",     0, "GLOB",   option_text,  FIELD(function),           "Start with this function selected" },
    { "search",     0, "TEXT",   option_text,  FIELD(search),             "Start with a search for this" },
    { "sort",       0, "EVENT",  option_text,  FIELD(event),              "Weigh in this, and not in cycles" },
    { "source-dir", 0, "DIR",    option_list,  FIELD(source_directories), "Where the source files are now" },
    { "size",       0, "WxH",    parse_size,   FIELD(display),            "The size at a scale of 1 (1440x900)" },
    { "scale",      0, "FACTOR", parse_scale,  FIELD(display.scale),      "Enlarge everything, as for a dense screen" },
    { "font",       0, "FILE",   option_text,  FIELD(display.font),       "Use this font, and not the system's" },
    { "stats",      0, NULL,     option_flag,  FIELD(shows_stats),        "Say how long the frames took to draw" },
    { NULL },
    /* clang-format on */
};

static const struct example examples[] = {
    { "sim view", "Open the profile of the last run here." },
    { "sim view old new", "Colour the new profile by what has changed." },
    { "sim view --select main --screenshot main.png", "Draw a picture, with no display." },
    { NULL },
};

const struct command view_command = {
    .name = "view",
    .usage = "[[OLD] PROFILE] [OPTIONS]",
    .summary = "Open a profile in a window",
    .details = "A profile is a file, or a directory whose profiles are added up. The default is\n"
               "./sim.profile. In the window, ? lists the keys.\n",
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_SIM, .max_operands = 2 },
    .error_status = EXIT_ERROR,
    .main = view_main,
};
