/* Copies arrays of descriptors, buffers and strings to and from the host. */
#include "sim/posix/call/arrays.h"

#include <limits.h>

#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

enum {
    MAX_STRING_SIZE = 128 << 10, /* Of one argument or variable. */
};

int descriptor_add_pair(struct thread *thread, struct file *first, struct file *second, bool closes_on_exec,
                        uint64_t address)
{
    struct process *process = thread->process;
    int numbers[2];
    numbers[0] = descriptor_add(process, first, 0, closes_on_exec);
    numbers[1] = descriptor_add(process, second, 0, closes_on_exec);

    int error = MIN(numbers[1], 0); /* If the first found no free number, neither did the second. */
    for (size_t i = 0; i < COUNT(numbers) && error == 0; i++)
        error = guest_write_uint(thread, address + i * sizeof(int), sizeof(int), numbers[i]);
    for (size_t i = 0; i < COUNT(numbers) && error < 0; i++)
        descriptor_close(process, numbers[i]);
    return error;
}

/*
 * Whether the transfer goes ahead with the buffers that come before an inaccessible one. A read does, and so does a
 * write to a file that can seek. A write to a socket or a pipe fails as a whole.
 */
static bool may_stop_at_bad_part(const struct io_transfer *transfer)
{
    return transfer->total > 0 && (transfer->direction == POLLIN || transfer->file->operations->seek);
}

static int find_parts(struct thread *thread, uint64_t address, uint64_t count, struct io_transfer *transfer)
{
    unsigned word = word_size_of(thread), access = transfer->direction == POLLIN ? MEMORY_WRITE : MEMORY_READ;
    for (struct io_part *part = transfer->parts; part < transfer->parts + count; part++, address += 2 * word) {
        uint64_t base, size;
        if (guest_read_word(thread, address, &base) < 0 || guest_read_word(thread, address + word, &size) < 0)
            return -EFAULT;
        if (sign_extend(size, 8 * word) < 0)
            return -EINVAL;
        part->size = MIN(size, IO_MAX_TRANSFER - transfer->total);
        part->bytes = memory_host(memory_of(thread), base, part->size, access);
        if (!part->bytes)
            return may_stop_at_bad_part(transfer) ? 0 : -EFAULT;
        transfer->total += part->size;
    }
    return 0;
}

int io_transfer_read_vector(struct thread *thread, uint64_t address, uint64_t count, struct io_transfer *transfer)
{
    uint64_t total = transfer->total, move_count;
    int error;

    if (count > IOV_MAX)
        return -EINVAL;
    do { /* Finding a later part may have moved an earlier one. */
        move_count = memory_move_count(memory_of(thread));
        transfer->total = total;
        error = find_parts(thread, address, count, transfer);
    } while (memory_move_count(memory_of(thread)) != move_count);
    return error;
}

int guest_read_strings(struct thread *thread, uint64_t address, uint64_t limit, string_list *list)
{
    char *text = alloc_resize(NULL, MAX_STRING_SIZE, 1);
    int length = 0;
    for (uint64_t total = 0, pointer; address != 0; address += word_size_of(thread)) {
        length = guest_read_word(thread, address, &pointer);
        if (length < 0 || pointer == 0)
            break;
        length = guest_read_string(thread, pointer, text, MAX_STRING_SIZE);
        total += length + 1 + word_size_of(thread);
        if (length == -ENAMETOOLONG || (length >= 0 && total > limit))
            length = -E2BIG;
        if (length < 0)
            break;
        *ARRAY_PUSH(list) = alloc_string(text);
    }
    *ARRAY_PUSH(list) = NULL;
    free(text);
    return MIN(length, 0);
}
