/* Asks the terminal for its size, and writes styled text and paragraphs. */
#include "profile/text/terminal.h"

#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/base/bits.h"

enum {
    USUAL_WIDTH = 80, /* For a terminal that does not report its size, such as a serial line. */
    LEAST_WIDTH = 20,
};

/* The parameters of ECMA-48's "select graphic rendition". Hot differs from warm in weight too, not in hue alone. */
static const char *const renditions[] = {
    [STYLE_HEADING] = "1", [STYLE_FAINT] = "2", [STYLE_SOURCE] = "36", [STYLE_WARM] = "33", [STYLE_HOT] = "1;31",
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

struct terminal terminal_behind(int fd)
{
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) != 0)
        return (struct terminal){ 0 };

    long width = strtol(variable("COLUMNS"), NULL, 10);
    if (width <= 0 || width > UINT16_MAX)
        width = size.ws_col > 0 ? size.ws_col : USUAL_WIDTH;
    return (struct terminal){
        .width = MAX(width, LEAST_WIDTH),
        .has_colour = !variable("NO_COLOR")[0] && strcmp(variable("TERM"), "dumb") != 0,
        .can_move_cursor = strcmp(variable("TERM"), "dumb") != 0,
    };
}

void terminal_write(const struct terminal *terminal, enum style style, const char *shown, FILE *out)
{
    if (terminal->has_colour && style != STYLE_PLAIN)
        fprintf(out, "\033[%sm%s\033[m", renditions[style], shown);
    else
        fputs(shown, out);
}

/*
 * How many bytes go on the first line. It takes at most `width` bytes, which always fit, because no character takes
 * more columns than bytes.
 */
static size_t first_line_length(const char *shown, size_t width)
{
    if (display_width(shown) <= width)
        return strlen(shown);

    const char *space = memrchr(shown, ' ', width + 1);
    return space && space > shown ? (size_t)(space - shown) : display_prefix_length(shown, width);
}

void terminal_paragraph(const struct terminal *terminal, const char *prefix, enum style style, FILE *out,
                        const char *format, ...)
{
    size_t width = terminal->width > 0 ? terminal->width - strlen(prefix) : SIZE_MAX;
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments), *shown = display_text(text);
    va_end(arguments);

    for (const char *rest = shown; *rest; rest += strspn(rest, " ")) {
        char *line = alloc_printf("%.*s", (int)first_line_length(rest, width), rest);
        fputs(prefix, out);
        terminal_write(terminal, style, line, out);
        fputc('\n', out);
        rest += strlen(line);
        free(line);
    }
    free(shown);
    free(text);
}
