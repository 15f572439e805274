/* System calls that send and receive. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/events/poll.h"
#include "sim/linux/net/translate.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/call/arrays.h"
#include "sim/posix/net/message.h"

/*
 * The members of a struct mmsghdr, which begins with a struct msghdr. Each takes one word of the guest's. An int is in
 * the first four bytes of its word, and on a 64-bit ABI padding follows it.
 */
enum header_word {
    NAME,         /* msg_name */
    NAME_SIZE,    /* msg_namelen, an int */
    VECTOR,       /* msg_iov */
    VECTOR_COUNT, /* msg_iovlen */
    CONTROL,      /* msg_control */
    CONTROL_SIZE, /* msg_controllen */
    RESULT_FLAGS, /* msg_flags, an int */
    RESULT_SIZE,  /* msg_len, an int, which only a struct mmsghdr has */
    HEADER_WORDS,
    INPUT_WORDS = CONTROL_SIZE + 1, /* The count of leading members that a call reads. */
};

static int64_t sys_sendto(struct thread *thread, const struct argument *arg)
{
    if (!arg[0].file->operations->socket)
        return -ENOTSOCK;

    struct io_part part = { arg[1].data, arg[2].value };
    struct message message = message_begin(arg[0].file, POLLOUT, (int)arg[3].value, &part);
    message.transfer.total = part.size;
    int error =
        arg[4].value ? translate_read_address(thread, arg[4].value, arg[5].value, &message.envelope.address) : 0;
    return error < 0 ? error : io_transfer_perform(thread, &message.transfer);
}

static int64_t sys_recvfrom(struct thread *thread, const struct argument *arg)
{
    if (!arg[0].file->operations->socket)
        return -ENOTSOCK;

    struct io_part part = { arg[1].data, arg[2].value };
    struct message message = message_begin(arg[0].file, POLLIN, (int)arg[3].value, &part);
    message.transfer.total = part.size;
    int64_t result = io_transfer_perform(thread, &message.transfer);
    socket_envelope_free(&message.envelope);
    if (result < 0 || !arg[4].value)
        return result;

    int error = translate_write_address(thread, arg[4].value, arg[5].value, &message.envelope.address);
    return error < 0 ? error : result;
}

/* A struct msghdr in guest memory. */
struct header {
    uint64_t address;
    uint64_t words[INPUT_WORDS];
};

static uint64_t place_of(const struct thread *thread, const struct header *header, enum header_word word)
{
    return header->address + word * word_size_of(thread);
}

static int read_header(struct thread *thread, struct header *header)
{
    int error = 0;
    for (enum header_word word = NAME; word < INPUT_WORDS && error == 0; word++)
        error = guest_read_uint(thread, place_of(thread, header, word),
                                word == NAME_SIZE ? sizeof(int) : word_size_of(thread), &header->words[word]);
    if (error == 0 && header->words[NAME] && (int32_t)header->words[NAME_SIZE] < 0)
        return -EINVAL;
    return error == 0 && header->words[VECTOR_COUNT] > IOV_MAX ? -EMSGSIZE : error;
}

static int read_envelope(struct thread *thread, const struct header *header, struct socket_envelope *envelope)
{
    const uint64_t *words = header->words;
    int64_t name_size = MIN((int32_t)words[NAME_SIZE], (int)sizeof envelope->address.storage);
    int error = words[NAME] ? translate_read_address(thread, words[NAME], name_size, &envelope->address) : 0;
    return error < 0 ? error : translate_read_control(thread, words[CONTROL], words[CONTROL_SIZE], envelope);
}

static int write_envelope(struct thread *thread, const struct header *header, struct message *message)
{
    const uint64_t *words = header->words;
    struct socket_envelope *envelope = &message->envelope;
    int closes_on_exec = message->flags & MSG_CMSG_CLOEXEC;
    uint64_t used = translate_write_control(thread, words[CONTROL], words[CONTROL_SIZE], closes_on_exec, envelope);

    int error = guest_write_word(thread, place_of(thread, header, CONTROL_SIZE), used);
    if (error == 0)
        error = guest_write_uint(thread, place_of(thread, header, RESULT_FLAGS), sizeof(int),
                                 envelope->flags | closes_on_exec);
    if (error == 0 && words[NAME])
        error = translate_write_address(thread, words[NAME], place_of(thread, header, NAME_SIZE), &envelope->address);
    return error;
}

