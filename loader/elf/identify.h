/* Says what a file is when we cannot run it. All of these set an ERROR_CANNOT_RUN and return false. */
#pragma once

#include "support/base/bits.h"
#include "support/base/error.h"

/* `what` continues the sentence "PATH is". */
bool refuse(const char *path, const char *what, const char *next_step, struct error *err);
bool refuse_damaged(const char *path, const char *why, struct error *err);
bool refuse_truncated(const char *path, size_t size, struct error *err);

/* For a file that does not start as ELF files do, and for an ELF file with an e_machine that we lack. */
bool refuse_other_format(const char *path, const uint8_t *bytes, size_t size, struct error *err);
bool refuse_other_machine(const char *path, unsigned machine, struct error *err);
