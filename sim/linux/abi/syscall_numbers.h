/* The name of each of Linux's system calls, and its number in each ABI. */
#pragma once

#include "sim/os/base/kernel.h"

enum syscall_name {
#define CALL(name, ...) CALL_##name,
#include "sim/linux/abi/syscall_numbers.def"
#undef CALL
    CALL_COUNT,
};

enum {
    SYSCALL_NO_NUMBER = -1,
};

struct syscall_numbers {
    const char *name;
    int32_t numbers[ABI_COUNT];
};

extern const struct syscall_numbers syscall_numbers[CALL_COUNT];
