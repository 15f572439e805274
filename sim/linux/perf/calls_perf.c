/* The system call perf_event_open, which checks what it is asked for. */
#include <linux/perf_event.h>

#include "sim/linux/abi/affinity.h"
#include "sim/linux/perf/event_file.h"
#include "sim/linux/perf/registers.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/posix/file/descriptors.h"

/* The one-bit members of struct perf_event_attr, by their place in its word of bit fields. */
enum attribute_flag {
    ATTR_DISABLED = 0,
    ATTR_INHERIT = 1,
    ATTR_PINNED = 2,
    ATTR_EXCLUSIVE = 3,
    ATTR_EXCLUDE_USER = 4,
    ATTR_EXCLUDE_KERNEL = 5,
    ATTR_ENABLE_ON_EXEC = 12,
    ATTR_INHERIT_THREAD = 35,
    ATTR_REMOVE_ON_EXEC = 36,
    ATTR_FIRST_RESERVED = 38,
};

enum {
    ATTR_FLAGS_OFFSET = 40,
    MAX_ATTR_SIZE = 4096,
    CONFIG1_RDPMC = 1 << 1, /* On AArch64: the program wants to read the counter's register. */
    OPEN_FLAGS = PERF_FLAG_FD_NO_GROUP | PERF_FLAG_FD_OUTPUT | PERF_FLAG_PID_CGROUP | PERF_FLAG_FD_CLOEXEC,
    READ_FORMATS = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID |
                   PERF_FORMAT_GROUP | PERF_FORMAT_LOST,
    MAX_GROUP_SIZE = 16384 / 24, /* Linux holds what a read gives to 16 KiB. */
};

/* What counting needs of a struct perf_event_attr, which has one layout on every ABI. */
struct attributes {
    uint32_t type;
    uint64_t config, config1, sample_period, read_format;
    uint64_t flags; /* With a bit for each enum attribute_flag. */
};

static bool has(const struct attributes *attributes, enum attribute_flag flag)
{
    return attributes->flags >> flag & 1;
}

#define ATTR_OFFSET(member) offsetof(struct perf_event_attr, member)

/* A newer program's structure is accepted if all that we do not know of it is zero. Otherwise it is told our size. */
static int read_attribute_bytes(struct thread *thread, uint64_t address, uint8_t bytes[MAX_ATTR_SIZE])
{
    uint64_t size;
    if (guest_read_uint(thread, address + ATTR_OFFSET(size), sizeof(uint32_t), &size) < 0)
        return -EFAULT;

    size = size ? size : PERF_ATTR_SIZE_VER0;
    bool is_known = size >= PERF_ATTR_SIZE_VER0 && size <= MAX_ATTR_SIZE;
    if (is_known && guest_read(thread, address, bytes, size) < 0)
        return -EFAULT;
    for (size_t i = PERF_ATTR_SIZE_VER7; is_known && i < size; i++)
        is_known = bytes[i] == 0;
    if (is_known)
        return 0;
    guest_write_uint(thread, address + ATTR_OFFSET(size), sizeof(uint32_t), PERF_ATTR_SIZE_VER7);
    return -E2BIG;
}

static int read_attributes(struct thread *thread, uint64_t address, struct attributes *attributes)
{
    bool is_big_endian = thread->process->guest->big_endian;
    uint8_t bytes[MAX_ATTR_SIZE];
    int error = read_attribute_bytes(thread, address, bytes);
    if (error < 0)
        return error;

    *attributes = (struct attributes){
        .type = read_uint(bytes + ATTR_OFFSET(type), 4, is_big_endian),
        .config = read_uint(bytes + ATTR_OFFSET(config), 8, is_big_endian),
        .config1 = read_uint(bytes + ATTR_OFFSET(config1), 8, is_big_endian),
        .sample_period = read_uint(bytes + ATTR_OFFSET(sample_period), 8, is_big_endian),
        .read_format = read_uint(bytes + ATTR_OFFSET(read_format), 8, is_big_endian),
    };
    /* A big-endian compiler fills each byte with bit fields from its top. */
    for (unsigned flag = 0; flag < 64; flag++)
        attributes->flags |= (uint64_t)bit(bytes[ATTR_FLAGS_OFFSET + flag / 8], is_big_endian ? 7 - flag % 8 : flag % 8)
                             << flag;

    if (attributes->flags >> ATTR_FIRST_RESERVED || (attributes->read_format & ~(uint64_t)READ_FORMATS))
        return -EINVAL;
    if (has(attributes, ATTR_INHERIT_THREAD) && !has(attributes, ATTR_INHERIT))
        return -EINVAL;
    return has(attributes, ATTR_REMOVE_ON_EXEC) && has(attributes, ATTR_ENABLE_ON_EXEC) ? -EINVAL : 0;
}

