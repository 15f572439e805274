/* From the engine's call tree, which has nodes for each thread, to a profile's one tree, its shares and its ledgers. */
#pragma once

#include "cpu/engine/engine.h"
#include "profile/model/profile.h"

/* For each of the engine's arcs, by id, whether anything was counted in or below it. Release the result with free. */
bool *contexts_find_taken_arcs(const struct call_tree *tree);

/* Fills in the nodes, shares, ledgers and timeline. `arc_rows` gives the profile's row for each taken arc, by id. */
void profile_add_contexts(struct profile *profile, const struct engine_counts *counts, const uint32_t *arc_rows);
