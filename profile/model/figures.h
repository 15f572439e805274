/* How a count is shown, and the change from an old count to a new one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct number {
    char text[sizeof "~18,446,744,073,709,551,615"];
};

/* With commas, whatever the locale. */
struct number grouped(uint64_t value);

/* What stands before a figure that is inexact. */
static inline const char *mark_if(bool is_inexact)
{
    return is_inexact ? "~" : "";
}

/* The same as `grouped`, with that mark. */
struct number marked(uint64_t value, bool is_inexact);

/* As 0xRRGGBB: red where a cost has grown and blue where it has shrunk, and paler for less. */
uint32_t change_colour(uint64_t old, uint64_t new);

struct change_text {
    char text[sizeof "+~18,446,744,073,709,551,615"];
};

/* Such as +1,200 and +0.10%. */
struct change_text change_amount(uint64_t old, uint64_t new);
struct change_text change_percent(uint64_t old, uint64_t new);
