/* Builds the shared JSON values with Jansson. */
#include "profile/formats/json_values.h"

#include "profile/names/names.h"

json_t *json_text(const char *text)
{
    char *shown = display_text(text);
    json_t *value = json_string(shown);

    free(shown);
    return value;
}

json_t *json_costs(const struct profile *profile, const struct cost_table *table, size_t row)
{
    json_t *costs = json_object();

    for (size_t event = 0; event < table->event_count; event++) {
        char *name = display_text(profile->events.items[event]);
        json_object_set_new(costs, name, json_integer(cost_row(table, row)[event]));
        free(name);
    }
    return costs;
}

void json_write_file(json_t *value, FILE *out)
{
    json_dumpf(value, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    json_decref(value);
}

void json_mark_inexact(json_t *object, enum precision precision)
{
    static const struct {
        const char *key;
        enum precision from; /* The figure is inexact at this precision or a worse one. */
    } figures[] = {
        { "totals", INEXACT_ALL },
        { "calls", INEXACT_ALL },
        { "count", INEXACT_ALL },
        { "tail_calls", INEXACT_ALL },
        { "recursive_calls", INEXACT_INCLUSIVE },
        { "self", INEXACT_ALL },
        { "inclusive", INEXACT_INCLUSIVE },
    };

    if (precision == EXACT)
        return;

    json_t *keys = json_array();
    for (size_t i = 0; i < COUNT(figures); i++) {
        if (precision >= figures[i].from && json_object_get(object, figures[i].key))
            json_array_append_new(keys, json_string(figures[i].key));
    }
    json_object_set_new(object, "inexact", keys);
}
