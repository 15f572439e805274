/*
 * A system call is a row: its name, a handler, and what each argument is. From the row the dispatcher fetches and
 * checks the arguments, copies structures in and out, and prints the call. A handler therefore sees host values and
 * serves every ABI. The numbers that go with each name are in syscall_numbers.def.
 */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/file/file.h"

enum syscall_name {
#define CALL(name, ...) CALL_##name,
#include "sim/linux/abi/syscall_numbers.def"
#undef CALL
    CALL_COUNT,
};

enum {
    SYSCALL_NO_NUMBER = -1,
    SYSCALL_MAX_TRANSFER = 0x7ffff000, /* Linux's limit on one read or write. */
};

enum {
    EREDIRECTED = FIRST_SYSTEM_RESULT, /* See syscall_redirect. */
};

struct syscall_numbers {
    const char *name;
    int32_t numbers[ABI_COUNT];
};

extern const struct syscall_numbers syscall_numbers[CALL_COUNT];

/* Each says what the handler finds in its struct argument. */
enum parameter_kind {
    PARAMETER_NONE,
    PARAMETER_IMPLIED,    /* value: a constant from the row. It lets open be a case of openat. */
    PARAMETER_INT,        /* value: 32 bits, signed */
    PARAMETER_HEX,        /* value: 32 bits, unsigned */
    PARAMETER_MODE,       /* The same. */
    PARAMETER_LONG,       /* value: a word, signed */
    PARAMETER_SIZE,       /* value: a word, unsigned */
    PARAMETER_POINTER,    /* The same. */
    PARAMETER_INT64,      /* value: from an aligned pair of registers on a 32-bit ABI */
    PARAMETER_FLAGS,      /* value: the host's flags */
    PARAMETER_DIRECTORY,  /* value: a descriptor or AT_FDCWD */
    PARAMETER_FILE,       /* file, and value: its descriptor. Not one opened with O_PATH. */
    PARAMETER_ANY_FILE,   /* The same, O_PATH included. */
    PARAMETER_STRING,     /* text: shorter than PATH_MAX */
    PARAMETER_BYTES_IN,   /* data: guest memory. The next argument is its size, cut to what is accessible. */
    PARAMETER_BYTES_OUT,  /* The same. The call's result is the number of bytes filled. */
    PARAMETER_STRUCT_IN,  /* data: the host's structure */
    PARAMETER_STRUCT_OUT, /* data: the host's structure, zeroed, and copied to the guest if the call succeeds */
};

struct parameter {
    enum parameter_kind kind;
    bool is_optional; /* A null pointer gives null text or data, not EFAULT. */
    int constant;
    const struct guest_struct *layout;
    const struct guest_flags *flags;
};

struct argument {
    int64_t value; /* For the kinds that point to something, its guest address. */
    uint64_t raw;  /* As the guest passed it. */
    struct file *file;
    const char *text;
    void *data;
    const struct guest_struct *layout; /* From the row. */
};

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

/* The rows of one file. Add a new one to syscall_areas.def. */
struct syscall_area {
    const struct syscall *rows;
    size_t count;
};

#define AREA(name) extern const struct syscall_area name;
#include "sim/linux/system/syscall_tables.def"
#undef AREA

/* Ending with a null pointer. */
extern const struct syscall_area *const syscall_areas[];

struct syscall_index *syscall_index_create(void);
void syscall_index_destroy(struct syscall_index *index);

/* Carries out the call that the thread's registers describe, and leaves its result there; or parks the thread. */
void syscall_begin(struct thread *thread, const struct engine_stop *stop);
/* Tries the call again, once the thread has been woken. */
void syscall_attempt(struct thread *thread);
/* For socketcall, whose handler returns what this does: turns the call into another, with these arguments. */
int syscall_redirect(struct thread *thread, enum syscall_name name, const uint64_t words[CALL_MAX_PARAMETERS]);
/* Lets go of what a parked call holds. */
void syscall_abandon(struct thread *thread);
void syscall_set_result(struct thread *thread, int64_t result);

syscall_handler sys_succeed;    /* For a call that has nothing to do here. */
syscall_handler sys_absent;     /* For one that a kernel may lack, so that its callers expect ENOSYS. */
syscall_handler sys_privileged; /* For one that only root may make. */

static inline bool syscall_failed(int64_t result)
{
    return result < 0 && result > -4096;
}
