/*
 * Asynchronous I/O. A transfer is carried out within io_submit, as Linux does for any file that goes through its page
 * cache, so only IOCB_CMD_POLL is ever left pending.
 *
 * Completions go into a ring in guest memory, whose address is the context's ID. A program may take them from there
 * with no call, by moving the ring's head.
 */
#include "sim/linux/events/aio.h"

#include <linux/aio_abi.h>
#include <sys/mman.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/errors.h"
#include "sim/linux/abi/state.h"
#include "sim/linux/events/event_files.h"
#include "sim/linux/events/poll.h"
#include "sim/linux/files/rw_flags.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/call/arrays.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/file/monitor.h"
#include "sim/posix/memory/mapping.h"
#include "support/base/alloc.h"

#define RING_MAGIC 0xa10a10a1

/* The words of 32 bits at the start of a ring. */
enum ring_word {
    RING_ID,
    RING_SLOTS,
    RING_HEAD,
    RING_TAIL,
    RING_MAGIC_WORD,
    RING_COMPATIBLE_FEATURES,
    RING_INCOMPATIBLE_FEATURES,
    RING_HEADER_LENGTH,
    RING_WORD_COUNT,
};

enum {
    RING_HEADER_SIZE = RING_WORD_COUNT * sizeof(uint32_t),
    EVENT_SIZE = sizeof(struct io_event),
    MIN_EVENTS = 16,
    MAX_VALID_EVENTS = 1 << 22, /* Linux calls a larger number invalid, and not just over the limit. */
    KEY_AND_FLAGS_OFFSET = 8,
};

struct aio_context {
    struct process *process;
    uint64_t ring, ring_size;
    uint32_t asked; /* The number of events that count against AIO_MAX_EVENTS. */
    uint32_t slots, tail;
    struct list polls;
    size_t poll_count;
    struct wait_queue completions;
    struct list_link link;
};

struct request {
    struct aio_context *context;
    uint64_t address;
    struct iocb block;
    struct file *file, *eventfd; /* `eventfd` may be null. Both are retained while the request is pending. */
    struct file_monitor monitor;
    struct list_link link;
};

/* clang-format off */
/* read_key_and_flags reads the other members. */
static const struct guest_field iocb_fields[] = {
    FIELD(struct iocb, aio_data,       AT(0, 8)),
    FIELD(struct iocb, aio_lio_opcode, AT(16, 2)),
    FIELD(struct iocb, aio_fildes,     AT(20, 4)),
    FIELD(struct iocb, aio_buf,        AT(24, 8)),
    FIELD(struct iocb, aio_nbytes,     AT(32, 8)),
    FIELD(struct iocb, aio_offset,     AT(40, 8)),
    FIELD(struct iocb, aio_reserved2,  AT(48, 8)),
    FIELD(struct iocb, aio_flags,      AT(56, 4)),
    FIELD(struct iocb, aio_resfd,      AT(60, 4)),
};
static const struct guest_struct iocb_layout = {
    "linux/aio_abi.h", { EVERYWHERE("struct iocb") }, { EVERYWHERE(64) }, ROWS(iocb_fields),
};

static const struct guest_field event_fields[] = {
    FIELD(struct io_event, data, AT(0, 8)),
    FIELD(struct io_event, obj,  AT(8, 8)),
    FIELD(struct io_event, res,  AT(16, 8)),
    FIELD(struct io_event, res2, AT(24, 8)),
};
static const struct guest_struct event_layout = {
    "linux/aio_abi.h", { EVERYWHERE("struct io_event") }, { EVERYWHERE(EVENT_SIZE) }, ROWS(event_fields),
};
/* clang-format on */

/* ---- The ring ---- */

static uint32_t ring_get(const struct thread *thread, const struct aio_context *context, enum ring_word word)
{
    uint64_t value = 0;

    guest_read_uint(thread, context->ring + word * sizeof(uint32_t), sizeof(uint32_t), &value);
    return value;
}

static void ring_set(struct thread *thread, const struct aio_context *context, enum ring_word word, uint32_t value)
{
    guest_write_uint(thread, context->ring + word * sizeof(uint32_t), sizeof(uint32_t), value);
}

/* The program may have unmapped it. */
static bool has_ring(const struct thread *thread, const struct aio_context *context)
{
    return ring_get(thread, context, RING_MAGIC_WORD) == RING_MAGIC;
}

