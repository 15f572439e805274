/* The names of constants, and the forms of a few structures. The constants have the host's values in every ABI. */
#include "sim/linux/strace/meanings.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <linux/aio_abi.h>
#include <linux/futex.h>
#include <linux/openat2.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/files/ioctl.h"
#include "sim/linux/net/option_names.h"
#include "sim/linux/perf/events.h"
#include "sim/linux/process/prctl.h"
#include "sim/linux/strace/text.h"
#include "sim/linux/trace/requests.h"
#include "sim/os/abi/marshal.h"

enum {
    MAX_ITEMS_SHOWN = 32,
    SOCKET_TYPE_MASK = 0xf,
};

/* A name that applies to an argument whose bits in `mask` equal `value`. A list ends with a zeroed constant. */
struct constant {
    const char *name;
    uint32_t value, mask;
};

/* clang-format off */
/* IS names a whole value, IS_IN the value of a field, and HAS a flag. */
#define IS(name)           { #name, name, UINT32_MAX }
#define IS_IN(mask, name)  { #name, name, mask }
#define HAS(name)          { #name, name, name }
#define END                { NULL }

static const struct constant advice[] = {
    IS(MADV_NORMAL), IS(MADV_RANDOM), IS(MADV_SEQUENTIAL), IS(MADV_WILLNEED), IS(MADV_DONTNEED), IS(MADV_FREE),
    IS(MADV_REMOVE), IS(MADV_DONTFORK), IS(MADV_DOFORK), IS(MADV_HUGEPAGE), IS(MADV_NOHUGEPAGE), IS(MADV_DONTDUMP),
    IS(MADV_WIPEONFORK), IS(MADV_KEEPONFORK), IS(MADV_DODUMP), IS(MADV_MERGEABLE), IS(MADV_UNMERGEABLE), IS(MADV_COLD),
    IS(MADV_PAGEOUT), IS(MADV_POPULATE_READ), IS(MADV_POPULATE_WRITE), IS(MADV_DONTNEED_LOCKED), END,
};
static const struct constant protections[] = {
    IS(PROT_NONE), HAS(PROT_READ), HAS(PROT_WRITE), HAS(PROT_EXEC), HAS(PROT_GROWSDOWN), END,
};
static const struct constant remap_flags[] = { HAS(MREMAP_MAYMOVE), HAS(MREMAP_FIXED), HAS(MREMAP_DONTUNMAP), END };
static const struct constant path_flags[] = {
    HAS(AT_SYMLINK_NOFOLLOW), HAS(AT_REMOVEDIR), HAS(AT_SYMLINK_FOLLOW), HAS(AT_NO_AUTOMOUNT), HAS(AT_EMPTY_PATH), END,
};
static const struct constant access_modes[] = { IS(F_OK), HAS(R_OK), HAS(W_OK), HAS(X_OK), END };
static const struct constant origins[] = {
    IS(SEEK_SET), IS(SEEK_CUR), IS(SEEK_END), IS(SEEK_DATA), IS(SEEK_HOLE), END,
};
static const struct constant file_commands[] = {
    IS(F_DUPFD), IS(F_GETFD), IS(F_SETFD), IS(F_GETFL), IS(F_SETFL), IS(F_GETLK), IS(F_SETLK), IS(F_SETLKW),
    IS(F_OFD_GETLK), IS(F_OFD_SETLK), IS(F_OFD_SETLKW), IS(F_DUPFD_CLOEXEC), IS(F_SETPIPE_SZ), IS(F_GETPIPE_SZ),
    IS(F_SETOWN), IS(F_GETOWN), IS(F_SETOWN_EX), IS(F_GETOWN_EX), IS(F_SETSIG), IS(F_GETSIG), IS(F_SETLEASE),
    IS(F_GETLEASE), IS(F_NOTIFY), IS(F_ADD_SEALS), IS(F_GET_SEALS), IS(F_GET_RW_HINT), IS(F_SET_RW_HINT),
    { "F_DUPFD_QUERY", LINUX_F_DUPFD_QUERY, UINT32_MAX }, { "F_CREATED_QUERY", LINUX_F_CREATED_QUERY, UINT32_MAX },
    /* A 64-bit host's headers give the *64 commands the numbers of the plain ones, so Linux's are written out. */
    { "F_GETLK64", 12, UINT32_MAX }, { "F_SETLK64", 13, UINT32_MAX }, { "F_SETLKW64", 14, UINT32_MAX }, END,
};
static const struct constant watch_masks[] = {
    HAS(IN_ACCESS), HAS(IN_MODIFY), HAS(IN_ATTRIB), HAS(IN_CLOSE_WRITE), HAS(IN_CLOSE_NOWRITE), HAS(IN_OPEN),
    HAS(IN_MOVED_FROM), HAS(IN_MOVED_TO), HAS(IN_CREATE), HAS(IN_DELETE), HAS(IN_DELETE_SELF), HAS(IN_MOVE_SELF),
    HAS(IN_ONLYDIR), HAS(IN_DONT_FOLLOW), HAS(IN_EXCL_UNLINK), HAS(IN_MASK_CREATE), HAS(IN_MASK_ADD), HAS(IN_ONESHOT),
    END,
};
static const struct constant resolve_flags[] = {
    HAS(RESOLVE_NO_XDEV), HAS(RESOLVE_NO_MAGICLINKS), HAS(RESOLVE_NO_SYMLINKS), HAS(RESOLVE_BENEATH),
    HAS(RESOLVE_IN_ROOT), HAS(RESOLVE_CACHED), END,
};
static const struct constant aio_commands[] = {
    IS(IOCB_CMD_PREAD), IS(IOCB_CMD_PWRITE), IS(IOCB_CMD_FSYNC), IS(IOCB_CMD_FDSYNC), IS(IOCB_CMD_POLL),
    IS(IOCB_CMD_PREADV), IS(IOCB_CMD_PWRITEV), END,
};
static const struct constant inotify_flags[] = { HAS(IN_NONBLOCK), HAS(IN_CLOEXEC), END };
static const struct constant xattr_flags[] = { HAS(XATTR_CREATE), HAS(XATTR_REPLACE), END };
static const struct constant clocks[] = {
    IS(CLOCK_REALTIME), IS(CLOCK_MONOTONIC), IS(CLOCK_PROCESS_CPUTIME_ID), IS(CLOCK_THREAD_CPUTIME_ID),
    IS(CLOCK_MONOTONIC_RAW), IS(CLOCK_REALTIME_COARSE), IS(CLOCK_MONOTONIC_COARSE), IS(CLOCK_BOOTTIME), END,
};
static const struct constant resources[] = {
    IS(RLIMIT_CPU), IS(RLIMIT_FSIZE), IS(RLIMIT_DATA), IS(RLIMIT_STACK), IS(RLIMIT_CORE), IS(RLIMIT_NPROC),
    IS(RLIMIT_NOFILE), IS(RLIMIT_MEMLOCK), IS(RLIMIT_AS), IS(RLIMIT_SIGPENDING), END,
};
static const struct constant mask_changes[] = { IS(SIG_BLOCK), IS(SIG_UNBLOCK), IS(SIG_SETMASK), END };
static const struct constant futex_operations[] = {
    IS_IN(FUTEX_CMD_MASK, FUTEX_WAIT),        IS_IN(FUTEX_CMD_MASK, FUTEX_WAKE),
    IS_IN(FUTEX_CMD_MASK, FUTEX_REQUEUE),     IS_IN(FUTEX_CMD_MASK, FUTEX_CMP_REQUEUE),
    IS_IN(FUTEX_CMD_MASK, FUTEX_WAKE_OP),     IS_IN(FUTEX_CMD_MASK, FUTEX_LOCK_PI),
    IS_IN(FUTEX_CMD_MASK, FUTEX_UNLOCK_PI),   IS_IN(FUTEX_CMD_MASK, FUTEX_WAIT_BITSET),
    IS_IN(FUTEX_CMD_MASK, FUTEX_WAKE_BITSET), HAS(FUTEX_PRIVATE_FLAG), HAS(FUTEX_CLOCK_REALTIME), END,
};
static const struct constant clone_flags[] = {
    HAS(CLONE_VM), HAS(CLONE_FS), HAS(CLONE_FILES), HAS(CLONE_SIGHAND), HAS(CLONE_PIDFD), HAS(CLONE_VFORK),
    HAS(CLONE_PARENT), HAS(CLONE_THREAD), HAS(CLONE_SYSVSEM), HAS(CLONE_SETTLS), HAS(CLONE_PARENT_SETTID),
    HAS(CLONE_CHILD_CLEARTID), HAS(CLONE_CHILD_SETTID), { "SIGCHLD", LINUX_SIGCHLD, CSIGNAL }, END,
};
static const struct constant unshare_flags[] = {
    HAS(CLONE_FS), HAS(CLONE_FILES), HAS(CLONE_SYSVSEM), HAS(CLONE_NEWNS), HAS(CLONE_NEWCGROUP), HAS(CLONE_NEWUTS),
    HAS(CLONE_NEWIPC), HAS(CLONE_NEWUSER), HAS(CLONE_NEWPID), HAS(CLONE_NEWNET), HAS(CLONE_NEWTIME), END,
};
static const struct constant futex2_flags[] = { HAS(FUTEX_32), HAS(FUTEX_PRIVATE_FLAG), END };
static const struct constant seccomp_operations[] = {
    IS(SECCOMP_SET_MODE_STRICT), IS(SECCOMP_SET_MODE_FILTER), IS(SECCOMP_GET_ACTION_AVAIL), END,
};
static const struct constant seccomp_flags[] = {
    HAS(SECCOMP_FILTER_FLAG_TSYNC), HAS(SECCOMP_FILTER_FLAG_LOG), HAS(SECCOMP_FILTER_FLAG_SPEC_ALLOW),
    HAS(SECCOMP_FILTER_FLAG_NEW_LISTENER), HAS(SECCOMP_FILTER_FLAG_TSYNC_ESRCH), END,
};
/* A command of System V's is in the low byte. */
#define IPC(name)          IS_IN(0xff, name)
#define IPC_COMMANDS       IPC(IPC_RMID), IPC(IPC_SET), IPC(IPC_STAT), IPC(IPC_INFO), { "IPC_64", 0x100, 0x100 }
static const struct constant semaphore_commands[] = {
    IPC(GETPID), IPC(GETVAL), IPC(GETALL), IPC(GETNCNT), IPC(GETZCNT), IPC(SETVAL), IPC(SETALL), IPC(SEM_STAT),
    IPC(SEM_INFO), IPC(SEM_STAT_ANY), IPC_COMMANDS, END,
};
static const struct constant queue_commands[] = { IPC(MSG_STAT), IPC(MSG_INFO), IPC(MSG_STAT_ANY), IPC_COMMANDS, END };
static const struct constant segment_commands[] = {
    IPC(SHM_LOCK), IPC(SHM_UNLOCK), IPC(SHM_STAT), IPC(SHM_INFO), IPC(SHM_STAT_ANY), IPC_COMMANDS, END,
};
static const struct constant queue_flags[] = { HAS(IPC_NOWAIT), HAS(MSG_NOERROR), HAS(MSG_EXCEPT), HAS(MSG_COPY), END };
static const struct constant wait_flags[] = {
    HAS(WNOHANG), HAS(WSTOPPED), HAS(WEXITED), HAS(WCONTINUED), HAS(WNOWAIT), HAS(__WALL), END,
};
static const struct constant epoll_changes[] = { IS(EPOLL_CTL_ADD), IS(EPOLL_CTL_DEL), IS(EPOLL_CTL_MOD), END };
static const struct constant families[] = { IS(AF_UNIX), IS(AF_INET), IS(AF_INET6), IS(AF_NETLINK), END };
static const struct constant message_flags[] = {
    HAS(MSG_OOB), HAS(MSG_PEEK), HAS(MSG_DONTROUTE), HAS(MSG_TRUNC), HAS(MSG_DONTWAIT), HAS(MSG_EOR), HAS(MSG_WAITALL),
    HAS(MSG_ERRQUEUE), HAS(MSG_NOSIGNAL), HAS(MSG_MORE), HAS(MSG_WAITFORONE), HAS(MSG_FASTOPEN), HAS(MSG_CMSG_CLOEXEC),
    END,
};
static const struct constant shutdown_ways[] = { IS(SHUT_RD), IS(SHUT_WR), IS(SHUT_RDWR), END };
static const struct constant socket_types[] = {
    IS_IN(SOCKET_TYPE_MASK, SOCK_STREAM), IS_IN(SOCKET_TYPE_MASK, SOCK_DGRAM), IS_IN(SOCKET_TYPE_MASK, SOCK_RAW),
    IS_IN(SOCKET_TYPE_MASK, SOCK_SEQPACKET), HAS(SOCK_NONBLOCK), HAS(SOCK_CLOEXEC), END,
};
/* clang-format on */

