/*
 * A guest address space. It lies in the host's own (reservation.h), whose page protection catches bad accesses. The
 * engines reach it directly; everyone else uses the checked calls.
 *
 * A host with larger pages than the guest's cannot catch them, and gets *subpages* (subpages.h). There the
 * interpreter translates each address, and an address's home is good only for reading code that memory_span has just
 * allowed.
 */
#pragma once

#include "cpu/guest/memory/regions.h"
#include "support/base/bits.h"
#include "support/base/error.h"
#include "support/containers/array.h"
#include "support/containers/range_map.h"

/* Whether spaces have subpages on this host. If so, this gives the reason why no JIT can run them. */
bool memory_needs_subpages(struct error *reason);

/* A space that is always flat. */
struct guest_memory *memory_create(uint64_t size, struct error *err);
/* A space that is flat while it uses only its first `flat_size` addresses, if the host has room for those. */
struct guest_memory *memory_create_large(uint64_t size, uint64_t flat_size);
void memory_destroy(struct guest_memory *memory);
/* A copy for a child process, which has shared mappings in common with the original. Null if the host has no room. */
struct guest_memory *memory_fork(struct guest_memory *memory);
/* About how many of the host's mappings the space takes, of which the host allows us a limited number. */
size_t memory_host_mapping_count(const struct guest_memory *memory);

/* memory_read and memory_write copy nothing, and give false, unless the guest has the access to the whole range. */
bool memory_read(const struct guest_memory *memory, uint64_t address, void *bytes, size_t size);
bool memory_write(struct guest_memory *memory, uint64_t address, const void *bytes, size_t size);

bool memory_allows(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/*
 * Where a range is on the host, or null unless the guest has the access to all of it. Use the pointer only for that
 * kind of access, and only until the guest's code next runs or the mappings change. The first use of a page of a huge
 * mapping can move its neighbours too, so a caller that gathers many pointers must watch memory_move_count.
 */
void *memory_host(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);

static inline uint64_t memory_move_count(const struct guest_memory *memory)
{
    return memory->reservations->move_count;
}

/* How many of the range's first bytes have the access. An access of 0 asks how many are mapped. */
uint64_t memory_span(const struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);

bool memory_is_free(const struct guest_memory *memory, uint64_t address, uint64_t size);

/* The guest's address for a host address at which an engine has faulted. */
uint64_t memory_address_of(const struct guest_memory *memory, const void *host);

/* ---- For the engine, in a space with subpages ---- */

/* The guest's code runs in *turns*. Between two of them, system calls may change files and other spaces may run. */
void memory_begin_turn(struct guest_memory *memory);
void memory_end_turn(struct guest_memory *memory);
/* Lets all spaces see what has been stored through memory_host. Beginning or ending a turn does so too. */
void memory_publish_stores(struct guest_memory *memory);
/*
 * Serves an access that the TLB has missed, by giving the `offset` from `base` at which to make it. If the guest may
 * not, it returns false, and `offset` is the first address that is refused.
 */
bool memory_translate(const struct guest_memory *memory, uint64_t address, unsigned size, bool is_store,
                      uint64_t *offset);

/*
 * ---- Changing the mappings ----
 *
 * Each function takes whole pages, and sets errno when it returns false. None tells the engine that code has changed. A
 * new mapping replaces whatever was in its range.
 */
bool memory_map(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
bool memory_map_backed(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access,
                       struct memory_backing backing);
bool memory_unmap(struct guest_memory *memory, uint64_t address, uint64_t size);
bool memory_protect(struct guest_memory *memory, uint64_t address, uint64_t size, unsigned access);
/* Moves pages of one region to a range that does not overlap them. */
bool memory_move(struct guest_memory *memory, uint64_t from, uint64_t to, uint64_t size);
/* Extends the mapping that stops at `end` over the free pages after it. */
bool memory_grow(struct guest_memory *memory, uint64_t end, uint64_t size);
/* Takes private pages back to zeros, or to what their file holds. */
bool memory_discard(struct guest_memory *memory, uint64_t address, uint64_t size);
/* Frees the storage of shared pages, which then hold zeros, as madvise does for MADV_REMOVE. */
bool memory_punch_hole(struct guest_memory *memory, uint64_t address, uint64_t size);
/* As msync, with the host's flags. The size may be 0. */
bool memory_sync(struct guest_memory *memory, uint64_t address, uint64_t size, int flags);