static uint32_t ring_head(const struct thread *thread, const struct aio_context *context)
{
    return ring_get(thread, context, RING_HEAD) % context->slots;
}

static uint64_t slot_address(const struct aio_context *context, uint32_t slot)
{
    return context->ring + RING_HEADER_SIZE + (uint64_t)slot * EVENT_SIZE;
}

/* One slot stays empty, to tell a full ring from an empty one. */
static bool has_room(const struct thread *thread, const struct aio_context *context)
{
    uint32_t used = (context->tail + context->slots - ring_head(thread, context)) % context->slots;

    return used + context->poll_count + 1 < context->slots;
}

static void complete(struct thread *thread, const struct request *request, int64_t result)
{
    struct aio_context *context = request->context;
    struct io_event event = {
        .data = request->block.aio_data,
        .obj = request->address,
        .res = result < 0 ? -error_to_guest((int)-result) : result,
    };

    if (has_ring(thread, context)) {
        guest_write_struct(thread, slot_address(context, context->tail), &event_layout, &event);
        context->tail = (context->tail + 1) % context->slots;
        ring_set(thread, context, RING_TAIL, context->tail);
    }
    if (request->eventfd)
        eventfd_signal(request->eventfd);
    wait_queue_wake(&context->completions);
}

/* ---- Pending polls ---- */

static struct request *request_at(struct list_link *link)
{
    return link ? CONTAINER_OF(link, struct request, link) : NULL;
}

static void free_poll(struct request *request)
{
    file_monitor_stop(&request->monitor);
    list_remove(&request->link);
    request->context->poll_count--;
    file_release(request->file);
    file_release(request->eventfd);
    free(request);
}

/* Returns whether the poll is over, and has been freed. */
static bool try_poll(struct thread *thread, struct request *request)
{
    unsigned events = file_poll(thread, request->file, request->block.aio_buf);
    if (events == 0)
        return false;

    complete(thread, request, events);
    free_poll(request);
    return true;
}

static void on_events(struct file_monitor *monitor, unsigned events, bool is_from_host)
{
    (void)events, (void)is_from_host;
    struct request *request = CONTAINER_OF(monitor, struct request, monitor);
    const struct process *process = request->context->process;

    if (process->threads.count > 0)
        try_poll(process->threads.items[0], request);
}

/* Looks at the files that may become ready with no word to a monitor, such as a signalfd, and waits on them. */
static void watch_polls(struct thread *thread, struct aio_context *context)
{
    for (struct request *request = request_at(context->polls.first), *next; request; request = next) {
        const struct file_operations *operations = request->file->operations;
        next = request_at(request->link.next);
        if (operations->watch && !try_poll(thread, request))
            operations->watch(thread, request->file, request->block.aio_buf & FILE_ALL_EVENTS);
    }
}

static int submit_poll(struct thread *thread, const struct request *given, uint32_t flags)
{
    if (given->block.aio_buf > UINT16_MAX || given->block.aio_offset || given->block.aio_nbytes || flags)
        return -EINVAL;

    struct request *request = alloc_copy(given, sizeof *given);
    file_retain(request->file);
    if (request->eventfd)
        file_retain(request->eventfd);
    list_append(&request->context->polls, &request->link);
    request->context->poll_count++;
    file_monitor_start(&request->monitor, request->file, on_events);
    try_poll(thread, request);
    return 0;
}

/* ---- Submitting ---- */

static int check_transfer(const struct request *request, unsigned direction, uint32_t flags)
{
    struct file *file = request->file;
    int error = rw_flags_check(flags);
    if (error < 0)
        return error;
    if ((file->flags & O_ACCMODE) == (direction == POLLIN ? O_WRONLY : O_RDONLY))
        return -EBADF;

    bool can_transfer = direction == POLLIN ? file->operations->read != NULL : file->operations->write != NULL;
    return !can_transfer || file->operations->list || request->block.aio_offset < 0 ? -EINVAL : 0;
}

