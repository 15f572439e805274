/* Chooses the kind of socket for a domain. */
#include "sim/posix/net/create.h"

#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix.h"

int socket_create(struct kernel *kernel, int domain, int type, int protocol, int flags, struct file **file)
{
    if (domain != AF_UNIX && domain != AF_INET && domain != AF_INET6)
        return -EAFNOSUPPORT;

    int error = domain == AF_UNIX ? unix_socket_create(kernel, type, protocol, file)
                                  : host_socket_create(kernel, domain, type, protocol, file);
    if (error == 0)
        (*file)->flags |= flags & O_NONBLOCK;
    return error;
}

int socket_create_pair(struct thread *thread, int domain, int type, int protocol, int flags, struct file *files[2])
{
    if (domain == AF_INET || domain == AF_INET6)
        return -EOPNOTSUPP;

    int error = socket_create(kernel_of(thread), domain, type, protocol, flags, &files[0]);
    if (error != 0)
        return error;
    socket_create(kernel_of(thread), domain, type, protocol, flags, &files[1]);
    unix_socket_join(thread, files[0], files[1]);
    return 0;
}
