/*
 * A *window* is a host mapping of part of a file, rounded out to the host's pages and placed wherever the host likes. A
 * space with subpages (subpages.h) reaches files through windows, so its addresses need not line up with the
 * file's offsets. The window of a private mapping is never written. So parent and child can have any window in common.
 */
#pragma once

#include <sys/stat.h>

#include "support/base/bits.h"

struct window_request {
    int fd;
    const struct stat *status; /* Of `fd`. */
    uint64_t offset, size;
    bool is_shared, is_writable;
    bool has_fixed_size;                 /* Nothing can change the file's size, so no descriptor need be kept. */
    const struct memory_window *sibling; /* Null, or a window on the same file, whose descriptor will serve both. */
};

/* Each function sets errno when it fails. Offsets count from the start of the file. */
struct memory_window *window_open(const struct window_request *request);
/* Counts the bytes that regions begin to map through the window, or cease to if negative. It closes when none do. */
void window_count_use(struct memory_window *window, int64_t size);

/* Where a byte of the file is on the host. Valid until the window grows. */
uint8_t *window_byte(const struct memory_window *window, uint64_t offset);
/* Finds the offset of the byte that is at a host address. False if the window does not lie there. */
bool window_find_offset(const struct memory_window *window, const void *host, uint64_t *offset);
/* The size of the file at this moment. A device has no end, and gives UINT64_MAX. */
uint64_t window_file_size(const struct memory_window *window);

/* Makes the window reach at least up to an offset. */
bool window_grow(struct memory_window *window, uint64_t end);
/* Fails as mprotect does if the file may not be written. */
bool window_allow_stores(struct memory_window *window);
/* As msync, and as madvise with MADV_REMOVE, for bytes of a shared window that need not be whole host pages. */
bool window_sync(const struct memory_window *window, uint64_t start, uint64_t end, int flags);
bool window_punch_hole(struct memory_window *window, uint64_t start, uint64_t end);
