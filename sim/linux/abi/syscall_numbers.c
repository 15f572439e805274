/* Makes a table of syscall_numbers.def. */
#include "sim/linux/abi/syscall_numbers.h"

const struct syscall_numbers syscall_numbers[CALL_COUNT] = {
#define NONE SYSCALL_NO_NUMBER
#define CALL(name, ...) { #name, { __VA_ARGS__ } },
#include "sim/linux/abi/syscall_numbers.def"
#undef CALL
#undef NONE
};
