/* Parses expected texts, and the results of skipped functions. */
#include "sim/machine/run/verdict_values.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "sim/host/expectation.h"
#include "support/base/alloc.h"
#include "support/text/quoting.h"

bool verdict_parse_text(const char *value, void *field, struct error *err)
{
    if (!expectation_can_match(value))
        return error_set(err, "the text is empty, and would match any run; give a part of what the firmware prints");
    return option_list(value, field, err);
}

static bool fits_in_32_bits(uint64_t integer)
{
    return integer <= UINT32_MAX || (int64_t)integer == (int32_t)integer;
}

static bool parse_value(const char *text, struct call_argument *value)
{
    bool is_true = strcasecmp(text, "true") == 0, is_hexadecimal = strcasestr(text, "0x");
    char *end;

    if (is_true || strcasecmp(text, "false") == 0)
        text = is_true ? "1" : "0";
    errno = 0;

    int base = is_hexadecimal ? 16 : 10;
    uint64_t integer = text[0] == '-' ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
    if (end != text && !*end) {
        *value = (struct call_argument){
            .size = fits_in_32_bits(integer) ? sizeof(uint32_t) : sizeof(uint64_t),
            .integer = integer,
            .real = strtod(text, NULL),
        };
        return errno == 0;
    }

    double real = strtod(text, &end);
    bool is_float = strcasecmp(end, "f") == 0;
    *value = (struct call_argument){ .is_real = true, .size = is_float ? sizeof(float) : sizeof(double), .real = real };
    return end != text && (is_float || !*end);
}

bool verdict_read_skip(const char *text, struct skip *skip, struct error *err)
{
    const char *equals = strchrnul(text, '=');

    *skip = (struct skip){ copy_unquoted(text, equals - text, err), *equals != '\0', { .size = sizeof(uint32_t) } };
    if (!skip->name || !skip->name[0])
        return error_set(err, "'%.100s' names no function; give FUNCTION or FUNCTION=VALUE", text);
    if (!skip->has_value)
        return true;

    char *value = copy_unquoted(equals + 1, strlen(equals + 1), err);
    bool ok = value && parse_value(value, &skip->value);
    free(value);
    return ok || error_set(err, "'%.100s' is not a result; give a number such as 0, -1, 0x20 or 1.5f", equals + 1);
}

bool verdict_parse_skip(const char *value, void *field, struct error *err)
{
    struct skip skip;
    bool ok = verdict_read_skip(value, &skip, err);

    free(skip.name);
    return ok && option_list(value, field, err);
}
