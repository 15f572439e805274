/* Reads and writes a length of guest time with its unit. */
#include "sim/machine/watch/duration.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/alloc.h"
#include "support/base/units.h"
#include "support/text/ini_file.h"
#include "support/text/quoting.h"

/* From the largest down. Of those that are equal, the first is the one that sim writes. */
static const struct {
    const char *name;
    uint64_t nanoseconds; /* 0 for cycles. */
} units[] = {
    /* clang-format off */
    { "h",      3600ULL * NANOSECONDS_PER_SECOND },
    { "min",    60ULL * NANOSECONDS_PER_SECOND },
    { "m",      60ULL * NANOSECONDS_PER_SECOND },
    { "s",      NANOSECONDS_PER_SECOND },
    { "ms",     1000000 },
    { "us",     1000 },
    { "\u00b5s", 1000 },
    { "ns",     1 },
    { "cycles", 0 },
    { "cycle",  0 },
    /* clang-format on */
};

/* A bare number is of seconds, as for --timeout. */
static bool read_duration(const char *text, bool may_be_zero, struct guest_duration *duration)
{
    const long double longest = 1e18L;
    char *suffix;
    long double number = strtold(text, &suffix);
    const char *unit = *suffix ? suffix + strspn(suffix, " \t") : "s";
    bool is_zero = may_be_zero && suffix != text && number == 0;

    for (size_t i = 0; i < COUNT(units); i++) {
        long double rounded = number * MAX(units[i].nanoseconds, 1) + 0.5L;
        if (!ini_names_match(units[i].name, unit) || !(is_zero || (rounded >= 1 && rounded <= longest)))
            continue;
        *duration = (struct guest_duration){ 0 };
        *(units[i].nanoseconds ? &duration->nanoseconds : &duration->cycles) = (uint64_t)rounded;
        return true;
    }
    return false;
}

static bool parse(const char *value, bool may_be_zero, struct guest_duration *duration, struct error *err)
{
    char *text = copy_unquoted(value, strlen(value), err);
    bool ok = text && read_duration(text, may_be_zero, duration);

    free(text);
    return ok || error_set(err, "'%.100s' is not valid; give a time%s in us, ms, s, min or cycles, such as 2s", value,
                           may_be_zero ? "" : " above 0");
}

bool duration_parse(const char *value, void *field, struct error *err)
{
    return parse(value, false, field, err);
}

bool duration_parse_or_zero(const char *value, void *field, struct error *err)
{
    return parse(value, true, field, err);
}

char *duration_text(struct guest_duration duration)
{
    size_t i = 0;

    if (duration.cycles != 0)
        return alloc_printf("%" PRIu64 " cycles", duration.cycles);
    if (duration.nanoseconds == 0)
        return alloc_string("0 s");
    while (duration.nanoseconds % units[i].nanoseconds != 0)
        i++;
    return alloc_printf("%" PRIu64 " %s", duration.nanoseconds / units[i].nanoseconds, units[i].name);
}
