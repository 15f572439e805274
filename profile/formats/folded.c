/* The report in the format `folded`: one line for each stack that has a cost of its own, as in `outer;inner COST`. */
#include <inttypes.h>

#include "profile/formats/formats.h"
#include "profile/graph/stacks.h"
#include "support/base/alloc.h"
#include "support/bytes/writer.h"

/* Escapes semicolons, which would part the name. Rust's array types have them. */
static void add_name(byte_list *line, const char *name)
{
    for (const char *semicolon; (semicolon = strchr(name, ';')); name = semicolon + 1) {
        writer_bytes(line, name, semicolon - name);
        writer_bytes(line, "\\x3b", strlen("\\x3b"));
    }
    writer_bytes(line, name, strlen(name));
}

/* A line is its parent's with one more name, and deep stacks of C++ names make that long, so it is built only once. */
void report_write_folded(const struct report *report, FILE *out)
{
    byte_list line = { 0 };
    struct stacks stacks;

    stacks_init(&stacks, &report->graph, STACKS_BY_NAME);
    size_t *lengths = alloc_zeroed(stacks.nodes.count, sizeof *lengths);
    for (uint32_t row = 1; row < stacks.nodes.count; row++) {
        uint64_t cost = cost_row(&stacks.self, row)[report->options.event];
        uint32_t parent = stacks.nodes.items[row].parent;

        line.count = lengths[parent];
        if (parent != 0)
            *ARRAY_PUSH(&line) = ';';
        add_name(&line, stacks_name(&stacks, row));
        lengths[row] = line.count;
        if (cost > 0) {
            fwrite(line.items, 1, line.count, out);
            fprintf(out, " %" PRIu64 "\n", cost);
        }
    }
    free(lengths);
    ARRAY_FREE(&line);
    stacks_free(&stacks);
}
