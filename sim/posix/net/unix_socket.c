/* Finds Unix sockets among the open files, and notifies their peers. */
#include "sim/posix/net/unix_socket.h"

#include "sim/posix/base/credentials.h"

struct unix_socket *unix_next(const struct kernel *kernel, const struct file *file)
{
    struct file *next = file ? file->next : posix_kernel(kernel)->open_files;
    while (next && !file_is_socket_of_kind(next, SOCKET_UNIX))
        next = next->next;
    return as_unix_socket(next);
}

struct ucred unix_credentials(const struct thread *thread)
{
    const struct credentials *credentials = credentials_of(thread);
    return (struct ucred){ thread->process->id, credentials->user.effective, credentials->group.effective };
}

int unix_need_host_socket(struct unix_socket *local)
{
    if (local->file.host_fd < 0)
        local->file.host_fd = socket(AF_UNIX, local->type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    local->file.never_blocks = true;
    return local->file.host_fd < 0 ? -errno : 0;
}

static void notify_sender(struct unix_socket *sender, const struct unix_socket *socket, unsigned events, bool is_gone)
{
    file_notify(&sender->file, events);
    if (is_gone && sender->peer == socket)
        sender->peer = NULL;
}

void unix_notify_senders(struct unix_socket *socket, unsigned events, bool is_gone)
{
    struct kernel *kernel = socket->file.kernel;
    if (socket->type != SOCK_DGRAM) {
        if (socket->peer)
            notify_sender(socket->peer, socket, events, is_gone);
        return;
    }
    /* Any datagram socket may send to one that has a name. To a nameless one, only those connected to it can. */
    for (struct unix_socket *other = unix_next(kernel, NULL); other; other = unix_next(kernel, &other->file))
        if (other->type == SOCK_DGRAM && (other->peer == socket || socket->address.size > 0))
            notify_sender(other, socket, events, is_gone);
}
