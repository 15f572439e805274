/* Text from a binary, made safe to show. Release the results with free. */
#pragma once

#include <stddef.h>

/* Valid UTF-8, in which control characters and stray bytes are written as \xNN. */
char *display_text(const char *text);

/* The same for a symbol, with C++ and Rust names demangled. */
char *display_name(const char *symbol);

/* The length of a symbol without the suffix of a copy that the compiler made, such as .isra.0. */
size_t symbol_original_length(const char *symbol);
/* Its name without that suffix. */
char *display_original_name(const char *symbol);
/* The name as people say it: without that, and without parameters. */
char *display_short_name(const char *symbol);

/* How many bytes of such a result to show, at most `longest`, without splitting a character. */
size_t display_prefix_length(const char *shown, size_t longest);

/* How many of a terminal's columns it takes. */
size_t display_width(const char *shown);

/* The text within `width` columns, with dots for what is left out before its last `tail_width` columns. */
char *display_shortened(const char *shown, size_t width, size_t tail_width);

/* Its first characters, as many as there is room for. Returns how many. */
size_t display_characters(const char *shown, wchar_t *characters, size_t room);
