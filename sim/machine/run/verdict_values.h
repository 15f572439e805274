/* The values of --expect and --skip. */
#pragma once

#include "sim/machine/run/convention.h"
#include "sim/platform/options.h"
#include "support/text/option.h"

option_parser verdict_parse_text; /* text_list */
option_parser verdict_parse_skip; /* text_list, of FUNCTION[=VALUE] */

struct skip {
    char *name;
    bool has_value;
    struct call_argument value; /* With the type that its spelling suggests. An integer has `real` too. */
};

/* Release the name with free, even if this fails. */
bool verdict_read_skip(const char *text, struct skip *skip, struct error *err);
