/* Recognises glibc's stdout in guest memory, and finds the bytes in its buffer. */
#include "sim/linux/program/glibc_stdout.h"

#include <unistd.h>

/* glibc's FILE, whose layout is part of its ABI. It is known by its contents, since a program may be stripped. */
enum {
    FILE_MAGIC = 0xfbad, /* The upper half of `_flags`. */

    /* The places of members, in words. */
    FILE_WRITE_BASE = 4,
    FILE_WRITE_POINTER = 5,
    FILE_DESCRIPTOR = 14,
    FILE_WORDS, /* How many words are read: up to and including the descriptor. */
};

size_t glibc_stdout_find(const struct process *process, uint64_t address, bool empties, const char **text)
{
    struct guest_memory *memory = process->space->memory;
    size_t word = process->guest->arch->word_size;
    bool big_endian = process->guest->big_endian;
    uint8_t stream[FILE_WORDS * sizeof(uint64_t)];

    if (!memory_read(memory, address, stream, FILE_WORDS * word) ||
        read_uint(stream, sizeof(int), big_endian) >> 16 != FILE_MAGIC ||
        read_uint(stream + FILE_DESCRIPTOR * word, sizeof(int), big_endian) != STDOUT_FILENO)
        return 0;

    uint64_t start = read_uint(stream + FILE_WRITE_BASE * word, word, big_endian);
    uint64_t end = read_uint(stream + FILE_WRITE_POINTER * word, word, big_endian);
    *text = start < end ? memory_host(memory, start, end - start, MEMORY_READ) : NULL;
    if (!*text)
        return 0;
    /* The buffer is emptied by setting its write pointer back to its base. */
    if (empties)
        memory_write(memory, address + FILE_WRITE_POINTER * word, stream + FILE_WRITE_BASE * word, word);
    return end - start;
}
