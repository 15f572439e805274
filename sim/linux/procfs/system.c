/* The files that describe the machine, in the formats of proc(5) and Linux 6.12. */
#include "sim/linux/procfs/system.h"

#include <inttypes.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/affinity.h"
#include "sim/linux/procfs/cpuinfo.h"
#include "sim/linux/procfs/format.h"
#include "sim/linux/procfs/ipc.h"
#include "sim/os/base/control.h"
#include "sim/os/base/random.h"
#include "sim/os/pages/vma.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/io/pipe.h"
#include "sim/posix/io/plain.h"
#include "sim/posix/ipc/message_queues.h"
#include "sim/posix/ipc/named_queues.h"
#include "sim/posix/ipc/shared_memory.h"
#include "sim/posix/memory/limits.h"
#include "sim/posix/notify/leases.h"

static void print_self(FILE *out, const struct subject *subject)
{
    fprintf(out, "%d", subject->reader->process->id);
}

static void print_thread_self(FILE *out, const struct subject *subject)
{
    fprintf(out, "%d/task/%d", subject->reader->process->id, subject->reader->id);
}

static int store_commands(const struct subject *subject, const char *bytes, size_t size)
{
    return control_obey(kernel_of(subject->reader), bytes, size);
}

/* All memory is always free, as sysinfo says too. */
static void print_meminfo(FILE *out, const struct subject *subject)
{
    static const char *const whole[] = { "MemTotal:       ", "MemFree:        ", "MemAvailable:   " };
    static const char *const none[] = {
        "Buffers:        ", "Cached:         ", "SwapCached:     ", "Active:         ", "Inactive:       ",
        "SwapTotal:      ", "SwapFree:       ", "Shmem:          ", "Slab:           ", "SReclaimable:   ",
    };
    for (size_t i = 0; i < COUNT(whole); i++)
        procfs_print_size(out, whole[i], memory_installed(subject->reader->process));
    for (size_t i = 0; i < COUNT(none); i++)
        procfs_print_size(out, none[i], 0);
}

/* The processors are said to share the work equally. Gives the nanoseconds that each has been busy. */
static uint64_t busy_time_of_each(const struct kernel *kernel, uint64_t uptime)
{
    return MIN(clock_cycles_to_nanoseconds(kernel, kernel->cycles), uptime) / processor_count(kernel);
}

static void print_stat(FILE *out, const struct subject *subject)
{
    const struct kernel *kernel = kernel_of(subject->reader);
    unsigned count = processor_count(kernel);
    uint64_t uptime = clock_uptime(kernel);
    uint64_t busy = busy_time_of_each(kernel, uptime), idle = uptime - busy;

    /* The total, then each processor. Of the ten times in a line, only the first, user, and the fourth, idle, run. */
    fprintf(out, "cpu  %" PRIu64 " 0 0 %" PRIu64 " 0 0 0 0 0 0\n", count * procfs_ticks(busy),
            count * procfs_ticks(idle));
    for (unsigned i = 0; i < count; i++)
        fprintf(out, "cpu%u %" PRIu64 " 0 0 %" PRIu64 " 0 0 0 0 0 0\n", i, procfs_ticks(busy), procfs_ticks(idle));
    fprintf(out, "intr 0\nctxt 0\nbtime %" PRIu64 "\nprocesses %zu\nprocs_running 1\nprocs_blocked 0\n",
            clock_date(kernel).tv_sec - uptime / NANOSECONDS_PER_SECOND, kernel->ids.count);
}

static void print_uptime(FILE *out, const struct subject *subject)
{
    const struct kernel *kernel = kernel_of(subject->reader);
    uint64_t uptime = clock_uptime(kernel), up = procfs_ticks(uptime);
    uint64_t idle = processor_count(kernel) * procfs_ticks(uptime - busy_time_of_each(kernel, uptime));

    fprintf(out, "%" PRIu64 ".%02" PRIu64 " %" PRIu64 ".%02" PRIu64 "\n", up / CLOCK_TICKS_PER_SECOND,
            up % CLOCK_TICKS_PER_SECOND, idle / CLOCK_TICKS_PER_SECOND, idle % CLOCK_TICKS_PER_SECOND);
}