/*
 * Prints the names that apply, joined by |, and then any bits left over. False if none applies and nothing is printed.
 */
static bool print_constants(const struct shown_argument *shown, const struct constant *constants)
{
    uint32_t value = shown->argument->raw, unnamed = value;
    const char *separator = "";

    for (const struct constant *constant = constants; constant->name; constant++) {
        if ((value & constant->mask) == constant->value) {
            fprintf(shown->out, "%s%s", separator, constant->name);
            unnamed &= ~constant->mask;
            separator = "|";
        }
    }
    if (*separator && unnamed != 0)
        fprintf(shown->out, "|%#" PRIx32, unnamed);
    return *separator;
}

static bool print_signal(const struct shown_argument *shown)
{
    const char *name = sigabbrev_np((int)shown->argument->value);
    return name && fprintf(shown->out, "SIG%s", name);
}

static bool print_perf_event(const struct shown_argument *shown)
{
    uint64_t address = shown->argument->raw, type, config;
    if (guest_read_uint(shown->thread, address + offsetof(struct perf_event_attr, type), 4, &type) < 0 ||
        guest_read_uint(shown->thread, address + offsetof(struct perf_event_attr, config), 8, &config) < 0)
        return false;

    const struct event_kind *kind = event_find(shown->thread, type, config);
    if (kind)
        return fprintf(shown->out, "{%s, ...}", kind->file.name);
    return fprintf(shown->out, "{type=%" PRIu64 ", config=%#" PRIx64 ", ...}", type, config);
}

