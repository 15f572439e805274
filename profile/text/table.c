/* Measures a table's columns, fits them to the terminal, and writes the rows. */
#include "profile/text/table.h"

#include <stdarg.h>
#include <string.h>

#include "profile/model/profile.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

enum {
    GAP = 2,                            /* The spaces between columns. */
    ROOM_FOR_TEXT = 30,                 /* What each column of text should have before spare figures are shown. */
    WIDEST_INNER_TEXT = 60,             /* The most for a column of text that is not the last. See write_row. */
    NARROWEST_TEXT = ROOM_FOR_TEXT / 2, /* A column of text is not narrowed beyond this to fit a terminal. */

    /* The least percentages that get STYLE_WARM and STYLE_HOT. */
    WARM_PERCENT = 1,
    HOT_PERCENT = 10,
};

static void add_text(struct table *table, enum style style, const char *text)
{
    *ARRAY_PUSH(&table->cells) = (struct table_cell){ text[0] ? display_text(text) : NULL, style };
}

void table_add_column(struct table *table, enum column_kind kind, const char *title)
{
    ARRAY_PUSH(&table->columns)->kind = kind;
    add_text(table, STYLE_HEADING, title);
}

void table_add(struct table *table, enum style style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    add_text(table, style, text);
    free(text);
}

void table_add_marked(struct table *table, uint64_t count, bool is_inexact)
{
    add_text(table, count > 0 ? STYLE_PLAIN : STYLE_FAINT, marked(count, is_inexact).text);
}

void table_add_count(struct table *table, uint64_t count)
{
    table_add_marked(table, count, false);
}

void table_add_percent(struct table *table, uint64_t part, uint64_t whole)
{
    double percent = percent_of(part, whole);
    enum style style = percent >= WARM_PERCENT ? STYLE_WARM : STYLE_FAINT;

    table_add(table, percent >= HOT_PERCENT ? STYLE_HOT : style, "%6.2f%%", percent);
}

void table_skip(struct table *table, size_t cells)
{
    while (cells-- > 0)
        (void)ARRAY_PUSH(&table->cells);
}

static bool is_figure(const struct table_column *column)
{
    return column->kind == COLUMN_FIGURE || column->kind == COLUMN_SPARE_FIGURE;
}

/* Whether a cell is text with only empty cells after it in its row, so that it may take their room. */
static bool may_overflow(const struct table *table, const struct table_cell *row, size_t column)
{
    for (size_t later = column + 1; later < table->columns.count; later++) {
        if (row[later].text)
            return false;
    }
    return !is_figure(&table->columns.items[column]);
}

/*
 * Makes each column as wide as its widest cell. Text that may overflow into empty cells does not count, and a column of
 * figures with no text at all is left out.
 */
static void measure(struct table *table)
{
    size_t count = table->columns.count;

    for (const struct table_cell *row = table->cells.items; row < table->cells.items + table->cells.count;
         row += count) {
        for (size_t i = 0; i < count; i++) {
            struct table_column *column = &table->columns.items[i];
            if (row[i].text && (i == count - 1 || !may_overflow(table, row, i)))
                column->width = MAX(column->width, display_width(row[i].text));
        }
    }
    ARRAY_FOR_EACH (column, &table->columns) {
        column->is_left_out = column->width == 0 && is_figure(column);
        if (!is_figure(column) && column < &table->columns.items[count - 1])
            column->width = MIN(column->width, WIDEST_INNER_TEXT);
    }
}

/* The width of a row, if no column of text is wider than `widest_text`. */
static size_t line_width(const struct table *table, size_t widest_text)
{
    size_t width = 0;

    ARRAY_FOR_EACH (column, &table->columns) {
        if (!column->is_left_out)
            width += GAP + (is_figure(column) ? column->width : MIN(column->width, widest_text));
    }
    return width - GAP;
}

/* Leaves out spare figures, and then narrows the columns of text, until a row fits. */
static void fit(struct table *table, size_t width)
{
    size_t widest_text = width;

    for (size_t i = table->columns.count; i-- > 0 && line_width(table, ROOM_FOR_TEXT) > width;)
        table->columns.items[i].is_left_out |= table->columns.items[i].kind == COLUMN_SPARE_FIGURE;
    while (widest_text > NARROWEST_TEXT && line_width(table, widest_text) > width)
        widest_text--;
    ARRAY_FOR_EACH (column, &table->columns) {
        if (!is_figure(column))
            column->width = MIN(column->width, widest_text);
    }
}

/*
 * Writes one row within `width` columns. A figure is never cut, so a line may still be too long for a very narrow
 * terminal. If `width` is 0 nothing is cut, and a cell that is wider than its column pushes the rest of its row aside.
 */
static void write_row(const struct table *table, const struct table_cell *row, const struct terminal *terminal,
                      size_t width, FILE *out)
{
    size_t written = 0, start = 0;

    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        if (column->is_left_out)
            continue;
        if (row[i].text) {
            size_t room = column->width;
            if (may_overflow(table, row, i) && width > start + room)
                room = width - start;
            if (width == 0 || is_figure(column))
                room = SIZE_MAX;

            /* A name that is shortened keeps its end, in a third of the room. */
            char *text = display_shortened(row[i].text, room, column->kind == COLUMN_NAME ? room / 3 : 0);
            size_t text_width = display_width(text);
            size_t left =
                MAX(is_figure(column) ? start + column->width - text_width : start, written ? written + GAP : 0);
            fprintf(out, "%*s", (int)(left - written), "");
            terminal_write(terminal, row[i].style, text, out);
            written = left + text_width;
            free(text);
        }
        start += column->width + GAP;
    }
    fputc('\n', out);
}

void table_write(struct table *table, const struct terminal *terminal, const char *prefix, FILE *out)
{
    size_t width = terminal->width > 0 ? terminal->width - strlen(prefix) : 0;

    measure(table);
    if (width > 0)
        fit(table, width);
    for (size_t first = 0; first < table->cells.count; first += table->columns.count) {
        fputs(prefix, out);
        write_row(table, &table->cells.items[first], terminal, width, out);
    }

    table_free(table);
}

void table_free(struct table *table)
{
    ARRAY_FOR_EACH (cell, &table->cells)
        free(cell->text);
    ARRAY_FREE(&table->cells);
    ARRAY_FREE(&table->columns);
}
