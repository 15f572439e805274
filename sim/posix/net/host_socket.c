/* Passes each operation to the host's socket, without ever blocking. */
#include "sim/posix/net/host_socket.h"

#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/net/unix_address.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/tty/terminal.h"

/*
 * An address that the host can use. A path too long for sun_path is cut to its last name, and sim changes to that
 * name's directory until leave_address.
 */
struct host_address {
    struct socket_address address;
    struct path path;  /* If it has one. */
    int own_directory; /* To go back to, or -1. */
};

/* Translates a guest's address. `flags` are path_resolve's. Call leave_address afterwards, even if this fails. */
static int enter_address(struct thread *thread, const struct socket_address *guest, int flags,
                         struct host_address *host)
{
    host->address = *guest;
    host->own_directory = -1;
    if (!unix_address_is_path(guest))
        return 0;

    int error = unix_address_resolve(thread, guest, flags, &host->path);
    if (error == 0 && (flags & AT_SYMLINK_NOFOLLOW) && !host->path.exists) /* It is about to be bound. */
        error = layered_prepare(kernel_of(thread), &host->path, LAYER_CREATE);
    if (error < 0)
        return error;

    struct sockaddr_un *local = &host->address.local;
    char *name = host->path.host, *slash = strrchr(name, '/');
    if (strlen(name) >= sizeof local->sun_path && slash) {
        host->own_directory = open(".", O_PATH | O_CLOEXEC);
        *slash = '\0';
        error = host->own_directory < 0 ? -ENFILE : (int)host_result(chdir(name));
        *slash = '/';
        name = slash + 1;
    }
    if (name[0] == '\0' || strlen(name) >= sizeof local->sun_path)
        return -ENOENT;
    memcpy(local->sun_path, name, strlen(name) + 1);
    host->address.size = SUN_LEN(local) + 1;
    return error;
}

static void leave_address(const struct host_address *host)
{
    if (host->own_directory < 0)
        return;
    if (fchdir(host->own_directory) != 0)
        abort(); /* We were in it a moment ago, and the profile must not be written elsewhere. */
    close(host->own_directory);
}

static int host_bind(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct host_address host;
    int error = enter_address(thread, address, AT_SYMLINK_NOFOLLOW, &host);
    mode_t host_mask = umask(context_of(thread->process)->umask);
    if (error == 0)
        error = (int)host_result(bind(file->host_fd, &host.address.any, host.address.size));
    umask(host_mask);
    leave_address(&host);
    if (error == 0 && unix_address_is_path(address)) {
        inodes_on_entry_change(file->kernel, host.path.host);
        inodes_on_creation(file->kernel, AT_FDCWD, host.path.host);
        changes_on_creation(file->kernel, host.path.host);
    }
    return error;
}

static int host_listen(struct thread *thread, struct file *file, int backlog)
{
    (void)thread;
    file_notify_watchers(file, FILE_ALL_EVENTS);
    return (int)host_result(listen(file->host_fd, backlog));
}

/* The host socket does not block. So a blocking connect parks, and calls connect again each time that it is woken. */
static int host_connect(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct host_address host;
    int error = enter_address(thread, address, 0, &host);
    if (error == 0)
        error = (int)host_result(connect(file->host_fd, &host.address.any, host.address.size));
    leave_address(&host);
    file_notify_watchers(file, FILE_ALL_EVENTS);

    if (error == -EISCONN && thread->call.is_retry) /* The first attempt's connection has gone through. */
        return 0;
    if ((error != -EINPROGRESS && error != -EALREADY && error != -EAGAIN) || (file->flags & O_NONBLOCK))
        return error;
    if (error == -EAGAIN) {          /* A Unix listener's queue is full, and poll cannot tell when that ends. */
        wait_on_host(thread, -1, 0); /* With no descriptor, it wakes at intervals. */
        return wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
    }
    error = file_wait(thread, file, POLLOUT);
    /* -EAGAIN here means that the send timeout has passed, for which connect gives EINPROGRESS. */
    return error == -EAGAIN ? -EINPROGRESS : error;
}