static bool print_ptrace_request(const struct shown_argument *shown)
{
    const char *name = ptrace_request_name(shown->thread, shown->argument->value);
    return name && fputs(name, shown->out) >= 0;
}

static bool print_prctl_option(const struct shown_argument *shown)
{
    const char *name = prctl_option_name((int)shown->argument->value);
    return name && fprintf(shown->out, "%s", name);
}

/* The last argument of semget and the like. */
static bool print_ipc_mode(const struct shown_argument *shown)
{
    uint32_t mode = shown->argument->raw;
    return fprintf(shown->out, "%s%s%#" PRIo32, mode & IPC_CREAT ? "IPC_CREAT|" : "",
                   mode & IPC_EXCL ? "IPC_EXCL|" : "", mode & ~(IPC_CREAT | IPC_EXCL));
}

/* An array of struct sembuf, whose length is the next argument. */
static bool print_semaphore_operations(const struct shown_argument *shown)
{
    const struct argument *array = shown->argument;
    struct sembuf operation;

    fputc('[', shown->out);
    for (int64_t i = 0; i < MIN(array[1].value, MAX_ITEMS_SHOWN); i++) {
        if (guest_read_struct(shown->thread, array->raw + i * sizeof operation, array->layout, &operation) < 0)
            break;
        fprintf(shown->out, "%s{%u, %+d%s%s}", i > 0 ? ", " : "", operation.sem_num, operation.sem_op,
                operation.sem_flg & SEM_UNDO ? ", SEM_UNDO" : "", operation.sem_flg & IPC_NOWAIT ? ", IPC_NOWAIT" : "");
    }
    fputs(array[1].value > MAX_ITEMS_SHOWN ? ", ...]" : "]", shown->out);
    return true;
}

