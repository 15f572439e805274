/*
 * The entries of an open directory. It is listed whole at its first read, so a position is a small index on every host.
 */
#pragma once

#include <stdint.h>

#include "support/containers/array.h"

struct listing_entry {
    char *name;
    uint64_t inode_number;
    unsigned char type; /* DT_REG and so on. */
};

/* A zeroed one is empty. */
struct listing {
    ARRAY(struct listing_entry) entries;
    bool is_filled;
    uint64_t position; /* The index of the next entry to be read. */
};

void listing_add(struct listing *listing, const char *name, uint64_t inode_number, unsigned char type);

/* By name. */
void listing_sort(struct listing *listing);

/* Drops the entries and the position. */
void listing_clear(struct listing *listing);

/* As lseek. */
int64_t listing_seek(struct listing *listing, int64_t offset, int whence);
