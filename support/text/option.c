/* Searches tables of options, and parses the common kinds of value. */
#include "support/text/option.h"

#include <ctype.h>
#include <string.h>

const struct option *option_named(const struct option *table, const char *name)
{
    const struct option *option = table;

    while (option->name && strcmp(option->name, name) != 0)
        option++;
    return option->name ? option : NULL;
}

bool option_apply(const struct option *option, const char *value, void *settings, struct error *err)
{
    struct error cause;

    return option->parse(value, (char *)settings + option->field, &cause) ||
           error_set(err, "--%s: %s", option->name, cause.message);
}

bool option_flag(const char *value, void *field, struct error *err)
{
    (void)value;
    (void)err;
    *(bool *)field = true;
    return true;
}

bool option_text(const char *value, void *field, struct error *err)
{
    (void)err;
    *(const char **)field = value;
    return true;
}

bool option_list(const char *value, void *field, struct error *err)
{
    (void)err;
    *ARRAY_PUSH((text_list *)field) = value;
    return true;
}

static bool parse_whole_number(const char *text, unsigned minimum, uint64_t *whole, struct error *err)
{
    char *end;
    long double number = strtold(text, &end); /* Unlike a double, it holds every 64-bit number. */
    bool in_range = isdigit((unsigned char)text[0]) && !*end && number >= minimum && number <= UINT64_MAX;

    if (!in_range || (uint64_t)number != number)
        return error_set(err, "'%.100s' is not valid; give a whole number from %u up, such as 5000 or 2e9", text,
                         minimum);
    *whole = (uint64_t)number;
    return true;
}

bool option_number(const char *value, void *field, struct error *err)
{
    return parse_whole_number(value, 0, field, err);
}

bool option_count(const char *value, void *field, struct error *err)
{
    return parse_whole_number(value, 1, field, err);
}

bool option_seconds(const char *value, void *field, struct error *err)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = { { "", 1 }, { "s", 1 }, { "m", 60 }, { "h", 3600 } };
    const double longest = 1e9;
    char *suffix;
    double number = strtod(value, &suffix);

    for (size_t i = 0; i < COUNT(units); i++) {
        double seconds = number * units[i].seconds;
        if (strcmp(suffix, units[i].suffix) == 0 && seconds > 0 && seconds <= longest) {
            *(double *)field = seconds;
            return true;
        }
    }
    return error_set(err, "'%.100s' is not valid; give a time above 0, such as 30, 0.5 or 10m", value);
}

bool option_percent(const char *value, void *field, struct error *err)
{
    char *rest;
    double percent = strtod(value, &rest);

    bool has_other_text = rest[0] != '\0' && strcmp(rest, "%") != 0;
    if (rest == value || has_other_text || !(percent >= 0 && percent <= 100)) /* A NaN fails the last test too. */
        return error_set(err, "'%.100s' is not valid; give a percentage from 0 to 100, such as 0.5", value);
    *(double *)field = percent;
    return true;
}
