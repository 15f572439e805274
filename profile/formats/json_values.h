/* The JSON values that several outputs share. */
#pragma once

#include <jansson.h>

#include "profile/model/profile.h"

/* Whatever bytes the text has. */
json_t *json_text(const char *text);

/* An object with a member for each of the table's events. */
json_t *json_costs(const struct profile *profile, const struct cost_table *table, size_t row);

/* Writes a whole file, and releases the value. */
void json_write_file(json_t *value, FILE *out);

/* Unless all of an object's figures are exact, adds the key `inexact` with those of its keys that are not. */
void json_mark_inexact(json_t *object, enum precision precision);
