/* Escapes text for XML. */
#include "profile/formats/xml.h"

#include <stdlib.h>
#include <string.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"

void xml_write_text(const char *text, FILE *out)
{
    char *shown = display_text(text);

    for (const char *next = shown; *next; next++) {
        if (strchr("<>&\"'", *next))
            fprintf(out, "&#%d;", *next);
        else
            fputc(*next, out);
    }
    free(shown);
}

void xml_write_lines(const char *text, FILE *out)
{
    while (*text) {
        char *line = alloc_printf("%.*s", (int)strcspn(text, "\n"), text);
        xml_write_text(line, out);
        fputc('\n', out);
        text += strlen(line) + (text[strlen(line)] == '\n');
        free(line);
    }
}
