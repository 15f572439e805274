/*
 * The page of code that signal handlers return to, if the C library gives none. It lies just above all mappings. On
 * ARM it is mapped at the first need. On PowerPC it is a vDSO, there from the start, because GCC's unwinder for that
 * target cannot pass a signal frame without a table, and cancelling a thread depends on that.
 */
#pragma once

#include "sim/linux/frames/restorer.h"
#include "sim/os/base/kernel.h"

/* The location of one of the set's restorers, or 0 if there is no room for the page. */
uint64_t restorer_location(struct thread *thread, const struct restorer_set *set, size_t index);

/* For a new program's AT_SYSINFO_EHDR. It is 0 if the set is no vDSO. */
uint64_t restorers_vdso_address(const struct address_space *space, const struct restorer_set *set);

/* Maps the page for a new program, if the set is a vDSO. */
bool restorers_map_vdso(struct address_space *space, const struct restorer_set *set, enum abi_id abi,
                        const struct guest *guest, struct error *err);