/* A System V message: its type, and `size` bytes of its text. */
static bool print_typed_message(const struct shown_argument *shown, int64_t size)
{
    uint64_t address = shown->argument->raw, type;
    if (size < 0 || guest_read_word(shown->thread, address, &type) < 0)
        return false;

    fprintf(shown->out, "{%" PRIu64 ", ", type);
    strace_print_bytes(shown->out, shown->thread, address + word_size_of(shown->thread), size);
    return fprintf(shown->out, "}");
}

static bool print_typed_sent(const struct shown_argument *shown)
{
    return print_typed_message(shown, shown->argument[1].value);
}

static bool print_typed_received(const struct shown_argument *shown)
{
    return print_typed_message(shown, shown->result);
}

static bool print_sent(const struct shown_argument *shown)
{
    return strace_print_bytes(shown->out, shown->thread, shown->argument->raw, shown->argument[1].raw);
}

static bool print_received(const struct shown_argument *shown)
{
    return shown->result >= 0 && strace_print_bytes(shown->out, shown->thread, shown->argument->raw, shown->result);
}

static bool print_strings(const struct shown_argument *shown)
{
    uint64_t address = shown->argument->raw, string;
    if (guest_read_word(shown->thread, address, &string) < 0)
        return false;

    fputc('[', shown->out);
    for (unsigned i = 0; string != 0 && i < MAX_ITEMS_SHOWN; i++) {
        fputs(i > 0 ? ", " : "", shown->out);
        if (!strace_print_string(shown->out, shown->thread, string))
            fprintf(shown->out, "%#" PRIx64, string);
        guest_read_word(shown->thread, address += word_size_of(shown->thread), &string);
    }
    fputs(string != 0 ? ", ...]" : "]", shown->out);
    return true;
}

