#include "sim/posix/process/fork.h"

#include <sched.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/process/pidfd.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/os/memory/space.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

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

    if (kernel->processes.count - kernel->ended_process_count >= limit)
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
    posix_process(child)->descriptors = descriptors_of(parent);
    descriptors_of(child)->references++;
    if (!(flags & CLONE_FILES))
        descriptors_unshare(child);

    posix_process(child)->context = context_of(parent);
    if (flags & CLONE_FS) {
        context_of(child)->references++;
    } else {
        posix_process(child)->context = alloc_copy(context_of(parent), sizeof *context_of(parent));
        context_of(child)->references = 1;
        file_retain(context_of(child)->directory);
    }
}

static void join_family(struct process *child, struct process *maker, const struct clone_request *request)
{
    bool is_sibling = request->flags & CLONE_PARENT;
    struct process *parent = is_sibling ? family_of(maker)->parent : maker;

    child->parent_id = is_sibling ? maker->parent_id : maker->id;
    family_of(child)->group_id = family_of(maker)->group_id;
    family_of(child)->session_id = family_of(maker)->session_id;
    family_of(child)->parent = parent;
    family_of(child)->exit_signal = is_sibling ? family_of(maker)->exit_signal : request->exit_signal;
    family_of(child)->holds_parent = request->flags & CLONE_VFORK;
    family_of(child)->has_left_terminal = family_of(maker)->has_left_terminal;
    if (parent)
        list_append(&family_of(parent)->children, &family_of(child)->sibling);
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
    posix_process(child)->niceness = posix_process(parent)->niceness;
    posix_process(child)->start = posix_process(parent)->start;
    linux_process(child)->personality = linux_process(parent)->personality;
    memcpy(limits_of(child), limits_of(parent), sizeof posix_process(child)->limits);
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
    if (!child || !family_of(child)->holds_parent)
        return id;

    parent->call.progress = id;
    wait_on(parent, &family_of(child)->departures);
    return wait_park(parent, TIME_NEVER, WAIT_UNINTERRUPTIBLE);
}
