/* A restorer is the code that a signal handler returns to, and that calls sigreturn. restorers.h maps them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    RESTORERS_START = 0xe00, /* The first restorer's offset in the page. */
    RESTORER_SPACING = 64,   /* The bytes in each restorer's slot. */
};

/* An unwinder that has no table recognises a restorer by its exact instructions, so they must be the kernel's. */
struct restorer {
    const char *name;
    unsigned insn_size;         /* In bytes: 4, or 2 for Thumb. */
    uint32_t code[4];           /* The instructions, ending with 0. */
    unsigned registers_pointer; /* In a vDSO: the offset from the stack pointer of the saved registers' address. */
    int64_t trailer;            /* A doubleword 32 bytes after the first instruction. */
};

struct restorer_set {
    const struct restorer *restorers;
    size_t count;
    const char *vdso_name; /* Null if the page is no vDSO. */
};

/*
 * Where a restorer's code starts in the page. That is one instruction into its slot, because an unwinder looks up the
 * address just before a return address, which must belong to the restorer too.
 */
static inline unsigned restorer_offset(const struct restorer_set *set, size_t index)
{
    return RESTORERS_START + index * RESTORER_SPACING + set->restorers[index].insn_size;
}
