/* The table of `sim report --by data`. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"

void text_write_data(const struct report *report, FILE *out);
