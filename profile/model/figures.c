/* Formats counts and changes, and chooses the colours of changes. */
#include "profile/model/figures.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "profile/model/profile.h"

struct number marked(uint64_t value, bool is_inexact)
{
    struct number digits, result = { "" };
    int length = snprintf(digits.text, sizeof digits.text, "%" PRIu64, value);
    char *next = stpcpy(result.text, mark_if(is_inexact));

    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits.text[i];
    }
    return result;
}

struct number grouped(uint64_t value)
{
    return marked(value, false);
}

static uint64_t distance(uint64_t old, uint64_t new)
{
    return MAX(old, new) - MIN(old, new);
}

uint32_t change_colour(uint64_t old, uint64_t new)
{
    static const struct {
        double least_percent;
        uint32_t grown, shrunk;
    } shades[] = {
        /* From the strongest shade to the palest. The last row's 0 ends the search. */
        { 25, 0xe8765c, 0x5ba3d6 },
        { 5, 0xf29e85, 0x8cbfe3 },
        { 1, 0xf8c2ae, 0xb5d6ec },
        { 0, 0xfbded2, 0xd6e8f4 },
    };
    const uint32_t grey = 0xe4e4e4;
    size_t shade = 0;

    if (old == new)
        return grey;
    while (old > 0 && percent_of(distance(old, new), old) < shades[shade].least_percent)
        shade++;
    return new > old ? shades[shade].grown : shades[shade].shrunk;
}

struct change_text change_amount(uint64_t old, uint64_t new)
{
    struct change_text change;
    const char *sign = new > old ? "+" : "-";

    snprintf(change.text, sizeof change.text, "%s%s", new == old ? "" : sign, grouped(distance(old, new)).text);
    return change;
}

struct change_text change_percent(uint64_t old, uint64_t new)
{
    struct change_text change = { "new" };
    double percent = percent_of(distance(old, new), old);

    if (old == new)
        strcpy(change.text, "0%");
    else if (old > 0)
        /* A small change gets more decimals, so that it seldom shows as 0. */
        snprintf(change.text, sizeof change.text, "%c%.*f%%", new > old ? '+' : '-', percent < 0.1 ? 4 : 2, percent);
    return change;
}
