/* A comparison with the gate's verdict on it, and the formats that `sim diff` writes it in. */
#pragma once

#include "profile/diff/endings.h"
#include "profile/diff/gate.h"
#include "profile/text/terminal.h"

struct diff {
    struct comparison comparison;
    size_t event;     /* The event that functions are ranked and shown by. */
    row_list changed; /* The functions that changed, as comparison_rank gives them. */
    size_t shown;     /* How many of `changed` are shown. */
    ARRAY(struct limit) limits;
    /* A sentence for each run that ended badly, which fails the gate. There are none without a limit. */
    owned_texts bad_endings;
    struct terminal terminal;
};

struct diff_format {
    const char *name, *description;
    void (*write)(const struct diff *diff, FILE *out);
};

void diff_write_text(const struct diff *diff, FILE *out);
void diff_write_markdown(const struct diff *diff, FILE *out);
void diff_write_json(const struct diff *diff, FILE *out);
void diff_write_junit(const struct diff *diff, FILE *out);
void diff_write_svg(const struct diff *diff, FILE *out);

static inline size_t diff_exceeded_count(const struct diff *diff)
{
    size_t count = 0;

    ARRAY_FOR_EACH (limit, &diff->limits)
        count += limit->is_exceeded;
    return count;
}

static inline bool diff_has_passed(const struct diff *diff)
{
    return diff_exceeded_count(diff) == 0 && diff->bad_endings.count == 0;
}

/* What a headline ends with. */
static inline const char *diff_verdict(const struct diff *diff)
{
    size_t exceeded = diff_exceeded_count(diff);

    if (diff->bad_endings.count > 0)
        return "; FAILED, as a run did not end as it should";
    return exceeded == 0 ? "" : exceeded == 1 ? "; a limit is exceeded" : "; limits are exceeded";
}

static inline const char *diff_event_name(const struct diff *diff, size_t event)
{
    return diff->comparison.profiles[NEW]->events.items[event];
}

/* "new" or "vanished" for a function that ran in only one profile; otherwise null. */
static inline const char *diff_presence(const struct compared_function *function)
{
    return !function->has_run[OLD] ? "new" : !function->has_run[NEW] ? "vanished" : NULL;
}
