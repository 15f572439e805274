/* A sender hands its message to a receiver that waits for it, and otherwise queues it. */
#include "sim/posix/ipc/message_queues.h"

#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/ipc/letters.h"
#include "sim/posix/ipc/sleeper.h"
#include "support/base/alloc.h"

struct message_queue {
    struct ipc_object object;
    struct list letters;
    struct list receivers; /* Each one's parcel is a struct message_choice, until a letter takes its place. */
    struct wait_queue senders;
};

static struct message_queue *queue_of(struct ipc_object *object)
{
    return (struct message_queue *)object;
}

static int set_capacity(const struct thread *thread, struct ipc_object *object, const union ipc_status *given)
{
    if (given->messages.msg_qbytes > MESSAGE_QUEUE_BYTES && !thread_is_capable(thread, CAP_SYS_RESOURCE))
        return -EPERM;
    object->status.messages.msg_qbytes = given->messages.msg_qbytes;
    wait_queue_wake(&queue_of(object)->senders);
    return 0;
}

static void release_queue(struct ipc_object *object)
{
    sleepers_serve_all(&queue_of(object)->receivers, -EIDRM);
    wait_queue_wake(&queue_of(object)->senders);
    letters_free(&queue_of(object)->letters);
}

static const struct ipc_operations queue_operations = {
    .kind = IPC_KIND_MESSAGES,
    .max_count = MESSAGE_MAX_QUEUES,
    .size = sizeof(struct message_queue),
    .set = set_capacity,
    .release = release_queue,
};

int message_queue_get(struct thread *thread, key_t key, int flags)
{
    struct ipc_object *object;
    int error = ipc_look_up(thread, IPC_KIND_MESSAGES, key, flags, &object);
    if (error < 0 || object)
        return error < 0 ? error : object->id;

    object = ipc_create(thread, &queue_operations, key, flags);
    if (!object)
        return -ENOSPC;
    object->status.messages.msg_qbytes = MESSAGE_QUEUE_BYTES;
    return object->id;
}

static bool is_wanted(const struct letter *letter, const struct message_choice *choice)
{
    if (choice->type > 0)
        return (letter->tag == choice->type) != !!(choice->flags & MSG_EXCEPT);
    return choice->type == 0 || -letter->tag >= choice->type;
}

static bool fits(const struct letter *letter, const struct message_choice *choice)
{
    return letter->size <= (uint64_t)choice->capacity || (choice->flags & MSG_NOERROR);
}

static void note_receipt(struct message_queue *queue, const struct thread *receiver)
{
    queue->object.status.messages.msg_lrpid = receiver->process->id;
    queue->object.status.messages.msg_rtime = clock_date(kernel_of(receiver)).tv_sec;
}

/* ---- Sending ---- */

/* False if no waiting receiver takes the letter. */
static bool hand_over(struct message_queue *queue, struct letter *letter)
{
    for (struct list_link *link = queue->receivers.first, *next; link; link = next) {
        struct thread *receiver = sleeper_at(link);
        struct message_choice *choice = sleeper_of(receiver)->parcel;
        next = link->next;

        if (!is_wanted(letter, choice))
            continue;
        if (!fits(letter, choice)) {
            sleeper_serve(receiver, -E2BIG);
            continue;
        }
        free(choice);
        sleeper_of(receiver)->parcel = letter;
        sleeper_serve(receiver, 0);
        note_receipt(queue, receiver);
        return true;
    }
    return false;
}

/* The limit on bytes is also one on messages, which may be empty. */
static bool has_room(const struct msqid_ds *status, size_t size)
{
    return status->__msg_cbytes + size <= status->msg_qbytes && status->msg_qnum < status->msg_qbytes;
}

