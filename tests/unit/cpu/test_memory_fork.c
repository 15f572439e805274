/* What fork(2) says a child's memory holds, for each kind of mapping; and what mmap(2) says of a file's end. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cpu/guest/memory/memory.h"
#include "tests/fault_handlers.h"

enum {
    PAGE = MEMORY_PAGE_SIZE,
    ZEROS = 0x10000,
    PRIVATE_FILE = 0x20000,
    SHARED = 0x30000,
    MOVED = 0x40000,
    SPARSE = 0x10000000,
    SPARSE_SIZE = 64 << 20,
    LARGE = 0x20000000,
    LARGE_SIZE = 4 << 20,
    LARGE_PAGES = LARGE_SIZE / PAGE,
};

static struct guest_memory *create_memory(void)
{
    struct error err;
    struct guest_memory *memory = memory_create(1ULL << 32, &err);
    take_fault_handlers();
    assert_non_null(memory);
    return memory;
}

static uint8_t load(const struct guest_memory *memory, uint64_t address)
{
    uint8_t byte = 0;
    assert_true(memory_read(memory, address, &byte, 1));
    return byte;
}

static void fill(struct guest_memory *memory, uint64_t address, uint64_t size, uint8_t byte)
{
    void *bytes = memory_host(memory, address, size, MEMORY_WRITE);
    assert_non_null(bytes);
    memset(bytes, byte, size);
}

static void store(struct guest_memory *memory, uint64_t address, uint8_t byte)
{
    fill(memory, address, 1, byte);
}

static void check_each_kind_of_mapping(bool has_pagemap)
{
    struct guest_memory *parent = create_memory();
    int file = memfd_create("file", 0);
    assert_int_equal(pwrite(file, "f", 1, 0) + pwrite(file, "g", 1, PAGE), 2);
    assert_true(memory_map(parent, ZEROS, 2 * PAGE, MEMORY_WRITE));
    assert_true(memory_map_backed(parent, PRIVATE_FILE, 3 * PAGE, MEMORY_WRITE, (struct memory_backing){ .fd = file }));
    assert_true(
        memory_map_backed(parent, SHARED, PAGE, MEMORY_WRITE, (struct memory_backing){ .fd = -1, .is_shared = true }));
    close(file);
    store(parent, ZEROS, 'p');
    store(parent, ZEROS + PAGE, 'p');
    store(parent, PRIVATE_FILE, 'p');
    assert_true(memory_protect(parent, ZEROS + PAGE, PAGE, 0));

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ has_pagemap ? files.rlim_cur : 0, files.rlim_max });
    struct guest_memory *child = memory_fork(parent);
    setrlimit(RLIMIT_NOFILE, &files);

    assert_non_null(child);
    assert_false(memory_allows(child, ZEROS + PAGE, 1, MEMORY_READ));
    assert_true(memory_protect(child, ZEROS + PAGE, PAGE, MEMORY_READ));
    assert_int_equal(load(child, ZEROS), 'p');
    assert_int_equal(load(child, ZEROS + PAGE), 'p');
    assert_int_equal(load(child, PRIVATE_FILE), 'p');
    assert_int_equal(load(child, PRIVATE_FILE + PAGE), 'g');

    store(child, ZEROS, 'c');
    store(child, PRIVATE_FILE, 'c');
    store(child, PRIVATE_FILE + PAGE, 'c');
    store(child, SHARED, 'c');
    assert_int_equal(load(parent, ZEROS), 'p');
    assert_int_equal(load(parent, PRIVATE_FILE), 'p');
    assert_int_equal(load(parent, PRIVATE_FILE + PAGE), 'g');
    assert_int_equal(load(parent, SHARED), 'c');

    assert_true(memory_discard(child, PRIVATE_FILE, PAGE));
    assert_int_equal(load(child, PRIVATE_FILE), 'f');
    memory_destroy(child);
    memory_destroy(parent);
}

static void private_pages_are_copied_and_shared_ones_are_not(void **state)
{
    (void)state;
    check_each_kind_of_mapping(true);
#ifdef __SANITIZE_ADDRESS__
    print_message("Skipped the case with no pagemap: it allows no descriptor, and ASan opens one at each fault.\n");
#else
    check_each_kind_of_mapping(false);
#endif
}

static void untouched_pages_cost_nothing(void **state)
{
    (void)state;
    struct guest_memory *parent = create_memory();
    assert_true(memory_map(parent, SPARSE, SPARSE_SIZE, MEMORY_WRITE));
    store(parent, SPARSE + SPARSE_SIZE - 1, 'p');
    struct guest_memory *child = memory_fork(parent);

    static unsigned char is_resident[SPARSE_SIZE / 2 / PAGE];
    assert_int_equal(mincore(child->base + SPARSE, SPARSE_SIZE / 2, is_resident), 0);
    for (size_t page = 0; page < COUNT(is_resident); page++)
        assert_false(is_resident[page] & 1);
    assert_int_equal(load(child, SPARSE + SPARSE_SIZE - 1), 'p');
    memory_destroy(child);
    memory_destroy(parent);
}

static void a_shared_byte_keeps_its_place(void **state)
{
    (void)state;
    struct guest_memory *parent = create_memory();
    assert_true(memory_map_backed(parent, SHARED, 2 * PAGE, MEMORY_WRITE,
                                  (struct memory_backing){ .fd = -1, .is_shared = true }));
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

/* How much memory the snapshots of this process take. */
static uint64_t snapshot_bytes(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    uint64_t total = 0;

    for (struct dirent *entry; (entry = readdir(descriptors));) {
        char target[64] = "";
        struct stat status;
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0 &&
            strstr(target, "memfd:snapshot") && fstatat(dirfd(descriptors), entry->d_name, &status, 0) == 0)
            total += (uint64_t)status.st_blocks * 512;
    }
    closedir(descriptors);
    return total;
}

