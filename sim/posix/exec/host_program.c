/* Spawns a host program with a guest's files and signals, and waits for it. */
#include "sim/posix/exec/host_program.h"

#include <ctype.h>
#include <elf.h>
#include <link.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "profile/names/names.h"
#include "sim/host/path_text.h"
#include "sim/os/base/messages.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/process/postmortem.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/deliver.h"
#include "sim/posix/signal/queue.h"
#include "support/base/alloc.h"

extern const ElfW(Ehdr) __ehdr_start; /* Our own header, from the linker. */

bool host_program_is(const void *header)
{
    ElfW(Ehdr) given;
    memcpy(&given, header, sizeof given);
    return given.e_ident[EI_DATA] == __ehdr_start.e_ident[EI_DATA] && given.e_machine == __ehdr_start.e_machine;
}

/*
 * Whether the character is surely part of a file's name. In a command, a path may end at a blank, a quote, a colon and
 * much else.
 */
static bool continues_name(unsigned char character)
{
    return isalnum(character) || !isascii(character) || character == '.' || character == '_' || character == '-';
}

static bool starts_with_whole_name(const char *text, const char *name)
{
    return starts_with(text, name) && !continues_name(text[strlen(name)]);
}

/* The mount with the longest name that the text starts with. */
static const struct mount *mount_named_by(const struct mounts *mounts, const char *text)
{
    const struct mount *longest = NULL;
    ARRAY_FOR_EACH (mount, &mounts->entries)
        if (starts_with_whole_name(text, mount->guest) && (!longest || strlen(mount->guest) > strlen(longest->guest)))
            longest = mount;
    return longest;
}

/*
 * A copy of the text with the host's names in place of a repeatable guest's fixed directories, which all start with
 * "/." (disk/mounts.c). They mean nothing to a host program, and may stand anywhere in a command.
 */
static char *with_real_directories(const struct mounts *mounts, const char *text)
{
    char *real;
    size_t size;
    FILE *out = open_memstream(&real, &size);
    while (*text != '\0') {
        const struct mount *mount = starts_with(text, "/.") ? mount_named_by(mounts, text) : NULL;
        if (mount) {
            fputs(mount->host, out);
            text += strlen(mount->guest);
        } else {
            fputc(*text++, out);
        }
    }
    fclose(out);
    return real;
}

static char **translate_strings(const struct mounts *mounts, char *const *strings)
{
    ARRAY(char *) translated = { 0 };
    for (; *strings; strings++)
        *ARRAY_PUSH(&translated) = with_real_directories(mounts, *strings);
    *ARRAY_PUSH(&translated) = NULL;
    return translated.items;
}

static void free_strings(char **strings)
{
    for (char **text = strings; *text; text++)
        free(*text);
    free(strings);
}

/*
 * How the child gets its descriptors. Each of ours is first copied to a number above all of the child's, so that no
 * dup2 overwrites a descriptor that a later one needs.
 */
struct handover {
    posix_spawn_file_actions_t actions;
    int lowest_copy;
    ARRAY(int) copies;
};

static int copy_aside(struct handover *handover, int host_fd)
{
    int copy = (int)host_result(fcntl(host_fd, F_DUPFD_CLOEXEC, handover->lowest_copy));
    if (copy >= 0)
        *ARRAY_PUSH(&handover->copies) = copy;
    return copy;
}

static int hand_over_files(struct process *process, struct handover *handover)
{
    int count = (int)descriptors_of(process)->entries.count;
    handover->lowest_copy = count;
    char real[PATH_MAX];
    if (layered_find_real_directory(context_of(process)->directory, real))
        posix_spawn_file_actions_addchdir_np(&handover->actions, real);
    else if (context_of(process)->directory->host_fd >= 0)
        posix_spawn_file_actions_addfchdir_np(&handover->actions, context_of(process)->directory->host_fd);

    for (int number = 0; number < count; number++) {
        const struct descriptor *descriptor = descriptor_find(process, number);
        int host_fd = descriptor && !descriptor->closes_on_exec ? file_share(descriptor->file) : -EBADF;
        if (host_fd == -EOPNOTSUPP)
            kernel_warn(process->kernel, "a host program cannot be given descriptor %d, which only sim knows", number);
        if (host_fd == -EBADF || host_fd == -EOPNOTSUPP) {
            posix_spawn_file_actions_addclose(&handover->actions, number);
            continue;
        }
        int copy = host_fd < 0 ? host_fd : copy_aside(handover, host_fd);
        if (copy < 0)
            return copy;
        posix_spawn_file_actions_adddup2(&handover->actions, copy, number);
    }
    return -posix_spawn_file_actions_addclosefrom_np(&handover->actions, count);
}

/* The arguments of posix_spawn. */
struct spawn_request {
    const char *path;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
    char **arguments, **environment;
};

static int perform_spawn(void *context)
{
    const struct spawn_request *request = context;
    pid_t id;
    int error = posix_spawn(&id, request->path, request->actions, request->attributes, request->arguments,
                            request->environment);
    return error ? -error : id;
}

/*
 * Starts the program, and gives its host process ID. posix_spawn can reset a signal to its default action, but cannot
 * make the child ignore one: the child only inherits that. So for the moment sim itself ignores what the guest does,
 * and takes on its umask and its limit on descriptors. SIGCHLD is left out, since ignoring it would lose the child's
 * status.
 */
