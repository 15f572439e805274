/* The two interfaces of Documentation/admin-guide/mm/pagemap.rst. */
#include "cpu/guest/memory/host_pages.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/base/bits.h"

enum {
    BATCH_SIZE = 512,
    ENTRY_IS_FILE = 61,
    ENTRY_IS_SWAPPED = 62,
    ENTRY_IS_PRESENT = 63,
    CATEGORY_FILE = 1 << 2,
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

struct pagemap host_pages_open(bool skips_files)
{
    return (struct pagemap){ open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC), skips_files };
}

void host_pages_close(struct pagemap pagemap)
{
    if (pagemap.fd >= 0)
        close(pagemap.fd);
}

bool host_pages_scan(struct pagemap pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context)
{
    struct scan_result runs[BATCH_SIZE];
    struct scan_request request = {
        .size = sizeof request,
        .start = align_down(start, getpagesize()),
        .end = align_up(end, getpagesize()),
        .vec = (uintptr_t)runs,
        .vec_len = BATCH_SIZE,
        .category_inverted = pagemap.skips_files ? CATEGORY_FILE : 0,
        .category_mask = pagemap.skips_files ? CATEGORY_FILE : 0,
        .category_anyof_mask = CATEGORY_PRESENT | CATEGORY_SWAPPED,
    };

    for (; request.start < request.end; request.start = request.walk_end) {
        int count = ioctl(pagemap.fd, SCAN_IOCTL, &request);
        if (count < 0)
            return false;
        /* `start` moves on, so that no page is visited twice if a walk resumes too early. */
        for (int i = 0; i < count; i++) {
            if (runs[i].end > start)
                visit(context, MAX(runs[i].start, start), MIN(runs[i].end, end));
            start = MAX(start, runs[i].end);
        }
    }
    return true;
}

static bool is_wanted(struct pagemap pagemap, uint64_t entry)
{
    return (bit(entry, ENTRY_IS_PRESENT) || bit(entry, ENTRY_IS_SWAPPED)) &&
           !(pagemap.skips_files && bit(entry, ENTRY_IS_FILE));
}

bool host_pages_read(struct pagemap pagemap, uintptr_t start, uintptr_t end, host_page_visitor *visit, void *context)
{
    uint64_t entries[BATCH_SIZE], page_size = getpagesize();

    for (uintptr_t page = align_down(start, page_size); page < end;) {
        size_t count = MIN(howmany(end - page, page_size), BATCH_SIZE);
        ssize_t size = (ssize_t)(count * sizeof *entries);
        if (pread(pagemap.fd, entries, size, (off_t)(page / page_size * sizeof *entries)) != size)
            return false;
        for (size_t i = 0; i < count; i++, page += page_size)
            if (is_wanted(pagemap, entries[i]))
                visit(context, MAX(page, start), MIN(page + page_size, end));
    }
    return true;
}
