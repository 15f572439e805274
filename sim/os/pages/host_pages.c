/* The two interfaces of Documentation/admin-guide/mm/pagemap.rst. */
#include "sim/os/pages/host_pages.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/base/bits.h"

enum {
    BATCH_SIZE = 512,
    ENTRY_IS_SWAPPED = 62,
    ENTRY_IS_PRESENT = 63,
    CATEGORY_PRESENT = 1 << 3,
    CATEGORY_SWAPPED = 1 << 4,
};

/* The argument and the results of PAGEMAP_SCAN, which older headers lack. */
struct scan_request {
    uint64_t size, flags, start, end, walk_end, vec, vec_len, max_pages;
    uint64_t category_inverted, category_mask, category_anyof_mask, return_mask;
};

struct scan_result {
    uint64_t start, end, categories;
};

#define SCAN_IOCTL _IOWR('f', 16, struct scan_request)

int host_pages_open(void)
{
    return open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
}

bool host_pages_scan(int pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context)
{
    struct scan_result runs[BATCH_SIZE];
    struct scan_request request = {
        .size = sizeof request,
        .start = align_down(start, getpagesize()),
        .end = align_up(end, getpagesize()),
        .vec = (uintptr_t)runs,
        .vec_len = BATCH_SIZE,
        .category_anyof_mask = CATEGORY_PRESENT | CATEGORY_SWAPPED,
    };

    for (; request.start < request.end; request.start = request.walk_end) {
        int count = ioctl(pagemap, SCAN_IOCTL, &request);
        if (count < 0)
            return false;
        for (int i = 0; i < count; i++)
            visit(context, MAX(runs[i].start, start), MIN(runs[i].end, end));
    }
    return true;
}

bool host_pages_read(int pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context)
{
    uint64_t entries[BATCH_SIZE], page_size = getpagesize();

    for (uintptr_t page = align_down(start, page_size); page < end;) {
        size_t count = MIN(howmany(end - page, page_size), BATCH_SIZE);
        ssize_t size = (ssize_t)(count * sizeof *entries);
        if (pread(pagemap, entries, size, (off_t)(page / page_size * sizeof *entries)) != size)
            return false;
        for (size_t i = 0; i < count; i++, page += page_size)
            if (bit(entries[i], ENTRY_IS_PRESENT) || bit(entries[i], ENTRY_IS_SWAPPED))
                visit(context, MAX(page, start), MIN(page + page_size, end));
    }
    return true;
}
