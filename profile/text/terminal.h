/* Writes text to a terminal, in colour and broken to its width; or plainly, to a file. */
#pragma once

#include <stdio.h>

#include "profile/report/terminal_kind.h"

enum style {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_FAINT,
    STYLE_SOURCE,
    STYLE_WARM,
    STYLE_HOT,
};

/* Describes what a descriptor leads to. It honours COLUMNS, NO_COLOR and TERM=dumb. */
struct terminal terminal_behind(int fd);

/* Writes text that is safe to show, in a style if the terminal has colour. */
void terminal_write(const struct terminal *terminal, enum style style, const char *shown, FILE *out);

/* Writes a paragraph, broken at spaces to fit, with the prefix on each line. Control characters stay text. */
void terminal_paragraph(const struct terminal *terminal, const char *prefix, enum style style, FILE *out,
                        const char *format, ...) __attribute__((format(printf, 5, 6)));
