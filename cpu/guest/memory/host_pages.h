/* Asks the host's pagemap which of sim's own pages are in memory or in swap. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void host_page_visitor(void *context, uintptr_t start, uintptr_t end);

struct pagemap {
    int fd;           /* -1 if the host has no pagemap. The functions here then give false. */
    bool skips_files; /* Pages that still are a file's are not visited. */
};

struct pagemap host_pages_open(bool skips_files);
void host_pages_close(struct pagemap pagemap);
/* Visits the runs of such pages in a range, and takes no time for the rest. It needs Linux 6.7. */
bool host_pages_scan(struct pagemap pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context);
/* Does the same on any Linux, by reading an entry for each page. */
bool host_pages_read(struct pagemap pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context);
