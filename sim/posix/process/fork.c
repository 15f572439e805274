#include "sim/posix/process/fork.h"

#include <linux/sched.h>
#include <string.h>

#include "sim/linux/process/pidfd.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/memory/space.h"

enum {
    /* The host has 2^47 bytes of addresses for their reservations, and by default 65,530 mappings. */
    MAX_PROCESSES_64_BIT = 1008,
    MAX_PROCESSES_32_BIT = 4096,
    MAX_HOST_MAPPINGS = 60000,
};

static bool has_room(const struct thread *parent)
{
    struct kernel *kernel = kernel_of(parent);
    size_t limit = word_size_of(parent) == 8 ? MAX_PROCESSES_64_BIT : MAX_PROCESSES_32_BIT;
    size_t mappings = memory_host_mapping_count(memory_of(parent));
    ARRAY_FOR_EACH (process, &kernel->processes)
        mappings += (*process)->space ? memory_host_mapping_count((*process)->space->memory) : 0;

    if (kernel->processes.count - kernel->zombie_count >= limit)
        kernel_warn(kernel, "the limit of %zu processes at one time is reached; fork gives EAGAIN", limit);
    else if (mappings > MAX_HOST_MAPPINGS)
        kernel_warn(kernel, "the limit of %d mappings in all processes is reached; fork gives EAGAIN",
                    MAX_HOST_MAPPINGS);
    else
        return true;
    return false;
}

static struct address_space *space_for_child(struct kernel *kernel, struct address_space *space, uint64_t flags)
{
    if (flags & CLONE_VM) {
        space->references++;
        return space;
    }
    struct guest_memory *memory = memory_fork(space->memory);
    if (memory)
        return space_fork(space, memory);
    kernel_warn(kernel, "the host has no addresses left for another process (see ulimit -v); fork gives EAGAIN");
    return NULL;
}

static void inherit_files(struct process *child, const struct process *parent, uint64_t flags)
{
    child->descriptors = parent->descriptors;
    child->descriptors->references++;
    if (!(flags & CLONE_FILES))
        descriptors_unshare(child);

    child->context = parent->context;
    if (flags & CLONE_FS) {
        child->context->references++;
    } else {
        child->context = alloc_copy(parent->context, sizeof *parent->context);
        child->context->references = 1;
        file_retain(child->context->directory);
    }
}

static void join_family(struct process *child, struct process *maker, const struct clone_request *request)
{
    bool is_sibling = request->flags & CLONE_PARENT;
    struct process *parent = is_sibling ? maker->family.parent : maker;

    child->parent_id = is_sibling ? maker->parent_id : maker->id;
    child->group_id = maker->group_id;
    child->session_id = maker->session_id;
    child->family.parent = parent;
    child->family.exit_signal = is_sibling ? maker->family.exit_signal : request->exit_signal;
    child->family.holds_parent = request->flags & CLONE_VFORK;
    child->family.has_left_terminal = maker->family.has_left_terminal;
    if (parent)
        list_append(&parent->family.children, &child->family.sibling);
}

static int create_child(struct thread *thread, const struct clone_request *request)
{
    struct process *parent = thread->process;
    struct address_space *space =
        has_room(thread) ? space_for_child(parent->kernel, parent->space, request->flags) : NULL;
    if (!space)
        return -EAGAIN;

    struct process *child = process_allocate(parent->kernel);
    child->guest = parent->guest;
    child->abi = parent->abi;
    child->space = space;
    child->executable = alloc_string(parent->executable);
    child->niceness = parent->niceness;
    child->personality = parent->personality;
    memcpy(child->limits, parent->limits, sizeof child->limits);
    inherit_files(child, parent, request->flags);
    signals_fork(child, parent, request->flags);
    join_family(child, parent, request);

    if (request->flags & CLONE_PIDFD) {
        int number = pidfd_add(parent, child->id, 0);
        if (number < 0 || guest_write_uint(thread, request->descriptor_address, sizeof number, number) < 0) {
            descriptor_close(parent, number);
            process_free(child);
            return number < 0 ? number : -EFAULT;
        }
    }
    return clone_thread(thread, child, request)->id;
}

int64_t fork_process(struct thread *parent, const struct clone_request *request)
{
    int id = parent->call.is_retry ? (int)parent->call.progress : create_child(parent, request);
    struct process *child = id > 0 ? kernel_find_process(parent, id) : NULL;
    if (!child || !child->family.holds_parent)
        return id;

    parent->call.progress = id;
    wait_on(parent, &child->family.departures);
    return wait_park(parent, TIME_NEVER, WAIT_UNINTERRUPTIBLE);
}
