/*
 * The page of code that signal handlers return to, if the C library gives none. It lies just above all mappings. On
 * ARM it is mapped at the first need. On PowerPC it is a vDSO, there from the start, because GCC's unwinder for that
 * target cannot pass a signal frame without a table, and cancelling a thread depends on that.
 */
#pragma once

#include "sim/os/base/kernel.h"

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

/* The location of one of the ABI's restorers, or 0 if there is no room for the page. */
uint64_t restorer_location(struct thread *thread, size_t index);

/* For a new program: AT_SYSINFO_EHDR, or 0 if the ABI has no vDSO; and putting any there. */
uint64_t restorers_vdso_address(const struct address_space *space, enum abi_id abi);
bool restorers_map_vdso(struct address_space *space, enum abi_id abi, const struct guest *guest, struct error *err);
