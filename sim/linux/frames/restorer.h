/* A restorer is the code that a signal handler returns to, and that calls sigreturn. restorers.h maps them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    RESTORERS_START = 0xe00, /* In the page. */
    RESTORER_SPACING = 64,
};

/* Unwinders that have no table know one by its exact instructions. */
struct restorer {
    const char *name;
    unsigned unit;    /* The size of an instruction: 4, or 2 for Thumb. */
    uint32_t code[4]; /* Ending with 0. It follows one that never runs, since unwinders look before a return address. */
    unsigned registers_pointer; /* In a vDSO: the offset from the stack pointer of the saved registers' address. */
    int64_t trailer;            /* A doubleword 32 bytes after the first instruction. */
};

struct restorer_set {
    const struct restorer *restorers;
    size_t count;
    const char *vdso_name; /* Null if the page is no vDSO. */
};

static inline unsigned restorer_offset(const struct restorer_set *set, size_t index)
{
    return RESTORERS_START + index * RESTORER_SPACING + set->restorers[index].unit;
}
