/* For guests that check themselves. Each failure is printed, and main returns `failures`. */
#pragma once

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include <errno.h>
#include <stdio.h>

static int failures;

static void check(int holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s (errno %d)\n", line, text, errno);
        failures = 1;
    }
}

#define CHECK(condition) check(!!(condition), #condition, __LINE__)
#define CHECK_FAILS(call, error) check((long)(call) == -1 && errno == (error), #call " fails with " #error, __LINE__)
