/* What the libFuzzer targets share. Each runs in a jail that __main__.py makes, with its guests in /guests. */
#pragma once

#include <stdio.h>

#include "sim/cli/options/run_options.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the process as a finding. */
#define REQUIRE(condition) ((condition) ? (void)0 : report_finding(#condition, __FILE__, __LINE__))
_Noreturn void report_finding(const char *condition, const char *file, int line);

/* Writes the bytes to a file with this name, and gives the name. */
const char *input_file(const char *name, const void *data, size_t size);

FILE *discarded_output(void);

/* For a short, repeatable run with a profile. */
struct run_settings settings_for_guest(const char *path);
/* Runs the guest unless it is refused, checks that its profile can be read back, and releases the settings. */
void run_guest(struct run_settings *settings);
