/* The operations on an event's descriptor. */
#include "sim/linux/perf/event_file.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/memory/space.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"

enum {
    MAX_RING_SIZE = 64 << 20, /* Linux holds a ring to what a user may lock in memory. */
};

struct perf_event *perf_event_of(struct file *file)
{
    return file && file->operations == &perf_event_operations ? (struct perf_event *)file : NULL;
}

/* ---- Reading ---- */

/* The 64-bit words that a read gives. `used` goes on counting when the buffer is full. */
struct reading {
    uint8_t *bytes;
    size_t size, used;
    bool is_big_endian;
};

static void put(struct reading *reading, bool is_wanted, uint64_t value)
{
    if (!is_wanted)
        return;
    if (reading->used + sizeof value <= reading->size)
        write_uint(reading->bytes + reading->used, sizeof value, reading->is_big_endian, value);
    reading->used += sizeof value;
}

static void put_times(struct reading *reading, const struct perf_event *event, uint64_t format)
{
    put(reading, format & PERF_FORMAT_TOTAL_TIME_ENABLED, event->time_enabled);
    put(reading, format & PERF_FORMAT_TOTAL_TIME_RUNNING, event->time_running);
}

static void put_identity(struct reading *reading, const struct perf_event *event, uint64_t format)
{
    put(reading, format & PERF_FORMAT_ID, event->id);
    put(reading, format & PERF_FORMAT_LOST, 0);
}

static void put_group(struct reading *reading, const struct perf_event *leader, uint64_t format)
{
    uint64_t size = 0;

    PERF_FOR_EACH_EVENT (member, leader->file.kernel)
        size += member->leader == leader;
    put(reading, true, size);
    put_times(reading, leader, format);
    PERF_FOR_EACH_EVENT (member, leader->file.kernel) {
        if (member->leader == leader) {
            put(reading, true, member->value);
            put_identity(reading, member, format);
        }
    }
}

static int64_t read_event(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    const struct perf_event *event = perf_event_of(file);
    struct reading reading = { bytes, size, .is_big_endian = thread->process->guest->big_endian };

    (void)offset;
    perf_update(file->kernel);
    if (event->read_format & PERF_FORMAT_GROUP) {
        put_group(&reading, event->leader, event->read_format);
    } else {
        put(&reading, true, event->value);
        put_times(&reading, event, event->read_format);
        put_identity(&reading, event, event->read_format);
    }
    return reading.used <= size ? (int64_t)reading.used : -ENOSPC;
}

/* Only an event with a ring and a thread could still have records to give. */
static unsigned poll_event(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    return perf_event_of(file)->page && perf_event_of(file)->counters.first ? 0 : POLLHUP;
}

static void close_event(struct file *file)
{
    perf_remove_event(perf_event_of(file));
    file_release(perf_event_of(file)->page);
}

const struct file_operations perf_event_operations = {
    .read = read_event,
    .stat = file_stat_anonymous,
    .poll = poll_event,
    .close = close_event,
};

/* ---- ioctl. The ABIs differ in a request's direction and size, but not in its type and number. ---- */

#define NUMBER_OF(name) _IOC_NR(PERF_EVENT_IOC_##name)

bool perf_takes_ioctl(struct file *file, uint32_t request)
{
    return perf_event_of(file) && _IOC_TYPE(request) == _IOC_TYPE(PERF_EVENT_IOC_ENABLE);
}

static void control(struct perf_event *event, unsigned number)
{
    if (number == NUMBER_OF(RESET)) {
        perf_update(event->file.kernel);
        event->value = 0;
        perf_publish(event);
    } else {
        perf_enable(event, number == NUMBER_OF(ENABLE));
    }
}

int64_t perf_ioctl(struct thread *thread, struct file *file, uint32_t request, uint64_t argument)
{
    struct perf_event *event = perf_event_of(file);

    switch (_IOC_NR(request)) {
    case NUMBER_OF(ENABLE):
    case NUMBER_OF(DISABLE):
    case NUMBER_OF(RESET):
        PERF_FOR_EACH_EVENT (member, file->kernel)
            if (argument & PERF_IOC_FLAG_GROUP ? member->leader == event->leader : member == event)
                control(member, _IOC_NR(request));
        return 0;
    case NUMBER_OF(ID):
        return guest_write_uint(thread, argument, sizeof event->id, event->id);
    /* There are no records, so it does not matter where they go. */
    case NUMBER_OF(SET_OUTPUT):
        return (int)argument == -1 || perf_event_of(descriptor_file(thread->process, (int)argument)) ? 0 : -EBADF;
    case NUMBER_OF(PAUSE_OUTPUT):
        return event->page ? 0 : -EINVAL;
    /* Linux refuses these for an event that only counts. */
    case NUMBER_OF(REFRESH):
    case NUMBER_OF(PERIOD):
    case NUMBER_OF(SET_FILTER):
    case NUMBER_OF(SET_BPF):
    case NUMBER_OF(QUERY_BPF):
        return -EINVAL;
    case NUMBER_OF(MODIFY_ATTRIBUTES):
        return -EOPNOTSUPP;
    default:
        return -ENOTTY;
    }
}

/* ---- mmap ---- */

static int create_page(struct thread *thread, struct perf_event *event, uint64_t size)
{
    int host_fd = memfd_create("perf_event", MFD_CLOEXEC);
    if (host_fd < 0)
        return -ENOMEM;
    if (ftruncate(host_fd, (off_t)size) < 0) {
        close(host_fd);
        return -ENOMEM;
    }
    event->page = host_file_adopt_new(kernel_of(thread), host_fd, O_RDWR);
    event->page_size = whole_pages(thread->process->space, 1);
    event->mapped_size = size;
    event->is_big_endian = thread->process->guest->big_endian;
    return 0;
}

int perf_prepare_mapping(struct thread *thread, struct mapping *mapping)
{
    struct perf_event *event = perf_event_of(mapping->file);
    if (!event)
        return -ENODEV;

    /* The ring has no pages, or a power of two of them. */
    const struct address_space *space = thread->process->space;
    uint64_t size = whole_pages(space, mapping->size), ring_size = size - whole_pages(space, 1);
    if (!mapping->is_shared || mapping->offset != 0 || (ring_size & (ring_size - 1)) != 0 ||
        (event->is_inherited && event->processor == ANY_PROCESSOR) || (event->page && size != event->mapped_size))
        return -EINVAL;
    if (ring_size > MAX_RING_SIZE)
        return -EPERM;

    int error = event->page ? 0 : create_page(thread, event, size);
    if (error < 0)
        return error;
    perf_update(kernel_of(thread));
    perf_publish(event);
    mapping->file = event->page;
    return 0;
}
