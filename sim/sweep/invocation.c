/* Builds a point's command line and cache key from the sweep's options and the point's values. */
#include "sim/sweep/invocation.h"

#include <string.h>
#include <zlib.h>

#include "cpu/timing/core/loading.h"
#include "sim/sweep/inputs.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

word_list sweep_command_line(const struct sweep *sweep, size_t point)
{
    word_list words = { 0 };

    *ARRAY_PUSH(&words) = alloc_string("sim");
    *ARRAY_PUSH(&words) = alloc_string("run");
    ARRAY_FOR_EACH (option, &sweep->options)
        *ARRAY_PUSH(&words) = alloc_string(*option);
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const char *name = sweep->axes.items[axis].name, *value = sweep_value(sweep, point, axis);
        bool is_option = !strchr(name, '.');
        *ARRAY_PUSH(&words) = alloc_printf("--%s%s=%s", is_option ? "" : "set=", name, value);
    }
    if (sweep->date_option)
        *ARRAY_PUSH(&words) = alloc_string(sweep->date_option);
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

/* The point's value on the axis with this name, or null if the sweep has no such axis. */
static const char *value_named(const struct sweep *sweep, size_t point, const char *name)
{
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (strcmp(sweep->axes.items[axis].name, name) == 0)
            return sweep_value(sweep, point, axis);
    }
    return NULL;
}

char *sweep_cache_key(const struct sweep *sweep, size_t point)
{
    word_list words = sweep_command_line(sweep, point);
    const char *core_name = value_named(sweep, point, CORE_AXIS), *board = value_named(sweep, point, BOARD_AXIS);
    struct error ignored;
    struct core core;
    char *text;
    size_t size;
    FILE *out = alloc_text_stream(&text, &size);

    fputs(sweep->inputs, out);
    for (char **word = words.items; *word; word++) {
        /* The key leaves out where the results go, and the moment of `--date now`, which differs for each command. */
        if (!starts_with(*word, "--output=") && !(sweep->date_option && strcmp(*word, sweep->date_option) == 0))
            fprintf(out, "%s\n", *word);
    }
    if (board)
        sweep_describe_board(board, out);
    if (core_name && core_load(&core, core_name, &ignored)) {
        char *parameters = core_text(&core);
        fprintf(out, "its core has the CRC %08lx\n", crc32_z(0, (const uint8_t *)parameters, strlen(parameters)));
        free(parameters);
    }
    fclose(out);
    word_list_free(&words);
    return text;
}
