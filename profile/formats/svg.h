/* A flame graph in one SVG file, with its own script for zooming and searching. */
#pragma once

#include <stdio.h>

#include "profile/graph/flame.h"

struct svg_flame {
    const struct stacks *stacks;
    size_t event;
    const char *title, *subtitle;
    /* Gives a node's colour as 0xRRGGBB, and writes what its tooltip says after its name. */
    uint32_t (*describe)(const void *context, const struct stacks *stacks, uint32_t node, FILE *tooltip);
    const void *context;
};

void svg_write_flame(const struct svg_flame *flame, FILE *out);