int message_queue_send(struct thread *thread, int id, uint64_t address, int64_t size, int flags)
{
    uint64_t word;
    if (guest_read_word(thread, address, &word) < 0)
        return -EFAULT;

    int64_t type = sign_extend(word, 8 * word_size_of(thread));
    if (size < 0 || size > MESSAGE_MAX_SIZE || type < 1)
        return -EINVAL;

    struct ipc_object *object;
    int error = ipc_open(thread, IPC_KIND_MESSAGES, id, W_OK, &object);
    if (error < 0)
        return error;

    struct message_queue *queue = queue_of(object);
    struct msqid_ds *status = &object->status.messages;
    if (!has_room(status, size)) {
        if (flags & IPC_NOWAIT)
            return -EAGAIN;
        wait_on(thread, &queue->senders);
        return wait_park(thread, TIME_NEVER, WAIT_INTERRUPTS);
    }

    struct letter *letter = letter_read(thread, type, address + word_size_of(thread), size);
    if (!letter)
        return -EFAULT;
    status->msg_lspid = thread->process->id;
    status->msg_stime = clock_date(kernel_of(thread)).tv_sec;
    if (!hand_over(queue, letter)) {
        list_append(&queue->letters, &letter->link);
        status->__msg_cbytes += size;
        status->msg_qnum++;
    }
    return 0;
}

/* ---- Receiving ---- */

/* The first that is wanted. For a negative type, it is the first of those with the lowest type. */
static struct letter *choose(const struct message_queue *queue, const struct message_choice *choice)
{
    struct letter *chosen = NULL;

    for (struct list_link *link = queue->letters.first; link; link = link->next) {
        struct letter *letter = letter_at(link);
        if (is_wanted(letter, choice) && (!chosen || letter->tag < chosen->tag))
            chosen = letter;
        if (chosen && choice->type >= 0)
            break;
    }
    return chosen;
}

/* Returns how much of the text it has written. */
static int write_letter(struct thread *thread, uint64_t address, const struct letter *letter, size_t capacity)
{
    size_t size = MIN(letter->size, capacity);

    if (guest_write_word(thread, address, letter->tag) < 0 ||
        (size > 0 && guest_write(thread, address + word_size_of(thread), letter->text, size) < 0))
        return -EFAULT;
    return (int)size;
}

/* MSG_COPY, for which the type is a place in the queue. */
static int peek(struct thread *thread, const struct message_queue *queue, uint64_t address,
                const struct message_choice *choice)
{
    struct list_link *link = choice->type >= 0 ? queue->letters.first : NULL;
    for (int64_t place = 0; link && place < choice->type; place++)
        link = link->next;
    if (!link)
        return -ENOMSG;
    if (letter_at(link)->size > (uint64_t)choice->capacity)
        return choice->flags & MSG_NOERROR ? -EINVAL : -E2BIG;
    return write_letter(thread, address, letter_at(link), choice->capacity);
}

static int await_letter(struct thread *thread, uint64_t address, size_t capacity)
{
    int result = sleeper_wait(thread, TIME_NEVER, WAIT_INTERRUPTS);

    if (result == 0)
        result = write_letter(thread, address, sleeper_of(thread)->parcel, capacity);
    if (result != -EPARKED)
        sleeper_leave(thread);
    return result;
}

int message_queue_receive(struct thread *thread, int id, uint64_t address, struct message_choice choice)
{
    if (thread->call.is_retry)
        return await_letter(thread, address, choice.capacity);
    if (choice.capacity < 0 || ((choice.flags & MSG_COPY) && (choice.flags & (MSG_EXCEPT | IPC_NOWAIT)) != IPC_NOWAIT))
        return -EINVAL;

    struct ipc_object *object;
    int error = ipc_open(thread, IPC_KIND_MESSAGES, id, R_OK, &object);
    if (error < 0)
        return error;

    struct message_queue *queue = queue_of(object);
    if (choice.flags & MSG_COPY)
        return peek(thread, queue, address, &choice);

    struct letter *letter = choose(queue, &choice);
    if (!letter && (choice.flags & IPC_NOWAIT))
        return -ENOMSG;
    if (!letter) {
        sleeper_join(thread, &queue->receivers, alloc_copy(&choice, sizeof choice));
        return await_letter(thread, address, choice.capacity);
    }
    if (!fits(letter, &choice))
        return -E2BIG;

    list_remove(&letter->link);
    object->status.messages.__msg_cbytes -= letter->size;
    object->status.messages.msg_qnum--;
    note_receipt(queue, thread);
    wait_queue_wake(&queue->senders);

    int result = write_letter(thread, address, letter, choice.capacity);
    free(letter);
    return result;
}
