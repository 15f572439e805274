/*
 * Which pages of a space count as being in memory. The host's own answer would not repeat, so a page is resident if:
 *
 * 1. The program has touched it, which is known from the count of page faults.
 * 2. It was populated or locked, or was resident in the parent at a fork.
 * 3. It is anonymous, and holds anything but zeros. This finds what system calls have written. Under `exec`, it is
 *    enough that the host has it in memory.
 * 4. No page faults are counted, and it is among the first 256 MiB of a mapping of a file or of shared memory; or, in
 *    a repeatable run, in a writable mapping of at most 2 MiB. These stand in for rule 1.
 *
 * It stays so until it is unmapped or discarded. Nothing is searched until a program asks or forks.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Brings space->residency.resident up to date in a range. */
void residency_update(const struct kernel *kernel, struct address_space *space, uint64_t start, uint64_t end);
/* How many bytes of a range were resident at its last update. */
uint64_t residency_size(const struct address_space *space, uint64_t start, uint64_t end);

/*
 * Raises the peak to the size that the touches so far amount to, if there have been enough to matter, and gives it.
 * It is cheap enough to be called whenever pages are about to be dropped.
 */
uint64_t residency_track_peak(struct address_space *space);

/* Makes a range resident as far as it can be read, and gives whether that is all of it. */
bool residency_populate(struct address_space *space, uint64_t start, uint64_t end);
void residency_forget(struct address_space *space, uint64_t start, uint64_t end);
/* The ranges must not overlap. */
void residency_move(struct address_space *space, uint64_t from, uint64_t to, uint64_t size);

/* A fork takes two steps: one before the memory is copied, and one for the child's space. */
void residency_prepare_fork(const struct kernel *kernel, struct address_space *space);
void residency_inherit(struct address_space *child, const struct address_space *parent);
void residency_free(struct address_space *space);
