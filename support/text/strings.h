/* Small helpers for strings. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline void replace_every(char *text, char old, char new)
{
    for (char *found = strchr(text, old); found; found = strchr(found + 1, old))
        *found = new;
}

/* Some editors put a byte order mark at the start of a file in UTF-8. */
static inline const char *skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return starts_with(text, mark) ? text + strlen(mark) : text;
}
