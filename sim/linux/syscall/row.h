/*
 * A system call is a row: its name, a handler, and what each argument is. From the row the dispatcher fetches and
 * checks the arguments, copies structures in and out, and prints the call. A handler therefore sees host values and
 * serves every ABI. The numbers that go with each name are in syscall_numbers.def.
 */
#pragma once

#include "sim/linux/abi/syscall_numbers.h"
#include "sim/posix/call/arguments.h"

/* Returns the call's result, or a negated error number. sched/wait.h says how one blocks. */
typedef int64_t syscall_handler(struct thread *thread, const struct argument *arg);

enum abi_set {
    ON_ARM = 1 << ABI_ARM,
    ON_AARCH64 = 1 << ABI_AARCH64,
    ON_PPC = 1 << ABI_PPC,
    ON_PPC64 = 1 << ABI_PPC64,
    ON_32_BIT = ON_ARM | ON_PPC,
    ON_64_BIT = ON_AARCH64 | ON_PPC64,
    ON_ALL = ON_32_BIT | ON_64_BIT,
    ON_WIDE_IDS = ON_ALL & ~ON_ARM, /* On ARM, calls without "32" in their names have 16-bit user IDs. */
};

struct syscall {
    enum syscall_name name;
    enum abi_set abis; /* Of those that have a number for the name. */
    syscall_handler *handler;
    struct parameter parameters[CALL_MAX_PARAMETERS];
};

/* clang-format off */
#define SYSCALL(name, handler, ...)          { CALL_##name, ON_ALL, handler, { __VA_ARGS__ } }
#define SYSCALL_ON(abis, name, handler, ...) { CALL_##name, abis, handler, { __VA_ARGS__ } }

#define IMPLIED(value)        { .kind = PARAMETER_IMPLIED, .constant = (value) }
#define ARG_NONE              { .kind = PARAMETER_NONE }
#define ARG_INT               { .kind = PARAMETER_INT }
#define ARG_HEX               { .kind = PARAMETER_HEX }
#define ARG_MODE              { .kind = PARAMETER_MODE }
#define ARG_LONG              { .kind = PARAMETER_LONG }
#define ARG_SIZE              { .kind = PARAMETER_SIZE }
#define ARG_POINTER           { .kind = PARAMETER_POINTER }
#define ARG_INT64             { .kind = PARAMETER_INT64 }
#define ARG_FLAGS(table)      { .kind = PARAMETER_FLAGS, .flags = &(table) }
#define ARG_DIRECTORY         { .kind = PARAMETER_DIRECTORY }
#define ARG_FILE              { .kind = PARAMETER_FILE }
#define ARG_ANY_FILE          { .kind = PARAMETER_ANY_FILE }
#define ARG_STRING            { .kind = PARAMETER_STRING }
#define ARG_STRING_OR_NULL    { .kind = PARAMETER_STRING, .is_optional = true }
#define ARG_BYTES_IN          { .kind = PARAMETER_BYTES_IN }, ARG_SIZE
#define ARG_BYTES_OUT         { .kind = PARAMETER_BYTES_OUT }, ARG_SIZE
#define ARG_IN(type)          { .kind = PARAMETER_STRUCT_IN, .layout = &(type) }
#define ARG_IN_OR_NULL(type)  { .kind = PARAMETER_STRUCT_IN, .layout = &(type), .is_optional = true }
#define ARG_OUT(type)         { .kind = PARAMETER_STRUCT_OUT, .layout = &(type) }
#define ARG_OUT_OR_NULL(type) { .kind = PARAMETER_STRUCT_OUT, .layout = &(type), .is_optional = true }
#define ARG_POINTER_TO(type)  { .kind = PARAMETER_POINTER, .layout = &(type) } /* The handler does the copying. */
#define ARG_AT_PATH           ARG_DIRECTORY, ARG_STRING
#define ARG_PATH              IMPLIED(AT_FDCWD), ARG_STRING
/* clang-format on */

/* The rows of one file. Add a new one to syscall_tables.def. */
struct syscall_table {
    const struct syscall *rows;
    size_t count;
};

static inline bool syscall_failed(int64_t result)
{
    return result < 0 && result > -4096;
}

/* The table of each file that has system calls. */
#define TABLE(name) extern const struct syscall_table name;
#include "sim/linux/system/syscall_tables.def"
#undef TABLE
