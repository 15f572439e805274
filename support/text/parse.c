/* Parses quantities, choices and answers, with errors that say what to give instead. */
#include "support/text/parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/containers/array.h"
#include "support/text/suggest.h"

bool parse_quantity(const struct quantity *quantity, const char *text, unsigned *value, struct error *err)
{
    const double rounding_error = 1e-4; /* A value such as 1.1 GHz is not quite whole in binary. */
    char *suffix;
    double number = strtod(text, &suffix);
    bool has_number = suffix != text;

    suffix += strspn(suffix, " \t");
    for (const struct value_unit *unit = quantity->units; has_number && unit->name; unit++) {
        double scaled = number * unit->scale;
        bool in_range = scaled >= quantity->minimum && scaled <= quantity->maximum;
        if (!in_range || !ini_names_match(unit->name, suffix))
            continue;

        unsigned whole = (unsigned)(scaled + rounding_error);
        if (scaled - whole < rounding_error && (!quantity->is_power_of_two || whole == 0 || is_power_of_two(whole))) {
            *value = whole;
            return true;
        }
    }
    return error_set(err, "'%s' is not valid; give %s", text, quantity->wanted);
}

bool parse_choice(const char *kind, const char *const *names, size_t count, const char *text, unsigned *index,
                  struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (ini_names_match(names[i], text)) {
            *index = i;
            return true;
        }
    }

    error_set(err, "unknown %s '%.40s'", kind, text);
    suggest_choices(err, text, names, count);
    return false;
}

bool parse_answer(const char *text, unsigned *value, struct error *err)
{
    /* Pairs of a no and a yes, so that an index's remainder by 2 is its value. */
    static const char *const answers[] = { "no", "yes", "false", "true", "0", "1", "off", "on" };

    if (!parse_choice("answer", answers, COUNT(answers), text, value, err))
        return false;
    *value %= 2;
    return true;
}
