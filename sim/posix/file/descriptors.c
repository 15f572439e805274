/* Finds free descriptors, and closes and copies them. */
#include "sim/posix/file/descriptors.h"

#include <sys/ioctl.h>

#include "sim/posix/base/state.h"
#include "sim/posix/file/lock_table.h"
#include "support/base/alloc.h"

enum {
    MAX_DESCRIPTORS = 1 << 20, /* Of one process, whatever its limit says. */
};

struct descriptor_table *descriptors_create(void)
{
    struct descriptor_table *table = NEW(struct descriptor_table);
    table->references = 1;
    return table;
}

/* Closing any descriptor for a file, unless it has O_PATH, drops all of the table's record locks on that file. */
static void close_entry(struct descriptor_table *table, struct descriptor *entry)
{
    struct file *file = entry->file;
    entry->file = NULL;
    table->all_open_below = MIN(table->all_open_below, (int)(entry - table->entries.items));
    if (!(file->flags & O_PATH))
        lock_table_drop(file->kernel, file->host_device, file->host_inode, table);
    if (file->operations->flush)
        file->operations->flush(file, table);
    file_release(file);
}

void descriptors_release(struct descriptor_table *table)
{
    if (!table || --table->references > 0)
        return;
    ARRAY_FOR_EACH (entry, &table->entries)
        if (entry->file)
            close_entry(table, entry);
    ARRAY_FREE(&table->entries);
    free(table);
}

void descriptors_unshare(struct process *process)
{
    struct descriptor_table *shared = descriptors_of(process);
    if (shared->references == 1)
        return;
    posix_process(process)->descriptors = descriptors_create();
    ARRAY_FOR_EACH (entry, &shared->entries) {
        *ARRAY_PUSH(&descriptors_of(process)->entries) = *entry;
        if (entry->file)
            file_retain(entry->file);
    }
    descriptors_release(shared);
}

void descriptors_close_on_exec(struct process *process)
{
    descriptors_unshare(process);
    ARRAY_FOR_EACH (entry, &descriptors_of(process)->entries)
        if (entry->file && entry->closes_on_exec)
            close_entry(descriptors_of(process), entry);
}

struct descriptor *descriptor_find(const struct process *process, int64_t number)
{
    struct descriptor_table *table = descriptors_of(process);
    if ((uint64_t)number >= table->entries.count || !table->entries.items[number].file)
        return NULL;
    return &table->entries.items[number];
}

struct file *descriptor_file(const struct process *process, int64_t number)
{
    const struct descriptor *descriptor = descriptor_find(process, number);
    return descriptor ? descriptor->file : NULL;
}

static bool is_within_limit(const struct process *process, int number)
{
    return number >= 0 && (rlim_t)number < MIN(limits_of(process)[RLIMIT_NOFILE].rlim_cur, MAX_DESCRIPTORS);
}

static int first_free(const struct process *process, int lowest)
{
    int number = MAX(lowest, descriptors_of(process)->all_open_below);
    while (descriptor_find(process, number))
        number++;
    return number;
}

bool descriptor_is_available(const struct process *process)
{
    return is_within_limit(process, first_free(process, 0));
}

int descriptor_add(struct process *process, struct file *file, int lowest, bool closes_on_exec)
{
    int number = first_free(process, lowest);
    return descriptor_set(process, file, number, closes_on_exec) < 0 ? -EMFILE : number;
}

int descriptor_set(struct process *process, struct file *file, int number, bool closes_on_exec)
{
    if (!is_within_limit(process, number)) {
        file_release(file);
        return -EBADF;
    }
    descriptor_put(process, file, number, closes_on_exec);
    return number;
}

void descriptor_put(struct process *process, struct file *file, int number, bool closes_on_exec)
{
    descriptor_close(process, number);
    struct descriptor_table *table = descriptors_of(process);
    while (table->entries.count <= (size_t)number)
        (void)ARRAY_PUSH(&table->entries);
    table->entries.items[number] = (struct descriptor){ file, closes_on_exec };
    while (descriptor_find(process, table->all_open_below))
        table->all_open_below++;
}

int descriptor_close(struct process *process, int number)
{
    struct descriptor *descriptor = descriptor_find(process, number);
    if (!descriptor)
        return -EBADF;
    close_entry(descriptors_of(process), descriptor);
    return 0;
}

int descriptor_duplicate(struct process *process, struct file *file, uint32_t lowest, bool closes_on_exec)
{
    if (lowest > INT32_MAX || lowest >= limits_of(process)[RLIMIT_NOFILE].rlim_cur)
        return -EINVAL;
    return descriptor_add(process, file_retain(file), (int)lowest, closes_on_exec);
}

void descriptors_close_range(struct process *process, uint32_t first, uint32_t last, bool only_on_exec)
{
    struct descriptor_table *table = descriptors_of(process);

    for (size_t number = first; number <= last && number < table->entries.count; number++) {
        if (only_on_exec)
            table->entries.items[number].closes_on_exec = true;
        else
            descriptor_close(process, (int)number);
    }
}

int64_t descriptor_ioctl(struct thread *thread, int number, struct file *file, const struct ioctl_call *call)
{
    switch (call->request) {
    case FIOCLEX:
    case FIONCLEX:
        descriptor_find(thread->process, number)->closes_on_exec = call->request == FIOCLEX;
        return 0;
    case FIONBIO:
        if (!call->operand)
            return -EFAULT;
        return file_set_flags(file, *(const int *)call->operand ? file->flags | O_NONBLOCK : file->flags & ~O_NONBLOCK);
    default:
        return file->operations->ioctl ? file->operations->ioctl(thread, file, call) : -ENOTTY;
    }
}
