/* Escapes, demangles, measures and shortens the names that come from binaries. */
#include "profile/names/names.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "support/base/alloc.h"
#include "support/base/bits.h"
#include "support/containers/array.h"
#include "support/text/strings.h"

#define DOTS "..."

enum {
    ESCAPE_LENGTH = sizeof "\\xNN" - 1,
};

static bool is_plain_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return *text == '\0';
}

/* Unicode counts its bidirectional controls as printable, but they make a terminal reorder the rest of the line. */
static bool changes_direction(wchar_t character)
{
    /* The embeddings and overrides, and then the isolates. */
    return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

/* The length in bytes of the text's first character, or 0 if that is not a printable one. */
static size_t printable_length(const char *text, size_t left)
{
    mbstate_t state = { 0 };
    wchar_t character;
    size_t length = mbrtowc(&character, text, left, &state);

    /* mbrtowc's errors are (size_t)-1 and (size_t)-2, which are above any `left`. */
    return length <= left && iswprint(character) && !changes_direction(character) ? length : 0;
}

/* Names are UTF-8 whatever the user's locale. This returns the locale to go back to. */
static locale_t enter_utf8(void)
{
    return uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
}

static void leave_utf8(locale_t previous)
{
    locale_t utf8 = uselocale(previous);

    if (utf8 != previous)
        freelocale(utf8);
}

char *display_text(const char *text)
{
    if (is_plain_ascii(text))
        return alloc_string(text);

    const char *end = text + strlen(text);
    char *shown = alloc_zeroed(end - text + 1, ESCAPE_LENGTH);
    locale_t previous = enter_utf8();

    for (char *next = shown; text < end;) {
        size_t length = printable_length(text, end - text);
        if (length == 0)
            next += snprintf(next, ESCAPE_LENGTH + 1, "\\x%02x", (unsigned char)*text++);
        next = mempcpy(next, text, length);
        text += length;
    }
    leave_utf8(previous);
    return shown;
}

/* A suffix such as @plt is no part of the mangled name. */
static char *demangle(const char *symbol, int options)
{
    int length = (int)strcspn(symbol, "@");
    char *mangled = alloc_printf("%.*s", length, symbol);
    char *demangled = cplus_demangle(mangled, DMGL_AUTO | DMGL_ANSI | options);
    char *whole = alloc_printf("%s%s", demangled ? demangled : mangled, symbol + length);
    char *shown = display_text(whole);

    free(whole);
    free(demangled);
    free(mangled);
    return shown;
}

char *display_name(const char *symbol)
{
    return demangle(symbol, DMGL_PARAMS);
}

size_t symbol_original_length(const char *symbol)
{
    static const char *const suffixes[] = { ".isra.", ".part.", ".constprop.", ".lto_priv.", ".llvm.", ".cold" };

    for (const char *dot = strchr(symbol, '.'); dot; dot = strchr(dot + 1, '.')) {
        for (size_t i = 0; i < COUNT(suffixes); i++) {
            /* A letter must not follow, or .cold would match a name such as pkg.coldStart. */
            if (starts_with(dot, suffixes[i]) && !isalpha((unsigned char)dot[strlen(suffixes[i])]))
                return dot - symbol;
        }
    }
    return strlen(symbol);
}

static char *demangle_original(const char *symbol, int options)
{
    char *original = alloc_printf("%.*s", (int)symbol_original_length(symbol), symbol);
    char *name = demangle(original, options);

    free(original);
    return name;
}

char *display_original_name(const char *symbol)
{
    return demangle_original(symbol, DMGL_PARAMS);
}

char *display_short_name(const char *symbol)
{
    return demangle_original(symbol, 0);
}

size_t display_prefix_length(const char *shown, size_t longest)
{
    size_t length = strnlen(shown, longest);

    while ((shown[length] & 0xc0) == 0x80) /* A continuation byte. */
        length--;
    return length;
}

/* Moves `*text` past as many characters as fit in `width` columns, and gives the columns that they take. */
static size_t pass_columns(const char **text, size_t width)
{
    size_t passed = 0;

    if (is_plain_ascii(*text)) {
        passed = strnlen(*text, width);
        *text += passed;
        return passed;
    }

    locale_t previous = enter_utf8();
    while (**text) {
        mbstate_t state = { 0 };
        wchar_t character;
        size_t length = mbrtowc(&character, *text, MB_CUR_MAX, &state);
        bool is_valid = length <= MB_CUR_MAX;
        size_t columns = is_valid ? MAX(wcwidth(character), 0) : 1;
        if (columns > width - passed)
            break;
        passed += columns;
        *text += is_valid ? length : 1;
    }
    leave_utf8(previous);
    return passed;
}

size_t display_width(const char *shown)
{
    return pass_columns(&shown, PTRDIFF_MAX);
}

char *display_shortened(const char *shown, size_t width, size_t tail_width)
{
    size_t whole_width = display_width(shown);
    if (whole_width <= width)
        return alloc_string(shown);
    if (width <= strlen(DOTS))
        return alloc_printf("%.*s", (int)width, DOTS);

    const char *head_end = shown, *tail = shown;
    size_t room = width - strlen(DOTS);
    size_t before_tail = whole_width - MIN(tail_width, room);

    if (pass_columns(&tail, before_tail) < before_tail) /* A wide character lies across the cut. */
        pass_columns(&tail, 2);
    pass_columns(&head_end, room - display_width(tail));
    return alloc_printf("%.*s" DOTS "%s", (int)(head_end - shown), shown, tail);
}

size_t display_characters(const char *shown, wchar_t *characters, size_t room)
{
    if (is_plain_ascii(shown))
        return mbstowcs(characters, shown, room);

    locale_t previous = enter_utf8();
    size_t count = mbstowcs(characters, shown, room);
    leave_utf8(previous);
    /* mbstowcs gives (size_t)-1 for invalid text. */
    return count <= room ? count : 0;
}