static void print_load(FILE *out, const struct subject *subject)
{
    const struct kernel *kernel = kernel_of(subject->reader);
    /* Three load averages, the running threads out of all threads, and the last ID given out. */
    fprintf(out, "0.00 0.00 0.00 1/%zu %zu\n", kernel->thread_count, kernel->first_id + kernel->ids.count - 1);
}

static const char *release_of(const struct subject *subject)
{
    const char *chosen = kernel_of(subject->reader)->options->kernel_release;
    return chosen ? chosen : VIRTUAL_RELEASE;
}

static void print_version(FILE *out, const struct subject *subject)
{
    fprintf(out, "Linux version %s (user@" VIRTUAL_HOST ") #1\n", release_of(subject));
}

static void print_release(FILE *out, const struct subject *subject)
{
    fprintf(out, "%s\n", release_of(subject));
}

/* A random UUID. RFC 4122 puts its version, 4, in byte 6, and its variant in byte 8. */
static void print_uuid(FILE *out, const struct subject *subject)
{
    uint8_t bytes[16];

    kernel_random(kernel_of(subject->reader), bytes, sizeof bytes);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    /* Hyphens divide the bytes into groups of 4, 2, 2, 2 and 6. */
    for (size_t i = 0; i < sizeof bytes; i++)
        fprintf(out, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    fputc('\n', out);
}

static void print_aio_events(FILE *out, const struct subject *subject)
{
    fprintf(out, "%zu\n", linux_kernel(kernel_of(subject->reader))->aio_event_count);
}

/* clang-format off */
const struct virtual_file system_files[] = {
    FIXED("/etc/group",                              "root:x:0:\nuser:x:1000:\n"),
    FIXED("/etc/passwd",                             "root:x:0:0::/root:/bin/sh\nuser:x:1000:1000::/:/bin/sh\n"),

    DIRECTORY("/proc"),
    PRINTED("/proc/cpuinfo",                         procfs_print_cpuinfo),
    FIXED("/proc/filesystems",                       "nodev\tsysfs\nnodev\ttmpfs\nnodev\tproc\n"
                                                     "nodev\tdevtmpfs\n\text4\n"),
    PRINTED("/proc/loadavg",                         print_load),
    PRINTED("/proc/meminfo",                         print_meminfo),
    { "/proc/mounts",                                VIRTUAL_LINK, .text = "self/mounts" },
    { "/proc/net",                                   VIRTUAL_LINK, .text = "self/net" },
    { "/proc/self",                                  VIRTUAL_LINK, .print = print_self },
    { CONTROL_PATH,                                  S_IFREG | 0666, .text = CONTROL_WORDS "\n", store_commands },
    PRINTED("/proc/stat",                            print_stat),
    DIRECTORY("/proc/sysvipc"),
    PRINTED("/proc/sysvipc/msg",                     procfs_print_message_queues),
    PRINTED("/proc/sysvipc/sem",                     procfs_print_semaphore_sets),
    PRINTED("/proc/sysvipc/shm",                     procfs_print_segments),
    { "/proc/thread-self",                           VIRTUAL_LINK, .print = print_thread_self },
    PRINTED("/proc/uptime",                          print_uptime),
    PRINTED("/proc/version",                         print_version),
    FIXED("/proc/vmstat",                            "pgpgin 0\npgpgout 0\npswpin 0\npswpout 0\n"),

    DIRECTORY("/proc/sys"),
    DIRECTORY("/proc/sys/fs"),
    LIMIT("/proc/sys/fs/aio-max-nr",                 AIO_MAX_EVENTS),
    PRINTED("/proc/sys/fs/aio-nr",                   print_aio_events),
    DIRECTORY("/proc/sys/fs/inotify"),
    LIMIT("/proc/sys/fs/inotify/max_queued_events",    INOTIFY_MAX_QUEUED_EVENTS),
    LIMIT("/proc/sys/fs/inotify/max_user_instances",   INOTIFY_MAX_INSTANCES),
    LIMIT("/proc/sys/fs/inotify/max_user_watches",     INOTIFY_MAX_WATCHES),
    LIMIT("/proc/sys/fs/lease-break-time",           LEASE_BREAK_SECONDS),
    LIMIT("/proc/sys/fs/pipe-max-size",              PIPE_MAX_CAPACITY),
    DIRECTORY("/proc/sys/fs/mqueue"),
    LIMIT("/proc/sys/fs/mqueue/msg_default",         NAMED_QUEUE_MAX_MESSAGES),
    LIMIT("/proc/sys/fs/mqueue/msg_max",             NAMED_QUEUE_MAX_MESSAGES),
    LIMIT("/proc/sys/fs/mqueue/msgsize_default",     NAMED_QUEUE_MAX_SIZE),
    LIMIT("/proc/sys/fs/mqueue/msgsize_max",         NAMED_QUEUE_MAX_SIZE),
    LIMIT("/proc/sys/fs/mqueue/queues_max",          NAMED_QUEUE_MAX_QUEUES),
    DIRECTORY("/proc/sys/kernel"),
    LIMIT("/proc/sys/kernel/cap_last_cap",           CAP_LAST_CAP),
    FIXED("/proc/sys/kernel/hostname",               VIRTUAL_HOST "\n"),
    LIMIT("/proc/sys/kernel/msgmax",                 MESSAGE_MAX_SIZE),
    LIMIT("/proc/sys/kernel/msgmnb",                 MESSAGE_QUEUE_BYTES),
    LIMIT("/proc/sys/kernel/msgmni",                 MESSAGE_MAX_QUEUES),
    FIXED("/proc/sys/kernel/ngroups_max",            "65536\n"),
    PRINTED("/proc/sys/kernel/osrelease",            print_release),
    FIXED("/proc/sys/kernel/ostype",                 "Linux\n"),
    FIXED("/proc/sys/kernel/perf_event_paranoid",    "1\n"),
    FIXED("/proc/sys/kernel/perf_user_access",       "1\n"),
    FIXED("/proc/sys/kernel/pid_max",                "4194304\n"),
    DIRECTORY("/proc/sys/kernel/random"),
    FIXED("/proc/sys/kernel/random/boot_id",         "00000000-0000-4000-8000-000000000000\n"),
    LIMIT("/proc/sys/kernel/random/entropy_avail",   RANDOM_POOL_BITS),
    LIMIT("/proc/sys/kernel/random/poolsize",        RANDOM_POOL_BITS),
    PRINTED("/proc/sys/kernel/random/uuid",          print_uuid),
    FIXED("/proc/sys/kernel/randomize_va_space",     "0\n"),
    DIRECTORY("/proc/sys/kernel/seccomp"),
    FIXED("/proc/sys/kernel/seccomp/actions_avail",  "kill_process kill_thread trap errno trace log allow\n"),
    PRINTED("/proc/sys/kernel/sem",                  procfs_print_semaphore_limits),
    PRINTED("/proc/sys/kernel/shmall",               procfs_print_shared_memory_limit),
    PRINTED("/proc/sys/kernel/shmmax",               procfs_print_shared_memory_limit),
    LIMIT("/proc/sys/kernel/shmmni",                 SHARED_MEMORY_MAX_SEGMENTS),
    LIMIT("/proc/sys/kernel/threads-max",            MAX_THREADS),
    DIRECTORY("/proc/sys/net"),
    DIRECTORY("/proc/sys/vm"),
    LIMIT("/proc/sys/vm/max_map_count",              VMA_MAX_COUNT),
    LIMIT("/proc/sys/vm/mmap_min_addr",              SPACE_LOWEST_ADDRESS),
    FIXED("/proc/sys/vm/overcommit_memory",          "0\n"),

    DIRECTORY("/sys"),
    DIRECTORY("/sys/class"),
    DIRECTORY("/sys/class/net"),
    DIRECTORY("/sys/bus"),
    DIRECTORY("/sys/bus/event_source"),
    DIRECTORY("/sys/bus/event_source/devices"),
    DIRECTORY("/sys/devices"),
    DIRECTORY("/sys/devices/virtual"),
    DIRECTORY("/sys/devices/virtual/net"),
    DIRECTORY("/sys/devices/system"),
    { NULL },
};
/* clang-format on */
