/* Prints a line for each mapping. */
#include "sim/linux/procfs/maps.h"

#include <inttypes.h>
#include <sys/sysmacros.h>

#include "sim/linux/procfs/format.h"
#include "sim/os/pages/vma_names.h"

static const char *name_without_file(const struct process *process, uint64_t start, uint64_t end)
{
    const struct address_space *space = process->space;

    /* All that lies above the stack is ARM's page of helpers. */
    if (start >= space->user_top)
        return "[vectors]";
    if (start <= space->first_stack_pointer && space->first_stack_pointer < end)
        return "[stack]";
    return start < space->heap_end && end > space->heap_start ? "[heap]" : NULL;
}

/* As Linux does, it escapes a newline in octal, so that each mapping stays on one line. */
static void print_name(FILE *out, const char *name)
{
    for (; *name != '\0'; name++) {
        if (*name == '\n')
            fputs("\\012", out);
        else
            fputc(*name, out);
    }
}

/* A name that the program has given is made in `buffer`. */
static const char *name_of(const struct process *process, const struct vma *vma, char *buffer, size_t size)
{
    const char *given = vma_name(process->space, vma->flags);
    if (vma->file)
        return procfs_file_name(vma->file->path);

    const char *usual = vma->is_shared ? "/dev/zero (deleted)" : name_without_file(process, vma->start, vma->end);
    if (!given || (usual && !vma->is_shared))
        return usual;
    snprintf(buffer, size, "[%s:%s]", vma->is_shared ? "anon_shmem" : "anon", given);
    return buffer;
}

void procfs_print_mapping(FILE *out, const struct process *process, const struct vma *vma, const char *name)
{
    struct area file = vma->file ? *vma->file : (struct area){ 0 };
    char buffer[VMA_NAME_SIZE + sizeof "[anon_shmem:]"];
    int length = fprintf(out, "%08" PRIx64 "-%08" PRIx64 " %c%c%c%c %08" PRIx64 " %02x:%02x %" PRIu64 " ", vma->start,
                         vma->end, vma->access & MEMORY_READ ? 'r' : '-', vma->access & MEMORY_WRITE ? 'w' : '-',
                         vma->access & MEMORY_EXECUTE ? 'x' : '-', vma->is_shared ? 's' : 'p', vma->offset,
                         major(file.device), minor(file.device), file.inode);

    if (!name)
        name = name_of(process, vma, buffer, sizeof buffer);
    if (name) {
        int column = 25 + 6 * (int)process->guest->arch->word_size; /* Where Linux starts the name. */
        fprintf(out, "%*s", MAX(column - length, 1), "");
        print_name(out, name);
    }
    fputc('\n', out);
}

void procfs_print_maps(FILE *out, const struct subject *subject)
{
    if (!subject->thread)
        return;
    VMA_FOR_EACH (vma, subject->process->space)
        procfs_print_mapping(out, subject->process, &vma, NULL);
}
