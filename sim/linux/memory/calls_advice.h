/* madvise, for the calls that share its work. */
#pragma once

#include "sim/os/base/kernel.h"

/* `name` is a MADV_ value. It applies to what is mapped, even if a hole in the range then gives -ENOMEM. */
int advise_range(struct thread *thread, uint64_t start, uint64_t length, int64_t name);