static struct guest_memory *create_large_parent(void)
{
    struct guest_memory *parent = create_memory();
    assert_true(memory_map(parent, LARGE, LARGE_SIZE, MEMORY_WRITE));
    fill(parent, LARGE, LARGE_SIZE, 'p');
    return parent;
}

static void large_memory_is_kept_once_and_given_back(void **state)
{
    (void)state;
    struct guest_memory *parent = create_large_parent();
    struct guest_memory *first = memory_fork(parent), *second = memory_fork(parent);
    assert_int_equal(snapshot_bytes(), LARGE_SIZE);

    assert_true(memory_unmap(parent, LARGE, LARGE_SIZE / 2));
    assert_true(memory_discard(first, LARGE, LARGE_SIZE));
    assert_int_equal(snapshot_bytes(), LARGE_SIZE);
    assert_int_equal(load(second, LARGE), 'p');
    memory_destroy(second);
    assert_int_equal(snapshot_bytes(), LARGE_SIZE / 2);

    /* Pages that the parent has replaced go at the next fork. */
    fill(parent, LARGE + LARGE_SIZE / 2, LARGE_SIZE / 2, 'q');
    memory_destroy(memory_fork(parent));
    assert_int_equal(snapshot_bytes(), LARGE_SIZE / 2);
    memory_destroy(parent);
    assert_int_equal(snapshot_bytes(), 0);
    memory_destroy(first);
}

static void a_host_limit_on_files_only_makes_fork_copy(void **state)
{
    (void)state;
    static const int resources[] = { RLIMIT_FSIZE, RLIMIT_NOFILE };

    for (size_t i = 0; i < COUNT(resources); i++) {
        struct guest_memory *parent = create_large_parent();
        struct rlimit usual;
        getrlimit(resources[i], &usual);
        setrlimit(resources[i], &(struct rlimit){ 0, usual.rlim_max });
        struct guest_memory *child = memory_fork(parent);
        setrlimit(resources[i], &usual);

        assert_int_equal(snapshot_bytes(), 0);
        assert_int_equal(load(child, LARGE + LARGE_SIZE - 1), 'p');
        assert_memory_equal(child->base + LARGE, parent->base + LARGE, LARGE_SIZE);
        memory_destroy(child);
        memory_destroy(parent);
    }
}

