/* What the JIT needs from an x86-64 Linux host beyond memory. On other hosts only host_check is ever called. */
#pragma once

#include "support/base/bits.h"
#include "support/base/error.h"

bool host_check(struct error *err);
/* AES and carry-less multiplication, which the JIT can do without. */
bool host_has_crypto(void);

/* Generated code reaches guest memory through the GS segment, which the C library leaves alone. */
void host_set_guest_base(const void *base);

/* These work on the context that a signal handler gets. */
const uint8_t *host_faulting_code(const void *context);
void host_resume_at(void *context, const void *code, const void *rax);

/* Call it before running code that another thread has written (Intel's manual, volume 3, "Cross-Modifying Code"). */
void host_serialize(void);