/* As on Linux, it waits for a pipe or a socket that is not ready. */
static int submit_transfer(struct thread *thread, const struct request *request, unsigned direction, uint32_t flags)
{
    const struct iocb *block = &request->block;
    bool is_vector = block->aio_lio_opcode == IOCB_CMD_PREADV || block->aio_lio_opcode == IOCB_CMD_PWRITEV;
    int64_t offset = request->file->operations->seek ? block->aio_offset : FILE_POSITION;
    struct io_part parts[IOV_MAX];
    struct io_transfer transfer = io_transfer_plain(request->file, direction, offset, parts);
    int error = check_transfer(request, direction, flags);
    if (error == 0 && is_vector)
        error = io_transfer_read_vector(thread, block->aio_buf, block->aio_nbytes, &transfer);
    if (error < 0)
        return error;

    if (!is_vector) {
        unsigned access = direction == POLLIN ? MEMORY_WRITE : MEMORY_READ;
        transfer.total =
            memory_span(memory_of(thread), block->aio_buf, MIN(block->aio_nbytes, IO_MAX_TRANSFER), access);
        parts[0] =
            (struct io_part){ memory_host(memory_of(thread), block->aio_buf, transfer.total, access), transfer.total };
    }
    bool has_bad_buffer = !is_vector && transfer.total == 0 && block->aio_nbytes > 0;
    int64_t result = has_bad_buffer ? -EFAULT : rw_flags_perform(thread, &transfer, flags);
    if (result == -EPARKED)
        return -EPARKED;

    kernel_time_charge(thread, WORK_TRANSFER);
    kernel_time_charge_bytes(thread, MAX(result, 0));
    complete(thread, request, result == -ERESTARTABLE ? -EINTR : result);
    return 0;
}

static int submit_sync(struct thread *thread, const struct request *request, uint32_t flags)
{
    const struct iocb *block = &request->block;
    int host_fd = file_host_fd(request->file);
    if (block->aio_buf || block->aio_offset || block->aio_nbytes || flags || host_fd < 0)
        return -EINVAL;

    int64_t result = host_result(fsync(host_fd));
    if (result != -EINVAL)
        complete(thread, request, result);
    return result == -EINVAL ? -EINVAL : 0;
}

/* The order of aio_key and aio_rw_flags follows the byte order, so they are the low and high halves of one number. */
static int read_key_and_flags(const struct thread *thread, uint64_t address, uint64_t *both)
{
    return guest_read_uint(thread, address + KEY_AND_FLAGS_OFFSET, sizeof *both, both);
}

/* Fills in a request that has its context and its address, and gives its RWF_ flags. */
static int read_request(struct thread *thread, struct request *request, uint32_t *flags)
{
    struct iocb *block = &request->block;
    uint64_t key_and_flags;
    if (guest_read_struct(thread, request->address, &iocb_layout, block) < 0 ||
        read_key_and_flags(thread, request->address, &key_and_flags) < 0)
        return -EFAULT;
    if (block->aio_reserved2 != 0 || block->aio_nbytes > INT64_MAX ||
        block->aio_buf > low_mask(8 * word_size_of(thread)))
        return -EINVAL;
    if (!has_room(thread, request->context))
        return -EAGAIN;

    bool has_eventfd = block->aio_flags & IOCB_FLAG_RESFD;
    request->file = descriptor_file(thread->process, block->aio_fildes);
    request->eventfd = has_eventfd ? descriptor_file(thread->process, block->aio_resfd) : NULL;
    if (!request->file || (request->file->flags & O_PATH) || (has_eventfd && !request->eventfd))
        return -EBADF;
    if (has_eventfd && !file_is_eventfd(request->eventfd))
        return -EINVAL;

    /* A request that has been submitted has a key of 0. */
    *flags = key_and_flags >> 32;
    return guest_write_uint(thread, request->address + KEY_AND_FLAGS_OFFSET, sizeof(uint64_t), (uint64_t)*flags << 32);
}

/* `pointer` is where the guest has the address of the request. */
static int submit(struct thread *thread, struct aio_context *context, uint64_t pointer)
{
    struct request request = { .context = context };
    uint32_t flags = 0;
    int error = guest_read_word(thread, pointer, &request.address);
    if (error == 0)
        error = read_request(thread, &request, &flags);
    if (error < 0)
        return error;

    switch (request.block.aio_lio_opcode) {
    case IOCB_CMD_PREAD:
    case IOCB_CMD_PREADV:
        return submit_transfer(thread, &request, POLLIN, flags);
    case IOCB_CMD_PWRITE:
    case IOCB_CMD_PWRITEV:
        return submit_transfer(thread, &request, POLLOUT, flags);
    case IOCB_CMD_FSYNC:
    case IOCB_CMD_FDSYNC:
        return submit_sync(thread, &request, flags);
    case IOCB_CMD_POLL:
        return submit_poll(thread, &request, flags);
    default:
        return -EINVAL;
    }
}

