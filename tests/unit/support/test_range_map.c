/* The range map against a plain array that names the owner of each address. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "support/containers/range_map.h"

enum {
    ADDRESSES = 600,
    LONGEST = 9,
    STEPS = 20000,
};

struct item {
    uint64_t start, end;
};

struct model {
    struct range_map map;
    struct item *owners[ADDRESSES];
    unsigned seed;
};

static uint64_t draw(struct model *m, uint64_t limit)
{
    return (uint64_t)rand_r(&m->seed) % limit;
}

static void set_owner(struct model *m, uint64_t start, uint64_t end, struct item *owner)
{
    for (uint64_t address = start; address < end; address++)
        m->owners[address] = owner;
}

static uint64_t free_length(const struct model *m, uint64_t start, uint64_t limit)
{
    uint64_t length = 0;
    while (length < limit && start + length < ADDRESSES && !m->owners[start + length])
        length++;
    return length;
}

static void change_something(struct model *m)
{
    uint64_t address = draw(m, ADDRESSES);
    struct item *item = m->owners[address];

    if (!item) {
        struct item added = { address, address + free_length(m, address, 1 + draw(m, LONGEST)) };
        set_owner(m, added.start, added.end, range_map_add(&m->map, &added, sizeof added));
        return;
    }
    set_owner(m, item->start, item->end, NULL);
    if (draw(m, 2)) {
        range_map_remove(&m->map, item);
        return;
    }
    uint64_t end = item->start + free_length(m, item->start, 1 + draw(m, LONGEST));
    range_map_set_end(&m->map, item, end);
    set_owner(m, item->start, end, item);
}

static void replace_with_copy(struct model *m)
{
    struct range_map copy = range_map_copy(&m->map, sizeof(struct item));

    range_map_free(&m->map);
    m->map = copy;
    for (uint64_t address = 0; address < ADDRESSES; address++) {
        struct item *item = range_map_at(&m->map, address);
        assert_int_equal(item != NULL, m->owners[address] != NULL);
        m->owners[address] = item;
    }
}

static void check_lookups(const struct model *m)
{
    const struct item *next = NULL;
    size_t count = 0, gaps = 0;

    for (uint64_t address = ADDRESSES; address-- > 0;) {
        const struct item *owner = m->owners[address];
        if (owner && owner != next) {
            count++;
            gaps += next && !m->owners[address + 1];
            next = owner;
        }
        assert_ptr_equal(range_map_at(&m->map, address), owner);
        assert_ptr_equal(range_map_from(&m->map, address), next);
    }
    assert_int_equal(m->map.count, count);
    assert_int_equal(range_map_gap_count(&m->map), gaps);
}

static void check_search_for_room(struct model *m)
{
    uint64_t size = 1 + draw(m, 2 * LONGEST), low = draw(m, ADDRESSES / 2), high = draw(m, ADDRESSES + 1);
    uint64_t expected = UINT64_MAX, found;

    for (uint64_t start = low; start + size <= high; start++)
        if (free_length(m, start, size) == size)
            expected = start;
    assert_int_equal(range_map_find_gap(&m->map, size, low, high, &found) ? found : UINT64_MAX, expected);
}

static void it_agrees_with_an_array_through_random_changes(void **state)
{
    (void)state;
    struct model m = { .seed = 1 };

    for (unsigned step = 0; step < STEPS; step++) {
        check_search_for_room(&m);
        if (step % 1000 == 0)
            replace_with_copy(&m);
        if (step % 16 == 0)
            check_lookups(&m);
        change_something(&m);
    }
    range_map_free(&m.map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_an_array_through_random_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
