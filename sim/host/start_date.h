/* The date at which a repeatable run's clock starts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "support/base/error.h"

enum {
    CLOCK_BOOT_DATE = 1704067200, /* 2024-01-01 00:00:00 UTC. */
};

/* A zeroed one is the usual date. */
struct start_date {
    int64_t offset; /* In seconds after CLOCK_BOOT_DATE. */
    bool was_read;  /* The program has asked what the date is. */
};

struct date_text {
    char text[32];
};

/* Since 1970. */
static inline int64_t start_date_seconds(const struct start_date *date)
{
    return CLOCK_BOOT_DATE + date->offset;
}

/* Takes `now`, `@SECONDS`, or a date as in ISO 8601, with or without a time and a zone. */
bool start_date_parse(const char *text, struct start_date *date, struct error *err);
/* As 2024-01-01T00:00:00Z. */
struct date_text start_date_text(const struct start_date *date);
