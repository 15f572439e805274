#include "sim/posix/io/unflushed.h"

#include "sim/posix/base/state.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/io/stream.h"

/* glibc's FILE, whose layout is part of its ABI. It is known by its contents, since a program may be stripped. */
enum {
    FILE_MAGIC = 0xfbad, /* The upper half of `_flags`. */

    /* In words. */
    FILE_WRITE_BASE = 4,
    FILE_WRITE_POINTER = 5,
    FILE_DESCRIPTOR = 14,
    FILE_WORDS,
};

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
    struct guest_memory *memory = process->space->memory;
    size_t word = process->guest->arch->word_size;
    bool big_endian = process->guest->big_endian;
    uint8_t stream[FILE_WORDS * sizeof(uint64_t)];

    if (!memory_read(memory, address, stream, FILE_WORDS * word) ||
        read_uint(stream, sizeof(int), big_endian) >> 16 != FILE_MAGIC ||
        read_uint(stream + FILE_DESCRIPTOR * word, sizeof(int), big_endian) != STDOUT_FILENO)
        return;

    uint64_t start = read_uint(stream + FILE_WRITE_BASE * word, word, big_endian);
    uint64_t end = read_uint(stream + FILE_WRITE_POINTER * word, word, big_endian);
    const char *text = start < end ? memory_host(memory, start, end - start, MEMORY_READ) : NULL;
    if (!text)
        return;
    if (extent == EVERYTHING) {
        write_all(host_fd, text, end - start);
        memory_write(memory, address + FILE_WRITE_POINTER * word, stream + FILE_WRITE_BASE * word, word);
        return;
    }

    const char *last_newline = memrchr(text, '\n', end - start);
    if (last_newline)
        write_all(host_fd, text, last_newline + 1 - text);
}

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

/* After a fork, what is in the buffer may be the parent's, which is why a child that means to leave does not flush. */
void unflushed_show(const struct process *process, bool is_sudden)
{
    if (process->space && descriptors_of(process) && (is_sudden || !process->space->is_forked))
        show(process, WHOLE_LINES);
}

/* Another thread might be in the middle of using the buffer. */
void unflushed_show_prompt(const struct process *process)
{
    if (process->threads.count == 1)
        show(process, EVERYTHING);
}
