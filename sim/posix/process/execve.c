/* Follows scripts to their interpreters, and takes a process from its old program to its new one. */
#include "sim/posix/process/execve.h"

#include <elf.h>

#include "profile/names/names.h"
#include "sim/layer/layer.h"
#include "sim/os/base/messages.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/exec/host_program.h"
#include "sim/posix/exec/load.h"
#include "sim/posix/exec/root_command.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/path/lookup.h"
#include "sim/posix/process/children.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/interval_timer.h"
#include "support/base/alloc.h"

enum {
    HEAD_SIZE = 256,      /* How much of a file is read to tell what it is. It limits a script's first line. */
    MAX_SCRIPT_DEPTH = 5, /* Of scripts whose interpreters are scripts. */
};

static void free_strings(string_list *list)
{
    ARRAY_FOR_EACH (text, list)
        free(*text);
    ARRAY_FREE(list);
}

static void prepend(string_list *list, const char *text)
{
    (void)ARRAY_PUSH(list);
    memmove(list->items + 1, list->items, (list->count - 1) * sizeof *list->items);
    list->items[0] = alloc_string(text);
}

/* `head` gets HEAD_SIZE bytes, which are zeros past the file's end. */
static int read_head(struct thread *thread, const struct path *path, char *head)
{
    if (S_ISLNK(path->type))
        return -ELOOP;

    int host_fd = exec_open_contents(thread, path);
    if (host_fd < 0)
        return host_fd;

    ssize_t size = pread(host_fd, memset(head, 0, HEAD_SIZE), HEAD_SIZE, 0);
    close(host_fd);
    return size < 0 ? -EACCES : 0;
}

/*
 * Turns the launch of a script into that of its interpreter, with the script's name as an argument. The first line is
 * "#!", the interpreter, and perhaps one argument, which may hold blanks.
 */
static int turn_to_interpreter(struct thread *thread, struct launch *launch, char *head, const char *script)
{
    static const char blanks[] = " \t";
    head[HEAD_SIZE - 1] = '\0';
    char *end = strchrnul(head, '\n'), *interpreter = head + 2 + strspn(head + 2, blanks);
    while (end > interpreter && strchr(blanks, end[-1]))
        end--;
    *end = '\0';

    char *argument = interpreter + strcspn(interpreter, blanks);
    /* The interpreter's name is missing, or may have been cut short. */
    if (argument == interpreter || argument == head + HEAD_SIZE - 1)
        return -ENOEXEC;
    /* The interpreter could not open the script by that name, so the call fails now, as execveat does on Linux. */
    if (launch->name_closes_on_exec)
        return -ENOENT;
    if (*argument != '\0')
        *argument++ = '\0';
    argument += strspn(argument, blanks);

    char *old_name = launch->arguments.items[0];
    launch->arguments.items[0] = alloc_string(script);
    free(old_name);
    if (*argument != '\0')
        prepend(&launch->arguments, argument);
    prepend(&launch->arguments, interpreter);
    launch->script_index = *argument != '\0' ? 2 : 1;
    snprintf(launch->script_on_host, PATH_MAX, "%s", launch->path.is_in_sysroot ? launch->path.host : "");
    int error = path_resolve(thread, AT_FDCWD, interpreter, 0, &launch->path);
    char name[PATH_MAX];
    if (error == 0 && root_command_replace(thread, interpreter, launch->environment.items, &launch->path, name)) {
        free(launch->arguments.items[0]);
        launch->arguments.items[0] = alloc_string(name);
    }
    return error;
}

/* The point of no return. The new program, if it is a guest's, is `plan`. */
static void leave_program(struct thread *thread, const struct exec_plan *plan)
{
    struct process *process = thread->process;
    bool is_selected = engine_is_in_selection(process->kernel->engine, thread->code);

    inodes_on_new_program(process->kernel);
    kernel_time_charge(thread, WORK_EXEC);
    unflushed_show(process, false);
    thread_leave_program(thread);
    if (plan)
        exec_commit(thread, plan);
    descriptors_close_on_exec(process);
    credentials_enter_program(thread);
    signal_actions_drop_handlers(process);
    thread_signals(thread)->stack = (struct signal_stack){ 0 };
    interval_timers_delete_all(process, true);
    thread_start(thread, NULL);
    if (is_selected)
        engine_select_thread(thread->code);
    family_of(process)->has_run_execve = true;
    family_of(process)->exit_signal = SIGCHLD;
    children_release_parent(process);
}

