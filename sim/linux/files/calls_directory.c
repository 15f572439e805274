/* System calls that read a directory. */
#include <sys/inotify.h>

#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"

/* Where the parts of a record go. The inode number and the next position come first, and then the record's size. */
struct record_format {
    unsigned number_size; /* The bytes in the inode number, and in the position. */
    bool has_type_last;   /* The type is the last byte, as in getdents. In getdents64 it comes before the name. */
    bool big_endian;
};

/* Returns the record's size, or 0 if it does not fit. */
static size_t write_entry(const struct listing_entry *entry, uint64_t next, struct record_format format,
                          uint8_t *record, size_t room)
{
    size_t header = 2 * (size_t)format.number_size + sizeof(uint16_t), name_size = strlen(entry->name) + 1;
    size_t size = align_up(header + name_size + sizeof entry->type, format.number_size);
    if (size > room)
        return 0;
    memset(record, 0, size);
    write_uint(record, format.number_size, format.big_endian, entry->inode_number);
    write_uint(record + format.number_size, format.number_size, format.big_endian, next);
    write_uint(record + header - sizeof(uint16_t), sizeof(uint16_t), format.big_endian, size);
    record[format.has_type_last ? size - 1 : header] = entry->type;
    memcpy(record + header + (format.has_type_last ? 0 : sizeof entry->type), entry->name, name_size);
    return size;
}

static int64_t read_entries(struct thread *thread, struct file *file, uint8_t *bytes, size_t size,
                            struct record_format format)
{
    struct listing *listing = &file->listing;
    int error = file_fill_listing(thread, file);

    if (error < 0)
        return error;
    file_report_use(file, IN_ACCESS);

    size_t done = 0;
    for (; listing->position < listing->entries.count; listing->position++) {
        size_t written = write_entry(&listing->entries.items[listing->position], listing->position + 1, format,
                                     bytes + done, size - done);
        if (written == 0)
            return done > 0 ? (int64_t)done : -EINVAL;
        done += written;
    }
    return done;
}

static int64_t sys_getdents(struct thread *thread, const struct argument *arg)
{
    struct record_format format = {
        .number_size = word_size_of(thread),
        .has_type_last = true,
        .big_endian = thread->process->guest->big_endian,
    };
    return read_entries(thread, arg[0].file, arg[1].data, arg[2].value, format);
}

static int64_t sys_getdents64(struct thread *thread, const struct argument *arg)
{
    struct record_format format = { .number_size = sizeof(uint64_t), .big_endian = thread->process->guest->big_endian };
    return read_entries(thread, arg[0].file, arg[1].data, arg[2].value, format);
}

/* The call from before getdents gives one entry, with its own position and the length of its name. */
static int64_t sys_readdir(struct thread *thread, const struct argument *arg)
{
    struct listing *listing = &arg[0].file->listing;
    int error = file_fill_listing(thread, arg[0].file);
    if (error < 0 || listing->position >= listing->entries.count)
        return error;

    const struct listing_entry *entry = &listing->entries.items[listing->position];
    uint64_t record = arg[1].value, word = word_size_of(thread), length = strlen(entry->name);
    if (guest_write_word(thread, record, entry->inode_number) < 0 ||
        guest_write_word(thread, record + word, listing->position) < 0 ||
        guest_write_uint(thread, record + 2 * word, sizeof(uint16_t), length) < 0 ||
        guest_write(thread, record + 2 * word + sizeof(uint16_t), entry->name, length + 1) < 0)
        return -EFAULT;
    listing->position++;
    return 1;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(readdir,    sys_readdir,    FD(fd), POINTER(dirp), HEX(count)),
    SYSCALL(getdents,   sys_getdents,   FD(fd), BYTES_OUT(dirp), SIZE(count)),
    SYSCALL(getdents64, sys_getdents64, FD(fd), BYTES_OUT(dirp), SIZE(count)),
};
/* clang-format on */

const struct syscall_table directory_calls = { ROWS(rows) };