static int64_t move_message(struct thread *thread, struct file *file, unsigned direction, uint64_t address, int flags)
{
    if (!file->operations->socket)
        return -ENOTSOCK;

    struct io_part parts[IOV_MAX];
    struct header header = { .address = address };
    struct message message = message_begin(file, direction, flags, parts);

    int64_t result = read_header(thread, &header);
    if (result == 0)
        result = io_transfer_read_vector(thread, header.words[VECTOR], header.words[VECTOR_COUNT], &message.transfer);
    /*
     * call.progress counts the bytes that earlier attempts have sent. The address and the control messages go only with
     * the first bytes, so that descriptors are not passed twice.
     */
    if (result == 0 && direction == POLLOUT && thread->call.progress == 0)
        result = read_envelope(thread, &header, &message.envelope);
    if (result == 0)
        result = io_transfer_perform(thread, &message.transfer);
    int error = result >= 0 && direction == POLLIN ? write_envelope(thread, &header, &message) : 0;
    socket_envelope_free(&message.envelope);
    return error < 0 ? error : result;
}

/* Serves sendmsg and recvmsg. The first argument, implied by the row, is the direction. */
static int64_t sys_one_message(struct thread *thread, const struct argument *arg)
{
    return move_message(thread, arg[1].file, arg[0].value, arg[2].value, (int)arg[3].value);
}

/*
 * Serves sendmmsg and recvmmsg. Between attempts, call.progress has the count of messages in its upper half, and the
 * bytes of the next message in its lower half.
 */
static int64_t sys_many_messages(struct thread *thread, const struct argument *arg)
{
    uint64_t count = thread->call.progress >> 32, deadline = TIME_NEVER;
    int64_t result = arg[5].value ? poll_read_timeout(thread, &arg[5], &deadline) : 0;
    int flags = (int)arg[4].value;
    thread->call.progress = (uint32_t)thread->call.progress;

    while (result >= 0 && count < MIN((uint64_t)arg[3].value, IOV_MAX) &&
           !(count > 0 && wait_is_over(thread, deadline))) {
        struct header header = { .address = arg[2].value + count * HEADER_WORDS * word_size_of(thread) };
        if (count > 0 && (flags & MSG_WAITFORONE))
            flags |= MSG_DONTWAIT;
        result = move_message(thread, arg[1].file, arg[0].value, header.address, flags);
        if (result > 0)
            kernel_time_charge_bytes(thread, result);
        if (result >= 0)
            result = guest_write_uint(thread, place_of(thread, &header, RESULT_SIZE), sizeof(int), result);
        if (result >= 0) {
            count++;
            thread->call.progress = 0;
        }
    }
    thread->call.progress |= count << 32;
    return result == -EPARKED || count == 0 ? result : (int64_t)count;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(send,            sys_sendto,        FD(sockfd), BYTES_IN(buf), SIZE(len), HEX(flags)),
    SYSCALL(sendto,          sys_sendto,        FD(sockfd), BYTES_IN(buf), SIZE(len), HEX(flags), POINTER(dest_addr),
                                                INT(addrlen)),
    SYSCALL(recv,            sys_recvfrom,      FD(sockfd), BYTES_OUT(buf), SIZE(len), HEX(flags)),
    SYSCALL(recvfrom,        sys_recvfrom,      FD(sockfd), BYTES_OUT(buf), SIZE(len), HEX(flags), POINTER(src_addr),
                                                POINTER(addrlen)),
    SYSCALL(sendmsg,         sys_one_message,   IMPLIED(direction, POLLOUT), FD(sockfd), POINTER(msg), HEX(flags)),
    SYSCALL(recvmsg,         sys_one_message,   IMPLIED(direction, POLLIN), FD(sockfd), POINTER(msg), HEX(flags)),
    SYSCALL(sendmmsg,        sys_many_messages, IMPLIED(direction, POLLOUT), FD(sockfd), POINTER(msgvec), HEX(vlen),
                                                HEX(flags)),
    SYSCALL(recvmmsg,        sys_many_messages, IMPLIED(direction, POLLIN), FD(sockfd), POINTER(msgvec), HEX(vlen),
                                                HEX(flags), POINTER_TO(timeout, timespec_layout)),
    SYSCALL(recvmmsg_time64, sys_many_messages, IMPLIED(direction, POLLIN), FD(sockfd), POINTER(msgvec), HEX(vlen),
                                                HEX(flags), POINTER_TO(timeout, timespec64_layout)),
};
/* clang-format on */

const struct syscall_table message_calls = { ROWS(rows) };
