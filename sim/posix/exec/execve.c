/* Replacing a process's program with a guest's, a script's interpreter, or one of the host's. */
#include <elf.h>

#include "sim/layer/layer.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/exec/first_stack.h"
#include "sim/posix/exec/host_program.h"
#include "sim/posix/exec/root_command.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/process/children.h"
#include "support/base/alloc.h"

/* As in Linux. */
enum {
    HEAD_SIZE = 256,
    MAX_SCRIPT_DEPTH = 5,
    MAX_STRING_SIZE = 128 << 10,
};

/* Allocated strings, and then a null pointer. */
typedef ARRAY(char *) string_list;

struct launch {
    struct path path;
    const char *name;         /* As the caller gave it. */
    bool name_closes_on_exec; /* It goes through a descriptor that an interpreter would not have. */
    string_list arguments, environment;
    char script_on_host[PATH_MAX]; /* For a host's interpreter, if the last script lies in the sysroot. */
    size_t script_index;           /* Among the arguments. */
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

static int read_strings(struct thread *thread, uint64_t address, string_list *list)
{
    char *text = alloc_resize(NULL, MAX_STRING_SIZE, 1);
    int length = 0;
    for (uint64_t total = 0, pointer; address != 0; address += word_size_of(thread)) {
        length = guest_read_word(thread, address, &pointer);
        if (length < 0 || pointer == 0)
            break;
        length = guest_read_string(thread, pointer, text, MAX_STRING_SIZE);
        total += length + 1 + word_size_of(thread);
        if (length == -ENAMETOOLONG || (length >= 0 && total > FIRST_STACK_MAX_ARGUMENT_BYTES))
            length = -E2BIG;
        if (length < 0)
            break;
        *ARRAY_PUSH(list) = alloc_string(text);
    }
    *ARRAY_PUSH(list) = NULL;
    free(text);
    return MIN(length, 0);
}

/* `head` gets HEAD_SIZE bytes, which are zeros past the file's end. */
static int read_head(const struct layer *layer, const struct path *path, const char *host, char *head)
{
    if (!path->exists)
        return -ENOENT;
    if (S_ISLNK(path->type))
        return -ELOOP;
    bool may_run = S_ISREG(path->type) && layer_access(layer, host, X_OK, 0) == 0;
    int host_fd = may_run ? open(host, O_RDONLY | O_CLOEXEC) : -1;
    if (host_fd < 0)
        return -EACCES;
    int64_t size = host_result(read(host_fd, memset(head, 0, HEAD_SIZE), HEAD_SIZE));
    close(host_fd);
    return (int)MIN(size, 0);
}

/* The first line is "#!", the interpreter, and perhaps one argument, which may hold blanks. */
static int turn_to_interpreter(struct thread *thread, struct launch *launch, char *head, const char *script)
{
    static const char blanks[] = " \t";
    head[HEAD_SIZE - 1] = '\0';
    char *end = strchrnul(head, '\n'), *interpreter = head + 2 + strspn(head + 2, blanks);
    while (end > interpreter && strchr(blanks, end[-1]))
        end--;
    *end = '\0';

    char *argument = interpreter + strcspn(interpreter, blanks);
    if (argument == interpreter || argument == head + HEAD_SIZE - 1)
        return -ENOEXEC;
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

    inodes_note_new_program(process->kernel);
    kernel_time_charge(thread, WORK_EXEC);
    unflushed_show(process, false);
    thread_leave_program(thread);
    if (plan)
        exec_commit(thread, plan);
    descriptors_close_on_exec(process);
    signals_exec(thread);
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
    if (launch->script_on_host[0] != '\0') {
        free(launch->arguments.items[launch->script_index]);
        launch->arguments.items[launch->script_index] = alloc_string(launch->script_on_host);
    }
    host_program_note(kernel_of(thread), launch->path.guest[0] ? launch->path.guest : launch->name);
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
        error = read_head(kernel_of(thread)->layer, &launch->path, host, head);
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

static int64_t sys_execveat(struct thread *thread, const struct argument *arg)
{
    const char *name = arg[1].text;
    if (arg[4].value & ~(AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW))
        return -EINVAL;
    struct launch launch = { .name = name };
    int error = path_resolve(thread, arg[0].value, name, arg[4].value, &launch.path);
    if (error < 0 || !launch.path.exists)
        return error < 0 ? error : -ENOENT;

    char *descriptor_name = NULL;
    if (arg[0].value != AT_FDCWD && name[0] != '/') {
        launch.name = descriptor_name = alloc_printf("/dev/fd/%d%s%s", (int)arg[0].value, name[0] ? "/" : "", name);
        launch.name_closes_on_exec = descriptor_find(thread->process, arg[0].value)->closes_on_exec;
    }
    error = read_strings(thread, arg[2].value, &launch.arguments);
    if (launch.arguments.count == 1)
        prepend(&launch.arguments, "");
    if (error == 0)
        error = read_strings(thread, arg[3].value, &launch.environment);
    char name_in_root[PATH_MAX];
    if (error == 0 && root_command_replace(thread, name, launch.environment.items, &launch.path, name_in_root))
        launch.name = name_in_root;
    if (error == 0)
        error = run(thread, &launch);

    free_strings(&launch.arguments);
    free_strings(&launch.environment);
    free(descriptor_name);
    return error;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(execve,   sys_execveat, ARG_PATH, ARG_POINTER, ARG_POINTER, IMPLIED(0)),
    SYSCALL(execveat, sys_execveat, ARG_AT_PATH, ARG_POINTER, ARG_POINTER, ARG_HEX),
};
/* clang-format on */

const struct syscall_area execve_calls = { rows, COUNT(rows) };
