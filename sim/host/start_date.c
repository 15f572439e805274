/* Reads and prints the value of --date. */
#include "sim/host/start_date.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "support/base/alloc.h"

#define LAST_DATE 7258118399 /* The end of 2199, which leaves the clock's 64 bits of nanoseconds room to run. */

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

/* Moves past what matches the format. If it does not match, nothing changes. */
static bool take(const char **text, const char *format, struct tm *fields)
{
    struct tm parsed = *fields;
    const char *rest = strptime(*text, format, &parsed);
    if (rest) {
        *text = rest;
        *fields = parsed;
    }
    return rest != NULL;
}

/* The text is in capitals. */
static bool parse_seconds(const char *text, int64_t *seconds)
{
    struct tm fields = { 0 };

    if (take(&text, " NOW", &fields)) {
        *seconds = time(NULL) + 1; /* Rounded up, so that no file lies in the future. */
        return is_blank(text);
    }
    if (take(&text, " @", &fields)) {
        char *rest;
        *seconds = strtoll(text, &rest, 10);
        return rest != text && is_blank(rest);
    }
    if (!take(&text, " %Y-%m-%d", &fields))
        return false;
    if (take(&text, "T%H:%M", &fields) || take(&text, " %H:%M", &fields))
        take(&text, ":%S", &fields);
    if (!take(&text, " UTC", &fields))
        take(&text, " %z", &fields);

    struct tm given = fields;
    *seconds = timegm(&fields) - given.tm_gmtoff;
    return is_blank(text) && fields.tm_mday == given.tm_mday; /* timegm turns 30 February into a day in March. */
}

bool start_date_parse(const char *text, struct start_date *date, struct error *err)
{
    char *capitals = alloc_string(text);
    for (char *letter = capitals; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    int64_t seconds = 0;
    bool is_valid = parse_seconds(capitals, &seconds) && seconds >= 0 && seconds <= LAST_DATE;
    free(capitals);

    if (!is_valid)
        return error_set(err, "'%.100s' is not a date from 1970 to 2199; give 2026-05-17, 2026-05-17T09:30:00 or now",
                         text);
    date->offset = seconds - CLOCK_BOOT_DATE;
    return true;
}

struct date_text start_date_text(const struct start_date *date)
{
    struct date_text result;
    struct tm fields;
    time_t seconds = start_date_seconds(date);

    strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &fields));
    return result;
}
