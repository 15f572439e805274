/* Takes the numbers of a process, a thread and a descriptor out of a path, and finds the rest in a table. */
#include "sim/linux/procfs/lookup.h"

#include "sim/host/path_text.h"
#include "sim/linux/procfs/event_sources.h"
#include "sim/linux/procfs/format.h"
#include "sim/linux/procfs/network.h"
#include "sim/linux/procfs/process.h"
#include "sim/linux/procfs/processors.h"
#include "sim/linux/procfs/system.h"
#include "sim/linux/security/proc_files.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/state.h"
#include "sim/posix/file/descriptors.h"

/* If the path starts with the directory and then a name that is a number, moves past both and gives the number. */
static int take_number(const char **path, const char *directory)
{
    const char *rest = path_after(*path, directory);
    int number = rest ? procfs_take_number(&rest, "/") : -1;

    if (number >= 0)
        *path = rest;
    return number;
}

/* Gives the table that the path belongs to, and leaves in `path` the name that it has there. */
static const struct virtual_file *find_table(struct thread *reader, const char **path, struct subject *subject)
{
    *subject = (struct subject){ .reader = reader };
    const struct virtual_file *of_processors = processors_find_table(path, subject);
    if (of_processors)
        return of_processors;

    int id = take_number(path, "/proc");
    if (id < 0)
        return network_table_or(*path, system_files);

    /* /proc/0 does not exist, though kernel_find_process would take ID 0 for the reader's. */
    struct process *process = id > 0 ? kernel_find_process(reader, id) : NULL;
    if (!process)
        return id == INIT_ID ? init_files : NULL;
    subject->process = process;
    subject->thread = kernel_find_thread(reader, id);
    if (!subject->thread && process->threads.count > 0)
        subject->thread = process->threads.items[0];

    int task = take_number(path, "/task");
    if (task < 0)
        return network_table_or(*path, process_files);
    subject->is_task = true;
    subject->thread = task > 0 ? kernel_find_thread(reader, task) : NULL;
    /* A thread's directory has the files of its process's, except for another "task". */
    bool exists = subject->thread && subject->thread->process == process && !path_after(*path, "/task");
    return exists ? network_table_or(*path, process_files) : NULL;
}

/* Null, unless the process runs the first program, and no name leads to that. */
static struct file *handed_program_of(const struct process *process)
{
    const struct kernel *kernel = process->kernel;
    return process->space->program == kernel->catalog->objects.items[0] ? posix_kernel(kernel)->handed_program : NULL;
}

const struct virtual_file *procfs_find(struct thread *reader, const char *path, struct subject *subject)
{
    const struct virtual_file *table = find_table(reader, &path, subject);
    if (table == process_files && !procfs_may_show(subject, path))
        return NULL;

    int number = table == process_files ? take_number(&path, "/fd") : -1;

    if (number >= 0) {
        subject->file = subject->thread && *path == '\0' ? descriptor_file(subject->process, number) : NULL;
        return subject->file ? &descriptor_link : NULL;
    }
    subject->descriptor = table == process_files ? take_number(&path, "/fdinfo") : -1;
    if (subject->descriptor >= 0) {
        bool exists = subject->thread && *path == '\0' && descriptor_file(subject->process, subject->descriptor);
        return exists ? &descriptor_info : NULL;
    }
    if (table == system_files && path_after(path, EVENT_SOURCES))
        return event_sources_find(reader, path);
    if (table == process_files && subject->thread && strcmp(path, "/exe") == 0)
        subject->file = handed_program_of(subject->process);
    for (const struct virtual_file *row = table; row && row->name; row++)
        if (strcmp(row->name, path) == 0)
            return row;
    return NULL;
}

struct lister {
    void (*add)(void *context, const char *name);
    void *context;
};

static void add_number(const struct lister *lister, size_t number)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", number);
    lister->add(lister->context, name);
}

/*
 * Adds the entries that are numbers: processes, threads or descriptors. Closed descriptors are included, since
 * procfs_list promises only names that may exist.
 */
static void list_numbers(const struct lister *lister, const char *path, const struct subject *subject)
{
    if (!subject->process && strcmp(path, "/proc") == 0) {
        if (!kernel_find_process(subject->reader, INIT_ID))
            add_number(lister, INIT_ID);
        ARRAY_FOR_EACH (process, &kernel_of(subject->reader)->processes)
            add_number(lister, (*process)->id);
    } else if (subject->process && subject->thread && strcmp(path, "/task") == 0) {
        ARRAY_FOR_EACH (thread, &subject->process->threads)
            add_number(lister, (*thread)->id);
    } else if (subject->thread && (strcmp(path, "/fd") == 0 || strcmp(path, "/fdinfo") == 0)) {
        for (size_t number = 0; number < descriptors_of(subject->process)->entries.count; number++)
            add_number(lister, number);
    }
}

void procfs_list(struct thread *reader, const char *path, void (*add)(void *context, const char *name), void *context)
{
    struct subject subject;
    const struct virtual_file *table = find_table(reader, &path, &subject);

    for (const struct virtual_file *row = table; row && row->name; row++) {
        const char *name = path_after(row->name, path);
        if (name && name[0] == '/' && !strchr(name + 1, '/'))
            add(context, name + 1);
    }
    if (table == system_files && path_after(path, EVENT_SOURCES))
        event_sources_list(reader, path, add, context);
    processors_list(table, path, &subject, add, context);
    if (table)
        list_numbers(&(struct lister){ add, context }, path, &subject);
}
