/* Checks the size of an extensible structure, and the part of it that is past its layout. */
#include "sim/linux/files/extensible.h"

#include "sim/os/abi/marshal.h"

enum {
    MAX_SIZE = 4096,
};

static const uint8_t zeros[MAX_SIZE];

/* The bytes past the layout's end, or an error. */
static int64_t excess_size(const struct thread *thread, const struct argument *arg)
{
    uint64_t size = arg[1].value, known = guest_struct_size(thread, arg[0].layout);

    if (size < known)
        return -EINVAL;
    return size > MAX_SIZE ? -E2BIG : (int64_t)(size - known);
}

int extensible_read(const struct thread *thread, const struct argument *arg, void *host)
{
    uint8_t excess[MAX_SIZE];
    int64_t size = excess_size(thread, arg);
    if (size < 0)
        return (int)size;
    if (size > 0 && guest_read(thread, arg[0].value + arg[1].value - size, excess, size) < 0)
        return -EFAULT;
    return memcmp(excess, zeros, size) != 0 ? -E2BIG : guest_read_struct(thread, arg[0].value, arg[0].layout, host);
}

int extensible_write(struct thread *thread, const struct argument *arg, const void *host)
{
    int64_t size = excess_size(thread, arg);
    if (size < 0)
        return (int)size;
    if (size > 0 && guest_write(thread, arg[0].value + arg[1].value - size, zeros, size) < 0)
        return -EFAULT;
    return guest_write_struct(thread, arg[0].value, arg[0].layout, host);
}
