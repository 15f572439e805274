/*
 * Describes a guest's structures, flags and numbers as data. Code works with the host's structures and constants, and
 * these tables translate. Where a table has a column for each ABI, their order is that of enum abi_id.
 */
#pragma once

#include "sim/os/base/kernel.h"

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

/* A structure's layout in each ABI. Tests use `header` and `types` to check it against the kernel's headers. */
struct guest_struct {
    const char *header;           /* The kernel header that declares the types, or null if none does. */
    const char *types[ABI_COUNT]; /* Its C type in that header. Null where no call of the ABI uses it. */
    uint16_t sizes[ABI_COUNT];
    const struct guest_field *fields;
    size_t field_count;
};

/* A flag, or one value of a field of several bits. */
struct guest_flag {
    const char *name;
    uint32_t host;
    uint32_t guest[ABI_COUNT];
    const struct guest_flag *field; /* The row that has the field's mask, or null for a flag. */
};

struct guest_flags {
    const char *header; /* The kernel header that tests check the rows against. */
    const struct guest_flag *flags;
    size_t count;
};

/* A member of an enumeration, such as the errors, with one value in all of a system's ABIs. */
struct guest_number {
    const char *name;
    int host, guest;
};

struct guest_numbers {
    const char *header; /* The kernel header that tests check the rows against. */
    const struct guest_number *numbers;
    size_t count;
};

enum {
    GUEST_STRUCT_MAX_SIZE = 512, /* The most bytes in a structure that has a layout, on the host or in the guest. */
};

/* clang-format off */
/* ---- Rows ---- */

#define MEMBER(type, member) (((type *)0)->member)
/*
 * A guest_field from the guest's name, the host's type and member, and an {offset, bytes} for each ABI. The comparison
 * finds out whether the member is signed: -1 in an unsigned type is not below 1.
 */
#define FIELD_NAMED(name, type, member, ...) \
    { name, offsetof(type, member), sizeof MEMBER(type, member), (__typeof__(MEMBER(type, member)))-1 < 1, \
      { __VA_ARGS__ } }
#define FIELD(type, member, ...) FIELD_NAMED(#member, type, member, __VA_ARGS__)
#define FLAG(name, ...) { #name, name, { __VA_ARGS__ }, NULL }
#define NUMBER(name, guest) { #name, name, guest }

/* An array of rows and its length. */
#define ROWS(array) array, COUNT(array)

/* ---- Shorthands for the four columns: arm, aarch64, ppc and ppc64 ---- */

#define EVERYWHERE(value) value, value, value, value
#define BY_WORD_SIZE(narrow, wide) narrow, wide, narrow, wide
#define BY_FAMILY(arm, ppc) arm, arm, ppc, ppc
/* A member that has one offset and size in every ABI. */
#define AT(offset, size) { offset, size }, { offset, size }, { offset, size }, { offset, size }
/* A member that is the structure's word with this index, where a word is 4 or 8 bytes. */
#define WORD(index) { 4 * (index), 4 }, { 8 * (index), 8 }, { 4 * (index), 4 }, { 8 * (index), 8 }
/* clang-format on */

enum abi_id abi_of(enum image_machine machine);

/* Drops the bits that the table does not name. */
uint32_t flags_to_host(enum abi_id abi, const struct guest_flags *table, uint32_t guest);

/* Drops the bits that the table does not name. */
uint32_t flags_to_guest(enum abi_id abi, const struct guest_flags *table, uint32_t host);

bool flag_is_set(enum abi_id abi, const struct guest_flag *flag, uint32_t guest);

/* The row with this value on the host, or null. */
const struct guest_number *number_find_by_host(const struct guest_numbers *table, int64_t host);

/* The row with this value in the guest, or null. */
const struct guest_number *number_find_by_guest(const struct guest_numbers *table, int64_t guest);
