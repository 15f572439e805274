/* The bytes of sim.profile. docs/profile.md describes them, and how a later release may add to them. */
#pragma once

#include <stdio.h>

#include "profile/model/profile.h"
#include "support/base/error.h"

/* As in PNG, the bytes around the name show whether a transfer has treated the file as text. */
#define FORMAT_MAGIC "\x89sim\r\n\x1a\n"

enum {
    FORMAT_VERSION = 1,

    FORMAT_MAGIC_SIZE = sizeof FORMAT_MAGIC - 1,
    FORMAT_VERSION_SIZE = 4,
    FORMAT_LENGTH_SIZE = 8,
    FORMAT_TAG_SIZE = 4,
    FORMAT_CHECKSUM_SIZE = 4,
    FORMAT_HEADER_SIZE = FORMAT_MAGIC_SIZE + FORMAT_VERSION_SIZE + FORMAT_LENGTH_SIZE,
};

_Static_assert(DATA_EVENT_COUNT == 4, "a row of the section `data` has four costs, and others need a new section");

/* The bits of each table's flags. */
enum {
    OBJECT_BIG_ENDIAN = 1 << 0,
    OBJECT_BIG_ENDIAN_CODE = 1 << 1,
    OBJECT_LACKS_INLINING = 1 << 2,

    FUNCTION_IS_LOCAL = 1 << 0,
    FUNCTION_IS_UNNAMED = 1 << 1,

    PC_IS_BRANCH = 1 << 0,
};

void profile_encode(const struct profile *profile, FILE *out);

/*
 * Decodes a whole file, whose path is for messages. Every index in the result is in range, and its nodes are in
 * depth-first order. Release it with profile_free.
 */
struct profile *profile_decode(const uint8_t *bytes, size_t size, const char *path, struct error *err);