static int spawn(struct thread *thread, const char *path, const struct handover *handover, char **arguments,
                 char **environment)
{
    struct process *process = thread->process;
    struct sigaction ours[SIGNAL_COUNT + 1];
    sigset_t blocked, defaults, ignored;
    sigemptyset(&blocked);
    sigemptyset(&defaults);
    sigemptyset(&ignored);
    for (int signal = 1; signal <= SIGNAL_COUNT; signal++) {
        if (thread_signals(thread)->blocked & signal_bit(signal))
            sigaddset(&blocked, signal);
        bool is_ignored = signal_action_of(process, signal)->handler == SIGNAL_IGNORE && signal != SIGCHLD &&
                          sigaction(signal, &(struct sigaction){ .sa_handler = SIG_IGN }, &ours[signal]) == 0;
        sigaddset(is_ignored ? &ignored : &defaults, signal);
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    mode_t host_mask = umask(context_of(process)->umask);
    struct rlimit our_files;
    getrlimit(RLIMIT_NOFILE, &our_files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limits_of(process)[RLIMIT_NOFILE].rlim_cur, our_files.rlim_max });
    struct spawn_request request = { path, &handover->actions, &attributes, arguments, environment };
    int result = credentials_pass_to_host_program(thread, perform_spawn, &request);
    setrlimit(RLIMIT_NOFILE, &our_files);
    umask(host_mask);
    posix_spawnattr_destroy(&attributes);

    for (int signal = 1; signal <= SIGNAL_COUNT; signal++)
        if (sigismember(&ignored, signal) == 1)
            sigaction(signal, &ours[signal], NULL);
    return result;
}

void host_program_announce(struct kernel *kernel, const char *name)
{
    char *shown = display_text(name), *input = alloc_printf("a host program (%s)", shown);
    kernel_add_outside_input(kernel, input);
    inodes_use_host_times(kernel);

    /* With no profile there is no summary, and one who has a root expects its commands to run. */
    const struct sysroot *root = mounts_of(kernel)->root;
    /*
     * A profile's summary lists the outside inputs, but a run with no profile has no summary. It gets a warning if the
     * user named a root, or the root is a whole system, since the user then expects the root's commands to run.
     */
    if (kernel->repeatable && !kernel->options->profiles && root && (kernel->options->sysroot || root->is_whole_system))
        kernel_warn(kernel, "%s is the host's program, so it runs natively", shown);
    free(input);
    free(shown);
}

int host_program_start(struct thread *thread, const char *host_path, char *const *arguments, char *const *environment)
{
    struct process *process = thread->process;
    char **host_arguments = translate_strings(mounts_of(process->kernel), arguments);
    char **host_environment = translate_strings(mounts_of(process->kernel), environment);
    char path[PATH_MAX];
    /* The child closes the descriptor that /proc/self/fd/N names, so it must go through our entry in /proc. */
    const char *own_descriptor = path_after(host_path, "/proc/self");
    if (own_descriptor)
        snprintf(path, sizeof path, "/proc/%d%s", getpid(), own_descriptor);

    struct handover handover = { 0 };
    posix_spawn_file_actions_init(&handover.actions);
    int result = hand_over_files(process, &handover);
    if (result == 0)
        result = spawn(thread, own_descriptor ? path : host_path, &handover, host_arguments, host_environment);
    posix_spawn_file_actions_destroy(&handover.actions);
    ARRAY_FOR_EACH (copy, &handover.copies)
        close(*copy);
    ARRAY_FREE(&handover.copies);
    free_strings(host_arguments);
    free_strings(host_environment);
    if (result < 0)
        return result;

    family_of(process)->host_id = result;
    /* If the host has no pidfds this is -1, and we look at intervals. */
    family_of(process)->host_pidfd = (int)syscall(SYS_pidfd_open, result, 0);
    return 0;
}

static void forget_program(struct family *family)
{
    if (family->host_pidfd >= 0)
        close(family->host_pidfd);
    family->host_id = 0;
}

void host_program_end(struct process *process)
{
    if (!family_of(process)->host_id)
        return;
    family_signal_host_program(family_of(process), SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(family_of(process)->host_id, NULL, 0));
    forget_program(family_of(process));
}

/* Parks the thread until the host program ends, or there is a signal to pass on to it. */
static int wait_for_change(struct thread *thread)
{
    wait_on(thread, &process_signals(thread->process)->arrivals);
    wait_on_host(thread, family_of(thread->process)->host_pidfd, POLLIN);
    return wait_park(thread, TIME_NEVER, WAIT_UNINTERRUPTIBLE);
}

int host_program_await(struct thread *thread)
{
    struct process *process = thread->process;
    struct signal_info info;
    while (signal_take(thread, ~SIGNALS_UNBLOCKABLE, &info))
        family_signal_host_program(family_of(process), info.number);

    int status = 0;
    if (waitpid(family_of(process)->host_id, &status, WNOHANG) == 0)
        return wait_for_change(thread);
    forget_program(family_of(process));
    if (WIFSIGNALED(status))
        postmortem_kill(thread, WTERMSIG(status));
    else
        process_finish(process, (struct process_end){ .status = WEXITSTATUS(status) });
    return 0;
}

int host_program_stand_in(struct thread *thread)
{
    struct process *process = thread->process;

    /* Blocked signals stay queued for host_program_await to pass on. The files are now the host program's alone. */
    signal_set_mask(thread, UINT64_MAX);
    descriptors_release(descriptors_of(process));
    posix_process(process)->descriptors = descriptors_create();
    return wait_for_change(thread);
}
