/* Lengths of guest time, as --run-for and the options of a window take them. */
#pragma once

#include "sim/platform/options.h"
#include "support/text/option.h"

option_parser duration_parse;         /* struct guest_duration */
option_parser duration_parse_or_zero; /* struct guest_duration */

/* The duration in the largest unit that it is a whole number of. Release it with free. */
char *duration_text(struct guest_duration duration);
