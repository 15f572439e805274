/* A name is near if a few edits lead to it, or if it contains what was typed. */
#include "support/text/suggest.h"

#include <ctype.h>
#include <string.h>

#include "support/base/bits.h"

enum {
    MAX_LENGTH = 64, /* Nobody types a longer name. */
    MAX_EDITS = 3,
    LETTERS_PER_EDIT = 3, /* A typo has at most one edit for so many letters typed. */
    MIN_PART_LENGTH = 3,  /* Shorter text does not count as a part of a name. */
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour to turn one into the other. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t edits[MAX_LENGTH + 1][MAX_LENGTH + 1]; /* Between the first i letters of a and the first j of b. */

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = MIN(best, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t length = strlen(name);
    if (typed_length > MAX_LENGTH || length > MAX_LENGTH)
        return;

    size_t distance = edit_distance(suggestion->typed, typed_length, name, length);
    bool is_typo = distance <= MIN(typed_length / LETTERS_PER_EDIT, MAX_EDITS);
    bool is_part = typed_length >= MIN_PART_LENGTH && strcasestr(name, suggestion->typed); /* a53 for cortex-a53 */

    if ((is_typo || is_part) && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

void suggest_choices(struct error *err, const char *typed, const char *const *names, size_t count)
{
    struct suggestion suggestion = { .typed = typed };

    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, names[i]);
    if (suggestion.nearest)
        error_append(err, " (did you mean %s?)", suggestion.nearest);
    for (size_t i = 0; i < count; i++)
        error_append(err, "%s %s", i == 0 ? "; choose from" : ",", names[i]);
}
