/* Draws the boxes of a flame graph, and holds the style sheet and the script that go with them. */
#include "profile/formats/svg.h"

#include <inttypes.h>

#include "profile/formats/xml.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

/*
 * In pixels, except for MIN_CHARACTERS. The script has its own copies of MARGIN (10), WIDTH less both margins (1180),
 * TEXT_INSET (3), CHARACTER_WIDTH (7) and MIN_CHARACTERS (4), which must be changed with them.
 */
enum {
    WIDTH = 1200,
    MARGIN = 10,
    HEADER_HEIGHT = 56,
    LEVEL_HEIGHT = 17,
    TEXT_INSET = 3,
    CHARACTER_WIDTH = 7,
    MIN_CHARACTERS = 4, /* A box with room for fewer has no text. */
    BASELINE_INSET = 5, /* From the bottom of a level up to the baseline of its text. */
    TITLE_BASELINE = 24,
    SUBTITLE_BASELINE = 44,
};

#define MIN_BOX_WIDTH 0.1 /* In pixels. A narrower box is left out. */

static const char style[] = "<style>\n"
                            "text { font: 11.5px monospace; fill: #111; pointer-events: none }\n"
                            ".title { font: bold 16px sans-serif } .subtitle { font: 12px sans-serif; fill: #555 }\n"
                            "#search { font: 12px sans-serif; fill: #05a; pointer-events: all; cursor: pointer }\n"
                            "g { cursor: pointer } g:hover rect { stroke: #111 } g.found rect { fill: #c9a0ff }\n"
                            "</style>\n";

/*
 * Zooms to a box that is clicked, and marks the boxes that a search finds. A zoom hides each box that overlaps the
 * chosen one by 0.02 or less, since positions are written with two decimals and neighbours may seem to overlap.
 */
static const char script[] =
    "<script><![CDATA[\n"
    "const boxes = [...document.querySelectorAll('g')].map(g => {\n"
    "  const [title, rect, text] = g.children, number = key => +rect.getAttribute(key);\n"
    "  const name = title.textContent.split('\\n')[0];\n"
    "  return {g, rect, text, name, x: number('x'), y: number('y'), width: number('width')};\n"
    "});\n"
    "function zoom(to) {\n"
    "  for (const box of boxes) {\n"
    "    const left = Math.max(box.x, to.x), right = Math.min(box.x + box.width, to.x + to.width);\n"
    "    const x = 10 + (left - to.x) * 1180 / to.width, width = (right - left) * 1180 / to.width;\n"
    "    const room = Math.floor((width - 3) / 7), isShown = right - left > 0.02;\n"
    "    box.g.style.display = isShown ? '' : 'none';\n"
    "    if (!isShown) continue;\n"
    "    box.rect.setAttribute('x', x);\n"
    "    box.rect.setAttribute('width', width);\n"
    "    box.text.setAttribute('x', x + 3);\n"
    "    box.text.textContent = room < 4 ? '' : box.name.length > room ? box.name.slice(0, room - 3) + '...' : "
    "box.name;\n"
    "  }\n"
    "}\n"
    "for (const box of boxes) box.g.onclick = () => zoom(box);\n"
    "document.getElementById('search').onclick = () => {\n"
    "  const wanted = prompt('Mark the functions whose names contain');\n"
    "  for (const box of boxes) box.g.classList.toggle('found', !!wanted && box.name.includes(wanted));\n"
    "};\n"
    "]]></script>\n";

static void write_box(const struct svg_flame *flame, const struct flame_box *box, unsigned y, FILE *out)
{
    const char *label = stacks_label(flame->stacks, box->node);
    size_t room = box->width > TEXT_INSET ? (size_t)((box->width - TEXT_INSET) / CHARACTER_WIDTH) : 0;
    char *shortened = display_shortened(label, room < MIN_CHARACTERS ? 0 : room, 0);

    fputs("<g><title>", out);
    xml_write_text(label, out);
    fputc('\n', out);
    uint32_t colour = flame->describe(flame->context, flame->stacks, box->node, out);
    fprintf(out, "</title><rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"#%06" PRIx32 "\"/>",
            MARGIN + box->left, y, box->width, LEVEL_HEIGHT - 1, colour);
    fprintf(out, "<text x=\"%.2f\" y=\"%u\">", MARGIN + box->left + TEXT_INSET, y + LEVEL_HEIGHT - BASELINE_INSET);
    xml_write_text(shortened, out);
    fputs("</text></g>\n", out);
    free(shortened);
}

static void write_heading(const char *class, unsigned y, const char *text, FILE *out)
{
    fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%u\">", class, MARGIN, y);
    xml_write_text(text, out);
    fputs("</text>\n", out);
}

void svg_write_flame(const struct svg_flame *flame, FILE *out)
{
    struct flame_view view = { flame->event, .width = WIDTH - 2 * MARGIN, .min_width = MIN_BOX_WIDTH };
    struct flame layout;

    flame_lay_out(&layout, flame->stacks, &view);
    unsigned height = HEADER_HEIGHT + layout.level_count * LEVEL_HEIGHT + MARGIN;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n"
            "%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height, style);
    write_heading("title", TITLE_BASELINE, flame->title, out);
    write_heading("subtitle", SUBTITLE_BASELINE, flame->subtitle, out);
    fprintf(out, "<text id=\"search\" x=\"%d\" y=\"%d\" text-anchor=\"end\">Search</text>\n", WIDTH - MARGIN,
            TITLE_BASELINE);
    ARRAY_FOR_EACH (box, &layout.boxes)
        write_box(flame, box, height - MARGIN - (box->level + 1) * LEVEL_HEIGHT, out);
    fprintf(out, "%s</svg>\n", script);
    flame_free(&layout);
}