/* A space, beside what the first byte of each page of its large region has to be. */
struct checked_space {
    struct guest_memory *memory;
    uint8_t bytes[LARGE_PAGES];
};

static void check_and_destroy(struct checked_space *space)
{
    assert_true(memory_protect(space->memory, LARGE, LARGE_SIZE, MEMORY_READ));
    for (size_t page = 0; page < LARGE_PAGES; page++)
        assert_int_equal(load(space->memory, LARGE + page * PAGE), space->bytes[page]);
    memory_destroy(space->memory);
}

static void change_pages(struct checked_space *space, unsigned *seed)
{
    struct guest_memory *memory = space->memory;
    size_t count = 1 + rand_r(seed) % (LARGE_PAGES / 4), first = rand_r(seed) % (LARGE_PAGES - 2 * count);
    uint64_t address = LARGE + first * PAGE, size = count * PAGE;
    uint8_t *bytes = &space->bytes[first];

    assert_true(memory_protect(memory, address, 2 * size, MEMORY_WRITE));
    switch (rand_r(seed) % 8) {
    case 0:
        assert_true(memory_discard(memory, address, size));
        memset(bytes, 0, count);
        break;
    case 1:
        assert_true(memory_map(memory, address, size, MEMORY_READ));
        memset(bytes, 0, count);
        break;
    case 2:
        assert_true(memory_move(memory, address, address + size, size) && memory_map(memory, address, size, 0));
        memcpy(bytes + count, bytes, count);
        memset(bytes, 0, count);
        break;
    case 3:
        assert_true(memory_protect(memory, address, size, rand_r(seed) % 2 ? MEMORY_READ : 0));
        break;
    default:
        for (size_t page = 0, step = 1 + rand_r(seed) % 3, value = rand_r(seed) % 8; page < count; page += step) {
            bytes[page] = value;
            store(memory, address + page * PAGE, value);
        }
    }
}

static void spaces_stay_apart_through_random_changes_and_forks(void **state)
{
    (void)state;
    struct checked_space spaces[4];
    unsigned seed = 1;

    for (size_t i = 0; i < COUNT(spaces); i++) {
        spaces[i].memory = create_large_parent();
        memset(spaces[i].bytes, 'p', LARGE_PAGES);
    }
    for (unsigned round = 0; round < 300; round++) {
        for (unsigned change = 0; change < 6; change++)
            change_pages(&spaces[rand_r(&seed) % COUNT(spaces)], &seed);
        struct checked_space child = spaces[rand_r(&seed) % COUNT(spaces)];
        child.memory = memory_fork(child.memory);

        struct checked_space *replaced = &spaces[rand_r(&seed) % COUNT(spaces)];
        check_and_destroy(replaced);
        *replaced = child;
    }
    assert_true(snapshot_bytes() > 0);
    for (size_t i = 0; i < COUNT(spaces); i++)
        check_and_destroy(&spaces[i]);
    assert_int_equal(snapshot_bytes(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(private_pages_are_copied_and_shared_ones_are_not),
        cmocka_unit_test(untouched_pages_cost_nothing),
        cmocka_unit_test(large_memory_is_kept_once_and_given_back),
        cmocka_unit_test(a_host_limit_on_files_only_makes_fork_copy),
        cmocka_unit_test(spaces_stay_apart_through_random_changes_and_forks),
        cmocka_unit_test(a_shared_byte_keeps_its_place),
        cmocka_unit_test(a_mapping_can_be_used_up_to_the_last_page_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
