/* Parses a script's commands, and passes them on to the engine. */
#include "sim/os/base/control.h"

#include <strings.h>

#include "cpu/engine/window.h"
#include "profile/names/names.h"
#include "sim/os/base/messages.h"
#include "support/base/alloc.h"
#include "support/text/ini_file.h"
#include "support/text/strings.h"

#define BLANKS " \t"

enum verb {
    VERB_START,
    VERB_STOP,
    VERB_ZERO,
    VERB_DUMP,
    VERB_UNKNOWN,
};

static const char *const verb_names[] = {
    [VERB_START] = "start",
    [VERB_STOP] = "stop",
    [VERB_ZERO] = "zero",
    [VERB_DUMP] = "dump",
};

struct command {
    enum verb verb;
    const char *label; /* Empty if there is none. */
};

/* The lines that are not blank, without the white space at their ends. */
static owned_texts split_lines(const char *bytes, size_t size)
{
    char *text = alloc_printf("%.*s", (int)MIN(size, INT_MAX), bytes), *rest;
    owned_texts lines = { 0 };

    for (const char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        line = skip_byte_order_mark(line);
        if (line[strspn(line, BLANKS)] != '\0')
            *ARRAY_PUSH(&lines) = ini_copy_trimmed(line, strlen(line));
    }
    free(text);
    return lines;
}

static struct command parse_command(const char *line)
{
    size_t length = strcspn(line, BLANKS);
    const char *label = line + length + strspn(line + length, BLANKS);

    for (enum verb verb = 0; verb < VERB_UNKNOWN; verb++) {
        bool is_named = length == strlen(verb_names[verb]) && strncasecmp(line, verb_names[verb], length) == 0;
        if (is_named && (verb == VERB_DUMP || label[0] == '\0'))
            return (struct command){ verb, label };
    }
    return (struct command){ VERB_UNKNOWN, "" };
}

static bool check_lines(struct kernel *kernel, const owned_texts *lines)
{
    ARRAY_FOR_EACH (line, lines) {
        if (parse_command(*line).verb != VERB_UNKNOWN)
            continue;

        char *shown = display_text(*line);
        kernel_warn(kernel, CONTROL_PATH ": '%.100s' is not a command; write start, stop, zero, dump or dump LABEL",
                    shown);
        free(shown);
        return false;
    }
    return true;
}

static void obey(struct engine *engine, struct command command)
{
    if (command.verb == VERB_DUMP)
        engine_dump_counts(engine, command.label);
    else if (command.verb == VERB_ZERO)
        engine_clear_counts(engine);
    else
        engine_instrument_all(engine, command.verb == VERB_START);
}

int control_obey(struct kernel *kernel, const char *bytes, size_t size)
{
    owned_texts lines = split_lines(bytes, size);
    bool is_valid = check_lines(kernel, &lines);

    for (size_t i = 0; is_valid && i < lines.count; i++)
        obey(kernel->engine, parse_command(lines.items[i]));
    owned_texts_free(&lines);
    return is_valid ? 0 : -EINVAL;
}
