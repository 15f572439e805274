/*
 * What the painters of all panes share: the colours, and ways to draw rows, legends and labels. No meaning rests on red
 * against green, and whatever a colour says is also said in words.
 */
#pragma once

#include <stdio.h>

#include "sim/view/paint/canvas.h"
#include "sim/view/state/hit.h"

enum colour {
    COLOUR_DESK = 0xe6e8ee,  /* The window's background, between the panes. */
    COLOUR_PAPER = 0xffffff, /* A pane's background, and text on dark colours. */
    COLOUR_TITLE = 0xf4f5f8,
    COLOUR_RULE = 0xd0d4dd,  /* Borders and dividing lines. */
    COLOUR_THUMB = 0xb4b9c6, /* The thumb of a scrollbar. */
    COLOUR_INK = 0x1c2130,   /* Ordinary text. */
    COLOUR_FAINT_INK = 0x626a7c,
    COLOUR_HEADER = 0x232838,
    COLOUR_BUTTON = 0x3a4157,
    COLOUR_HEADER_INK = 0xb9c0d4,
    COLOUR_SELECTION = 0x4b3a96,
    COLOUR_HOVER = 0xebe8f7,
    COLOUR_HEAT = 0xf6a04d,
    COLOUR_LIBRARY = 0x7fb5e0,
    COLOUR_SOURCE = 0x1a5a96,
    COLOUR_GROWN = 0xb23a10,
    COLOUR_SHRUNK = 0x0b62a4,
};

enum {
    FADED_OPACITY = 195, /* The opacity of the white that is laid over what the search does not match. */
};

struct painter {
    struct canvas canvas;
    const struct view *view;
    const struct subject *subject;
    const struct view_layout *layout;
    struct hit hover; /* What is under the pointer. */
};

static inline struct pen ink(uint32_t colour, enum alignment alignment)
{
    return (struct pen){ colour, FONT_PLAIN, alignment };
}

static inline struct rect padded(const struct painter *p, struct rect rect)
{
    return rect_inset(rect, pixels(p->layout, PADDING), 0);
}

/* The index after the pane's last row that is in sight. */
size_t end_of_rows(const struct painter *p, enum pane pane);
struct rect rect_of_row(const struct painter *p, enum pane pane, size_t row);
bool is_hovered(const struct painter *p, enum pane pane, size_t row);

/* Writes a sentence in the middle of a pane that has nothing to show. */
void paint_notice(const struct painter *p, enum pane pane, const char *text);
/* Takes room at the right of a title for what a colour means. */
void paint_legend(const struct painter *p, struct rect *caption, uint32_t colour, const char *meaning);
/* The legend for boxes that are coloured by flame_colour, or by change_colour. */
void paint_box_legend(const struct painter *p, struct rect *caption, bool is_by_change);

/* The colour to draw an entry in: `colour`, unless the entry is selected or the search leaves it out. */
uint32_t colour_of_entry(const struct painter *p, uint32_t entry, uint32_t colour);
/* Writes the name in a box that has its colour_of_entry, if there is room. */
void paint_box_label(const struct painter *p, struct rect box, uint32_t entry, const char *name);

struct time_text {
    char text[32];
};

/* Guest time, with as many decimals as tell it from a time that is `resolution` cycles away. */
struct time_text time_in_words(const struct subject *subject, double cycles, double resolution);
