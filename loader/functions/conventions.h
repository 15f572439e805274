/* What the compilers and linkers of each machine do, as far as finding functions depends on it. */
#pragma once

#include "cpu/calls/functions/skim.h"
#include "loader/image/image.h"

struct code_conventions {
    const struct skimmer *skimmer;
    unsigned goroutine_register; /* The register in which Go's runtime keeps `g`, the current goroutine. */

    /* The no-ops that tools align code with, besides zeros. Each list ends with 0. */
    const uint32_t *padding_halfwords, *padding_words;
};

const struct code_conventions *conventions_of(const struct image *image);

/* How many bytes of alignment padding lie at the address, up to `limit`. A segment must hold the address. */
uint64_t conventions_padding_at(const struct image *image, uint64_t address, uint64_t limit);
