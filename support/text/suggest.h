/* Finds the name that a mistyped one was probably meant to be. */
#pragma once

#include <stddef.h>

#include "support/base/error.h"

/* Start with only `typed` set, offer every valid name, then read `nearest`. */
struct suggestion {
    const char *typed;
    const char *nearest; /* Null if no name is near. Of equally near names, the first offered. */
    size_t distance;     /* How many edits `nearest` is away from `typed`. */
};

/* The name must outlive the suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *name);

/* Adds to an error's message the name that is nearest to what was typed, if any is near, and then lists them all. */
void suggest_choices(struct error *err, const char *typed, const char *const *names, size_t count);
