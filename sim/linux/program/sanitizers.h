/* Recognising the sanitizers that map shadow memory: ASan, HWASan, LSan, MSan, TSan and Go's race detector. */
#pragma once

#include "loader/image/image.h"

/* Whether a text, such as a list of libraries, names the run-time library of one. */
bool text_names_sanitizer(const char *text);
/* Whether a program has one linked in or needs its library. It need not have a symbol table. */
bool image_has_sanitizer(const struct image *image);
