/* The routines that 32-bit ARM Linux puts at fixed addresses (Documentation/arm/kernel_user_helpers.rst). */
#pragma once

#include "sim/os/base/kernel.h"

/* Maps the page of helpers, and places an image that names them in the layout. */
bool arm_helpers_map(struct address_space *space, const struct guest *guest, struct error *err);

/*
 * On a core with no thread register, programs read the thread pointer from the helpers' page. This stores the thread's
 * pointer there. Call it whenever another thread is to run.
 */
void arm_helpers_publish_thread_pointer(struct thread *thread);
