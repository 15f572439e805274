/*
 * Runs that last a set time. A program that never idles spends the same cycles in each, so a regression shows only as
 * less work done. That is judged by the calls of the functions that both runs have.
 */
#pragma once

#include "profile/diff/compare.h"

/* The new run's work as a share of the old one's. It is 1 unless both lasted a set time, and the new one did less. */
double pace_of_new_run(const struct comparison *comparison);