/* ---- Contexts ---- */

static struct aio_context *find_context(const struct thread *thread, uint64_t id)
{
    for (struct list_link *link = linux_process(thread->process)->aio_contexts.first; link; link = link->next) {
        struct aio_context *context = CONTAINER_OF(link, struct aio_context, link);
        if (context->ring == id && has_ring(thread, context))
            return context;
    }
    return NULL;
}

static void free_context(struct aio_context *context)
{
    for (struct request *request = request_at(context->polls.first), *next; request; request = next) {
        next = request_at(request->link.next);
        free_poll(request);
    }
    wait_queue_wake(&context->completions);
    linux_kernel(context->process->kernel)->aio_event_count -= context->asked;
    list_remove(&context->link);
    free(context);
}

void aio_free(struct process *process)
{
    for (struct list_link *link = linux_process(process)->aio_contexts.first, *next; link; link = next) {
        next = link->next;
        free_context(CONTAINER_OF(link, struct aio_context, link));
    }
}

static void destroy_context(struct thread *thread, struct aio_context *context)
{
    mapping_remove(thread, context->ring, context->ring_size);
    free_context(context);
}

/* Linux makes room for twice the events that are asked for and two more, and then fills the last page. */
static int create_context(struct thread *thread, uint32_t asked, struct aio_context **created)
{
    uint64_t events = 2 * (uint64_t)MAX(asked, MIN_EVENTS) + 2;
    uint64_t size = whole_pages(thread->process->space, RING_HEADER_SIZE + events * EVENT_SIZE);
    struct mapping mapping = { .size = size, .access = MEMORY_READ | MEMORY_WRITE };
    int64_t address = mapping_create(thread, mapping, MAP_PRIVATE | MAP_ANONYMOUS);
    if (address < 0)
        return -ENOMEM;

    struct aio_context *context = *created = NEW(struct aio_context);
    *context = (struct aio_context){
        .process = thread->process,
        .ring = address,
        .ring_size = size,
        .asked = asked,
        .slots = (size - RING_HEADER_SIZE) / EVENT_SIZE,
    };
    list_append(&linux_process(thread->process)->aio_contexts, &context->link);
    linux_kernel(kernel_of(thread))->aio_event_count += asked;
    ring_set(thread, context, RING_SLOTS, context->slots);
    ring_set(thread, context, RING_MAGIC_WORD, RING_MAGIC);
    ring_set(thread, context, RING_COMPATIBLE_FEATURES, 1);
    ring_set(thread, context, RING_HEADER_LENGTH, RING_HEADER_SIZE);
    return 0;
}

/* ---- The calls ---- */

static int64_t sys_io_setup(struct thread *thread, const struct argument *arg)
{
    uint32_t asked = arg[0].value;
    uint64_t old_id;
    struct aio_context *context;
    if (guest_read_word(thread, arg[1].value, &old_id) < 0)
        return -EFAULT;
    if (old_id != 0 || asked == 0 || asked > MAX_VALID_EVENTS)
        return -EINVAL;
    if (linux_kernel(kernel_of(thread))->aio_event_count + asked > AIO_MAX_EVENTS)
        return -EAGAIN;

    int error = create_context(thread, asked, &context);
    if (error < 0)
        return error;
    error = guest_write_word(thread, arg[1].value, context->ring);
    if (error < 0)
        destroy_context(thread, context);
    return error;
}

static int64_t sys_io_destroy(struct thread *thread, const struct argument *arg)
{
    struct aio_context *context = find_context(thread, arg[0].value);
    if (!context)
        return -EINVAL;

    destroy_context(thread, context);
    return 0;
}

/* While it is parked, the high half of call.progress counts the requests that are done. The low half is a transfer's.
 */