/* An array of struct iovec, with as many bytes as the call moved. */
static bool print_vectors(const struct shown_argument *shown)
{
    uint64_t word = word_size_of(shown->thread), left = shown->result;
    if (shown->result < 0)
        return false;

    fputc('[', shown->out);
    for (int64_t i = 0; i < MIN(shown->argument[1].value, MAX_ITEMS_SHOWN); i++) {
        uint64_t vector = shown->argument->raw + i * 2 * word, base, size;
        guest_read_word(shown->thread, vector, &base);
        guest_read_word(shown->thread, vector + word, &size);
        fputs(i > 0 ? ", " : "", shown->out);
        strace_print_bytes(shown->out, shown->thread, base, MIN(size, left));
        left -= MIN(size, left);
    }
    fputs(shown->argument[1].value > MAX_ITEMS_SHOWN ? ", ...]" : "]", shown->out);
    return true;
}

/* As print_constants, for a member of a structure. One with no name is shown as a number. */
static void print_member(FILE *out, uint64_t value, const struct constant *constants)
{
    if (!print_constants(&(struct shown_argument){ .out = out, .argument = &(struct argument){ .raw = value } },
                         constants))
        fprintf(out, "%#" PRIx64, value);
}

static bool print_ioctl(const struct shown_argument *shown)
{
    const char *name = ioctl_name(shown->thread->process->abi, shown->argument->raw);
    return name && fprintf(shown->out, "%s", name);
}

static bool print_open_how(const struct shown_argument *shown)
{
    struct open_how how = { 0 };
    if (guest_read_struct(shown->thread, shown->argument->raw, shown->argument->layout, &how) < 0)
        return false;

    fputs("{flags=", shown->out);
    strace_print_flags(shown->out, shown->thread->process->abi, &open_flags, how.flags);
    fprintf(shown->out, ", mode=%#" PRIo64 ", resolve=", (uint64_t)how.mode);
    print_member(shown->out, how.resolve, resolve_flags);
    fputc('}', shown->out);
    return true;
}

