/* Prints what the fuzzer found on one target. */
#pragma once

#include "tests/differential/batch/fuzzer.h"

/* Returns whether all is well. */
bool report(const struct fuzzer *fuzzer);
