/* Windows on files, and the descriptors that tell where those files end. */
#include "cpu/guest/memory/window.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/base/alloc.h"

/*
 * What tells the size of a file that windows are open on. The guest must fault past its own last page of the file, but
 * the host raises SIGBUS only past the larger host page, so the size has to be checked.
 */
struct mapped_file {
    unsigned references;
    int fd;              /* Only for fstat. It is -1 if the size cannot change. */
    uint64_t fixed_size; /* The size, if there is no descriptor. */
};

struct memory_window {
    uint8_t *bytes;
    uint64_t start, end; /* Offsets in the file, which are multiples of the host's page size. */
    bool is_writable;
    uint64_t used_size; /* The bytes that regions of all spaces map through it. */
    struct mapped_file *file;
};

/*
 * A descriptor to keep for fstat. It is opened anew with O_PATH, since a duplicate would keep the open file's locks
 * alive. Only where there is no /proc, as in a chroot, is it a duplicate.
 */
static int reopen_for_size(int fd)
{
    char path[sizeof "/proc/self/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    int reopened = open(path, O_PATH | O_CLOEXEC);
    return reopened >= 0 ? reopened : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static struct mapped_file *acquire_file(const struct window_request *request)
{
    if (request->sibling) {
        request->sibling->file->references++;
        return request->sibling->file;
    }

    struct mapped_file file = { .references = 1, .fd = -1, .fixed_size = UINT64_MAX };
    if (request->has_fixed_size) {
        file.fixed_size = request->status->st_size;
    } else if (S_ISREG(request->status->st_mode)) {
        file.fd = reopen_for_size(request->fd);
        if (file.fd < 0)
            return NULL;
    }
    return alloc_copy(&file, sizeof file);
}

static void release_file(struct mapped_file *file)
{
    if (--file->references > 0)
        return;
    if (file->fd >= 0)
        close(file->fd);
    free(file);
}

struct memory_window *window_open(const struct window_request *request)
{
    struct memory_window window = {
        .start = align_down(request->offset, getpagesize()),
        .end = align_up(request->offset + request->size, getpagesize()),
        .is_writable = request->is_writable,
    };

    window.bytes = mmap(NULL, window.end - window.start, PROT_READ | (window.is_writable ? PROT_WRITE : 0),
                        request->is_shared ? MAP_SHARED : MAP_PRIVATE, request->fd, (off_t)window.start);
    if (window.bytes == MAP_FAILED)
        return NULL;
    window.file = acquire_file(request);
    if (!window.file) {
        munmap(window.bytes, window.end - window.start);
        errno = ENFILE; /* What mmap(2) names for a lack of open files. */
        return NULL;
    }
    return alloc_copy(&window, sizeof window);
}

void window_count_use(struct memory_window *window, int64_t size)
{
    window->used_size += size;
    if (window->used_size > 0)
        return;
    munmap(window->bytes, window->end - window->start);
    release_file(window->file);
    free(window);
}

uint8_t *window_byte(const struct memory_window *window, uint64_t offset)
{
    return window->bytes + (offset - window->start);
}

bool window_find_offset(const struct memory_window *window, const void *host, uint64_t *offset)
{
    uint64_t distance = (uintptr_t)host - (uintptr_t)window->bytes;

    *offset = window->start + distance;
    return distance < window->end - window->start;
}

uint64_t window_file_size(const struct memory_window *window)
{
    struct stat status;

    if (window->file->fd < 0)
        return window->file->fixed_size;
    return fstat(window->file->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool window_grow(struct memory_window *window, uint64_t end)
{
    if (end <= window->end)
        return true;

    uint64_t size = align_up(end, getpagesize()) - window->start;
    uint8_t *place = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (place == MAP_FAILED)
        return false;
    if (mremap(window->bytes, window->end - window->start, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED) {
        munmap(place, size);
        return false;
    }
    window->bytes = place;
    window->end = window->start + size;
    return true;
}

bool window_allow_stores(struct memory_window *window)
{
    if (!window->is_writable)
        window->is_writable = mprotect(window->bytes, window->end - window->start, PROT_READ | PROT_WRITE) == 0;
    return window->is_writable;
}

bool window_sync(const struct memory_window *window, uint64_t start, uint64_t end, int flags)
{
    start = align_down(start, getpagesize());
    return msync(window_byte(window, start), end - start, flags) == 0;
}

static void write_zeros(struct memory_window *window, uint64_t start, uint64_t end)
{
    uint64_t file_size = window_file_size(window);

    if (start < file_size)
        memset(window_byte(window, start), 0, MIN(end, file_size) - start);
}

bool window_punch_hole(struct memory_window *window, uint64_t start, uint64_t end)
{
    uint64_t whole_start = MIN(align_up(start, getpagesize()), end);
    uint64_t whole_end = MAX(align_down(end, getpagesize()), whole_start);

    if (!window_allow_stores(window))
        return false;
    if (whole_start < whole_end && madvise(window_byte(window, whole_start), whole_end - whole_start, MADV_REMOVE) != 0)
        return false;
    write_zeros(window, start, whole_start);
    write_zeros(window, whole_end, end);
    return true;
}
