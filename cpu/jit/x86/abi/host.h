/* What the back end needs of an x86-64 processor and of Linux, apart from memory. */
#pragma once

#include "support/base/bits.h"
#include "support/base/error.h"

/* Whether the processor has all the extensions that compiled code takes for granted. */
bool host_check(struct error *err);
/* Whether it has AES and carry-less multiplication, which are otherwise left to C. */
bool host_has_crypto(void);

/* The base of the calling thread's GS segment, which the C library leaves alone. */
uintptr_t host_gs_base(void);
void host_set_gs_base(uintptr_t base);

/* The instruction that has faulted, from the context that a signal's handler gets. */
const uint8_t *host_faulting_code(const void *context);
/* Changes a signal's context, so that the thread goes on at `code` with a new RAX once the handler returns. */
void host_resume_at(void *context, const void *code, const void *rax);

/* Call it before running code that another thread has written (Intel's manual, volume 3, "Cross-Modifying Code"). */
void host_serialize(void);
