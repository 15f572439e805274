/*
 * Passes numbered items to a second host thread, which works on them in their order.
 *
 * That thread starts only once there have been many items. The first does any work that the second has not begun,
 * whenever it would otherwise have to wait. So a host with one processor, or a busy one, loses nothing.
 */
#pragma once

#include <stdint.h>

struct relay;

/* `work` is never under way on both threads at once. An item should take far longer than waking a thread does. */
struct relay *relay_create(void (*work)(void *context, uint64_t item), void *context);
/* It waits for an item that is under way, and drops the rest. */
void relay_destroy(struct relay *relay);

/* Adds the next item, counting from 0. Returns once no more than `most_left` items are not done. */
void relay_add(struct relay *relay, unsigned most_left);
/* Returns once every item is done. */
void relay_finish(struct relay *relay);
