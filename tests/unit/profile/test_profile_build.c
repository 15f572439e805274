/* Profiles built from counts that are made by hand, so that every figure is known. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "profile/collect/build.h"
#include "profile/graph/graph.h"
#include "profile/store/format.h"
#include "support/base/alloc.h"

/* The engine's numbers for the functions. Their rows in a profile that reaches them all are one lower. */
enum {
    MAIN = 1,
    A,
    B,
    C,
    FUNCTION_END
};

enum {
    FUNCTION_SIZE = 0x100,
    INSN_SIZE = 4,
    INSN_CYCLES = 2,
};

static const struct arch test_arch = { .name = "test", .word_size = 4, .address_mask = UINT32_MAX };

struct history {
    struct catalog catalog;
    uint64_t bias;
    struct call_tree tree;
    struct call_node *root;
    struct insn_counts insns;
};

static uint64_t start_of(const struct history *h, uint32_t function)
{
    return h->bias + function * FUNCTION_SIZE;
}

static void history_init(struct history *h, uint64_t bias)
{
    static const char *const names[] = { [MAIN] = "main", [A] = "a", [B] = "b", [C] = "c" };
    struct image *image = image_create_synthetic("app");

    image->guest.arch = &test_arch;
    for (uint64_t i = MAIN; i < FUNCTION_END; i++) {
        *ARRAY_PUSH(&image->functions) = (struct image_function){
            .name = alloc_string(names[i]),
            .start = i * FUNCTION_SIZE,
            .end = (i + 1) * FUNCTION_SIZE,
        };
    }
    *h = (struct history){ .bias = bias };
    catalog_enter(&h->catalog, image);
    call_tree_init(&h->tree, (struct call_tree_options){ 0 });
    struct call_arc start = { .kind = ARC_ROOT, .callee = MAIN, .target = start_of(h, MAIN) - bias };
    h->root = call_tree_root(&h->tree, start, COUNTING_ON);
    h->root->entries = 1;
}

/* Instructions `first` to `last` of the function, of which the last is a branch. */
static void add_block(struct history *h, uint32_t function, unsigned first, unsigned last, uint64_t taken,
                      uint64_t skipped)
{
    struct block_insn insns[BLOCK_MAX_INSNS];

    for (unsigned i = first; i <= last; i++)
        insns[i - first] =
            (struct block_insn){ start_of(h, function) + i * INSN_SIZE, NULL, i, INSN_CYCLES, .size = 4 };

    struct cached_block block = {
        .code = {
            .insns = insns,
            .insn_count = last - first + 1,
            .function = function,
            .bias = function == FUNCTION_UNKNOWN ? 0 : h->bias,
            .exits[BLOCK_END] = { .is_branch = true, .extra_cycles = 1 },
        },
        .counts.exits = { [BLOCK_END] = taken, [BLOCK_SKIPPED] = skipped },
    };
    struct cached_block *blocks[] = { &block };
    insn_counts_add_blocks(&h->insns, &(struct block_list){ blocks, .count = 1 }, test_arch.address_mask);
    insn_counts_sort(&h->insns);
}

/* Adds its arc every time, as each of several blocks that end in one branch does. */
static struct call_node *call(struct history *h, const struct call_node *from, uint32_t callee, uint64_t times,
                              uint64_t cycles)
{
    uint32_t caller = from->arc->callee;
    struct call_arc arc = {
        .kind = ARC_CALL,
        .caller = caller,
        .callee = callee,
        .site = start_of(h, caller) - h->bias + callee * INSN_SIZE,
        .target = start_of(h, callee) - h->bias,
    };
    struct call_node *node = call_tree_child(&h->tree, from, call_tree_add_arc(&h->tree, arc));

    node->entries += times;
    node->self = packed_cost_add(node->self, cost_pack((struct cost){ .cycles = cycles }));
    return node;
}

static struct profile *finish(struct history *h)
{
    struct engine_counts counts = { .insns = &h->insns, .tree = &h->tree };
    struct profile_run run = { .core = "core", .core_parameters = "", .timing = "fast" };
    struct profile *profile = profile_build(&counts, &h->catalog, &run);

    insn_counts_free(&h->insns);
    call_tree_free(&h->tree);
    catalog_free(&h->catalog);
    return profile;
}

static char *encode_and_free(struct profile *profile, size_t *size)
{
    char *bytes;
    FILE *out = open_memstream(&bytes, size);

    profile_encode(profile, out);
    fclose(out);
    profile_free(profile);
    return bytes;
}

static uint64_t inclusive(const struct graph *graph, uint32_t function)
{
    return cost_row(&graph->inclusive, function - MAIN)[EVENT_CYCLES];
}

