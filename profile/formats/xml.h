/* Text inside XML. */
#pragma once

#include <stdio.h>

/* Writes text so that it is fit for an element's content or a quoted attribute, whatever bytes it has. */
void xml_write_text(const char *text, FILE *out);
/* Writes text as xml_write_text does, but keeps its line breaks. */
void xml_write_lines(const char *text, FILE *out);
