/* The design points of a sweep: every combination of the values that were listed. */
#pragma once

#include "cpu/timing/core/choice.h"
#include "profile/model/profile.h"
#include "sim/sweep/shared_stdin.h"

enum {
    SWEEP_MAX_POINTS = 100000,
};

struct axis {
    char *name; /* SECTION.KEY, or `core`. */
    ARRAY(char *) values;
};

struct point {
    char *directory;
    char *failure; /* Null unless it has failed; then why. */
    bool is_done;
    struct cost_table total; /* One row, once it is done. */
    enum profile_ending ending;
    unsigned ending_code;
};

struct sweep {
    ARRAY(struct axis) axes; /* The last varies fastest. */
    ARRAY(struct point) points;
    const char *directory;
    text_list options;    /* For each `sim run`, apart from the point's own. */
    char *const *program; /* With its arguments. */
    char *inputs;         /* From sweep_describe_inputs. */
    struct feed feed;
    bool is_in_place;         /* The points write the real files, one after another. */
    char *present_date;       /* Null, or an option that gives all points the same moment for `--date now`. */
    struct profile *baseline; /* That of the first point that is done, or null. */

    size_t reused_count, outdated_count; /* Of the points that an earlier command had done. */
    char *why_outdated;                  /* For the first such, or null. */
};

/* The list's values are separated by commas. A second list for the same name goes on from the first. */
bool sweep_add_values(struct sweep *sweep, const char *name, size_t name_length, const char *list, struct error *err);
/* Makes the points. */
bool sweep_plan(struct sweep *sweep, struct error *err);
void sweep_free(struct sweep *sweep);

const char *sweep_value(const struct sweep *sweep, size_t point, size_t axis);

/* Release each of these with free. The label has the values that vary, such as `l1d.size=16K core=750`. */
char *sweep_label(const struct sweep *sweep, size_t point);
/* All that the point's result depends on, but for standard input and the files that the program opens. */
char *sweep_recipe(const struct sweep *sweep, size_t point);
/* A file in the point's directory, and the start of its text, which is empty if it is not there. */
char *point_path(const struct point *point, const char *name);
char *point_read_text(const struct point *point, const char *name);

typedef ARRAY(char *) word_list;

/* The words that run the point, ending with a null pointer. */
word_list sweep_run_words(const struct sweep *sweep, size_t point);
void word_list_free(word_list *words);
