/* A queue lasts while it has a name or an open file. Its messages are kept in the order in which they will leave. */
#include "sim/posix/ipc/named_queues.h"

#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/ipc/letters.h"
#include "sim/posix/ipc/sleeper.h"
#include "sim/posix/signal/info.h"
#include "sim/posix/signal/send.h"
#include "support/base/alloc.h"

enum {
    PRIVILEGED_MAX_MESSAGES = 65536,
    PRIVILEGED_MAX_SIZE = 16 << 20,
    MESSAGE_OVERHEAD = 96, /* What 64-bit Linux counts against RLIMIT_MSGQUEUE for each message, beyond its text. */
    STATUS_FILE_SIZE = 80,
};

struct named_queue {
    char *name; /* Null once it is unlinked. */
    struct inode *inode;
    uid_t owner;
    uid_t payer; /* The user whose RLIMIT_MSGQUEUE it counts against. */
    gid_t group;
    mode_t mode;
    size_t max_messages, max_size;

    ARRAY(struct letter *) letters; /* The last is the next to be received. */
    struct list receivers;          /* A receiver's parcel is the letter that it has been handed. */
    ARRAY(struct file *) files;

    pid_t notified_id; /* The process that has asked for `notice`, or 0. */
    struct queue_notice notice;
};

struct queue_file {
    struct file file;
    struct named_queue *queue;
    int64_t position; /* In the line that read gives. */
};

static struct named_queue *queue_of(const struct file *file)
{
    return ((const struct queue_file *)file)->queue;
}

static void destroy(struct kernel *kernel, struct named_queue *queue)
{
    ARRAY_REMOVE_POINTER(&posix_kernel(kernel)->ipc.named_queues, queue);
    ARRAY_FOR_EACH (letter, &queue->letters)
        free(*letter);
    ARRAY_FREE(&queue->letters);
    ARRAY_FREE(&queue->files);
    free(queue->name);
    free(queue);
}

static void destroy_if_unused(struct kernel *kernel, struct named_queue *queue)
{
    if (!queue->name && queue->files.count == 0)
        destroy(kernel, queue);
}

void named_queues_free(struct kernel *kernel)
{
    struct ipc_state *state = &posix_kernel(kernel)->ipc;

    while (state->named_queues.count > 0)
        destroy(kernel, state->named_queues.items[0]);
    ARRAY_FREE(&state->named_queues);
}

/* ---- Notices ---- */

/* A notice is given only once. Without a sender, it is withdrawn. */
static void end_notice(struct kernel *kernel, struct named_queue *queue, const struct thread *sender)
{
    struct queue_notice notice = queue->notice;
    struct process *process = kernel_id_entry(kernel, queue->notified_id)->process;

    queue->notified_id = 0;
    queue->notice = (struct queue_notice){ 0 };
    if (notice.method == SIGEV_THREAD) {
        notice.post(&notice, sender != NULL);
        file_release(notice.socket);
    } else if (notice.method == SIGEV_SIGNAL && notice.signal.number && sender && process) {
        struct signal_info info = signal_info_from(sender, notice.signal.number, SI_MESGQ);
        info.value = notice.signal.value;
        signal_send_to_process(process, &info);
    }
}

/* ---- The kind of file ---- */

/* A line about the queue's state. */
static int64_t queue_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    const struct named_queue *queue = queue_of(file);
    int64_t *position = &((struct queue_file *)file)->position;
    char line[STATUS_FILE_SIZE];
    size_t total = 0;

    (void)thread, (void)offset;
    ARRAY_FOR_EACH (letter, &queue->letters)
        total += (*letter)->size;
    int length = snprintf(line, sizeof line, "QSIZE:%-10zu NOTIFY:%-5d SIGNO:%-5d NOTIFY_PID:%-6d\n", total,
                          queue->notice.method, queue->notice.signal.number, queue->notified_id);
    if (*position >= length)
        return 0;
    size = MIN(size, (size_t)(length - *position));
    memcpy(bytes, line + *position, size);
    *position += (int64_t)size;
    return (int64_t)size;
}

