/* Draws a bar for each point of a sweep, divided by the causes of its cycles. */
#include "sim/sweep/plot.h"

#include <inttypes.h>
#include <string.h>

#include "profile/formats/xml.h"
#include "profile/names/names.h"
#include "profile/text/columns.h"

/* The layout, in pixels. */
enum {
    MARGIN = 12,
    HEADER_HEIGHT = 64,
    ROW_HEIGHT = 24,
    BAR_HEIGHT = 17,
    TEXT_OFFSET = BAR_HEIGHT - 4, /* From a bar's top to the baseline of the text beside it. */
    MAX_BAR_WIDTH = 640,
    FIGURES_WIDTH = 220,
    CHARACTER_WIDTH = 8,
    LEGEND_ENTRY_WIDTH = 110,
};

/* The palette of Okabe and Ito, whose colours colour-blind readers can tell apart. */
static const uint32_t colours[] = { 0x999999, 0x56b4e9, 0x009e73, 0xf0e442, 0xd55e00, 0xcc79a7, 0x0072b2, 0xe69f00 };

enum {
    COLOUR_WITHOUT_CAUSES = 1, /* Causes are drawn over it, so it shows only with fast timing, which has none. */
};

static void write_label(unsigned x, size_t y, const char *attributes, const char *text, FILE *out)
{
    fprintf(out, "<text x=\"%u\" y=\"%zu\"%s>", x, y, attributes);
    xml_write_text(text, out);
    fputs("</text>\n", out);
}

static void write_box(double x, size_t y, double width, size_t colour, FILE *out)
{
    fprintf(out, "<rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\" fill=\"#%06" PRIx32 "\"/>\n", x, y, width,
            BAR_HEIGHT, colours[colour % COUNT(colours)]);
}

static void write_legend(const struct profile *baseline, unsigned left, FILE *out)
{
    size_t cause = 0;

    for (size_t event = 0; event < baseline->events.count; event++) {
        if (!profile_event_is_cause(baseline, event))
            continue;
        char *title = text_cause_title(baseline, event);
        unsigned x = left + cause * LEGEND_ENTRY_WIDTH;
        write_box(x, HEADER_HEIGHT - ROW_HEIGHT - 4, BAR_HEIGHT, cause++, out);
        write_label(x + BAR_HEIGHT + 4, HEADER_HEIGHT - 15, "", title, out);
        free(title);
    }
}

static void write_bar(const struct sweep_results *results, size_t index, unsigned left, size_t y, FILE *out)
{
    const struct sweep *sweep = results->sweep;
    const struct cost_table *total = &sweep->points.items[index].total;
    uint64_t cycles = sweep_cycles(sweep, index);
    double scale = (double)MAX_BAR_WIDTH / (double)MAX(sweep_cycles(sweep, results->worst), 1), x = left;
    size_t cause = 0;

    write_box(left, y, (double)cycles * scale, COLOUR_WITHOUT_CAUSES, out);
    for (size_t event = 0; event < MIN(total->event_count, sweep->baseline->events.count); event++) {
        if (profile_event_is_cause(sweep->baseline, event)) {
            write_box(x, y, (double)total->values[event] * scale, cause++, out);
            x += (double)total->values[event] * scale;
        }
    }
    fprintf(out, "<text x=\"%.1f\" y=\"%zu\">%s (%s)</text>\n", left + (double)cycles * scale + 6, y + TEXT_OFFSET,
            grouped(cycles).text, change_percent(sweep_cycles(sweep, results->first), cycles).text);
}

void sweep_write_svg(const void *content, FILE *out)
{
    const struct sweep_results *results = content;
    const struct sweep *sweep = results->sweep;
    size_t longest = 0, height = HEADER_HEIGHT + sweep->points.count * ROW_HEIGHT + MARGIN;

    for (size_t point = 0; point < sweep->points.count; point++) {
        char *label = sweep_label(sweep, point);
        longest = MAX(longest, strlen(label));
        free(label);
    }
    unsigned left = 2 * MARGIN + longest * CHARACTER_WIDTH;

    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%zu\" font-family=\"sans-serif\" "
            "font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"24\" font-size=\"16\" font-weight=\"bold\">Cycles of ",
            left + MAX_BAR_WIDTH + FIGURES_WIDTH, height, MARGIN);
    xml_write_text(sweep->baseline->objects.items[0].name, out);
    fputs("</text>\n", out);
    write_legend(sweep->baseline, left, out);
    for (size_t point = 0; point < sweep->points.count; point++) {
        char *label = sweep_label(sweep, point);
        size_t y = HEADER_HEIGHT + point * ROW_HEIGHT;
        write_label(left - MARGIN, y + TEXT_OFFSET, " text-anchor=\"end\"", label, out);
        if (sweep->points.items[point].failure)
            write_label(left, y + TEXT_OFFSET, " font-style=\"italic\"", "failed", out);
        else
            write_bar(results, point, left, y, out);
        free(label);
    }
    fputs("</svg>\n", out);
}