static void overlapping_blocks_share_rows(void **state)
{
    static const struct {
        uint64_t instructions, cycles, taken;
    } expected[] = { { 1, 2, 0 }, { 10, 20, 0 }, { 10, 29, 9 } };
    struct history h;

    (void)state;
    history_init(&h, 0x40000);
    add_block(&h, MAIN, 1, 2, 8, 1);
    add_block(&h, MAIN, 0, 2, 1, 0);
    struct profile *profile = finish(&h);

    assert_int_equal(profile->pcs.count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        assert_int_equal(profile->pcs.items[i].address, FUNCTION_SIZE + i * INSN_SIZE);
        assert_int_equal(profile->pcs.items[i].taken, expected[i].taken);
        assert_int_equal(cost_row(&profile->pc_costs, i)[EVENT_INSTRUCTIONS], expected[i].instructions);
        assert_int_equal(cost_row(&profile->pc_costs, i)[EVENT_CYCLES], expected[i].cycles);
    }
    profile_free(profile);
}

static void the_bytes_do_not_depend_on_the_engines_history(void **state)
{
    struct history h;
    size_t tidy_size, untidy_size;

    (void)state;
    history_init(&h, 0);
    add_block(&h, MAIN, 0, 3, 5, 0);
    add_block(&h, A, 0, 1, 3, 2);
    call(&h, call(&h, h.root, A, 5, 50), B, 3, 30);
    call(&h, h.root, B, 1, 10);
    char *tidy = encode_and_free(finish(&h), &tidy_size);

    /* Another order and load address, counts that are split, and a block and a call that were only prepared. */
    history_init(&h, 0x7000);
    add_block(&h, C, 0, 9, 0, 0);
    add_block(&h, A, 0, 1, 3, 0);
    add_block(&h, MAIN, 0, 3, 5, 0);
    add_block(&h, A, 0, 1, 0, 2);
    call(&h, call(&h, h.root, A, 4, 45), B, 1, 5);
    call(&h, h.root, C, 0, 0);
    call(&h, h.root, B, 1, 10);
    call(&h, call(&h, h.root, A, 1, 5), B, 2, 25);
    char *untidy = encode_and_free(finish(&h), &untidy_size);

    assert_int_equal(tidy_size, untidy_size);
    assert_memory_equal(tidy, untidy, tidy_size);
    free(tidy);
    free(untidy);
}

static void recursion_counts_once_and_hides_no_caller(void **state)
{
    struct history h;
    struct graph graph;

    (void)state;
    history_init(&h, 0);
    struct call_node *inner_a = call(&h, call(&h, call(&h, h.root, A, 1, 1), B, 1, 20), A, 1, 300);
    call(&h, inner_a, C, 1, 4000);
    call(&h, h.root, C, 1, 50000);
    struct profile *profile = finish(&h);
    graph_init(&graph, profile);

    assert_int_equal(inclusive(&graph, MAIN), 54321);
    assert_int_equal(inclusive(&graph, A), 4321);
    assert_int_equal(inclusive(&graph, B), 4320);
    assert_int_equal(inclusive(&graph, C), 54000);
    assert_int_equal(graph.functions[A - MAIN].calls, 2);

    /* By caller and callee: main-a, main-c, a-b, a-c and b-a. */
    static const uint64_t edge_cycles[] = { 4321, 50000, 4320, 4000, 0 };
    assert_int_equal(graph.edges.count, COUNT(edge_cycles));
    for (size_t i = 0; i < COUNT(edge_cycles); i++) {
        assert_int_equal(cost_row(&graph.edge_inclusive, i)[EVENT_CYCLES], edge_cycles[i]);
        assert_int_equal(graph.edges.items[i].recursive_calls, edge_cycles[i] == 0);
    }
    graph_free(&graph);
    profile_free(profile);
}

static void code_outside_every_object_comes_last(void **state)
{
    struct history h;

    (void)state;
    history_init(&h, 0x9000);
    add_block(&h, FUNCTION_UNKNOWN, 0, 0, 1, 0);
    add_block(&h, MAIN, 0, 0, 1, 0);
    struct profile *profile = finish(&h);

    assert_int_equal(profile->pcs.count, 2);
    assert_int_equal(profile->pcs.items[1].address, 0x9000);
    assert_string_equal(profile->functions.items[profile->pcs.items[1].function].symbol, "[unknown]");
    assert_int_equal(profile->objects.count, 2);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_blocks_share_rows),
        cmocka_unit_test(the_bytes_do_not_depend_on_the_engines_history),
        cmocka_unit_test(recursion_counts_once_and_hides_no_caller),
        cmocka_unit_test(code_outside_every_object_comes_last),
    };
    return cmocka_run_group_tests_name("profile build", tests, NULL, NULL);
}
