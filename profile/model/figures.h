/* How a count is shown, and the change from an old count to a new one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct number {
    char text[sizeof "~18,446,744,073,709,551,615"];
};

/* The number with commas between thousands, whatever the locale. */
struct number grouped(uint64_t value);

/* What stands before a figure that is inexact. */
static inline const char *mark_if(bool is_inexact)
{
    return is_inexact ? "~" : "";
}

/* The number with commas, and with a ~ before it if it is inexact. */
struct number marked(uint64_t value, bool is_inexact);

/* The colour of a change, as 0xRRGGBB: red where a cost has grown and blue where it has shrunk, and paler for less. */
uint32_t change_colour(uint64_t old, uint64_t new);

struct change_text {
    char text[sizeof "+~18,446,744,073,709,551,615"];
};

/* A change as text, such as +1,200 or +0.10%. A percentage of nothing is "new". */
struct change_text change_amount(uint64_t old, uint64_t new);
struct change_text change_percent(uint64_t old, uint64_t new);
