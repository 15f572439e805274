/* Lays out a flame graph, and colours its boxes. */
#include "profile/graph/flame.h"

#include <string.h>
#include <zlib.h>

void flame_lay_out(struct flame *flame, const struct stacks *stacks, const struct flame_view *view)
{
    const struct stack_node *nodes = stacks->nodes.items;
    uint64_t whole = cost_row(&stacks->inclusive, view->zoom)[view->event];
    double scale = whole == 0 ? 0 : view->width / (double)whole;
    ARRAY(uint64_t) starts = { 0 }; /* For each level, the cost that lies left of its next box. */

    /* The node that is zoomed to and its ancestors each take the whole width. */
    *flame = (struct flame){ .level_count = nodes[view->zoom].depth + 1 };
    while (flame->boxes.count < flame->level_count)
        (void)ARRAY_PUSH(&flame->boxes);
    for (uint32_t row = view->zoom; row != PROFILE_NONE; row = nodes[row].parent)
        flame->boxes.items[nodes[row].depth] = (struct flame_box){ row, nodes[row].depth, 0, view->width };

    for (uint32_t row = view->zoom + 1; row < nodes[view->zoom].end;) {
        uint32_t level = nodes[row].depth;
        /* `starts` needs this level and the next, where the node's children begin. */
        while (!starts.items || starts.count < level + 2)
            (void)ARRAY_PUSH(&starts);

        uint64_t start = starts.items[level], cost = cost_row(&stacks->inclusive, row)[view->event];
        struct flame_box box = { row, level, (double)start * scale, (double)cost * scale };
        starts.items[level] += cost;
        if (cost == 0 || box.width < view->min_width) {
            row = nodes[row].end;
            continue;
        }
        *ARRAY_PUSH(&flame->boxes) = box;
        flame->level_count = MAX(flame->level_count, level + 1);
        starts.items[level + 1] = start;
        row++;
    }
    ARRAY_FREE(&starts);
}

void flame_free(struct flame *flame)
{
    ARRAY_FREE(&flame->boxes);
}

uint32_t flame_function_colour(const struct graph *graph, uint32_t function)
{
    static const uint32_t oranges[] = { 0xf6a04d, 0xf8b063, 0xf4bd5e, 0xf9c784, 0xf29b62, 0xf7cf7a };
    static const uint32_t blues[] = { 0x8fc1e8, 0x7fb5e0, 0xa5cdee, 0x94c9dc, 0xb3d4f0, 0x86bcd9 };
    const char *name = graph->functions[function].name;
    size_t shade = crc32_z(0, (const uint8_t *)name, strlen(name)) % COUNT(oranges);

    return graph->profile->functions.items[function].object == 0 ? oranges[shade] : blues[shade];
}

uint32_t flame_colour(const struct stacks *stacks, uint32_t node)
{
    const uint32_t grey = 0xcccccc;
    uint32_t function = stacks->nodes.items[node].function;

    return function == PROFILE_NONE ? grey : flame_function_colour(stacks->graph, function);
}
