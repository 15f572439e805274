/* Where the interpreter keeps the steps of a map's blocks. Their memory is the map's, and is freed with it. */
#pragma once

#include "cpu/blocks/block_map.h"
#include "cpu/interp/step.h"

/* Gives the block a copy of its steps. */
void steps_keep(struct cached_block *block, const struct step *steps, unsigned count);
/*
 * Frees a block's steps, for the next block that has as many, since a compiled block seldom needs them again. Steps too
 * large for any free list stay with their block.
 */
void steps_drop(struct cached_block *block);

/* Keeps a copy of the steps for the block's checked runs, and gives that. */
const struct step *steps_keep_checked(struct cached_block *block, const struct step *steps, unsigned count);
/* The steps for the block's checked runs, or null if it has none yet. */
const struct step *steps_find_checked(const struct cached_block *block);
