/* Makes a transfer's attempts through a socket's operations. */
#include "sim/posix/net/message.h"

#include "sim/posix/signal/send.h"

/* The flags that are carried out here, and do not reach a socket's operations. */
enum {
    FLAGS_THAT_ARE_OURS = MSG_DONTWAIT | MSG_WAITALL | MSG_NOSIGNAL | MSG_CMSG_CLOEXEC | MSG_WAITFORONE,
};

static bool is_stream(struct file *file)
{
    return socket_option_of(file, SO_TYPE) == SOCK_STREAM;
}

static int64_t attempt_send(struct thread *thread, struct io_transfer *transfer, uint8_t *bytes, size_t size)
{
    struct message *message = CONTAINER_OF(transfer, struct message, transfer);
    struct file *file = transfer->file;
    int flags = message->flags & ~FLAGS_THAT_ARE_OURS;
    if (thread->call.progress > 0) { /* The files and control messages went with the first bytes, as did connecting. */
        socket_envelope_free(&message->envelope);
        flags &= ~MSG_FASTOPEN;
    }
    int64_t result = file->operations->socket->send(thread, file, bytes, size, flags, &message->envelope);
    if (result == -EPIPE && !(message->flags & MSG_NOSIGNAL) && is_stream(file))
        signal_send(thread, SIGPIPE);
    return result;
}

static int64_t attempt_receive(struct thread *thread, struct io_transfer *transfer, uint8_t *bytes, size_t size)
{
    struct message *message = CONTAINER_OF(transfer, struct message, transfer);
    struct file *file = transfer->file;
    int flags = message->flags & ~FLAGS_THAT_ARE_OURS;
    /* A peek cannot gather bytes over several attempts, so it is the socket that must hold out for all of them. */
    if ((flags & MSG_PEEK) && !transfer->never_waits && !(file->flags & O_NONBLOCK) &&
        socket_option_of(file, SO_PROTOCOL) == IPPROTO_TCP)
        flags |= message->flags & MSG_WAITALL;
    socket_envelope_free(&message->envelope);
    int64_t result = file->operations->socket->receive(thread, file, bytes, size, flags, &message->envelope);
    if (message->envelope.files.count > 0) /* A receive ends with the bytes that carry files. */
        transfer->enough = 0;
    return result;
}

/* How many bytes a receive waits for. A peek takes nothing, so a second attempt would only see the same bytes. */
static size_t enough_to_receive(struct file *file, int flags)
{
    if (flags & MSG_PEEK)
        return 0;
    return (flags & MSG_WAITALL) && is_stream(file) ? SIZE_MAX : file->receive_low_water;
}

struct message message_begin(struct file *file, unsigned direction, int flags, struct io_part *parts)
{
    /* A receive of out-of-band data, or from the error queue, never waits. */
    struct io_transfer transfer = {
        .file = file,
        .direction = direction,
        .offset = FILE_POSITION,
        .parts = parts,
        .never_waits = flags & (direction == POLLIN ? MSG_DONTWAIT | MSG_OOB | MSG_ERRQUEUE : MSG_DONTWAIT),
        .enough = enough_to_receive(file, flags),
        .attempt = direction == POLLIN ? attempt_receive : attempt_send,
    };
    return (struct message){ .transfer = transfer, .flags = flags };
}
