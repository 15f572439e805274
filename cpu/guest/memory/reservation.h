/*
 * The host's addresses that are set aside for a guest's space. A guest's byte has its *home* in one of these
 * *reservations*, inside which the guest's addresses and the host's run side by side.
 *
 * A *flat* space has one reservation, which starts at the guest's address 0, so a home is at base + address. That is
 * the quickest to reach. But the host has 2^47 addresses for all processes, and a sanitizer spreads one over 2^48. So a
 * space that outgrows its first reservation becomes *sparse*:
 *
 *     guest   |program|        |  shadow  ..  ..  |      |heap|     |libraries, stack|
 *                 |                 |      |                 |              |
 *     host     [program]         [shadow] [..]            [heap]   [libraries, stack]      anywhere, in any order
 *
 * 1. A range gets a reservation when it is made accessible. A huge one gets it piece by piece, as it is touched.
 * 2. Reservations that come to overlap are moved into one, so any range that is asked for is contiguous on the host.
 * 3. The engines find a home in the *directory*, which lies at `base` and has an entry for each *chunk* of the space.
 *    An entry is 0 until the chunk is used. Then it is DIRECTORY_PRESENT plus the distance from base + address to the
 *    home.
 * 4. An entry also holds for the first bytes of the next chunk, so no access has to be split.
 *
 * The guest cannot tell the two kinds apart, and neither can its profile.
 */
#pragma once

#include <sys/mman.h>

#include "cpu/guest/memory/types.h"

enum {
    RESERVATION_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
    CHUNK_SHIFT = 28,
    DIRECTORY_PRESENT = 1,
};

struct reservation {
    uint64_t start, end; /* The guest's addresses. */
    uint8_t *bytes;      /* The home of `start`. */
};

/* Visits the parts of a range that have homes, each as a struct reservation. The rest holds nothing but zeros. */
#define RESERVED_FOR_EACH_PART(part, memory, low, high)                                                   \
    for (struct reservation part = reservation_part(memory, low, high); /* NOLINT(*-macro-parentheses) */ \
         (part).start < (part).end; (part) = reservation_part(memory, (part).end, high))

/* Whether the host could hold a flat space of this size, and still many sparse ones. */
bool reservation_has_room_for_flat(uint64_t size);
/* Makes a new space flat, with homes for its first addresses. False if the host has no room. */
bool reservation_begin_flat(struct guest_memory *memory, uint64_t size);
/* Makes a space sparse. The homes that it has stay where they are. */
void reservation_make_sparse(struct guest_memory *memory);
/* Releases the reservations of a sparse space that have become empty since a range was unmapped. */
void reservation_trim(struct guest_memory *memory, uint64_t start, uint64_t end);
void reservation_free_all(struct guest_memory *memory);

/*
 * Gives a range its homes, with room for it to grow, before it is mapped or made accessible. Other homes may move.
 * False, with errno set, if the host has no room.
 */
bool reservation_cover(struct guest_memory *memory, uint64_t start, uint64_t end);
/* As reservation_cover, for anonymous memory. A huge range is left until it is touched. */
bool reservation_expect(struct guest_memory *memory, uint64_t start, uint64_t end);
/* Gives an accessible range its homes, if it has none yet. If the host has no room, sim is out of memory. */
void reservation_touch(const struct guest_memory *memory, uint64_t start, uint64_t end);
/* Fills in the directory's entry for an address, and gives it. Gives 0 if nothing accessible is there. */
uint64_t reservation_fill_entry(const struct guest_memory *memory, uint64_t address);
/* Gives the child of a fork the homes that its parent has for a range. */
bool reservation_inherit(struct guest_memory *child, const struct guest_memory *parent, uint64_t start, uint64_t end);

/* The first part of a range that has homes. It is empty if there is none. */
struct reservation reservation_part(const struct guest_memory *memory, uint64_t start, uint64_t end);
/* The guest's address for a home, or for a host address in the guard beside one. */
uint64_t reservation_address_of(const struct guest_memory *memory, const void *host);

/* What the host's pages allow, given what the guest's do. */
static inline int memory_host_protection(unsigned access)
{
    return (access ? PROT_READ : PROT_NONE) | (access & MEMORY_WRITE ? PROT_WRITE : 0);
}

/* The address must have a home. */
static inline uint8_t *home_of(const struct guest_memory *memory, uint64_t address)
{
    return memory->is_sparse ? reservation_part(memory, address, address + 1).bytes : memory->base + address;
}

/* The entry for an address of a sparse space, or 0. */
static inline uint64_t directory_entry(const struct guest_memory *memory, uint64_t address)
{
    return address < memory->size ? ((const uint64_t *)memory->base)[address >> CHUNK_SHIFT] : 0;
}

/* Each of these takes whole host pages, and acts on those that have homes. */
bool reservation_protect(const struct guest_memory *memory, uint64_t start, uint64_t end, int protection);
/* Makes the pages inaccessible zeros, and keeps the host from giving them to anyone else. */
bool reservation_reset(struct guest_memory *memory, uint64_t start, uint64_t end);

/* The range must be whole pages of the guest, and readable on the host. */
bool reservation_holds_zeros(const struct guest_memory *memory, uint64_t address, uint64_t size);
