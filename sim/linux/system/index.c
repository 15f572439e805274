/* Joins the tables of system calls, from all files, in one map for each ABI. */
#include "sim/linux/system/index.h"

#include "support/base/alloc.h"

#define TABLE(name) extern const struct syscall_table name;
#include "sim/linux/system/syscall_tables.def"
#undef TABLE

const struct syscall_table *const syscall_tables[] = {
#define TABLE(name) &(name),
#include "sim/linux/system/syscall_tables.def"
#undef TABLE
    NULL,
};

struct syscall_index {
    struct map rows[ABI_COUNT]; /* By number. */
};

struct syscall_index *syscall_index_create(void)
{
    struct syscall_index *index = NEW(struct syscall_index);
    for (const struct syscall_table *const *table = syscall_tables; *table; table++) {
        for (const struct syscall *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            for (unsigned abi = 0; abi < ABI_COUNT; abi++) {
                int32_t number = syscall_numbers[row->name].numbers[abi];
                if (number != SYSCALL_NO_NUMBER && bit(row->abis, abi))
                    map_put_pointer(&index->rows[abi], number, row);
            }
        }
    }
    return index;
}

void syscall_index_destroy(struct syscall_index *index)
{
    for (unsigned abi = 0; abi < ABI_COUNT; abi++)
        map_free(&index->rows[abi]);
    free(index);
}

const struct syscall *syscall_index_find(const struct syscall_index *index, enum abi_id abi, uint32_t number)
{
    return map_get_pointer(&index->rows[abi], number);
}