struct file *host_socket_adopt(struct kernel *kernel, int host_fd)
{
    inodes_on_creation(kernel, host_fd, "");

    struct file *file = posix_kernel(kernel)->adopt_host_fd(kernel, host_fd, O_RDWR);
    file->never_blocks = true;
    return file;
}

static int host_accept(struct thread *thread, struct file *file, struct file **accepted)
{
    file_notify_watchers(file, POLLIN);
    if (!file->never_blocks && !stream_poll(thread, file, POLLIN))
        return -EAGAIN;

    int host_fd = accept4(file->host_fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (host_fd < 0)
        return -errno;
    *accepted = host_socket_adopt(file->kernel, host_fd);
    if (socket_option_of(file, SO_DOMAIN) != AF_UNIX)
        socket_inherit_timeouts(*accepted, file);
    return 0;
}

static int host_name(struct file *file, bool is_peer, struct socket_address *address)
{
    address->size = sizeof address->storage;
    return (int)host_result(is_peer ? getpeername(file->host_fd, &address->any, &address->size)
                                    : getsockname(file->host_fd, &address->any, &address->size));
}

static int host_shutdown(struct file *file, int how)
{
    return (int)host_result(shutdown(file->host_fd, how));
}

union control_buffer {
    struct cmsghdr alignment;
    uint8_t
        bytes[CMSG_SPACE(SOCKET_MAX_FILES * sizeof(int)) + SOCKET_MAX_CONTROLS * CMSG_SPACE(SOCKET_MAX_CONTROL_SIZE)];
};

static void append_control(struct msghdr *header, int level, int type, const void *data, size_t size)
{
    struct cmsghdr *control = (void *)((uint8_t *)header->msg_control + header->msg_controllen);
    *control = (struct cmsghdr){ .cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type };
    memcpy(CMSG_DATA(control), data, size);
    header->msg_controllen += CMSG_SPACE(size);
}

/*
 * Adds the envelope's files and control messages to the header. Those of SOL_SOCKET are left out: the guest's
 * credentials would be false on the host, which adds the true ones.
 */
static int pack_control(const struct socket_envelope *envelope, struct msghdr *header)
{
    int host_fds[SOCKET_MAX_FILES];
    for (size_t i = 0; i < envelope->files.count; i++) {
        host_fds[i] = file_share(envelope->files.items[i]);
        if (host_fds[i] < 0)
            return host_fds[i];
    }
    if (envelope->files.count > 0)
        append_control(header, SOL_SOCKET, SCM_RIGHTS, host_fds, envelope->files.count * sizeof(int));
    for (const struct control_message *message = envelope->controls;
         message < envelope->controls + envelope->control_count; message++)
        if (message->level != SOL_SOCKET)
            append_control(header, message->level, message->type, message->data, message->size);
    return 0;
}

static int64_t host_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                         const struct socket_envelope *envelope)
{
    struct host_address host;
    union control_buffer control = { 0 };
    struct iovec vector = { (void *)bytes, size };
    struct msghdr header = { .msg_iov = &vector, .msg_iovlen = 1, .msg_control = control.bytes };

    file_notify_watchers(file, POLLOUT);
    int64_t result = enter_address(thread, &envelope->address, 0, &host);
    header.msg_name = host.address.size ? &host.address.any : NULL;
    header.msg_namelen = host.address.size;
    if (result == 0)
        result = pack_control(envelope, &header);
    if (result == 0)
        result = host_result(sendmsg(file->host_fd, &header, (flags & ~MSG_ZEROCOPY) | MSG_DONTWAIT | MSG_NOSIGNAL));
    leave_address(&host);
    /* MSG_FASTOPEN has begun to connect, and a socket that blocks waits for that. */
    return (result == -EINPROGRESS || result == -EALREADY) && !(file->flags & O_NONBLOCK) ? -EAGAIN : result;
}

static void unpack_files(struct kernel *kernel, const uint8_t *data, size_t size, struct socket_envelope *envelope)
{
    for (size_t offset = 0; offset < size; offset += sizeof(int)) {
        int host_fd;
        memcpy(&host_fd, data + offset, sizeof host_fd);
        *ARRAY_PUSH(&envelope->files) = posix_kernel(kernel)->adopt_host_fd(kernel, host_fd, fcntl(host_fd, F_GETFL));
    }
}

