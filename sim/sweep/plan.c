#include "sim/sweep/plan.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <zlib.h>

#include "sim/host/path_text.h"
#include "sim/layer/scope.h"
#include "support/base/alloc.h"
#include "support/text/parse.h"
#include "support/text/strings.h"

#define CORE_AXIS "core"

enum {
    MAX_DIRECTORY_NAME = 120,
    MAX_TEXT = 1 << 20,
};

static struct axis *axis_named(struct sweep *sweep, char *name)
{
    ARRAY_FOR_EACH (axis, &sweep->axes) {
        if (ini_names_match(axis->name, name)) {
            free(name);
            return axis;
        }
    }
    ARRAY_PUSH(&sweep->axes)->name = name;
    return &sweep->axes.items[sweep->axes.count - 1];
}

bool sweep_add_values(struct sweep *sweep, const char *name, size_t name_length, const char *list, struct error *err)
{
    struct axis *axis = axis_named(sweep, ini_copy_trimmed(name, name_length));

    for (const char *next = list;;) {
        const char *end = strchrnul(next, ',');
        char *value = ini_copy_trimmed(next, end - next);

        *ARRAY_PUSH(&axis->values) = value;
        if (!value[0])
            return error_set(err, "'%.100s' has an empty value; separate the values by single commas", list);
        for (size_t i = 0; i + 1 < axis->values.count; i++) {
            if (strcmp(axis->values.items[i], value) == 0)
                return error_set(err, "%s is listed twice for %s; remove one", value, axis->name);
        }
        if (!*end)
            return true;
        next = end + 1;
    }
}

const char *sweep_value(const struct sweep *sweep, size_t point, size_t axis)
{
    for (size_t later = axis + 1; later < sweep->axes.count; later++)
        point /= sweep->axes.items[later].values.count;
    return sweep->axes.items[axis].values.items[point % sweep->axes.items[axis].values.count];
}

char *sweep_label(const struct sweep *sweep, size_t point)
{
    char *label;
    size_t size;
    FILE *out = alloc_text_stream(&label, &size);

    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (sweep->axes.items[axis].values.count > 1 || sweep->points.count == 1)
            fprintf(out, "%s%s=%s", ftell(out) > 0 ? " " : "", sweep->axes.items[axis].name,
                    sweep_value(sweep, point, axis));
    }
    fclose(out);
    return label;
}

/* The name follows from the values alone, so a sweep that is widened finds the points that it has done. */
static char *name_directory(const struct sweep *sweep, size_t point)
{
    char *name;
    size_t size;
    FILE *out = alloc_text_stream(&name, &size);

    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        fprintf(out, "%s%s=%s", axis > 0 ? "," : "", sweep->axes.items[axis].name, sweep_value(sweep, point, axis));
    fclose(out);

    unsigned long hash = crc32_z(0, (const uint8_t *)name, size);
    bool is_changed = size > MAX_DIRECTORY_NAME;
    for (char *next = name; *next; next++) {
        bool is_plain = isalnum((unsigned char)*next) || strchr(".,=+-_", *next);
        is_changed |= !is_plain;
        *next = (char)(is_plain ? *next : '_');
    }
    char *directory = is_changed ? alloc_printf("%s/%.*s-%08lx", sweep->directory, MAX_DIRECTORY_NAME, name, hash)
                                 : alloc_printf("%s/%s", sweep->directory, name);
    free(name);
    return directory;
}

word_list sweep_run_words(const struct sweep *sweep, size_t point)
{
    word_list words = { 0 };

    *ARRAY_PUSH(&words) = alloc_string("sim");
    *ARRAY_PUSH(&words) = alloc_string("run");
    ARRAY_FOR_EACH (option, &sweep->options)
        *ARRAY_PUSH(&words) = alloc_string(*option);
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const char *name = sweep->axes.items[axis].name, *value = sweep_value(sweep, point, axis);
        *ARRAY_PUSH(&words) =
            strcmp(name, CORE_AXIS) == 0 ? alloc_printf("--core=%s", value) : alloc_printf("--set=%s=%s", name, value);
    }
    if (sweep->present_date)
        *ARRAY_PUSH(&words) = alloc_string(sweep->present_date);
    if (!sweep->is_in_place)
        *ARRAY_PUSH(&words) = alloc_string("--isolate");
    *ARRAY_PUSH(&words) = alloc_string("--quiet");
    *ARRAY_PUSH(&words) = alloc_printf("--output=%s", sweep->points.items[point].directory);
    *ARRAY_PUSH(&words) = alloc_string("--");
    for (char *const *word = sweep->program; *word; word++)
        *ARRAY_PUSH(&words) = alloc_string(*word);
    *ARRAY_PUSH(&words) = NULL;
    return words;
}

