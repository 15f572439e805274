/* System calls that make, name, connect and set up sockets. */
#include <linux/net.h>
#include <netinet/tcp.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/errors.h"
#include "sim/linux/net/families.h"
#include "sim/linux/net/option_names.h"
#include "sim/linux/net/translate.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/posix/call/arrays.h"
#include "sim/posix/file/descriptors.h"

enum {
    TYPE_MASK = 0xf,
    CREATION_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC,
    MAX_OPTION_SIZE = sizeof(struct tcp_info), /* The largest value among the options that we know. */
};

/* The socket operations of the call's first argument, or null if that file is no socket. */
static const struct socket_operations *socket_of(const struct argument *arg)
{
    return arg[0].file->operations->socket;
}

static int64_t sys_socket(struct thread *thread, const struct argument *arg)
{
    int type = (int)arg[1].value & TYPE_MASK, flags = (int)arg[1].value & ~TYPE_MASK;
    struct file *file;

    if (flags & ~CREATION_FLAGS)
        return -EINVAL;

    int error = socket_create(thread, (int)arg[0].value, type, (int)arg[2].value, &file);
    if (error != 0)
        return error;
    file->flags |= flags & SOCK_NONBLOCK;
    return descriptor_add(thread->process, file, 0, flags & SOCK_CLOEXEC);
}

static int64_t sys_socketpair(struct thread *thread, const struct argument *arg)
{
    int type = (int)arg[1].value & TYPE_MASK, flags = (int)arg[1].value & ~TYPE_MASK;
    struct file *files[2];

    if (flags & ~CREATION_FLAGS)
        return -EINVAL;

    int error = socket_create_pair(thread, (int)arg[0].value, type, (int)arg[2].value, files);
    if (error != 0)
        return error;
    files[0]->flags |= flags & SOCK_NONBLOCK;
    files[1]->flags |= flags & SOCK_NONBLOCK;
    return descriptor_add_pair(thread, files[0], files[1], flags & SOCK_CLOEXEC, arg[3].value);
}

static int64_t sys_bind(struct thread *thread, const struct argument *arg)
{
    struct socket_address address;
    int error = socket_of(arg) ? translate_read_address(thread, arg[1].value, arg[2].value, &address) : -ENOTSOCK;
    return error < 0 ? error : socket_of(arg)->bind(thread, arg[0].file, &address);
}

static int64_t sys_connect(struct thread *thread, const struct argument *arg)
{
    struct socket_address address;
    int error = socket_of(arg) ? translate_read_address(thread, arg[1].value, arg[2].value, &address) : -ENOTSOCK;
    return error < 0 ? error : socket_of(arg)->connect(thread, arg[0].file, &address);
}

static int64_t sys_listen(struct thread *thread, const struct argument *arg)
{
    return socket_of(arg) ? socket_of(arg)->listen(thread, arg[0].file, (int)arg[1].value) : -ENOTSOCK;
}

static int64_t sys_shutdown(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    return socket_of(arg) ? socket_of(arg)->shutdown(arg[0].file, (int)arg[1].value) : -ENOTSOCK;
}

static int64_t sys_accept(struct thread *thread, const struct argument *arg)
{
    struct file *accepted;
    if (arg[3].value & ~CREATION_FLAGS)
        return -EINVAL;

    int error = socket_of(arg) ? socket_of(arg)->accept(thread, arg[0].file, &accepted) : -ENOTSOCK;
    if (error != 0)
        return error == -EAGAIN ? file_wait(thread, arg[0].file, POLLIN) : error;

    accepted->flags |= (int)arg[3].value & SOCK_NONBLOCK;
    if (arg[1].value) {
        struct socket_address peer = { 0 };
        accepted->operations->socket->name(accepted, true, &peer);
        error = translate_write_address(thread, arg[1].value, arg[2].value, &peer);
    }
    if (error == 0)
        return descriptor_add(thread->process, accepted, 0, arg[3].value & SOCK_CLOEXEC);
    file_release(accepted);
    return error;
}

/* Serves getsockname and getpeername. */
static int64_t sys_getname(struct thread *thread, const struct argument *arg)
{
    struct socket_address address = { 0 };
    int error = socket_of(arg) ? socket_of(arg)->name(arg[0].file, arg[3].value, &address) : -ENOTSOCK;
    return error < 0 ? error : translate_write_address(thread, arg[1].value, arg[2].value, &address);
}

/*
 * Where the file keeps the timeout that the option sets, or null for any other option. sim does the waiting, even on a
 * host's socket, so timeouts are never passed to the host.
 */
