/* Names a process as its program starts, and reads the title that it has set. */
#include "sim/os/process/names.h"

#include "support/base/alloc.h"
#include "support/text/strings.h"

/* Such a path says nothing of the program. BusyBox runs its applets as /proc/self/exe, and fexecve by a descriptor. */
static bool is_anonymous(const char *path)
{
    return starts_with(path, "/proc/") || starts_with(path, "/dev/fd/");
}

struct process_name process_name_for(const struct process *process, const char *path, char *const *arguments,
                                     uint64_t address)
{
    const char *first = arguments[0], *text = basename(is_anonymous(path) && first[0] ? first : path);
    struct process_name name = { .arguments = address };

    snprintf(name.text, sizeof name.text, "%s", process->name.is_kept ? process->name.text : text);
    snprintf(name.first_argument, sizeof name.first_argument, "%s", first);
    snprintf(name.thread_name, sizeof name.thread_name, "%s", basename(path));
    /* A script that begins with "#!/usr/bin/env" has yet to reach its real interpreter. */
    name.is_kept = strcmp(basename(first), "env") == 0 && strcmp(text, "env") != 0;
    return name;
}

/*
 * Servers put their command line, their port or a client's address in a title. None of that tells what a process is
 * for, and a profile has no path of its run, so only the plain words before any option are kept.
 */
static char *keep_plain_words(char *text)
{
    char *title, *rest;
    size_t size;
    FILE *out = alloc_text_stream(&title, &size);
    const char *first = strtok_r(text, " ", &rest);

    fputs(basename(first ? first : ""), out);
    for (const char *word; (word = strtok_r(NULL, " ", &rest)) && word[0] != '-';) {
        if (!strpbrk(word, "/.0123456789"))
            fprintf(out, " %s", word);
    }
    fclose(out);
    return title;
}

/* A program that only cuts argv[0] short, as dirname does, has set no title. */
static char *title_in_arguments(const struct process *process)
{
    const struct guest_memory *memory = process->space->memory;
    uint64_t address = process->name.arguments;
    char text[PROCESS_NAME_SIZE] = "";

    memory_read(memory, address, text, memory_span(memory, address, sizeof text - 1, MEMORY_READ));
    return starts_with(process->name.first_argument, text) ? NULL : keep_plain_words(text);
}

char *process_title(const struct thread *thread)
{
    const struct process_name *name = &thread->process->name;
    char *title = title_in_arguments(thread->process);

    if (title && title[0] && strcmp(title, name->text) != 0)
        return title;
    free(title);
    if (starts_with(name->text, thread->name) || strcmp(thread->name, name->thread_name) == 0)
        return NULL;
    return alloc_string(thread->name);
}
