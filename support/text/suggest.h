/* Finds the name that a mistyped one was probably meant to be. */
#pragma once

#include <stddef.h>

/* Start with only `typed` set, offer every valid name, then read `nearest`. */
struct suggestion {
    const char *typed;
    const char *nearest; /* Null if none is near. Of equally near ones, the first offered. */
    size_t distance;
};

/* The name must outlive the suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *name);
