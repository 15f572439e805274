/* Prints a line for each part of a region that has one name. */
#include "sim/linux/procfs/maps.h"

#include <inttypes.h>
#include <sys/sysmacros.h>

#include "sim/linux/procfs/format.h"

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

/* Prints the part of a region from `start` that has one name, and returns its end. */
static uint64_t print_line(FILE *out, const struct process *process, const struct memory_region *region, uint64_t start)
{
    const struct area *next = areas_from(&process->space->files, start);
    bool shows_file = next && next->start <= start;
    uint64_t end = next ? MIN(region->end, shows_file ? next->end : next->start) : region->end;
    struct area file = shows_file ? *next : (struct area){ .start = start };
    const char *name = shows_file ? procfs_file_name(file.path) : name_without_file(process, start, end);

    int length = fprintf(out, "%08" PRIx64 "-%08" PRIx64 " %c%c%c%c %08" PRIx64 " %02x:%02x %" PRIu64 " ", start, end,
                         region->access & MEMORY_READ ? 'r' : '-', region->access & MEMORY_WRITE ? 'w' : '-',
                         region->access & MEMORY_EXECUTE ? 'x' : '-', region->is_shared ? 's' : 'p',
                         file.offset + (start - file.start), major(file.device), minor(file.device), file.inode);
    if (name) {
        int column = 25 + 6 * (int)process->guest->arch->word_size; /* Where Linux starts the name. */
        fprintf(out, "%*s", MAX(column - length, 1), "");
        print_name(out, name);
    }
    fputc('\n', out);
    return end;
}

void procfs_print_maps(FILE *out, const struct subject *subject)
{
    if (!subject->thread)
        return;
    MEMORY_FOR_EACH_REGION (region, subject->process->space->memory) {
        for (uint64_t start = region->start; start < region->end;)
            start = print_line(out, subject->process, region, start);
    }
}
