/* The text of the viewer's help, and its drawing. */
#include "sim/view/paint/help.h"

/* In points. */
enum {
    HELP_WIDTH = 620,
    KEYS_WIDTH = 190,
    LINE_HEIGHT = 21,
    MARGIN = 20,
};

enum {
    SHADOW_OPACITY = 130,
};

/* A row without keys is a title. */
static const struct {
    const char *keys, *effect;
} lines[] = {
    /* clang-format off */
    { NULL,                      "Mouse" },
    { "Click",                   "Select a function everywhere, or sort by a column" },
    { "Double-click",            "Zoom to a box; on a title, fill the window with its pane" },
    { "Right-click",             "Zoom out; in a table, go back" },
    { "Wheel",                   "Scroll; on the timeline, zoom" },
    { "Drag",                    "Move along the timeline" },
    { NULL,                      "Keyboard" },
    { "Tab, Shift+Tab",          "Go to the next pane, or the previous" },
    { "Arrows, Page, Home, End", "Move within a pane" },
    { "Enter",                   "Zoom to the selection, or go to a caller or callee" },
    { "Backspace",               "Go back to the previous selection" },
    { "/ or Ctrl+F, then N",     "Search for a name, and go to the next match" },
    { "1, 2, 3, 4",              "Sort by name, self, inclusive or calls" },
    { "E",                       "Weigh in the next event" },
    { "M",                       "Fill the window with a pane, or show all again" },
    { "+, -, 0",                 "Zoom the timeline in or out, or show the whole run" },
    { "Escape",                  "Undo the search, then the filling, then the zoom" },
    { "? or F1",                 "Show this help; any key hides it" },
    { "Q",                       "Quit" },
    /* clang-format on */
};

void paint_help(const struct painter *p)
{
    const struct rect *window = &p->layout->window;
    int line_height = pixels(p->layout, LINE_HEIGHT), margin = pixels(p->layout, MARGIN);
    int width = pixels(p->layout, HELP_WIDTH), height = (int)COUNT(lines) * line_height + 2 * margin;
    struct rect card = { (window->width - width) / 2, (window->height - height) / 2, width, height };
    struct rect rest = rect_inset(card, margin, margin);

    canvas_tint(&p->canvas, *window, COLOUR_HEADER, SHADOW_OPACITY);
    canvas_fill(&p->canvas, card, COLOUR_PAPER);
    for (size_t i = 0; i < COUNT(lines); i++) {
        struct rect line = cut_top(&rest, line_height);
        if (!lines[i].keys) {
            canvas_text(&p->canvas, line, (struct pen){ COLOUR_INK, FONT_BOLD, ALIGN_LEFT }, lines[i].effect);
            canvas_fill(&p->canvas, cut_bottom(&line, 1), COLOUR_RULE);
            continue;
        }
        canvas_text(&p->canvas, cut_left(&line, pixels(p->layout, KEYS_WIDTH)), ink(COLOUR_SELECTION, ALIGN_LEFT),
                    lines[i].keys);
        canvas_text(&p->canvas, line, ink(COLOUR_INK, ALIGN_LEFT), lines[i].effect);
    }
}
