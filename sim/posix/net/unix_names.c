/* A path is known by its inode on the host, and an abstract name by its bytes. */
#include "sim/posix/net/unix_names.h"

#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix_address.h"

enum {
    AUTOMATIC_NAME_DIGITS = 5,
};

static int stat_name(struct thread *thread, const struct socket_address *address, bool needs_writing,
                     struct stat *status)
{
    struct path path;
    int error = unix_address_resolve(thread, address, 0, &path);
    if (error == 0 && !S_ISSOCK(path.type))
        return path.exists ? -ECONNREFUSED : -ENOENT;
    if (error == 0 && needs_writing)
        error = (int)host_result(faccessat(AT_FDCWD, path.host, W_OK, AT_EACCESS));
    return error < 0 ? error : (int)host_result(lstat(path.host, status));
}

int unix_find(struct thread *thread, const struct unix_socket *socket, const struct socket_address *address,
              struct unix_socket **found)
{
    struct kernel *kernel = kernel_of(thread);
    struct stat status = { 0 };
    bool is_path = unix_address_is_path(address);
    int error = is_path ? stat_name(thread, address, true, &status) : 0;
    /* An address that holds only its family names no socket. */
    if (error < 0 || !unix_address_is_valid(address) || address->size == sizeof(sa_family_t))
        return error < 0 ? error : -EINVAL;

    for (*found = unix_next(kernel, NULL); *found; *found = unix_next(kernel, &(*found)->file)) {
        const struct unix_socket *other = *found;
        if (is_path && other->name_device == status.st_dev && other->name_inode == status.st_ino)
            return other->type == socket->type ? 0 : -EPROTOTYPE;
        if (!is_path && other->type == socket->type && !other->has_borrowed_name &&
            other->address.size == address->size && memcmp(&other->address.local, &address->local, address->size) == 0)
            break;
    }
    return 0;
}

static int bind_path(struct thread *thread, struct unix_socket *socket, const struct socket_address *address)
{
    struct stat status = { 0 };
    int error = unix_need_host_socket(socket);
    if (error == 0)
        error = host_socket_calls.bind(thread, &socket->file, address);
    if (error == 0)
        error = stat_name(thread, address, false, &status);
    if (error < 0)
        return error;
    socket->name_device = status.st_dev;
    socket->name_inode = status.st_ino;
    socket->address = *address;
    socket->address.size = offsetof(struct sockaddr_un, sun_path) + strlen(unix_address_path(address)) + 1;
    return 0;
}

/* A repeatable run keeps abstract names to itself, since a parallel run would choose the same ones. */
static int bind_abstract(struct thread *thread, struct unix_socket *socket, const struct socket_address *address)
{
    struct unix_socket *holder = NULL;
    unix_find(thread, socket, address, &holder);
    if (holder)
        return -EADDRINUSE;

    int error = 0;
    if (!kernel_of(thread)->repeatable) {
        error = unix_need_host_socket(socket);
        if (error == 0)
            error = host_socket_calls.bind(thread, &socket->file, address);
    }
    if (error == 0)
        socket->address = *address;
    return error;
}

int unix_bind(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct unix_socket *socket = as_unix_socket(file);
    if (!unix_address_is_valid(address) || socket->address.size > 0)
        return -EINVAL;
    if (unix_address_is_path(address))
        return bind_path(thread, socket, address);
    if (address->size > sizeof(sa_family_t))
        return bind_abstract(thread, socket, address);

    /* With no name at all, it gets the first free abstract one: a zero byte and hexadecimal digits, as on Linux. */
    struct socket_address automatic = { .size = address->size + 1 + AUTOMATIC_NAME_DIGITS, .any.sa_family = AF_UNIX };
    int error = -EADDRINUSE;
    for (unsigned number = 0; error == -EADDRINUSE; number++) {
        snprintf(automatic.local.sun_path + 1, sizeof automatic.local.sun_path - 1, "%0*x", AUTOMATIC_NAME_DIGITS,
                 number);
        error = bind_abstract(thread, socket, &automatic);
    }
    return error;
}