/* For a peek that must see more than has come. poll cannot tell when that is, so the thread looks at intervals. */
static int64_t await_more(struct thread *thread, struct file *file, int64_t count)
{
    uint64_t deadline = file->receive_timeout ? wait_deadline(thread, file->receive_timeout) : TIME_NEVER;
    if (stream_poll(thread, file, POLLRDHUP) || wait_is_over(thread, deadline))
        return count;
    wait_on_host(thread, -1, 0);
    return wait_park(thread, deadline, WAIT_RESTARTS);
}

static int64_t host_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                            struct socket_envelope *envelope)
{
    union control_buffer control;
    struct iovec vector = { bytes, size };
    struct msghdr header = {
        .msg_name = &envelope->address.storage,
        .msg_namelen = sizeof envelope->address.storage,
        .msg_iov = &vector,
        .msg_iovlen = 1,
        .msg_control = control.bytes,
        .msg_controllen = sizeof control.bytes,
    };

    file_notify_watchers(file, POLLIN | POLLPRI);
    ssize_t count = recvmsg(file->host_fd, &header, flags | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (count < 0)
        return -errno;
    if (file->has_sent_sigurg) /* Once the urgent byte has been taken, the next that poll shows is new. */
        file->has_sent_sigurg = stream_poll(thread, file, POLLPRI) & POLLPRI;
    envelope->address.size = header.msg_namelen;
    envelope->flags = header.msg_flags & ~MSG_CMSG_CLOEXEC;
    for (struct cmsghdr *message = CMSG_FIRSTHDR(&header); message; message = CMSG_NXTHDR(&header, message)) {
        size_t data_size = message->cmsg_len - CMSG_LEN(0);
        if (message->cmsg_level == SOL_SOCKET && message->cmsg_type == SCM_RIGHTS)
            unpack_files(file->kernel, CMSG_DATA(message), data_size, envelope);
        else
            socket_envelope_add_control(envelope, message->cmsg_level, message->cmsg_type, CMSG_DATA(message),
                                        data_size);
    }
    return (flags & MSG_WAITALL) && (size_t)count < size ? await_more(thread, file, count) : count;
}

int64_t host_socket_send_through(int host_fd, const void *bytes, size_t size, const struct socket_envelope *envelope)
{
    return host_send(NULL, &(struct file){ .host_fd = host_fd }, bytes, size, 0, envelope);
}

int64_t host_socket_receive_through(int host_fd, void *bytes, size_t size, int flags, struct socket_envelope *envelope)
{
    return host_receive(NULL, &(struct file){ .host_fd = host_fd }, bytes, size, flags, envelope);
}

static int host_get_option(struct file *file, int level, int name, void *value, socklen_t *size)
{
    return (int)host_result(getsockopt(file->host_fd, level, name, value, size));
}

static int host_set_option(struct file *file, int level, int name, const void *value, socklen_t size)
{
    return (int)host_result(setsockopt(file->host_fd, level, name, value, size));
}

const struct socket_operations host_socket_calls = {
    .bind = host_bind,
    .listen = host_listen,
    .connect = host_connect,
    .accept = host_accept,
    .name = host_name,
    .shutdown = host_shutdown,
    .send = host_send,
    .receive = host_receive,
    .get_option = host_get_option,
    .set_option = host_set_option,
};

const struct file_operations host_socket_operations = {
    .read = socket_read,
    .write = socket_write,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .poll = stream_poll,
    .watch = stream_watch,
    .socket = &host_socket_calls,
    .is_host_file = true,
};

int host_socket_create(struct kernel *kernel, int domain, int type, int protocol, struct file **file)
{
    kernel_add_outside_input(kernel, NETWORK_INPUT);
    int host_fd = socket(domain, type | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol);
    if (host_fd < 0)
        return -errno;
    *file = host_socket_adopt(kernel, host_fd);
    return 0;
}
