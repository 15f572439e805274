/* The files below /proc/PID, in the formats of proc(5). A zombie has no thread, memory or descriptors to show. */
#include "sim/linux/procfs/process.h"

#include <inttypes.h>

#include "sim/layer/names.h"
#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/affinity.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/procfs/format.h"
#include "sim/linux/procfs/maps.h"
#include "sim/linux/procfs/pages.h"
#include "sim/linux/procfs/processors.h"
#include "sim/linux/procfs/smaps.h"
#include "sim/linux/security/proc_files.h"
#include "sim/linux/trace/attach.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/base/state.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/memory/limits.h"

static void print_memory(FILE *out, const struct address_space *space, uint64_t start, uint64_t end)
{
    uint64_t size = memory_span(space->memory, start, end - start, MEMORY_READ);
    fwrite(memory_host(space->memory, start, size, MEMORY_READ), 1, size, out);
}

static void print_arguments(FILE *out, const struct subject *subject)
{
    const struct start_record *start = &posix_process(subject->process)->start;
    if (subject->thread)
        print_memory(out, subject->process->space, start->arguments, start->environment);
}

static void print_environment(FILE *out, const struct subject *subject)
{
    const struct start_record *start = &posix_process(subject->process)->start;
    if (subject->thread)
        print_memory(out, subject->process->space, start->environment, start->strings_end);
}

static void print_auxiliary_vector(FILE *out, const struct subject *subject)
{
    const struct start_record *start = &posix_process(subject->process)->start;
    if (subject->thread)
        fwrite(start->auxiliary, 1, start->auxiliary_size, out);
}

static const char *name_of(const struct subject *subject)
{
    return subject->thread ? subject->thread->name : basename(subject->process->executable);
}

static void print_name(FILE *out, const struct subject *subject)
{
    fprintf(out, "%.*s\n", THREAD_NAME_SIZE - 1, name_of(subject));
}

static int store_name(const struct subject *subject, const char *bytes, size_t size)
{
    if (subject->process != subject->reader->process)
        return -EINVAL;
    memset(subject->thread->name, 0, THREAD_NAME_SIZE);
    memcpy(subject->thread->name, bytes, MIN(size, THREAD_NAME_SIZE - 1));
    return 0;
}

static void print_executable(FILE *out, const struct subject *subject)
{
    if (subject->thread)
        fputs(subject->process->executable, out);
}

static void print_directory(FILE *out, const struct subject *subject)
{
    if (subject->thread)
        fputs(context_of(subject->process)->directory->path, out);
}

/* Under `exec`, the host knows the name of a file that was inherited or received. */
static bool print_host_name(FILE *out, const struct file *file)
{
    char name[PATH_MAX];

    if (file->kernel->repeatable || file->path || file_host_fd(file) < 0 || !name_of_descriptor(name, file->host_fd))
        return false;
    fputs(name, out);
    return true;
}

static void print_descriptor(FILE *out, const struct subject *subject)
{
    struct file *file = subject->file;
    struct stat status = { 0 };

    if (print_host_name(out, file))
        return;
    file->operations->stat(file, &status);
    const char *kind = S_ISFIFO(status.st_mode) ? "pipe" : S_ISSOCK(status.st_mode) ? "socket" : "anon_inode";
    /* A regular file on the host that has no path is shown as a memfd. */
    if (file->path || (S_ISREG(status.st_mode) && file_host_fd(file) >= 0))
        fputs(procfs_file_name(file->path), out);
    else
        fprintf(out, "%s:[%ju]", kind, (uintmax_t)status.st_ino);
}

static void print_descriptor_info(FILE *out, const struct subject *subject)
{
    const struct descriptor *descriptor = descriptor_find(subject->process, subject->descriptor);
    struct file *file = descriptor->file;
    int64_t position = file_seek(file, 0, SEEK_CUR);
    int flags = file->flags | (descriptor->closes_on_exec ? O_CLOEXEC : 0);
    struct stat status = { 0 };

    file->operations->stat(file, &status);
    fprintf(out, "pos:\t%" PRId64 "\nflags:\t0%o\nino:\t%ju\n", MAX(position, 0),
            flags_to_guest(subject->process->abi, &open_flags, flags), (uintmax_t)status.st_ino);
    if (file->operations->describe)
        file->operations->describe(file, out);
}

static const char *state_of(const struct subject *subject)
{
    if (!subject->thread)
        return "Z (zombie)";
    if (subject->thread->is_held)
        return "t (tracing stop)";
    if (subject->process->is_stopped)
        return "T (stopped)";
    return subject->thread->state == THREAD_PARKED ? "S (sleeping)" : "R (running)";
}

static pid_t id_of(const struct subject *subject)
{
    return subject->is_task && subject->thread ? subject->thread->id : subject->process->id;
}

