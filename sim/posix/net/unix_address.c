/* Checks addresses, and resolves those that are paths. */
#include "sim/posix/net/unix_address.h"

#include "sim/posix/path/lookup.h"

bool unix_address_is_path(const struct socket_address *address)
{
    return address->size > sizeof(sa_family_t) && address->any.sa_family == AF_UNIX && address->local.sun_path[0];
}

/* The rest of the storage is zeros, so even a name that fills sun_path has an end. */
const char *unix_address_path(const struct socket_address *address)
{
    return (const char *)&address->storage + offsetof(struct sockaddr_un, sun_path);
}

bool unix_address_is_valid(const struct socket_address *address)
{
    return address->size >= sizeof(sa_family_t) && address->size <= sizeof address->local &&
           address->any.sa_family == AF_UNIX;
}

int unix_address_resolve(struct thread *thread, const struct socket_address *address, int flags, struct path *path)
{
    return unix_address_is_valid(address) ? path_resolve(thread, AT_FDCWD, unix_address_path(address), flags, path)
                                          : -EINVAL;
}