static int64_t sys_io_submit(struct thread *thread, const struct argument *arg)
{
    struct aio_context *context = find_context(thread, arg[0].value);
    int64_t count = (int64_t)(thread->call.progress >> 32);
    int error = context && arg[1].value >= 0 ? 0 : -EINVAL;

    thread->call.progress &= UINT32_MAX;
    while (error == 0 && count < arg[1].value && thread->state != THREAD_ENDED) {
        error = submit(thread, context, arg[2].value + count * word_size_of(thread));
        if (error == -EPARKED) {
            thread->call.progress |= (uint64_t)count << 32;
            return error;
        }
        wait_cancel(thread); /* A transfer that was interrupted has named things to wait for. */
        thread->call.progress = 0;
        count += error == 0;
    }
    return count > 0 ? count : error;
}

/* As on Linux, the event of a request that is cancelled goes to the ring, and not to the call's last argument. */
static int64_t sys_io_cancel(struct thread *thread, const struct argument *arg)
{
    struct aio_context *context = find_context(thread, arg[0].value);
    uint64_t key_and_flags;
    if (read_key_and_flags(thread, arg[1].value, &key_and_flags) < 0)
        return -EFAULT;
    if (!context || (uint32_t)key_and_flags != 0)
        return -EINVAL;

    for (struct request *request = request_at(context->polls.first); request;
         request = request_at(request->link.next)) {
        if (request->address == (uint64_t)arg[1].value) {
            complete(thread, request, 0);
            free_poll(request);
            return -EINPROGRESS;
        }
    }
    return -EINVAL;
}

/* Moves events to the guest's array, until call.progress has counted `limit`. */
static int take_events(struct thread *thread, struct aio_context *context, uint64_t array, uint64_t limit)
{
    uint64_t *count = &thread->call.progress;

    for (uint32_t head = ring_head(thread, context); head != context->tail && *count < limit; ++*count) {
        uint8_t event[EVENT_SIZE];
        if (guest_read(thread, slot_address(context, head), event, sizeof event) < 0 ||
            guest_write(thread, array + *count * EVENT_SIZE, event, sizeof event) < 0)
            return -EFAULT;
        head = (head + 1) % context->slots;
        ring_set(thread, context, RING_HEAD, head);
    }
    return 0;
}

static int64_t sys_io_pgetevents(struct thread *thread, const struct argument *arg)
{
    struct aio_context *context = find_context(thread, arg[0].value);
    int64_t least = arg[1].value, most = arg[2].value;
    uint64_t deadline;
    int error = poll_read_timeout(thread, &arg[4], &deadline);
    if (error == 0)
        error = poll_mask_signals_by_pair(thread, arg[5].value);
    if (error == 0 && (!context || least < 0 || least > most))
        error = -EINVAL;
    if (error == 0) {
        watch_polls(thread, context);
        error = take_events(thread, context, arg[3].value, most);
    }

    int64_t count = (int64_t)thread->call.progress;
    if (error == 0 && count < least && !wait_is_over(thread, deadline)) {
        wait_on(thread, &context->completions);
        error = wait_park(thread, deadline, WAIT_INTERRUPTS);
    }
    return count > 0 && error != -EPARKED ? count : error;
}

/* clang-format off */
#define GET_EVENTS POINTER(ctx_id), LONG(min_nr), LONG(nr), POINTER_TO(events, event_layout)

static const struct syscall rows[] = {
    SYSCALL(io_setup,             sys_io_setup,      INT(nr_events), POINTER(ctx_idp)),
    SYSCALL(io_destroy,           sys_io_destroy,    POINTER(ctx_id)),
    SYSCALL(io_submit,            sys_io_submit,     POINTER(ctx_id), LONG(nr), POINTER_TO(iocbpp, iocb_layout)),
    SYSCALL(io_cancel,            sys_io_cancel,     POINTER(ctx_id), POINTER_TO(iocb, iocb_layout), POINTER(result)),
    SYSCALL(io_getevents,         sys_io_pgetevents, GET_EVENTS, POINTER_TO(timeout, timespec_layout)),
    SYSCALL(io_pgetevents,        sys_io_pgetevents, GET_EVENTS, POINTER_TO(timeout, timespec_layout), POINTER(usig)),
    SYSCALL(io_pgetevents_time64, sys_io_pgetevents, GET_EVENTS, POINTER_TO(timeout, timespec64_layout), POINTER(usig)),
};
/* clang-format on */

const struct syscall_table aio_calls = { ROWS(rows) };