/* Fills in what the event counts, or says why the run cannot count it. */
static int choose_counts(struct thread *thread, const struct attributes *attributes, struct perf_event *event)
{
    const char *outcome = "perf_event_open gives ENOENT";
    const struct event_kind *kind = event_start(thread, attributes->type, attributes->config, outcome);
    if (!kind)
        return -ENOENT;
    if (attributes->sample_period != 0) {
        kernel_warn(kernel_of(thread), "perf events can be counted but not sampled; perf_event_open gives EOPNOTSUPP. "
                                       "--profile shows where they happen");
        return -EOPNOTSUPP;
    }

    bool in_user = !has(attributes, ATTR_EXCLUDE_USER), in_kernel = !has(attributes, ATTR_EXCLUDE_KERNEL);
    event->is_clock = kind->is_clock;
    event->counts = counts_in_modes(kind->counts, in_user, in_kernel);
    if (attributes->type != PERF_TYPE_SOFTWARE && in_kernel && !event->counts) {
        kernel_warn(kernel_of(thread), "the kernel's code is not simulated, so it has cycles but no %s; %s",
                    kind->file.name, outcome);
        return -ENOENT;
    }
    return 0;
}

static int find_target(struct thread *thread, pid_t id, int processor, struct thread **target)
{
    if (processor < ANY_PROCESSOR || processor >= (int)processor_count(kernel_of(thread)) ||
        (id == -1 && processor == ANY_PROCESSOR))
        return -EINVAL;
    if (id == -1) {
        kernel_warn(kernel_of(thread), "perf events count threads, and not whole processors; perf_event_open gives "
                                       "EACCES. Name a process or a command to count");
        return -EACCES;
    }
    *target = id >= 0 ? kernel_find_thread(thread, id) : NULL;
    if (!*target)
        return -ESRCH;

    const struct process *process = (*target)->process;
    bool is_closed = family_of(process)->host_id || posix_process(process)->is_undumpable;
    return process != thread->process && is_closed ? -EACCES : 0;
}

static int check_group(const struct perf_event *leader, const struct perf_event *event,
                       const struct attributes *attributes)
{
    unsigned size = 0;

    if (leader->leader != leader || leader->target_id != event->target_id || leader->processor != event->processor)
        return -EINVAL;
    if (has(attributes, ATTR_PINNED) || has(attributes, ATTR_EXCLUSIVE))
        return -EINVAL;
    PERF_FOR_EACH_EVENT (member, leader->file.kernel)
        size += member->leader == leader;
    return size < MAX_GROUP_SIZE ? 0 : -E2BIG;
}

/* `wanted` has all that the caller has chosen, and a null leader for an event that leads its own group. */
static struct file *create_event(struct thread *target, const struct perf_event *wanted,
                                 const struct attributes *attributes)
{
    struct file *file = file_create_anonymous(kernel_of(target), &perf_event_operations, sizeof *wanted, O_RDWR);
    struct perf_event *event = perf_event_of(file);

    event->owner_id = wanted->owner_id;
    event->target_id = wanted->target_id;
    event->processor = wanted->processor;
    event->counts = wanted->counts;
    event->is_clock = wanted->is_clock;
    event->leader = wanted->leader ? wanted->leader : event;
    event->read_format = attributes->read_format;
    event->is_inherited = has(attributes, ATTR_INHERIT);
    event->only_by_threads = has(attributes, ATTR_INHERIT_THREAD);
    event->leaves_on_exec = has(attributes, ATTR_REMOVE_ON_EXEC);
    if (target->process->abi == ABI_AARCH64 && attributes->type != PERF_TYPE_SOFTWARE &&
        (attributes->config1 & CONFIG1_RDPMC))
        event->register_index = pmu_free_index(target, event->counts);
    perf_add_event(event, target, !has(attributes, ATTR_DISABLED), has(attributes, ATTR_ENABLE_ON_EXEC));
    return file;
}

static int64_t sys_perf_event_open(struct thread *thread, const struct argument *arg)
{
    struct perf_event wanted = { .owner_id = thread->id, .processor = (int)arg[2].value };
    struct attributes attributes;
    struct thread *target;
    int64_t flags = arg[4].value;

    /* A kernel without control groups refuses PERF_FLAG_PID_CGROUP in the same way. */
    if ((flags & ~(int64_t)OPEN_FLAGS) || (flags & PERF_FLAG_PID_CGROUP))
        return -EINVAL;

    int error = read_attributes(thread, arg[0].value, &attributes);
    if (error == 0)
        error = find_target(thread, (pid_t)arg[1].value, wanted.processor, &target);
    if (error != 0)
        return error;
    wanted.target_id = target->id;

    struct perf_event *leader = perf_event_of(descriptor_file(thread->process, arg[3].value));
    if (arg[3].value != -1 && !leader)
        return -EBADF;
    wanted.leader = flags & PERF_FLAG_FD_NO_GROUP ? NULL : leader;

    error = choose_counts(thread, &attributes, &wanted);
    if (error == 0 && wanted.leader)
        error = check_group(wanted.leader, &wanted, &attributes);
    if (error < 0)
        return error;
    return descriptor_add(thread->process, create_event(target, &wanted, &attributes), 0, flags & PERF_FLAG_FD_CLOEXEC);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(perf_event_open, sys_perf_event_open, POINTER(attr), INT(pid), INT(cpu), INT(group_fd), SIZE(flags)),
};
/* clang-format on */

const struct syscall_table perf_calls = { ROWS(rows) };