static uint64_t *timeout_of(struct file *file, const struct socket_option *option)
{
    if (option->form != FORM_TIME && option->form != FORM_TIME64)
        return NULL;
    return option->name.host == SO_RCVTIMEO ? &file->receive_timeout : &file->send_timeout;
}

static int set_timeout(const struct thread *thread, const uint8_t *value, size_t size, unsigned member_size,
                       uint64_t *timeout)
{
    bool big_endian = thread->process->guest->big_endian;
    int64_t seconds = sign_extend(read_uint(value, member_size, big_endian), 8 * member_size);
    uint64_t microseconds = read_uint(value + member_size, member_size, big_endian);
    if (size < 2 * member_size)
        return -EINVAL;
    if (microseconds >= NANOSECONDS_PER_SECOND / NANOSECONDS_PER_MICROSECOND)
        return -EDOM;

    struct timespec time = { seconds, (long)microseconds * NANOSECONDS_PER_MICROSECOND };
    /* As on Linux, a negative timeout expires at once. It becomes a nanosecond, since 0 means no timeout. */
    return timespec_to_nanoseconds(seconds < 0 ? &(struct timespec){ .tv_nsec = 1 } : &time, timeout);
}

static socklen_t get_timeout(const struct thread *thread, uint8_t *value, unsigned member_size, uint64_t timeout)
{
    struct timespec time = timespec_from_nanoseconds(timeout == TIME_NEVER ? 0 : timeout);
    write_uint(value, member_size, thread->process->guest->big_endian, time.tv_sec);
    write_uint(value + member_size, member_size, thread->process->guest->big_endian,
               time.tv_nsec / NANOSECONDS_PER_MICROSECOND);
    return 2 * member_size;
}

static int find_option(struct thread *thread, const struct argument *arg, const struct socket_option **option)
{
    *option = translate_find_option(thread->process->abi, (int)arg[1].value, arg[2].value);
    if (!socket_of(arg))
        return -ENOTSOCK;
    if (*option)
        return 0;

    const char *name = socket_option_name(thread->process->abi, (int)arg[1].value, arg[2].value);
    if (name)
        kernel_warn(kernel_of(thread), "socket option %s is not implemented; the program gets ENOPROTOOPT", name);
    else
        kernel_warn(kernel_of(thread), "socket option %d of level %d is not implemented; the program gets ENOPROTOOPT",
                    (int)arg[2].value, (int)arg[1].value);
    return -ENOPROTOOPT;
}

static int64_t sys_setsockopt(struct thread *thread, const struct argument *arg)
{
    const struct socket_option *option;
    uint8_t value[MAX_OPTION_SIZE] = { 0 };
    size_t size = MIN((uint64_t)arg[4].value, sizeof value);
    int error = arg[4].value < 0 ? -EINVAL : find_option(thread, arg, &option);
    if (error == 0)
        error = guest_read(thread, arg[3].value, value, size);
    if (error != 0)
        return error;

    uint64_t *timeout = timeout_of(arg[0].file, option);
    if (timeout)
        return set_timeout(thread, value, size, translate_time_member_size(thread, option->form), timeout);
    translate_value(thread, option->form, value, size);
    return socket_of(arg)->set_option(arg[0].file, option->level, (int)option->name.host, value, size);
}

/* Takes the value of SO_ERROR, in the host's byte order. */
static void translate_error(uint8_t *value)
{
    int error;

    memcpy(&error, value, sizeof error);
    error = error_to_guest(error);
    memcpy(value, &error, sizeof error);
}

/* Whether the level is none of the socket's, in a family for which getsockopt then gives EOPNOTSUPP. */
static bool is_foreign_level(struct file *file, int level)
{
    if (level == SOL_SOCKET || !file->operations->socket)
        return false;

    int domain = socket_option_of(file, SO_DOMAIN);
    return domain == AF_UNIX ||
           (domain == AF_INET && level != IPPROTO_IP && level != socket_option_of(file, SO_PROTOCOL));
}

static int64_t sys_getsockopt(struct thread *thread, const struct argument *arg)
{
    const struct socket_option *option;
    uint8_t value[MAX_OPTION_SIZE] = { 0 };
    int room = 0,
        error = is_foreign_level(arg[0].file, (int)arg[1].value) ? -EOPNOTSUPP : find_option(thread, arg, &option);
    if (error == 0)
        error = guest_read_struct(thread, arg[4].value, &int_layout, &room);
    if (error != 0 || room < 0)
        return error != 0 ? error : -EINVAL;

    const uint64_t *timeout = timeout_of(arg[0].file, option);
    socklen_t size = MIN((size_t)room, sizeof value);
    if (timeout) {
        socklen_t whole = get_timeout(thread, value, translate_time_member_size(thread, option->form), *timeout);
        size = MIN(size, whole);
    } else {
        error = socket_of(arg)->get_option(arg[0].file, option->level, (int)option->name.host, value, &size);
        if (option->level == SOL_SOCKET && option->name.host == SO_ERROR)
            translate_error(value);
        translate_value(thread, option->form, value, size);
    }
    if (error == 0)
        error = guest_write(thread, arg[3].value, value, size);
    return error < 0 ? error : guest_write_uint(thread, arg[4].value, sizeof room, size);
}