/* io_submit's array of pointers to requests, which follows their count. */
static bool print_iocbs(const struct shown_argument *shown)
{
    const struct argument *count = shown->argument - 1;

    fputc('[', shown->out);
    for (int64_t i = 0; i < MIN(count->value, MAX_ITEMS_SHOWN); i++) {
        struct iocb block = { 0 };
        uint64_t address = 0;
        guest_read_word(shown->thread, shown->argument->raw + i * word_size_of(shown->thread), &address);
        fputs(i > 0 ? ", " : "", shown->out);
        if (guest_read_struct(shown->thread, address, shown->argument->layout, &block) < 0) {
            fprintf(shown->out, "%#" PRIx64, address);
            continue;
        }
        fputc('{', shown->out);
        print_member(shown->out, block.aio_lio_opcode, aio_commands);
        fprintf(shown->out, ", aio_fildes=%" PRIu32 ", aio_nbytes=%" PRIu64 ", aio_offset=%" PRId64 "}",
                block.aio_fildes, (uint64_t)block.aio_nbytes, (int64_t)block.aio_offset);
    }
    fputs(count->value > MAX_ITEMS_SHOWN ? ", ...]" : "]", shown->out);
    return true;
}

static bool print_descriptor_pair(const struct shown_argument *shown)
{
    uint64_t first, second;
    return shown->result == 0 && guest_read_uint(shown->thread, shown->argument->raw, sizeof(int), &first) == 0 &&
           guest_read_uint(shown->thread, shown->argument->raw + sizeof(int), sizeof(int), &second) == 0 &&
           fprintf(shown->out, "[%" PRIu64 ", %" PRIu64 "]", first, second);
}

static bool print_wait_status(const struct shown_argument *shown)
{
    uint64_t status;
    if (shown->result <= 0 || guest_read_uint(shown->thread, shown->argument->raw, sizeof(int), &status) < 0)
        return false;
    if (WIFEXITED(status))
        return fprintf(shown->out, "[exited with %d]", (int)WEXITSTATUS(status));
    if (WIFSTOPPED(status))
        return fprintf(shown->out, "[stopped with %#x]", (unsigned)(status >> 8));
    return WIFSIGNALED(status) && fprintf(shown->out, "[killed by signal %d]", (int)WTERMSIG(status));
}

/*
 * Only the family is in the guest's byte order. The port and the address are in network order, so they can be read
 * through the host's structures.
 */
static bool print_socket_address(const struct shown_argument *shown)
{
    uint64_t address = shown->argument->raw, family;
    struct sockaddr_in6 wide;
    struct sockaddr_in narrow;
    char host[INET6_ADDRSTRLEN];

    guest_read_uint(shown->thread, address, sizeof(sa_family_t), &family);
    if (family == AF_INET && guest_read(shown->thread, address, &narrow, sizeof narrow) == 0)
        return fprintf(shown->out, "%s:%d", inet_ntop(AF_INET, &narrow.sin_addr, host, sizeof host),
                       ntohs(narrow.sin_port));
    if (family == AF_INET6 && guest_read(shown->thread, address, &wide, sizeof wide) == 0)
        return fprintf(shown->out, "[%s]:%d", inet_ntop(AF_INET6, &wide.sin6_addr, host, sizeof host),
                       ntohs(wide.sin6_port));
    return family == AF_UNIX && strace_print_string(shown->out, shown->thread, address + sizeof(sa_family_t));
}

/* An address that the call gives. The next argument points to its size, which is 0 if there is none. */
static bool print_returned_address(const struct shown_argument *shown)
{
    uint64_t size;
    return shown->result >= 0 && guest_read_uint(shown->thread, shown->argument[1].raw, sizeof(int), &size) == 0 &&
           size > sizeof(sa_family_t) && print_socket_address(shown);
}

static bool print_option_level(const struct shown_argument *shown)
{
    const char *name = socket_level_name((int)shown->argument->value);
    return name && fprintf(shown->out, "%s", name);
}

static bool print_option_name(const struct shown_argument *shown)
{
    const struct argument *level = shown->argument - 1;
    const char *name = socket_option_name(shown->thread->process->abi, (int)level->value, shown->argument->value);
    return name && fprintf(shown->out, "%s", name);
}

