/* What both kinds of socket use. */
#include "sim/posix/net/socket.h"

#include "sim/posix/disk/inodes.h"

void socket_envelope_free(struct socket_envelope *envelope)
{
    ARRAY_FOR_EACH (file, &envelope->files)
        file_release(*file);
    ARRAY_FREE(&envelope->files);
    envelope->control_count = 0;
}

void socket_envelope_add_control(struct socket_envelope *envelope, int level, int type, const void *data, size_t size)
{
    if (envelope->control_count == SOCKET_MAX_CONTROLS || size > SOCKET_MAX_CONTROL_SIZE) {
        envelope->flags |= MSG_CTRUNC;
        return;
    }
    struct control_message *message = &envelope->controls[envelope->control_count++];
    *message = (struct control_message){ .level = level, .type = type, .size = size };
    memcpy(message->data, data, size);
}

int socket_option_of(struct file *file, int name)
{
    int value = 0;
    file->operations->socket->get_option(file, SOL_SOCKET, name, &value, &(socklen_t){ sizeof value });
    return value;
}

int socket_cannot_listen(struct thread *thread, struct file *file, int backlog)
{
    (void)thread, (void)file, (void)backlog;
    return -EOPNOTSUPP;
}

int socket_cannot_accept(struct thread *thread, struct file *file, struct file **accepted)
{
    (void)thread, (void)file, (void)accepted;
    return -EOPNOTSUPP;
}

int socket_stat(struct file *file, struct stat *status)
{
    inode_describe(file->kernel, file->inode, S_IFSOCK | ACCESSPERMS, status);
    return 0;
}

int64_t socket_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    struct socket_envelope envelope = { 0 };
    int64_t result = size == 0 ? 0 : file->operations->socket->receive(thread, file, bytes, size, 0, &envelope);
    socket_envelope_free(&envelope);
    return result;
}

int64_t socket_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    return file->operations->socket->send(thread, file, bytes, size, 0, &(struct socket_envelope){ 0 });
}
