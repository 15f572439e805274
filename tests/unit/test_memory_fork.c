/* What fork(2) says a child's memory holds, for each kind of mapping; and what mmap(2) says of a file's end. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cpu/memory.h"

enum {
    PAGE = MEMORY_PAGE_SIZE,
    ZEROS = 0x10000,
    PRIVATE_FILE = 0x20000,
    SHARED = 0x30000,
    MOVED = 0x40000,
    SPARSE = 0x10000000,
    SPARSE_SIZE = 64 << 20,
};

static struct guest_memory *create_memory(void)
{
    struct error err;
    struct guest_memory *memory = memory_create(1ULL << 32, &err);
    assert_non_null(memory);
    return memory;
}

static void check_each_kind_of_mapping(bool has_pagemap)
{
    struct guest_memory *parent = create_memory();
    int file = memfd_create("file", 0);
    assert_int_equal(pwrite(file, "f", 1, 0) + pwrite(file, "g", 1, PAGE), 2);
    assert_true(memory_map(parent, ZEROS, 2 * PAGE, MEMORY_WRITE));
    assert_true(memory_map_backed(parent, PRIVATE_FILE, 3 * PAGE, MEMORY_WRITE, (struct memory_backing){ .fd = file }));
    assert_true(memory_map_backed(parent, SHARED, PAGE, MEMORY_WRITE, (struct memory_backing){ -1, 0, true }));
    close(file);
    parent->base[ZEROS] = parent->base[ZEROS + PAGE] = parent->base[PRIVATE_FILE] = 'p';
    assert_true(memory_protect(parent, ZEROS + PAGE, PAGE, 0));

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ has_pagemap ? files.rlim_cur : 0, files.rlim_max });
    struct guest_memory *child = memory_fork(parent);
    setrlimit(RLIMIT_NOFILE, &files);

    assert_non_null(child);
    assert_false(memory_allows(child, ZEROS + PAGE, 1, MEMORY_READ));
    assert_true(memory_protect(child, ZEROS + PAGE, PAGE, MEMORY_READ));
    assert_int_equal(child->base[ZEROS], 'p');
    assert_int_equal(child->base[ZEROS + PAGE], 'p');
    assert_int_equal(child->base[PRIVATE_FILE], 'p');
    assert_int_equal(child->base[PRIVATE_FILE + PAGE], 'g');

    child->base[ZEROS] = child->base[PRIVATE_FILE] = child->base[PRIVATE_FILE + PAGE] = child->base[SHARED] = 'c';
    assert_int_equal(parent->base[ZEROS], 'p');
    assert_int_equal(parent->base[PRIVATE_FILE], 'p');
    assert_int_equal(parent->base[PRIVATE_FILE + PAGE], 'g');
    assert_int_equal(parent->base[SHARED], 'c');

    assert_true(memory_discard(child, PRIVATE_FILE, PAGE));
    assert_int_equal(child->base[PRIVATE_FILE], 'f');
    memory_destroy(child);
    memory_destroy(parent);
}

static void private_pages_are_copied_and_shared_ones_are_not(void **state)
{
    (void)state;
    check_each_kind_of_mapping(true);
    check_each_kind_of_mapping(false);
}

static void untouched_pages_cost_nothing(void **state)
{
    (void)state;
    struct guest_memory *parent = create_memory();
    assert_true(memory_map(parent, SPARSE, SPARSE_SIZE, MEMORY_WRITE));
    parent->base[SPARSE + SPARSE_SIZE - 1] = 'p';
    struct guest_memory *child = memory_fork(parent);

    static unsigned char is_resident[SPARSE_SIZE / 2 / PAGE];
    assert_int_equal(mincore(child->base + SPARSE, SPARSE_SIZE / 2, is_resident), 0);
    for (size_t page = 0; page < COUNT(is_resident); page++)
        assert_false(is_resident[page] & 1);
    assert_int_equal(child->base[SPARSE + SPARSE_SIZE - 1], 'p');
    memory_destroy(child);
    memory_destroy(parent);
}

static void a_shared_byte_keeps_its_place(void **state)
{
    (void)state;
    struct guest_memory *parent = create_memory();
    assert_true(memory_map_backed(parent, SHARED, 2 * PAGE, MEMORY_WRITE, (struct memory_backing){ -1, 0, true }));
    assert_true(memory_map(parent, ZEROS, PAGE, MEMORY_WRITE));
    struct guest_memory *child = memory_fork(parent);
    assert_true(memory_move(child, SHARED + PAGE, MOVED, PAGE));

    struct memory_place before, after;
    assert_false(memory_shared_place(parent, ZEROS, &before));
    assert_true(memory_shared_place(parent, SHARED + PAGE + 8, &before));
    assert_true(memory_shared_place(child, MOVED + 8, &after));
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(after.offset, PAGE + 8);
    memory_destroy(child);
    memory_destroy(parent);
}

static void a_mapping_can_be_used_up_to_the_last_page_of_its_file(void **state)
{
    (void)state;
    struct guest_memory *memory = create_memory();
    int file = memfd_create("file", 0);
    assert_int_equal(ftruncate(file, 2 * PAGE + 1), 0);
    assert_true(memory_map_backed(memory, PRIVATE_FILE, 8 * PAGE, MEMORY_READ, (struct memory_backing){ .fd = file }));
    assert_true(memory_map(memory, PRIVATE_FILE - PAGE, PAGE, MEMORY_READ));
    close(file);

    assert_int_equal(memory_span(memory, PRIVATE_FILE + 8, 7 * PAGE, MEMORY_READ), 3 * PAGE - 8);
    assert_int_equal(memory_span(memory, PRIVATE_FILE - 8, 7 * PAGE, MEMORY_READ), 3 * PAGE + 8);
    assert_int_equal(memory_span(memory, PRIVATE_FILE + 3 * PAGE + 8, PAGE, MEMORY_READ), 0);
    memory_destroy(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(private_pages_are_copied_and_shared_ones_are_not),
        cmocka_unit_test(untouched_pages_cost_nothing),
        cmocka_unit_test(a_shared_byte_keeps_its_place),
        cmocka_unit_test(a_mapping_can_be_used_up_to_the_last_page_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