static int run_guest_program(struct thread *thread, const struct launch *launch)
{
    struct exec_request request = {
        .executable = launch->path.guest,
        .path = launch->name,
        .arguments = launch->arguments.items,
        .environment = launch->environment.items,
    };
    struct exec_plan plan;
    struct error err;
    int error = exec_open(thread, &launch->path, &request.image, &err);
    if (error == 0)
        error = exec_prepare(thread, &request, &plan, &err);
    if (error != 0) {
        if (error != -E2BIG)
            kernel_warn(kernel_of(thread), "execve failed: %s", err.message);
        return error;
    }
    leave_program(thread, &plan);
    return -EKEEPREGISTERS;
}

static int run_host_program(struct thread *thread, struct launch *launch, const char *host)
{
    if (!layer_allows_host_program(kernel_of(thread)->layer, launch->path.guest))
        return -EACCES;
    if (launch->confinement) {
        char *shown = display_text(launch->name);
        kernel_warn(kernel_of(thread),
                    "%s is the host's program, which the caller's %s cannot confine; execve gives EACCES. Put the "
                    "guest's build of it in the sysroot",
                    shown, launch->confinement);
        free(shown);
        return -EACCES;
    }
    /* The host's interpreter cannot find a script in the sysroot by its guest name, so it gets the host's name. */
    if (launch->script_on_host[0] != '\0') {
        free(launch->arguments.items[launch->script_index]);
        launch->arguments.items[launch->script_index] = alloc_string(launch->script_on_host);
    }
    host_program_announce(kernel_of(thread), launch->path.guest[0] ? launch->path.guest : launch->name);
    int error = host_program_start(thread, host, launch->arguments.items, launch->environment.items);
    if (error < 0)
        return error;
    leave_program(thread, NULL);
    return host_program_stand_in(thread);
}

static int run(struct thread *thread, struct launch *launch)
{
    int error = 0;
    for (unsigned depth = 0; depth <= MAX_SCRIPT_DEPTH && error == 0; depth++) {
        char head[HEAD_SIZE], buffer[PATH_OF_OPEN_FILE_SIZE];
        const char *host = launch->path.file ? path_of_open_file(launch->path.file, buffer) : launch->path.host;
        layer_record_read(kernel_of(thread)->layer, launch->path.host, READ_CONTENTS);
        error = read_head(thread, &launch->path, head);
        if (error != 0)
            break;
        if (memcmp(head, ELFMAG, SELFMAG) == 0)
            return host_program_is(head) ? run_host_program(thread, launch, host) : run_guest_program(thread, launch);
        if (memcmp(head, "#!", 2) != 0)
            return -ENOEXEC;
        error = turn_to_interpreter(thread, launch, head, depth == 0 ? launch->name : launch->arguments.items[0]);
    }
    return error != 0 ? error : -ELOOP;
}

int execve_find(struct thread *thread, struct path_at at, struct launch *launch)
{
    *launch = (struct launch){ .given_name = at.name, .name = at.name };

    int error = path_resolve(thread, at.directory, at.name, at.flags, &launch->path);
    if (error < 0 || !launch->path.exists)
        return error < 0 ? error : -ENOENT;
    if (at.directory != AT_FDCWD && at.name[0] != '/') {
        launch->name = launch->descriptor_name =
            alloc_printf("/dev/fd/%d%s%s", at.directory, at.name[0] ? "/" : "", at.name);
        launch->name_closes_on_exec = descriptor_find(thread->process, at.directory)->closes_on_exec;
    }
    return 0;
}

int execve_run(struct thread *thread, struct launch *launch)
{
    if (launch->arguments.count == 1) /* The list has only its final null, but a program may count on an argv[0]. */
        prepend(&launch->arguments, "");
    if (root_command_replace(thread, launch->given_name, launch->environment.items, &launch->path,
                             launch->name_in_root))
        launch->name = launch->name_in_root;
    return run(thread, launch);
}

void execve_free(struct launch *launch)
{
    free_strings(&launch->arguments);
    free_strings(&launch->environment);
    free(launch->descriptor_name);
}
