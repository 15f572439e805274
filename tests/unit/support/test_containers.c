/* The containers that translations are kept in, each against a plain model of it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cpu/ir/packed.h"
#include "support/base/alloc.h"
#include "support/containers/array.h"
#include "support/containers/sort.h"

static uint64_t draw(unsigned *seed)
{
    uint64_t high = rand_r(seed);
    return high << 33 ^ rand_r(seed);
}

static void an_arena_gives_zeroed_pieces_that_do_not_overlap(void **state)
{
    static const size_t sizes[] = { 1, 100, 70000, 3 << 20, 5, 1 << 20, 900 << 10, 1 << 20, 17 };
    uint8_t *pieces[COUNT(sizes)];
    struct arena arena = { 0 };

    (void)state;
    for (size_t i = 0; i < COUNT(sizes); i++) {
        pieces[i] = arena_take_aligned(&arena, 64, sizes[i]);
        assert_int_equal((uintptr_t)pieces[i] % 64, 0);
        assert_int_equal(pieces[i][0] | pieces[i][sizes[i] - 1], 0);
        memset(pieces[i], (int)i + 1, sizes[i]);
        alloc_prepare_huge_pages();
    }
    for (size_t i = 0; i < COUNT(sizes); i++) {
        assert_int_equal(pieces[i][0], i + 1);
        assert_int_equal(pieces[i][sizes[i] - 1], i + 1);
    }
    arena_free(&arena);
}

static void sorting_keeps_equal_keys_in_order(void **state)
{
    static const size_t counts[] = { 0, 1, 7, 100, 5000 };
    static const uint64_t masks[] = { 3, 0xff00000000000f00, UINT64_MAX };
    static uint64_t keys[5000];
    unsigned seed = 1;

    (void)state;
    for (size_t test = 0; test < COUNT(counts) * COUNT(masks); test++) {
        size_t count = counts[test / COUNT(masks)];
        for (size_t i = 0; i < count; i++)
            keys[i] = draw(&seed) & masks[test % COUNT(masks)];

        uint32_t *order = sort_order(keys, count);
        for (size_t i = 1; i < count; i++) {
            uint64_t before = keys[order[i - 1]], after = keys[order[i]];
            assert_true(before < after || (before == after && order[i - 1] < order[i]));
        }
        free(order);
    }
}

static struct ir_op draw_op(unsigned *seed, unsigned ref)
{
    return (struct ir_op){
        .opcode = draw(seed) % 3 ? IR_ADD : IR_CONST,
        .a = draw(seed) % ref,
        .b = draw(seed) % 2 ? ref - 1 : IR_NONE,
        .c = draw(seed) % 8 ? IR_NONE : draw(seed) % ref,
        .insn = ref * (1 << IR_INSN_BITS) / IR_MAX_OPS,
        .constant = draw(seed) >> draw(seed) % 64,
    };
}

static void packed_operations_come_back_whole_even_when_the_dictionary_is_full(void **state)
{
    static struct ir_op ops[IR_MAX_OPS], unpacked[IR_MAX_OPS];
    struct ir_dictionary *dictionary = NEW(struct ir_dictionary);
    struct arena arena = { 0 };
    unsigned seed = 1;

    (void)state;
    for (unsigned block = 0; block < 40; block++) {
        for (unsigned ref = 1; ref < IR_MAX_OPS; ref++)
            ops[ref] = draw_op(&seed, ref);
        ir_unpack(ir_pack(dictionary, ops, IR_MAX_OPS, &arena), IR_MAX_OPS, unpacked);
        assert_memory_equal(unpacked, ops, sizeof ops);
    }
    assert_int_equal(dictionary->count, IR_DICTIONARY_SIZE - 1);
    arena_free(&arena);
    free(dictionary);
}

static int compare_ints(const void *left, const void *right)
{
    return COMPARE(*(const int *)left, *(const int *)right);
}

static void the_lower_bound_is_the_count_of_lesser_items(void **state)
{
    static const int items[] = { 1, 3, 3, 3, 4, 7, 7 };

    (void)state;
    for (size_t count = 0; count <= COUNT(items); count++) {
        for (int key = 0; key <= 8; key++) {
            size_t lesser = 0;
            for (size_t i = 0; i < count; i++)
                lesser += items[i] < key;
            assert_int_equal(array_lower_bound(&key, items, sizeof key, 0, count, compare_ints), lesser);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_gives_zeroed_pieces_that_do_not_overlap),
        cmocka_unit_test(sorting_keeps_equal_keys_in_order),
        cmocka_unit_test(the_lower_bound_is_the_count_of_lesser_items),
        cmocka_unit_test(packed_operations_come_back_whole_even_when_the_dictionary_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
