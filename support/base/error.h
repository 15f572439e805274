/* An error names the thing, what is wrong with it, and the next step. Libraries return one; sim/cli prints it. */
#pragma once

#include <stdbool.h>

enum error_kind {
    ERROR_GENERAL,
    ERROR_NOT_FOUND,  /* The program to run does not exist. */
    ERROR_CANNOT_RUN, /* The program exists, but is not something that we can run. */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

/* error_set, error_set_kind and error_append return false, so that a function can fail with `return error_set(...)`. */
bool error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool error_set_kind(struct error *err, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The advice for a call that failed with the errno `cause`: `usual`, unless the user's resource limits are at fault. */
const char *error_next_step(int cause, const char *usual);
/* Adds to the message of an error that is already set. */
bool error_append(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
