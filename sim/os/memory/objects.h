/*
 * Keeps an address space's layout in step with what it maps. The dynamic loader is guest code like any other, so a
 * library is recognised by the mapping that makes its code executable, whichever loader asks for it.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* The entry in the catalog for the file that is open on the host. Null unless it is an object for this processor. */
const struct object *objects_recognise(const struct process *process, int host_fd, const char *name);

/* Names the functions that an area with an object shows. */
void objects_place(struct address_space *space, const struct area *area);

/* Lets other processes use what is compiled of its code. The area must be fresh, with just what its file holds. */
void objects_share_code(struct address_space *space, const struct area *area);

/* Names the functions of a whole object, at a known bias. */
void objects_place_whole(struct address_space *space, const struct object *object, uint64_t bias);
void objects_remove(struct address_space *space, uint64_t start, uint64_t end);
/* Takes names that the guest has written for its generated code. */
void objects_name_code(struct address_space *space, const code_name_list *names);

/* Tells the engine what has changed, and where the stop symbol is. Only a space that is new to it needs this. */
void objects_tell_engine(struct address_space *space);
