/* Finds the row of a system call by its number. */
#pragma once

#include "sim/linux/syscall/row.h"

/* Every table in syscall_tables.def, ending with a null pointer. */
extern const struct syscall_table *const syscall_tables[];

struct syscall_index *syscall_index_create(void);
void syscall_index_destroy(struct syscall_index *index);

/* Null for a call that we lack. */
const struct syscall *syscall_index_find(const struct syscall_index *index, enum abi_id abi, uint32_t number);