static struct memory_use memory_of_subject(const struct subject *subject)
{
    return subject->thread ? memory_use_of(subject->process) : (struct memory_use){ 0 };
}

struct signal_sets {
    uint64_t pending, shared_pending, blocked, ignored, caught;
};

/* The subject's sets of signals, with Linux's numbers. */
static struct signal_sets signals_of(const struct subject *subject)
{
    if (!subject->thread)
        return (struct signal_sets){ 0 };

    const struct process_signals *shared = process_signals(subject->process);
    struct signal_sets sets = {
        .pending = thread_signals(subject->thread)->pending.set,
        .shared_pending = shared->pending.set,
        .blocked = thread_signals(subject->thread)->blocked,
    };
    for (int signal = 1; signal <= SIGNAL_COUNT; signal++) {
        uint64_t handler = shared->actions->of[signal].handler;
        sets.ignored |= handler == SIGNAL_IGNORE ? signal_bit(signal) : 0;
        sets.caught |= handler > SIGNAL_IGNORE ? signal_bit(signal) : 0;
    }
    return (struct signal_sets){
        signal_set_to_guest(sets.pending), signal_set_to_guest(sets.shared_pending), signal_set_to_guest(sets.blocked),
        signal_set_to_guest(sets.ignored), signal_set_to_guest(sets.caught),
    };
}

static void print_status_memory(FILE *out, const struct subject *subject)
{
    struct memory_use use = memory_of_subject(subject);

    procfs_print_size(out, "VmPeak:\t", use.total);
    procfs_print_size(out, "VmSize:\t", use.total);
    procfs_print_size(out, "VmLck:\t", use.locked);
    procfs_print_size(out, "VmHWM:\t", use.peak_resident);
    procfs_print_size(out, "VmRSS:\t", use.resident);
    procfs_print_size(out, "RssAnon:\t", use.resident_as[PAGE_ANONYMOUS]);
    procfs_print_size(out, "RssFile:\t", use.resident_as[PAGE_OF_FILE]);
    procfs_print_size(out, "RssShmem:\t", use.resident_as[PAGE_OF_SHARED_MEMORY]);
    procfs_print_size(out, "VmData:\t", use.data);
    procfs_print_size(out, "VmStk:\t", use.stack);
    procfs_print_size(out, "VmExe:\t", use.code);
    procfs_print_size(out, "VmSwap:\t", 0);
}

static void print_status(FILE *out, const struct subject *subject)
{
    const struct process *process = subject->process;
    struct signal_sets sets = signals_of(subject);

    fputs("Name:\t", out);
    print_name(out, subject);
    if (subject->thread)
        fprintf(out, "Umask:\t%04o\n", context_of(process)->umask);
    fprintf(out, "State:\t%s\nTgid:\t%d\nPid:\t%d\nPPid:\t%d\nTracerPid:\t%d\n", state_of(subject), process->id,
            id_of(subject), process->parent_id, subject->thread ? trace_tracer_id(subject->thread) : 0);
    procfs_print_identity(out, subject);
    if (subject->thread)
        print_status_memory(out, subject);
    fprintf(out, "Threads:\t%zu\n", MAX(process->threads.count, 1));
    fprintf(out, "SigPnd:\t%016" PRIx64 "\nShdPnd:\t%016" PRIx64 "\nSigBlk:\t%016" PRIx64 "\n", sets.pending,
            sets.shared_pending, sets.blocked);
    fprintf(out, "SigIgn:\t%016" PRIx64 "\nSigCgt:\t%016" PRIx64 "\n", sets.ignored, sets.caught);
    procfs_print_privileges(out, subject);
    processors_print_allowed(out, subject);
}

/* The fields of stat that are not always 0, by their numbers in proc(5). */
enum stat_field {
    STAT_PARENT = 4,
    STAT_GROUP,
    STAT_SESSION,
    STAT_TERMINAL_GROUP = 8,
    STAT_MINOR_FAULTS = 10,
    STAT_CHILDREN_MINOR_FAULTS,
    STAT_USER_TIME = 14,
    STAT_SYSTEM_TIME,
    STAT_PRIORITY = 18,
    STAT_NICE,
    STAT_THREADS,
    STAT_SIZE = 23,
    STAT_RESIDENT_PAGES,
    STAT_RESIDENT_LIMIT,
    STAT_STACK_START = 28,
    STAT_PENDING = 31,
    STAT_BLOCKED,
    STAT_IGNORED,
    STAT_CAUGHT,
    STAT_PROCESSOR = 39,
    STAT_HEAP_START = 47,
    STAT_ARGUMENTS_START,
    STAT_ARGUMENTS_END,
    STAT_ENVIRONMENT_START,
    STAT_ENVIRONMENT_END,
    STAT_LAST = 52,
};

