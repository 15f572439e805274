/*
 * Makes room in a full call tree by folding its lightest subtrees, as scores.h chooses them.
 *
 *     main                         main                  ledger
 *       parse     900                parse     900         main -> init    1 call,  self 4, inclusive 10
 *       init        4      ->        [folded]   10         init -> lookup  3 calls, self 6, inclusive  6
 *         lookup    6
 *
 * The parent that stays keeps the subtree's cost, so its own inclusive cost and its ancestors' do not change. The
 * ledger gets each lost node's figures, so those of its function and its arc do not either. Only the stacks are
 * forgotten. A stack that may be heavy when summed over all threads is kept in the pool (pool.h).
 *
 * The choice depends on nothing but the counts and the open calls, so every engine makes the same one.
 */
#pragma once

#include "cpu/calls/tree/tree.h"

struct fold;

/* Starts a fold. Until fold_end, the tree may be used only through the functions of this header. */
struct fold *fold_begin(struct call_tree *tree);

/* Keeps a node that is in use, with its ancestors. */
void fold_pin(struct fold *fold, const struct call_node *node);

/* Chooses what stays, and accounts for the rest. */
void fold_choose(struct fold *fold);

/* Whether a node stays. */
bool fold_spares(const struct fold *fold, const struct call_node *node);
/* The address that a node will have, or if it goes, that its nearest ancestor that stays will have. */
struct call_node *fold_destination(const struct fold *fold, const struct call_node *node);

/* Moves the nodes that stay, and frees the fold. */
void fold_end(struct fold *fold);
