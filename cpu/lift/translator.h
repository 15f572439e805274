/* Turns guest code into blocks, by calling the architecture's lifter for one instruction after another. */
#pragma once

#include "cpu/guest/memory.h"
#include "cpu/lift/arch.h"
#include "cpu/lift/block.h"
#include "cpu/lift/decode.h"

struct translator;

struct translator *translator_create(const struct guest *guest);
void translator_destroy(struct translator *translator);

/*
 * Lifts and schedules the block at a location, ending it before the address `limit` at the latest. If the first
 * instruction cannot be fetched, it gives null and the address at fault.
 */
struct block *translator_lift(struct translator *translator, const struct guest_memory *memory, uint64_t location,
                              uint64_t limit, struct block_store *store, uint64_t *fault);

/* The row of one of the processor model's system sets, or null. */
const struct decode_row *translator_decode_system(struct translator *translator, unsigned set, uint32_t word,
                                                  void *fields);