static int queue_stat(struct file *file, struct stat *status)
{
    const struct named_queue *queue = queue_of(file);

    inode_describe(file->kernel, queue->inode, S_IFREG | queue->mode, status);
    status->st_uid = queue->owner;
    status->st_gid = queue->group;
    status->st_nlink = queue->name != NULL;
    status->st_size = STATUS_FILE_SIZE;
    return 0;
}

static unsigned queue_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    const struct named_queue *queue = queue_of(file);

    (void)thread, (void)wanted;
    return (queue->letters.count > 0 ? POLLIN : 0) | (queue->letters.count < queue->max_messages ? POLLOUT : 0);
}

/* A process loses its notice when it closes any descriptor for the queue. */
static void queue_flush(struct file *file, const struct descriptor_table *table)
{
    struct named_queue *queue = queue_of(file);
    if (!queue->notified_id)
        return;

    const struct process *process = kernel_id_entry(file->kernel, queue->notified_id)->process;
    if (!process || descriptors_of(process) == table)
        end_notice(file->kernel, queue, NULL);
}

static void queue_close(struct file *file)
{
    struct named_queue *queue = queue_of(file);

    ARRAY_REMOVE_POINTER(&queue->files, file);
    if (queue->files.count == 0 && queue->notified_id)
        end_notice(file->kernel, queue, NULL);
    destroy_if_unused(file->kernel, queue);
}

static const struct file_operations queue_operations = {
    .read = queue_read,
    .stat = queue_stat,
    .poll = queue_poll,
    .flush = queue_flush,
    .close = queue_close,
};

static bool is_queue(const struct file *file)
{
    return file->operations == &queue_operations;
}

/* ---- Names ---- */

