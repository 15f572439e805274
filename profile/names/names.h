/* Text from a binary, made safe to show. Release the results with free. */
#pragma once

#include <stddef.h>

/* The text as valid UTF-8, in which control characters and invalid bytes are written as \xNN. */
char *display_text(const char *text);

/* A symbol made safe by display_text, with C++ and Rust names demangled. */
char *display_name(const char *symbol);

/* The length of a symbol without the suffix of a copy that the compiler made, such as .isra.0. */
size_t symbol_original_length(const char *symbol);
/* The display_name of a symbol without the suffix of a copy. */
char *display_original_name(const char *symbol);
/* The name as people say it: without the suffix of a copy, and without parameters. */
char *display_short_name(const char *symbol);

/* How many bytes of safe text to show, at most `longest`, without splitting a character. */
size_t display_prefix_length(const char *shown, size_t longest);

/* How many of a terminal's columns safe text takes. */
size_t display_width(const char *shown);

/* The text within `width` columns, with dots for what is left out before its last `tail_width` columns. */
char *display_shortened(const char *shown, size_t width, size_t tail_width);

/* Decodes the first characters of safe text, as many as there is room for. Returns how many. */
size_t display_characters(const char *shown, wchar_t *characters, size_t room);