static void print_stat(FILE *out, const struct subject *subject)
{
    const struct process *process = subject->process;
    const struct address_space *space = subject->thread ? process->space : &(struct address_space){ 0 };
    const struct start_record *start = subject->thread ? &posix_process(process)->start : &(struct start_record){ 0 };
    struct memory_use use = memory_of_subject(subject);
    struct signal_sets sets = signals_of(subject);
    const struct processor_use *spent = subject->is_task && subject->thread ? &subject->thread->use : &process->use;
    struct split_time time = kernel_time_split(process->kernel, spent);
    const int64_t fields[STAT_LAST + 1] = {
        [STAT_PARENT] = process->parent_id,
        [STAT_GROUP] = family_of(process)->group_id,
        [STAT_SESSION] = family_of(process)->session_id,
        [STAT_TERMINAL_GROUP] = -1, /* No terminal. */
        [STAT_MINOR_FAULTS] = spent->page_faults,
        [STAT_CHILDREN_MINOR_FAULTS] = family_of(process)->children_use.page_faults,
        [STAT_USER_TIME] = procfs_ticks(time.user),
        [STAT_SYSTEM_TIME] = procfs_ticks(time.system),
        [STAT_PRIORITY] = 20 + posix_process(process)->niceness, /* Niceness, moved to the range 0 to 39. */
        [STAT_NICE] = posix_process(process)->niceness,
        [STAT_THREADS] = MAX(process->threads.count, 1),
        [STAT_SIZE] = use.total,
        [STAT_RESIDENT_PAGES] = use.resident / kernel_page_size(process->kernel),
        [STAT_RESIDENT_LIMIT] = limits_of(process)[RLIMIT_RSS].rlim_cur & low_mask(8 * process->guest->arch->word_size),
        [STAT_STACK_START] = space->first_stack_pointer,
        [STAT_PENDING] = sets.pending & INT32_MAX, /* stat's sets show only signals 1 to 31. */
        [STAT_BLOCKED] = sets.blocked & INT32_MAX,
        [STAT_IGNORED] = sets.ignored & INT32_MAX,
        [STAT_CAUGHT] = sets.caught & INT32_MAX,
        [STAT_PROCESSOR] = subject->thread ? affinity_processor_of(subject->thread) : 0,
        [STAT_HEAP_START] = space->heap_start,
        [STAT_ARGUMENTS_START] = start->arguments,
        [STAT_ARGUMENTS_END] = start->environment,
        [STAT_ENVIRONMENT_START] = start->environment,
        [STAT_ENVIRONMENT_END] = start->strings_end,
    };

    fprintf(out, "%d (%.*s) %c", id_of(subject), THREAD_NAME_SIZE - 1, name_of(subject), state_of(subject)[0]);
    for (int i = STAT_PARENT; i <= STAT_LAST; i++)
        fprintf(out, i == STAT_RESIDENT_LIMIT ? " %" PRIu64 : " %" PRId64, fields[i]);
    fputc('\n', out);
}

/* statm: the total, resident, shared, code, library, data and dirty pages. */
static void print_pages(FILE *out, const struct subject *subject)
{
    struct memory_use use = memory_of_subject(subject);
    uint64_t page = kernel_page_size(subject->process->kernel);
    uint64_t shared = use.resident - use.resident_as[PAGE_ANONYMOUS];

    fprintf(out, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " 0 %" PRIu64 " 0\n", use.total / page,
            use.resident / page, shared / page, use.code / page, (use.data + use.stack) / page);
}

static void print_limit(FILE *out, rlim_t limit)
{
    if (limit == RLIM_INFINITY)
        fprintf(out, "%-20s ", "unlimited");
    else
        fprintf(out, "%-20ju ", (uintmax_t)limit);
}

static void print_limits(FILE *out, const struct subject *subject)
{
    /* clang-format off */
    static const struct { const char *name, *unit; } rows[RLIMIT_NLIMITS] = {
        [RLIMIT_CPU]        = { "cpu time",          "seconds" },
        [RLIMIT_FSIZE]      = { "file size",         "bytes" },
        [RLIMIT_DATA]       = { "data size",         "bytes" },
        [RLIMIT_STACK]      = { "stack size",        "bytes" },
        [RLIMIT_CORE]       = { "core file size",    "bytes" },
        [RLIMIT_RSS]        = { "resident set",      "bytes" },
        [RLIMIT_NPROC]      = { "processes",         "processes" },
        [RLIMIT_NOFILE]     = { "open files",        "files" },
        [RLIMIT_MEMLOCK]    = { "locked memory",     "bytes" },
        [RLIMIT_AS]         = { "address space",     "bytes" },
        [RLIMIT_LOCKS]      = { "file locks",        "locks" },
        [RLIMIT_SIGPENDING] = { "pending signals",   "signals" },
        [RLIMIT_MSGQUEUE]   = { "msgqueue size",     "bytes" },
        [RLIMIT_NICE]       = { "nice priority",     "" },
        [RLIMIT_RTPRIO]     = { "realtime priority", "" },
        [RLIMIT_RTTIME]     = { "realtime timeout",  "us" },
    };
    /* clang-format on */

    fprintf(out, "%-25s %-20s %-20s %-10s\n", "Limit", "Soft Limit", "Hard Limit", "Units");
    for (size_t i = 0; i < COUNT(rows); i++) {
        fprintf(out, "Max %-21s ", rows[i].name);
        print_limit(out, limits_of(subject->process)[i].rlim_cur);
        print_limit(out, limits_of(subject->process)[i].rlim_max);
        fprintf(out, "%-10s\n", rows[i].unit);
    }
}