const struct meaning strace_meanings[] = {
    /* clang-format off */
    { CALL__llseek,                "whence",    .constants = origins },
    { CALL_accept,                 "addr",      .print = print_returned_address },
    { CALL_accept4,                "addr",      .print = print_returned_address },
    { CALL_accept4,                "flags",     .constants = socket_types },
    { CALL_access,                 "mode",      .constants = access_modes },
    { CALL_bind,                   "addr",      .print = print_socket_address },
    { CALL_clock_gettime,          "clockid",   .constants = clocks },
    { CALL_clock_gettime64,        "clockid",   .constants = clocks },
    { CALL_clock_nanosleep,        "clockid",   .constants = clocks },
    { CALL_clock_nanosleep_time64, "clockid",   .constants = clocks },
    { CALL_clone,                  "flags",     .constants = clone_flags },
    { CALL_connect,                "addr",      .print = print_socket_address },
    { CALL_epoll_ctl,              "op",        .constants = epoll_changes },
    { CALL_execve,                 "argv",      .print = print_strings },
    { CALL_execveat,               "argv",      .print = print_strings },
    { CALL_faccessat,              "mode",      .constants = access_modes },
    { CALL_faccessat2,             "mode",      .constants = access_modes },
    { CALL_fchmodat2,              "flags",     .constants = path_flags },
    { CALL_fcntl,                  "cmd",       .constants = file_commands },
    { CALL_fcntl64,                "cmd",       .constants = file_commands },
    { CALL_file_getattr,           "at_flags",  .constants = path_flags },
    { CALL_file_setattr,           "at_flags",  .constants = path_flags },
    { CALL_fsetxattr,              "flags",     .constants = xattr_flags },
    { CALL_fstatat64,              "flags",     .constants = path_flags },
    { CALL_futex,                  "futex_op",  .constants = futex_operations },
    { CALL_futex_time64,           "futex_op",  .constants = futex_operations },
    { CALL_futex_wait,             "flags",     .constants = futex2_flags },
    { CALL_futex_wake,             "flags",     .constants = futex2_flags },
    { CALL_getpeername,            "addr",      .print = print_returned_address },
    { CALL_getrlimit,              "resource",  .constants = resources },
    { CALL_getsockname,            "addr",      .print = print_returned_address },
    { CALL_getsockopt,             "level",     .print = print_option_level },
    { CALL_getsockopt,             "optname",   .print = print_option_name },
    { CALL_getxattrat,             "at_flags",  .constants = path_flags },
    { CALL_inotify_add_watch,      "mask",      .constants = watch_masks },
    { CALL_inotify_init1,          "flags",     .constants = inotify_flags },
    { CALL_io_submit,              "iocbpp",    .print = print_iocbs },
    { CALL_ioctl,                  "request",   .print = print_ioctl },
    { CALL_kill,                   "sig",       .print = print_signal },
    { CALL_linkat,                 "flags",     .constants = path_flags },
    { CALL_listxattrat,            "at_flags",  .constants = path_flags },
    { CALL_lseek,                  "whence",    .constants = origins },
    { CALL_lsetxattr,              "flags",     .constants = xattr_flags },
    { CALL_madvise,                "advice",    .constants = advice },
    { CALL_process_madvise,        "advice",    .constants = advice },
    { CALL_mmap,                   "prot",      .constants = protections },
    { CALL_mmap2,                  "prot",      .constants = protections },
    { CALL_mprotect,               "prot",      .constants = protections },
    { CALL_mq_timedreceive,        "msg_ptr",   .print = print_received },
    { CALL_mq_timedreceive_time64, "msg_ptr",   .print = print_received },
    { CALL_mq_timedsend,           "msg_ptr",   .print = print_sent },
    { CALL_mq_timedsend_time64,    "msg_ptr",   .print = print_sent },
    { CALL_mremap,                 "flags",     .constants = remap_flags },
    { CALL_msgctl,                 "cmd",       .constants = queue_commands },
    { CALL_msgget,                 "msgflg",    .print = print_ipc_mode },
    { CALL_msgrcv,                 "msgp",      .print = print_typed_received },
    { CALL_msgrcv,                 "msgflg",    .constants = queue_flags },
    { CALL_msgsnd,                 "msgp",      .print = print_typed_sent },
    { CALL_msgsnd,                 "msgflg",    .constants = queue_flags },
    { CALL_newfstatat,             "flags",     .constants = path_flags },
    { CALL_perf_event_open,        "attr",      .print = print_perf_event },
    { CALL_openat2,                "how",       .print = print_open_how },
    { CALL_pipe,                   "pipefd",    .print = print_descriptor_pair },
    { CALL_pipe2,                  "pipefd",    .print = print_descriptor_pair },
    { CALL_prctl,                  "option",    .print = print_prctl_option },
    { CALL_preadv,                 "iov",       .print = print_vectors },
    { CALL_prlimit64,              "resource",  .constants = resources },
    { CALL_ptrace,                 "op",        .print = print_ptrace_request },
    { CALL_pwritev,                "iov",       .print = print_vectors },
    { CALL_readv,                  "iov",       .print = print_vectors },
    { CALL_recv,                   "flags",     .constants = message_flags },
    { CALL_recvfrom,               "flags",     .constants = message_flags },
    { CALL_recvfrom,               "src_addr",  .print = print_returned_address },
    { CALL_recvmmsg,               "flags",     .constants = message_flags },
    { CALL_recvmsg,                "flags",     .constants = message_flags },
    { CALL_removexattrat,          "at_flags",  .constants = path_flags },
    { CALL_rt_sigaction,           "signum",    .print = print_signal },
    { CALL_rt_sigprocmask,         "how",       .constants = mask_changes },
    { CALL_seccomp,                "operation", .constants = seccomp_operations },
    { CALL_seccomp,                "flags",     .constants = seccomp_flags },
    { CALL_semctl,                 "cmd",       .constants = semaphore_commands },
    { CALL_semget,                 "semflg",    .print = print_ipc_mode },
    { CALL_semop,                  "sops",      .print = print_semaphore_operations },
    { CALL_semtimedop,             "sops",      .print = print_semaphore_operations },
    { CALL_semtimedop_time64,      "sops",      .print = print_semaphore_operations },
    { CALL_send,                   "flags",     .constants = message_flags },
    { CALL_sendmmsg,               "flags",     .constants = message_flags },
    { CALL_sendmsg,                "flags",     .constants = message_flags },
    { CALL_sendto,                 "dest_addr", .print = print_socket_address },
    { CALL_sendto,                 "flags",     .constants = message_flags },
    { CALL_setrlimit,              "resource",  .constants = resources },
    { CALL_setsockopt,             "level",     .print = print_option_level },
    { CALL_setsockopt,             "optname",   .print = print_option_name },
    { CALL_setxattr,               "flags",     .constants = xattr_flags },
    { CALL_setxattrat,             "at_flags",  .constants = path_flags },
    { CALL_shmctl,                 "cmd",       .constants = segment_commands },
    { CALL_shmget,                 "shmflg",    .print = print_ipc_mode },
    { CALL_shutdown,               "how",       .constants = shutdown_ways },
    { CALL_socket,                 "domain",    .constants = families },
    { CALL_socket,                 "type",      .constants = socket_types },
    { CALL_socketpair,             "domain",    .constants = families },
    { CALL_socketpair,             "type",      .constants = socket_types },
    { CALL_socketpair,             "sv",        .print = print_descriptor_pair },
    { CALL_statx,                  "flags",     .constants = path_flags },
    { CALL_tgkill,                 "sig",       .print = print_signal },
    { CALL_timer_create,           "clockid",   .constants = clocks },
    { CALL_timerfd_create,         "clockid",   .constants = clocks },
    { CALL_tkill,                  "sig",       .print = print_signal },
    { CALL_ugetrlimit,             "resource",  .constants = resources },
    { CALL_unlinkat,               "flags",     .constants = path_flags },
    { CALL_unshare,                "flags",     .constants = unshare_flags },
    { CALL_wait4,                  "wstatus",   .print = print_wait_status },
    { CALL_wait4,                  "options",   .constants = wait_flags },
    { CALL_waitid,                 "options",   .constants = wait_flags },
    { CALL_writev,                 "iov",       .print = print_vectors },
    { .parameter = NULL },
    /* clang-format on */
};

bool strace_print_meaning(enum syscall_name name, const char *parameter, const struct shown_argument *shown)
{
    for (const struct meaning *meaning = strace_meanings; meaning->parameter; meaning++)
        if (meaning->name == name && strcmp(meaning->parameter, parameter) == 0)
            return meaning->print ? meaning->print(shown) : print_constants(shown, meaning->constants);
    return false;
}
