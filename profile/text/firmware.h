/* The tables that only firmware has: interrupts and stacks. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"

/* Writes nothing for the profile of any other program. */
void text_write_firmware(const struct report *report, FILE *out);