void word_list_free(word_list *words)
{
    ARRAY_FOR_EACH (word, words)
        free(*word);
    ARRAY_FREE(words);
}

/* Null, unless the point names its core. */
static const char *core_of(const struct sweep *sweep, size_t point)
{
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (strcmp(sweep->axes.items[axis].name, CORE_AXIS) == 0)
            return sweep_value(sweep, point, axis);
    }
    return NULL;
}

char *sweep_recipe(const struct sweep *sweep, size_t point)
{
    word_list words = sweep_run_words(sweep, point);
    const char *core_name = core_of(sweep, point);
    struct error ignored;
    struct core core;
    char *text;
    size_t size;
    FILE *out = alloc_text_stream(&text, &size);

    fputs(sweep->inputs, out);
    for (char **word = words.items; *word; word++) {
        if (!starts_with(*word, "--output=") && !(sweep->present_date && strcmp(*word, sweep->present_date) == 0))
            fprintf(out, "%s\n", *word);
    }
    if (core_name && core_load(&core, core_name, &ignored)) {
        char *parameters = core_text(&core);
        fprintf(out, "its core has the CRC %08lx\n", crc32_z(0, (const uint8_t *)parameters, strlen(parameters)));
        free(parameters);
    }
    fclose(out);
    word_list_free(&words);
    return text;
}

char *point_path(const struct point *point, const char *name)
{
    return alloc_printf("%s/%s", point->directory, name);
}

char *point_read_text(const struct point *point, const char *name)
{
    char *path = point_path(point, name), *text = alloc_zeroed(MAX_TEXT + 1, 1);
    FILE *in = fopen(path, "re");

    if (in) {
        text[fread(text, 1, MAX_TEXT, in)] = '\0';
        fclose(in);
    }
    free(path);
    return text;
}

static bool lies_in_point(const char *directory, const char *word)
{
    char path[PATH_MAX];
    const char *equals = word[0] == '-' ? strchr(word, '=') : NULL;
    const char *rest = realpath(equals ? equals + 1 : word, path) ? path_after(path, directory) : NULL;

    if (!rest || rest[0] == '\0')
        return false;
    *strchrnul(rest + 1, '/') = '\0';
    return sweep_has_written(directory, path);
}

/* The points would not find such a file, and the one that wrote it would remove it. */
static bool check_arguments(const struct sweep *sweep, struct error *err)
{
    char directory[PATH_MAX];

    if (!realpath(sweep->directory, directory))
        return true;
    for (char *const *word = sweep->program; *word; word++)
        if (lies_in_point(directory, *word))
            return error_set(err,
                             "%s is among the results in %s, which this sweep replaces; copy it out, or choose "
                             "another place with -o",
                             *word, sweep->directory);
    return true;
}

bool sweep_plan(struct sweep *sweep, struct error *err)
{
    size_t count = 1;

    if (sweep->axes.count == 0)
        return error_set(err, "say what to vary, as in --set l1d.size=8K,16K,32K or --core cortex-a7,cortex-a53");
    ARRAY_FOR_EACH (axis, &sweep->axes) {
        count *= axis->values.count;
        if (count > SWEEP_MAX_POINTS)
            return error_set(err, "a sweep has at most %d points; list fewer values", SWEEP_MAX_POINTS);
    }
    for (size_t point = 0; point < count; point++)
        *ARRAY_PUSH(&sweep->points) = (struct point){ .directory = name_directory(sweep, point) };
    return check_arguments(sweep, err);
}

void sweep_free(struct sweep *sweep)
{
    ARRAY_FOR_EACH (axis, &sweep->axes) {
        free(axis->name);
        ARRAY_FOR_EACH (value, &axis->values)
            free(*value);
        ARRAY_FREE(&axis->values);
    }
    ARRAY_FOR_EACH (point, &sweep->points) {
        free(point->directory);
        free(point->failure);
        free(point->total.values);
    }
    ARRAY_FREE(&sweep->axes);
    ARRAY_FREE(&sweep->points);
    ARRAY_FREE(&sweep->options);
    free(sweep->inputs);
    free(sweep->present_date);
    free(sweep->why_outdated);
    feed_free(&sweep->feed);
    profile_free(sweep->baseline);
}
