/* The option --page-size, which the kernel and the core's TLBs both follow. */
#pragma once

#include "sim/platform/options.h"

/* Parses a size into an unsigned number of bytes. */
bool page_size_parse(const char *value, void *field, struct error *err);
/* What the option changes in the core, and then what --set does, which so wins. Release the list with ARRAY_FREE. */
text_list page_size_overrides(unsigned page_size, const text_list *settings);
