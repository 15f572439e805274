/* .eh_frame, written by hand from the Linux Standard Base ("Exception Frames"), whole and damaged. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "loader/elf/unwind_tables.h"
#include "support/base/alloc.h"

enum {
    TABLE_ADDRESS = 0x1000,
    FIRST_VERSION_OFFSET = 8,
};

/* clang-format off */
static const uint8_t table[] = {
    /* At 0x00, a CIE. */
    24, 0, 0, 0, 0, 0, 0, 0,        /* Its length, and the 0 that marks a CIE. */
    1, 'z', 'P', 'L', 'R', 0,       /* Version and augmentation. */
    4, 0x78, 30,                    /* Alignment factors, and the return address's register. */
    7, 0x9b, 1, 2, 3, 4, 0x00,      /* The length of the data; P's encoding and pointer; L's encoding. */
    0x1b, 0, 0, 0,                  /* R's encoding, which is pcrel | sdata4; padding. */
    /* At 0x1c, an FDE of that CIE. */
    12, 0, 0, 0, 0x20, 0, 0, 0,
    0xdc, 0xf7, 0xff, 0xff,         /* 0x800, less this field's address of 0x1024. */
    0x40, 0, 0, 0,
    /* At 0x2c, a CIE without augmentation, whose FDEs have absolute addresses. */
    12, 0, 0, 0, 0, 0, 0, 0,
    1, 0, 4, 0x78, 30, 0, 0, 0,
    /* At 0x3c, an FDE of the second CIE. */
    20, 0, 0, 0, 0x14, 0, 0, 0,
    0x00, 0x04, 0, 0, 0, 0, 0, 0,
    0x10, 0, 0, 0, 0, 0, 0, 0,
    /* The terminator, and then an FDE that is no part of the table. */
    0, 0, 0, 0,
    12, 0, 0, 0, 0x5c, 0, 0, 0,
    0, 0, 0, 0, 4, 0, 0, 0,
};
/* clang-format on */

/* Reads the bytes as a file that ends with its .eh_frame, just before a page that cannot be read. */
static code_range_list read_table(const uint8_t *bytes, size_t size)
{
    size_t page = getpagesize();
    uint8_t *pages = alloc_pages(2 * page);
    struct image image = { .machine = IMAGE_AARCH64, .guest.arch = &aarch64_arch, .size = size };

    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    image.bytes = memcpy(pages + page - size, bytes, size);
    *ARRAY_PUSH(&image.segments) = (struct image_segment){ TABLE_ADDRESS, .memory_size = size, .file_size = size };
    *ARRAY_PUSH(&image.sections) = (struct image_section){ ".eh_frame", TABLE_ADDRESS, .size = size };

    code_range_list ranges = unwind_tables_read(&image);
    ARRAY_FREE(&image.sections);
    ARRAY_FREE(&image.segments);
    munmap(pages, 2 * page);
    return ranges;
}

static void expect_ranges(code_range_list found, const struct code_range *expected, size_t count)
{
    assert_int_equal(found.count, count);
    for (size_t i = 0; i < MIN(found.count, count); i++) {
        assert_int_equal(found.items[i].start, expected[i].start);
        assert_int_equal(found.items[i].end, expected[i].end);
    }
    ARRAY_FREE(&found);
}

static void reads_relative_and_absolute_addresses_up_to_the_terminator(void **state)
{
    const struct code_range expected[] = { { 0x400, 0x410 }, { 0x800, 0x840 } };

    (void)state;
    expect_ranges(read_table(table, sizeof table), expected, COUNT(expected));
}

static void a_damaged_cie_loses_only_its_own_functions(void **state)
{
    uint8_t damaged[sizeof table];

    (void)state;
    memcpy(damaged, table, sizeof table);
    damaged[FIRST_VERSION_OFFSET] = 99;
    expect_ranges(read_table(damaged, sizeof damaged), &(struct code_range){ 0x400, 0x410 }, 1);
}

static void an_augmentation_that_promises_too_much_reads_nothing_past_the_file(void **state)
{
    static const uint8_t start[] = { 96, 0, 0, 0, 0, 0, 0, 0, 1, 'z' }, end[] = { 0, 4, 0x78, 30, 0 };
    uint8_t cie[100];

    (void)state;
    memset(cie, 'P', sizeof cie);
    memcpy(cie, start, sizeof start);
    memcpy(cie + sizeof cie - sizeof end, end, sizeof end);
    expect_ranges(read_table(cie, sizeof cie), NULL, 0);
}

static void any_changed_byte_gives_ranges_in_order(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < sizeof table; offset++) {
        for (unsigned value = 0; value <= UINT8_MAX; value++) {
            uint8_t damaged[sizeof table];
            memcpy(damaged, table, sizeof table);
            damaged[offset] = value;

            code_range_list ranges = read_table(damaged, sizeof damaged);
            ARRAY_FOR_EACH (range, &ranges)
                assert_true(range->start < range->end && (range == ranges.items || range[-1].start < range->start));
            ARRAY_FREE(&ranges);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_relative_and_absolute_addresses_up_to_the_terminator),
        cmocka_unit_test(a_damaged_cie_loses_only_its_own_functions),
        cmocka_unit_test(an_augmentation_that_promises_too_much_reads_nothing_past_the_file),
        cmocka_unit_test(any_changed_byte_gives_ranges_in_order),
    };
    return cmocka_run_group_tests_name("unwind tables", tests, NULL, NULL);
}