static const struct mount {
    const char *source, *directory, *type;
} usual_mounts[] = {
    { "/dev/root", "/", "ext4" }, { "devtmpfs", "/dev", "devtmpfs" }, { "tmpfs", "/dev/shm", "tmpfs" },
    { "proc", "/proc", "proc" },  { "sysfs", "/sys", "sysfs" },
};

/* The host's mounts are shown under `exec`, unless it has no /proc to tell them. */
static bool print_host_mounts(FILE *out, const struct subject *subject, const char *path)
{
    return !subject->process->kernel->repeatable && procfs_print_host_file(out, path);
}

static void print_mounts(FILE *out, const struct subject *subject)
{
    if (print_host_mounts(out, subject, "/proc/self/mounts"))
        return;
    for (const struct mount *mount = usual_mounts; mount < usual_mounts + COUNT(usual_mounts); mount++)
        fprintf(out, "%s %s %s rw 0 0\n", mount->source, mount->directory, mount->type);
}

/* Each line starts with the mount's ID, its parent's, and its device. */
static void print_mount_details(FILE *out, const struct subject *subject)
{
    if (print_host_mounts(out, subject, "/proc/self/mountinfo"))
        return;
    for (size_t id = 1; id <= COUNT(usual_mounts); id++) {
        const struct mount *mount = &usual_mounts[id - 1];
        fprintf(out, "%zu 1 0:%zu / %s rw - %s %s rw\n", id, id, mount->directory, mount->type, mount->source);
    }
}

const struct virtual_file descriptor_link = { "", VIRTUAL_LINK, .print = print_descriptor };
const struct virtual_file descriptor_info = { "", VIRTUAL_TEXT, .print = print_descriptor_info };

/* clang-format off */
const struct virtual_file process_files[] = {
    { "",         .mode = VIRTUAL_DIRECTORY },
    { "/auxv",    VIRTUAL_TEXT,    .print = print_auxiliary_vector },
    { "/cgroup",  VIRTUAL_TEXT,    .text = "0::/\n" },
    { "/cmdline", VIRTUAL_TEXT,    .print = print_arguments },
    { "/comm",    VIRTUAL_SETTING, .print = print_name, .store = store_name },
    { "/cwd",     VIRTUAL_LINK,    .print = print_directory },
    { "/environ", VIRTUAL_TEXT,    .print = print_environment },
    { "/exe",     VIRTUAL_LINK,    .print = print_executable },
    { "/fd",      .mode = VIRTUAL_DIRECTORY },
    { "/fdinfo",  .mode = VIRTUAL_DIRECTORY },
    { "/limits",  VIRTUAL_TEXT,    .print = print_limits },
    { "/maps",    VIRTUAL_TEXT,    .print = procfs_print_maps },
    { "/mem",     S_IFREG | 0600,  .read_at = procfs_read_memory, .write_at = procfs_write_memory },
    { "/mountinfo", VIRTUAL_TEXT,  .print = print_mount_details },
    { "/mounts",  VIRTUAL_TEXT,    .print = print_mounts },
    { "/net",     .mode = VIRTUAL_DIRECTORY },
    { "/pagemap", S_IFREG | 0400,  .read_at = procfs_read_pagemap },
    { "/root",    VIRTUAL_LINK,    .text = "/" },
    { "/smaps",   VIRTUAL_TEXT,    .print = procfs_print_smaps },
    { "/smaps_rollup", VIRTUAL_TEXT, .print = procfs_print_smaps_rollup },
    { "/stat",    VIRTUAL_TEXT,    .print = print_stat },
    { "/statm",   VIRTUAL_TEXT,    .print = print_pages },
    { "/status",  VIRTUAL_TEXT,    .print = print_status },
    { "/task",    .mode = VIRTUAL_DIRECTORY },
    { NULL },
};
/* clang-format on */
