/* The JSON values that several outputs share. */
#pragma once

#include <jansson.h>

#include "profile/model/profile.h"

/* A JSON string for text from a binary, whatever bytes that has. */
json_t *json_text(const char *text);

/* An object with a member for each of the table's events. */
json_t *json_costs(const struct profile *profile, const struct cost_table *table, size_t row);

/* Writes a whole file, and releases the value. */
void json_write_file(json_t *value, FILE *out);

/* If some of an object's figures are inexact, adds the member `inexact`, which lists their keys. */
void json_mark_inexact(json_t *object, enum precision precision);
