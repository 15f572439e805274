/* An AVL tree. Each node also sums up the gaps in its subtree, so a search for room skips subtrees that have none. */
#include "support/containers/range_map.h"

#include <string.h>

#include "support/base/alloc.h"
#include "support/base/bits.h"

enum side {
    BELOW,
    ABOVE,
};

struct range_node {
    struct range_node *children[2]; /* Indexed by enum side. `!side` is the other side. */

    /* A summary of the subtree: its bounds, the gaps between its items, and its height. */
    uint64_t lowest, highest;
    uint64_t widest_gap;
    uint32_t gap_count, height;

    uint64_t item[]; /* The caller's item: its start, its end, and whatever else it has. */
};

static uint64_t start_of(const struct range_node *node)
{
    return node->item[0];
}

static uint64_t end_of(const struct range_node *node)
{
    return node->item[1];
}

static uint32_t height_of(const struct range_node *node)
{
    return node ? node->height : 0;
}

static void include_child(struct range_node *node, const struct range_node *child, uint64_t gap_to_child)
{
    node->lowest = MIN(node->lowest, child->lowest);
    node->highest = MAX(node->highest, child->highest);
    node->widest_gap = MAX(node->widest_gap, MAX(child->widest_gap, gap_to_child));
    node->gap_count += child->gap_count + (gap_to_child > 0);
    node->height = MAX(node->height, child->height + 1);
}

/* Brings a node's summary up to date, from those of its children. Returns the node. */
static struct range_node *sum_up(struct range_node *node)
{
    const struct range_node *below = node->children[BELOW], *above = node->children[ABOVE];

    node->lowest = start_of(node);
    node->highest = end_of(node);
    node->widest_gap = node->gap_count = 0;
    node->height = 1;
    if (below)
        include_child(node, below, start_of(node) - below->highest);
    if (above)
        include_child(node, above, above->lowest - end_of(node));
    return node;
}

/*
 * Lifts the child on one side into its parent's place. Returns the subtree's new root, as does each function that
 * reshapes a subtree.
 */
static struct range_node *rotate(struct range_node *node, enum side side)
{
    struct range_node *child = node->children[side];

    node->children[side] = child->children[!side];
    child->children[!side] = sum_up(node);
    return sum_up(child);
}

static struct range_node *rebalance(struct range_node *node)
{
    enum side taller = height_of(node->children[ABOVE]) > height_of(node->children[BELOW]) ? ABOVE : BELOW;
    struct range_node *child = node->children[taller];

    if (!child || child->height <= height_of(node->children[!taller]) + 1)
        return sum_up(node);
    if (height_of(child->children[!taller]) > height_of(child->children[taller]))
        node->children[taller] = rotate(child, !taller);
    return rotate(node, taller);
}

static struct range_node **link_towards(struct range_node *node, uint64_t start)
{
    return &node->children[start < start_of(node) ? BELOW : ABOVE];
}

static struct range_node *insert(struct range_node *node, struct range_node *added)
{
    if (!node)
        return sum_up(added);
    struct range_node **link = link_towards(node, start_of(added));
    *link = insert(*link, added);
    return rebalance(node);
}

static struct range_node *detach_lowest(struct range_node *node, struct range_node **lowest)
{
    if (!node->children[BELOW]) {
        *lowest = node;
        return node->children[ABOVE];
    }
    node->children[BELOW] = detach_lowest(node->children[BELOW], lowest);
    return rebalance(node);
}

static struct range_node *erase(struct range_node *node, uint64_t start)
{
    if (start != start_of(node)) {
        struct range_node **link = link_towards(node, start);
        *link = erase(*link, start);
        return rebalance(node);
    }

    struct range_node *below = node->children[BELOW], *above = node->children[ABOVE], *successor;
    free(node);
    if (!above)
        return below;
    above = detach_lowest(above, &successor);
    successor->children[BELOW] = below;
    successor->children[ABOVE] = above;
    return rebalance(successor);
}

static void set_end(struct range_node *node, uint64_t start, uint64_t end)
{
    if (start == start_of(node))
        node->item[1] = end;
    else
        set_end(*link_towards(node, start), start, end);
    sum_up(node);
}

/* Searches a subtree from the top down. No item outside the subtree lies between `low` and `high`. */
static bool find_gap(const struct range_node *node, uint64_t size, uint64_t low, uint64_t high, uint64_t *start)
{
    if (high < low || high - low < size)
        return false;
    if (!node) {
        *start = high - size;
        return true;
    }
    /* There is no room between the subtree's items, nor below them all, nor above them all. */
    if (node->widest_gap < size && node->lowest < low + size && node->highest > high - size)
        return false;
    return find_gap(node->children[ABOVE], size, MAX(low, end_of(node)), high, start) ||
           find_gap(node->children[BELOW], size, low, MIN(high, start_of(node)), start);
}

static struct range_node *copy_subtree(const struct range_node *node, size_t item_size)
{
    if (!node)
        return NULL;

    struct range_node *copy = alloc_copy(node, sizeof *node + item_size);
    copy->children[BELOW] = copy_subtree(node->children[BELOW], item_size);
    copy->children[ABOVE] = copy_subtree(node->children[ABOVE], item_size);
    return copy;
}

static void free_subtree(struct range_node *node)
{
    if (!node)
        return;
    free_subtree(node->children[BELOW]);
    free_subtree(node->children[ABOVE]);
    free(node);
}

void *range_map_from(const struct range_map *map, uint64_t address)
{
    struct range_node *found = NULL;

    for (struct range_node *node = map->root; node; node = *link_towards(node, address)) {
        if (end_of(node) <= address)
            continue;
        found = node;
        if (start_of(node) <= address)
            break;
    }
    return found ? found->item : NULL;
}

void *range_map_below(const struct range_map *map, uint64_t address)
{
    struct range_node *found = NULL;

    for (struct range_node *node = map->root; node;) {
        bool is_below = end_of(node) <= address;
        if (is_below)
            found = node;
        node = node->children[is_below ? ABOVE : BELOW];
    }
    return found ? found->item : NULL;
}

void *range_map_at(const struct range_map *map, uint64_t address)
{
    uint64_t *item = range_map_from(map, address);
    return item && item[0] <= address ? item : NULL;
}

bool range_map_find_gap(const struct range_map *map, uint64_t size, uint64_t low, uint64_t high, uint64_t *start)
{
    return find_gap(map->root, size, low, high, start);
}

size_t range_map_gap_count(const struct range_map *map)
{
    return map->root ? map->root->gap_count : 0;
}

void *range_map_add(struct range_map *map, const void *item, size_t item_size)
{
    struct range_node *node = alloc_zeroed(1, sizeof *node + item_size);

    memcpy(node->item, item, item_size);
    map->root = insert(map->root, node);
    map->count++;
    return node->item;
}

void range_map_remove(struct range_map *map, void *item)
{
    map->root = erase(map->root, *(uint64_t *)item);
    map->count--;
}

void range_map_set_end(struct range_map *map, void *item, uint64_t end)
{
    set_end(map->root, *(uint64_t *)item, end);
}

struct range_map range_map_copy(const struct range_map *map, size_t item_size)
{
    return (struct range_map){ copy_subtree(map->root, item_size), map->count };
}

void range_map_free(struct range_map *map)
{
    free_subtree(map->root);
    *map = (struct range_map){ 0 };
}