/* Gives 0 and a null queue if none has the name. */
static int look_up(const struct kernel *kernel, const char *name, struct named_queue **found)
{
    *found = NULL;
    if (name[0] == '\0')
        return -ENOENT;
    if (strchr(name, '/') || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return -EACCES;
    if (strlen(name) > NAME_MAX)
        return -ENAMETOOLONG;
    ARRAY_FOR_EACH (queue, &posix_kernel(kernel)->ipc.named_queues)
        if ((*queue)->name && strcmp((*queue)->name, name) == 0)
            *found = *queue;
    return 0;
}

static uint64_t footprint(uint64_t max_messages, uint64_t max_size)
{
    return max_messages * (max_size + MESSAGE_OVERHEAD);
}

static int check_limits(const struct thread *thread, const struct mq_attr *wanted)
{
    const struct ipc_state *state = &posix_kernel(kernel_of(thread))->ipc;
    bool is_privileged = thread_is_capable(thread, CAP_SYS_RESOURCE);

    if (state->named_queues.count >= NAMED_QUEUE_MAX_QUEUES && !is_privileged)
        return -ENOSPC;
    if (wanted->mq_maxmsg <= 0 || wanted->mq_msgsize <= 0 ||
        wanted->mq_maxmsg > (is_privileged ? PRIVILEGED_MAX_MESSAGES : NAMED_QUEUE_MAX_MESSAGES) ||
        wanted->mq_msgsize > (is_privileged ? PRIVILEGED_MAX_SIZE : NAMED_QUEUE_MAX_SIZE))
        return -EINVAL;

    uint64_t total = footprint(wanted->mq_maxmsg, wanted->mq_msgsize);
    ARRAY_FOR_EACH (queue, &state->named_queues)
        if ((*queue)->payer == credentials_of(thread)->user.real)
            total += footprint((*queue)->max_messages, (*queue)->max_size);
    return total > limits_of(thread->process)[RLIMIT_MSGQUEUE].rlim_cur ? -EMFILE : 0;
}

static int create(struct thread *thread, const char *name, mode_t mode, const struct mq_attr *attributes,
                  struct named_queue **queue)
{
    static const struct mq_attr usual = { .mq_maxmsg = NAMED_QUEUE_MAX_MESSAGES, .mq_msgsize = NAMED_QUEUE_MAX_SIZE };
    const struct mq_attr *wanted = attributes ? attributes : &usual;
    int error = check_limits(thread, wanted);
    if (error < 0)
        return error;

    *queue = NEW(struct named_queue);
    **queue = (struct named_queue){
        .name = alloc_string(name),
        .inode = inodes_add(kernel_of(thread)),
        .owner = credentials_of(thread)->user.file_system,
        .payer = credentials_of(thread)->user.real,
        .group = credentials_of(thread)->group.file_system,
        .mode = mode & ALLPERMS & ~context_of(thread->process)->umask,
        .max_messages = wanted->mq_maxmsg,
        .max_size = wanted->mq_msgsize,
    };
    *ARRAY_PUSH(&posix_kernel(kernel_of(thread))->ipc.named_queues) = *queue;
    return 0;
}

static bool is_owner(const struct thread *thread, const struct named_queue *queue)
{
    return credentials_of(thread)->user.file_system == queue->owner;
}

static int check_opening(const struct thread *thread, const struct named_queue *queue, int flags)
{
    static const int accesses[] = { [O_RDONLY] = R_OK, [O_WRONLY] = W_OK, [O_RDWR] = R_OK | W_OK };

    if ((flags & O_CREAT) && (flags & O_EXCL))
        return -EEXIST;
    if ((flags & O_ACCMODE) == O_ACCMODE)
        return -EINVAL;

    bool is_member = credentials_have_group(credentials_of(thread), queue->group);
    bool is_allowed =
        credentials_mode_allows(queue->mode, is_owner(thread, queue), is_member, accesses[flags & O_ACCMODE]);
    return is_allowed || thread_is_capable(thread, CAP_DAC_OVERRIDE) ? 0 : -EACCES;
}

int named_queue_open(struct thread *thread, const char *name, int flags, mode_t mode, const struct mq_attr *attributes)
{
    if (!descriptor_is_available(thread->process))
        return -EMFILE;

    struct named_queue *queue;
    int error = look_up(kernel_of(thread), name, &queue);
    if (error == 0 && queue)
        error = check_opening(thread, queue, flags);
    else if (error == 0)
        error = flags & O_CREAT ? create(thread, name, mode, attributes, &queue) : -ENOENT;
    if (error != 0)
        return error;

    struct file *file =
        file_create(kernel_of(thread), &queue_operations, sizeof(struct queue_file), flags & (O_ACCMODE | O_NONBLOCK));
    ((struct queue_file *)file)->queue = queue;
    file->inode = queue->inode;
    *ARRAY_PUSH(&queue->files) = file;
    return descriptor_add(thread->process, file, 0, true);
}

int named_queue_unlink(struct thread *thread, const char *name)
{
    struct named_queue *queue;
    int error = look_up(kernel_of(thread), name, &queue);
    if (!queue)
        return error < 0 ? error : -ENOENT;
    if (!is_owner(thread, queue) && !thread_is_capable(thread, CAP_FOWNER))
        return -EPERM;

    free(queue->name);
    queue->name = NULL;
    destroy_if_unused(kernel_of(thread), queue);
    return 0;
}

/* ---- Messages ---- */

static void notify_files(const struct named_queue *queue, unsigned events)
{
    ARRAY_FOR_EACH (file, &queue->files)
        file_notify(*file, events);
}

static int compare_priority(const void *priority, const void *letter)
{
    return COMPARE(*(const int64_t *)priority, (*(struct letter *const *)letter)->tag);
}

/* It goes below the older ones of its priority. */
static void insert(struct named_queue *queue, struct letter *letter)
{
    size_t place = ARRAY_LOWER_BOUND(&queue->letters, &letter->tag, compare_priority);

    *ARRAY_PUSH(&queue->letters) = NULL;
    for (size_t i = queue->letters.count - 1; i > place; i--)
        queue->letters.items[i] = queue->letters.items[i - 1];
    queue->letters.items[place] = letter;
}

int named_queue_send(struct thread *thread, struct file *file, uint64_t address, uint64_t size, uint32_t priority,
                     uint64_t deadline)
{
    if (priority >= NAMED_QUEUE_PRIORITIES)
        return -EINVAL;
    if (!is_queue(file) || (file->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;

    struct named_queue *queue = queue_of(file);
    if (size > queue->max_size)
        return -EMSGSIZE;
    if (queue->letters.count == queue->max_messages) {
        if ((file->flags & O_NONBLOCK) && !thread->call.is_retry)
            return -EAGAIN;
        file_watch(thread, file, POLLOUT);
        return wait_is_over(thread, deadline) ? -ETIMEDOUT : wait_park(thread, deadline, WAIT_RESTARTS);
    }

    struct letter *letter = letter_read(thread, priority, address, size);
    if (!letter)
        return -EFAULT;
    if (queue->receivers.first) {
        struct thread *receiver = sleeper_at(queue->receivers.first);
        sleeper_of(receiver)->parcel = letter;
        sleeper_serve(receiver, 0);
        return 0;
    }
    insert(queue, letter);
    notify_files(queue, POLLIN);
    if (queue->letters.count == 1 && queue->notified_id)
        end_notice(kernel_of(thread), queue, thread);
    return 0;
}

static int write_letter(struct thread *thread, uint64_t address, const struct letter *letter, int *priority)
{
    *priority = (int)letter->tag;
    return letter->size == 0 || guest_write(thread, address, letter->text, letter->size) == 0 ? (int)letter->size
                                                                                              : -EFAULT;
}

static int await_letter(struct thread *thread, uint64_t address, int *priority, uint64_t deadline)
{
    int result = sleeper_wait(thread, deadline, WAIT_RESTARTS);

    if (result == 0)
        result = write_letter(thread, address, sleeper_of(thread)->parcel, priority);
    if (result != -EPARKED)
        sleeper_leave(thread);
    return result;
}

int named_queue_receive(struct thread *thread, struct file *file, uint64_t address, uint64_t capacity, int *priority,
                        uint64_t deadline)
{
    if (thread->call.is_retry)
        return await_letter(thread, address, priority, deadline);
    if (!is_queue(file) || (file->flags & O_ACCMODE) == O_WRONLY)
        return -EBADF;

    struct named_queue *queue = queue_of(file);
    if (capacity < queue->max_size)
        return -EMSGSIZE;
    if (queue->letters.count == 0) {
        if (file->flags & O_NONBLOCK)
            return -EAGAIN;
        sleeper_join(thread, &queue->receivers, NULL);
        return await_letter(thread, address, priority, deadline);
    }

    struct letter *letter = queue->letters.items[--queue->letters.count];
    int result = write_letter(thread, address, letter, priority);
    free(letter);
    notify_files(queue, POLLOUT);
    return result;
}

int named_queue_attributes(struct file *file, struct mq_attr *attributes)
{
    if (!is_queue(file))
        return -EBADF;

    const struct named_queue *queue = queue_of(file);
    *attributes = (struct mq_attr){
        .mq_flags = file->flags & O_NONBLOCK,
        .mq_maxmsg = (long)queue->max_messages,
        .mq_msgsize = (long)queue->max_size,
        .mq_curmsgs = (long)queue->letters.count,
    };
    return 0;
}

int named_queue_notify(struct thread *thread, struct file *file, const struct queue_notice *notice)
{
    if (!is_queue(file))
        return -EBADF;

    struct named_queue *queue = queue_of(file);
    if (!notice) {
        if (queue->notified_id == thread->process->id)
            end_notice(kernel_of(thread), queue, NULL);
        return 0;
    }
    if (queue->notified_id)
        return -EBUSY;
    queue->notified_id = thread->process->id;
    queue->notice = *notice;
    if (notice->socket)
        file_retain(notice->socket);
    return 0;
}
