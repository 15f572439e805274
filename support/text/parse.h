/* The values in options, core files and board files: numbers with units, and words from a list. */
#pragma once

#include "support/base/bits.h"
#include "support/text/ini_file.h"

struct value_unit {
    const char *name;
    double scale;
};

/* clang-format off */
#define CYCLE_UNITS { { "", 1 }, { "cycle", 1 }, { "cycles", 1 } }
/* clang-format on */

/* What a number with a unit may be. */
struct quantity {
    const char *wanted; /* Describes a valid value, for the advice "give ..." in an error. */
    double minimum, maximum;
    struct value_unit units[10]; /* The list ends with a null name. The unit "" allows a bare number. */
    bool is_power_of_two;        /* The value must be 0 or a power of two. */
};

/* The value, once scaled by its unit, must be a whole number in the quantity's range. */
bool parse_quantity(const struct quantity *quantity, const char *text, unsigned *value, struct error *err);

/* Finds the text's index among the names. The error calls them `kind`, and lists them. */
bool parse_choice(const char *kind, const char *const *names, size_t count, const char *text, unsigned *index,
                  struct error *err);

/* Reads yes or no, in any of the usual spellings, as 1 or 0. */
bool parse_answer(const char *text, unsigned *value, struct error *err);
