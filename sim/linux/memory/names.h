/* prctl's option PR_SET_VMA, which names anonymous mappings. */
#pragma once

#include "sim/linux/syscall/row.h"

int64_t prctl_set_vma(struct thread *thread, const struct argument *arg);
