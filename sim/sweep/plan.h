/* The design points of a sweep: every combination of the values that were listed. */
#pragma once

#include "cpu/timing/core/choice.h"
#include "profile/model/profile.h"
#include "sim/sweep/shared_stdin.h"

#define CORE_AXIS "core"           /* The name of the axis that --core makes. */
#define BOARD_AXIS "board"         /* The name of the axis that --board makes. */
#define CPUS_AXIS "cpus"           /* The name of the axis that --cpus makes. */
#define PAGE_SIZE_AXIS "page-size" /* The name of the axis that --page-size makes. */
#define POINT_STDERR_FILE "stderr" /* In a point's directory, the standard error of its run. */

enum {
    SWEEP_MAX_POINTS = 100000,
};

/* One thing that varies, and the values to try for it. */
struct axis {
    char *name; /* SECTION.KEY, or the name of an option such as `core`. */
    ARRAY(char *) values;
};

/* One combination of values, and the result of running it. */
struct point {
    char *directory;
    char *failure; /* Why the point failed, or null. */
    bool is_done;
    struct cost_table total; /* One row with the whole run's costs, once the point is done. */
    enum profile_ending ending;
    unsigned ending_code;
};

struct sweep {
    ARRAY(struct axis) axes; /* The last varies fastest. */
    ARRAY(struct point) points;
    const char *directory;
    text_list options;    /* For each `sim run`, apart from the point's own. */
    char *const *program; /* The program and its arguments, and then a null pointer. */
    char *inputs;         /* From sweep_describe_inputs. */
    struct shared_stdin standard_input;
    bool is_in_place;         /* The points write the real files, one after another. */
    char *date_option;        /* Null, or an option that gives all points the same moment for `--date now`. */
    struct profile *baseline; /* The profile of the first point that is done, or null. */

    size_t reused_count;   /* Points whose results from an earlier command were kept. */
    size_t outdated_count; /* Points that an earlier command had done, but that had to run again. */
    char *why_outdated;    /* The reason for the first outdated point, or null. */
};

/* The list's values are separated by commas. A second list for the same name goes on from the first. */
bool sweep_add_values(struct sweep *sweep, const char *name, size_t name_length, const char *list, struct error *err);
/* Makes the points, once all values have been added. */
bool sweep_plan(struct sweep *sweep, struct error *err);
void sweep_free(struct sweep *sweep);

/* The value that the point has on the axis. */
const char *sweep_value(const struct sweep *sweep, size_t point, size_t axis);

/* The point's values that vary, such as `l1d.size=16K core=750`. Release it with free. */
char *sweep_label(const struct sweep *sweep, size_t point);
/* The path of a file in the point's directory. Release it with free. */
char *point_path(const struct point *point, const char *name);
/* The first megabyte of a file in the point's directory, or an empty text if it is missing. Release it with free. */
char *point_read_text(const struct point *point, const char *name);