/* On PowerPC and in ARM's old ABI, this one call can make any socket call, whose arguments are then in memory. */
static int64_t sys_socketcall(struct thread *thread, const struct argument *arg)
{
    /* clang-format off */
    static const struct { enum syscall_name name; unsigned argument_count; } calls[] = {
        [SYS_SOCKET]      = { CALL_socket,      3 },
        [SYS_BIND]        = { CALL_bind,        3 },
        [SYS_CONNECT]     = { CALL_connect,     3 },
        [SYS_LISTEN]      = { CALL_listen,      2 },
        [SYS_ACCEPT]      = { CALL_accept,      3 },
        [SYS_GETSOCKNAME] = { CALL_getsockname, 3 },
        [SYS_GETPEERNAME] = { CALL_getpeername, 3 },
        [SYS_SOCKETPAIR]  = { CALL_socketpair,  4 },
        [SYS_SEND]        = { CALL_send,        4 },
        [SYS_RECV]        = { CALL_recv,        4 },
        [SYS_SENDTO]      = { CALL_sendto,      6 },
        [SYS_RECVFROM]    = { CALL_recvfrom,    6 },
        [SYS_SHUTDOWN]    = { CALL_shutdown,    2 },
        [SYS_SETSOCKOPT]  = { CALL_setsockopt,  5 },
        [SYS_GETSOCKOPT]  = { CALL_getsockopt,  5 },
        [SYS_SENDMSG]     = { CALL_sendmsg,     3 },
        [SYS_RECVMSG]     = { CALL_recvmsg,     3 },
        [SYS_ACCEPT4]     = { CALL_accept4,     4 },
        [SYS_RECVMMSG]    = { CALL_recvmmsg,    5 },
        [SYS_SENDMMSG]    = { CALL_sendmmsg,    4 },
    };
    /* clang-format on */
    uint64_t index = arg[0].value, words[CALL_MAX_PARAMETERS] = { 0 };
    if (index == 0 || index >= COUNT(calls))
        return -EINVAL;
    for (unsigned i = 0; i < calls[index].argument_count; i++)
        if (guest_read_word(thread, arg[1].value + i * word_size_of(thread), &words[i]) < 0)
            return -EFAULT;
    return syscall_redirect(thread, calls[index].name, words);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(socket,      sys_socket,     INT(domain), HEX(type), INT(protocol)),
    SYSCALL(socketpair,  sys_socketpair, INT(domain), HEX(type), INT(protocol), POINTER(sv)),
    SYSCALL(bind,        sys_bind,       FD(sockfd), POINTER(addr), INT(addrlen)),
    SYSCALL(connect,     sys_connect,    FD(sockfd), POINTER(addr), INT(addrlen)),
    SYSCALL(listen,      sys_listen,     FD(sockfd), INT(backlog)),
    SYSCALL(shutdown,    sys_shutdown,   FD(sockfd), INT(how)),
    SYSCALL(accept,      sys_accept,     FD(sockfd), POINTER(addr), POINTER(addrlen), IMPLIED(flags, 0)),
    SYSCALL(accept4,     sys_accept,     FD(sockfd), POINTER(addr), POINTER(addrlen), HEX(flags)),
    SYSCALL(getsockname, sys_getname,    FD(sockfd), POINTER(addr), POINTER(addrlen), IMPLIED(is_peer, false)),
    SYSCALL(getpeername, sys_getname,    FD(sockfd), POINTER(addr), POINTER(addrlen), IMPLIED(is_peer, true)),
    SYSCALL(setsockopt,  sys_setsockopt, FD(sockfd), INT(level), INT(optname), POINTER(optval), INT(optlen)),
    SYSCALL(getsockopt,  sys_getsockopt, FD(sockfd), INT(level), INT(optname), POINTER(optval), POINTER(optlen)),
    SYSCALL(socketcall,  sys_socketcall, INT(call), POINTER(args)),
};
/* clang-format on */

const struct syscall_table socket_calls = { ROWS(rows) };
