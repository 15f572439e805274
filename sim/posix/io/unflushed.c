/* Searches the data of a process's objects for stdout, and writes what waits there. */
#include "sim/posix/io/unflushed.h"

#include "sim/posix/base/operations.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/io/repeatable_stream.h"

enum extent {
    WHOLE_LINES,
    EVERYTHING, /* The buffer is then emptied, as fflush would leave it. */
};

static void write_all(int host_fd, const char *text, size_t size)
{
    for (ssize_t count; size > 0 && (count = write(host_fd, text, size)) > 0; size -= count)
        text += count;
}

static void show_if_standard_output(const struct process *process, uint64_t address, int host_fd, enum extent extent)
{
    const char *text = NULL;
    size_t size =
        posix_operations_of(process->kernel)->find_unflushed_output(process, address, extent == EVERYTHING, &text);

    while (extent == WHOLE_LINES && size > 0 && text[size - 1] != '\n')
        size--;
    write_all(host_fd, text, size);
}

/*
 * Acts only if standard output is a terminal that looks like a pipe, and no other process shares the memory. It tries
 * each word of the writable data of each mapped file as the address of stdout.
 */
static void show(const struct process *process, enum extent extent)
{
    const struct address_space *space = process->space;
    const struct file *output = descriptor_file(process, STDOUT_FILENO);

    if (!output || !output->is_terminal || output->operations != &repeatable_stream_operations || space->references > 1)
        return;
    AREAS_FOR_EACH (area, &space->files) {
        MEMORY_FOR_EACH_REGION_IN (region, space->memory, area->start, area->end) {
            if (!(region->access & MEMORY_WRITE) || region->is_shared)
                continue;
            uint64_t end = MIN(region->end, area->end);
            for (uint64_t at = MAX(region->start, area->start); at < end; at += process->guest->arch->word_size)
                show_if_standard_output(process, at, output->host_fd, extent);
        }
    }
}

/*
 * After a fork the buffer may hold the parent's text. A child that leaves of its own accord without flushing means to
 * drop that, so nothing is shown for it.
 */
void unflushed_show(const struct process *process, bool is_sudden)
{
    if (process->space && descriptors_of(process) && (is_sudden || !process->space->is_forked))
        show(process, WHOLE_LINES);
}

/* Does nothing in a process with several threads, since another might be in the middle of using the buffer. */
void unflushed_show_prompt(const struct process *process)
{
    if (process->threads.count == 1)
        show(process, EVERYTHING);
}
