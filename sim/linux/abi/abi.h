/*
 * How the Linux ABIs differ, as data. Handlers work with the host's structures and constants, and these tables
 * translate. tests/unit/test_linux_abi.c checks them against each cross toolchain's kernel headers, and checks that
 * what has no table (error, signal, clock and resource numbers) is the same everywhere.
 */
#pragma once

#include "loader/elf/image.h"

/* The order of the columns in every table. */
enum abi_id {
    ABI_ARM,
    ABI_AARCH64,
    ABI_PPC,
    ABI_PPC64,
    ABI_COUNT,
};

struct abi {
    enum abi_id id;
    enum image_machine machine;
    const char *machine_names[2]; /* For uname: little-endian, then big-endian. */
    unsigned number_register;
    unsigned first_argument_register; /* It also takes the result. */
    uint64_t space_size;
    uint64_t stack_top; /* The end of what a program may map. */
    uint64_t pie_base;
    bool has_user_helpers;
    bool is_named_by_platform; /* For uname, the platform follows the machine's name, as in armv7l. */
    bool reports_cache_blocks; /* In the auxiliary vector. */
};

const struct abi *abi_of(enum image_machine machine);

/* One integer member of a structure. A place of size 0 means that the ABI lacks it. */
struct guest_field {
    const char *name; /* In the guest's header. */
    uint16_t host_offset;
    uint8_t host_size;
    bool is_signed;
    struct {
        uint16_t offset;
        uint8_t size;
    } places[ABI_COUNT];
};

struct guest_struct {
    const char *header;           /* Of the kernel's, which declares the types. Null if none does. */
    const char *types[ABI_COUNT]; /* Null where no call of the ABI uses it. */
    uint16_t sizes[ABI_COUNT];
    const struct guest_field *fields;
    size_t field_count;
};

/* A flag, or one value of a field of several bits. */
struct guest_flag {
    const char *name;
    uint32_t host;
    uint32_t guest[ABI_COUNT];
    const struct guest_flag *field; /* The mask of the field, or null for a flag. */
};

struct guest_flags {
    const char *header;
    const struct guest_flag *flags;
    size_t count;
};

enum {
    GUEST_STRUCT_MAX_SIZE = 512, /* On the host and in the guest. */
};

/* clang-format off */
#define MEMBER(type, member) (((type *)0)->member)
#define FIELD_NAMED(name, type, member, ...) \
    { name, offsetof(type, member), sizeof MEMBER(type, member), (__typeof__(MEMBER(type, member)))-1 < 1, \
      { __VA_ARGS__ } }
#define FIELD(type, member, ...) FIELD_NAMED(#member, type, member, __VA_ARGS__)
#define FIELDS(array) array, COUNT(array)
#define FLAG(name, ...) { #name, name, { __VA_ARGS__ }, NULL }

/* Shorthands for the four columns. */
#define EVERYWHERE(value) value, value, value, value
#define BY_WORD_SIZE(narrow, wide) narrow, wide, narrow, wide
#define BY_FAMILY(arm, ppc) arm, arm, ppc, ppc
#define AT(offset, size) { offset, size }, { offset, size }, { offset, size }, { offset, size }
#define WORD(index) { 4 * (index), 4 }, { 8 * (index), 8 }, { 4 * (index), 4 }, { 8 * (index), 8 }
/* clang-format on */

/* Both drop the bits that the table does not name. */
uint32_t flags_to_host(const struct abi *abi, const struct guest_flags *table, uint32_t guest);
uint32_t flags_to_guest(const struct abi *abi, const struct guest_flags *table, uint32_t host);
bool flag_is_set(const struct abi *abi, const struct guest_flag *flag, uint32_t guest);

/* What several areas use. The first of each pair has members as wide as a word. */
extern const struct guest_struct timespec_layout, timespec64_layout;
extern const struct guest_struct itimerspec_layout, itimerspec64_layout;
extern const struct guest_struct long_layout, int64_layout; /* An int64_t on the host. */
extern const struct guest_struct int_layout;                /* An int. */
extern const struct guest_struct timeval_layout, rusage_layout;
extern const struct guest_struct sigset_layout; /* A struct signal_words. */
extern const struct guest_flags open_flags;

enum {
    /* Stands for O_LARGEFILE, which a 64-bit host defines as 0. The host's open ignores this bit. */
    OPEN_LARGE_FILE = 1 << 30,
};

/* A signal set is an array of words, so a big-endian 32-bit guest does not store it as one 64-bit number. */
struct signal_words {
    uint32_t low, high;
    uint64_t whole;
};

uint64_t signal_words_join(const struct signal_words *words);
struct signal_words signal_words_split(uint64_t set);
