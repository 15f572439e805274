/* Gives a child its copy or its share of each part of its parent. */
#include "sim/posix/process/fork.h"

#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/os/memory/space.h"
#include "sim/os/pages/host_mappings.h"
#include "sim/os/pages/residency.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

enum {
    /* All processes are in the host's one address space, which by default allows 65,530 mappings. */
    MAX_PROCESSES = 4096,
    MAX_HOST_MAPPINGS = 60000,
};

static bool has_room(const struct thread *parent)
{
    struct kernel *kernel = kernel_of(parent);
    size_t mappings = memory_host_mapping_count(memory_of(parent));
    ARRAY_FOR_EACH (process, &kernel->processes)
        mappings += (*process)->space ? memory_host_mapping_count((*process)->space->memory) : 0;

    if (kernel->processes.count - kernel->ended_process_count >= MAX_PROCESSES)
        kernel_warn(kernel, "the limit of %d processes at one time is reached; fork gives EAGAIN", MAX_PROCESSES);
    else if (mappings > MAX_HOST_MAPPINGS)
        kernel_warn(kernel, "the limit of %d mappings in all processes is reached; fork gives EAGAIN",
                    MAX_HOST_MAPPINGS);
    else
        return true;
    return false;
}

static struct address_space *space_for_child(struct kernel *kernel, struct address_space *space, bool is_shared)
{
    if (is_shared) {
        space->references++;
        return space;
    }
    if (!host_mappings_take(kernel, memory_host_mapping_count(space->memory)))
        return NULL;
    residency_prepare_fork(kernel, space);
    struct guest_memory *memory = memory_fork(space->memory);
    if (memory)
        return space_fork(space, memory);
    kernel_warn(kernel, "the host has no addresses left for another process (see ulimit -v); fork gives EAGAIN");
    return NULL;
}

void fork_unshare_context(struct process *process)
{
    struct file_context *shared = context_of(process);
    if (shared->references == 1)
        return;

    shared->references--;
    posix_process(process)->context = alloc_copy(shared, sizeof *shared);
    context_of(process)->references = 1;
    file_retain(context_of(process)->directory);
}

static void inherit_files(struct process *child, const struct process *parent, const struct fork_request *request)
{
    posix_process(child)->descriptors = descriptors_of(parent);
    descriptors_of(child)->references++;
    if (!request->shares_descriptors)
        descriptors_unshare(child);

    posix_process(child)->context = context_of(parent);
    context_of(child)->references++;
    if (!request->shares_context)
        fork_unshare_context(child);
}

static void join_family(struct process *child, struct process *caller, const struct fork_request *request)
{
    bool is_sibling = request->is_sibling;
    struct process *parent = is_sibling ? family_of(caller)->parent : caller;

    child->parent_id = is_sibling ? caller->parent_id : caller->id;
    family_of(child)->group_id = family_of(caller)->group_id;
    family_of(child)->session_id = family_of(caller)->session_id;
    family_of(child)->parent = parent;
    family_of(child)->exit_signal = is_sibling ? family_of(caller)->exit_signal : request->exit_signal;
    family_of(child)->holds_parent = request->holds_parent;
    family_of(child)->has_left_terminal = family_of(caller)->has_left_terminal;
    if (parent)
        list_append(&family_of(parent)->children, &family_of(child)->sibling);
}

struct process *fork_process(struct thread *thread, const struct fork_request *request)
{
    struct process *parent = thread->process;
    struct address_space *space =
        has_room(thread) ? space_for_child(parent->kernel, parent->space, request->shares_memory) : NULL;
    if (!space)
        return NULL;

    struct process *child = process_allocate(parent->kernel);
    child->guest = parent->guest;
    child->abi = parent->abi;
    child->space = space;
    child->executable = alloc_string(parent->executable);
    child->name = parent->name;
    posix_process(child)->niceness = posix_process(parent)->niceness;
    posix_process(child)->credentials = credentials_retain(posix_thread(thread)->credentials);
    posix_process(child)->is_undumpable = posix_process(parent)->is_undumpable;
    posix_process(child)->start = posix_process(parent)->start;

    memcpy(limits_of(child), limits_of(parent), sizeof posix_process(child)->limits);
    inherit_files(child, parent, request);
    signal_actions_inherit(child, parent, request->actions);
    join_family(child, parent, request);

    return child;
}

int fork_await_child(struct thread *parent, pid_t id)
{
    struct process *child = kernel_find_process(parent, id);
    if (!child || !family_of(child)->holds_parent)
        return id;

    parent->call.progress = id;
    wait_on(parent, &family_of(child)->departures);
    return wait_park(parent, TIME_NEVER, WAIT_UNINTERRUPTIBLE);
}

struct thread *fork_copy_thread(const struct thread *parent, struct process *process, uint64_t stack)
{
    struct thread *child =
        thread_copy(parent, process, process == parent->process ? kernel_new_id(process->kernel) : process->id);

    if (stack)
        cpu_set_word(child->cpu, process->guest->arch->stack_pointer, stack);
    posix_thread(child)->credentials = credentials_retain(posix_thread(parent)->credentials);
    thread_signals(child)->blocked = thread_signals(parent)->blocked;
    /*
     * The alternate stack is inherited if the child has its own memory, or if the parent waits in vfork. Two threads
     * that run at once in one memory cannot use the same one.
     */
    if (process->space != parent->process->space || (process != parent->process && family_of(process)->holds_parent))
        thread_signals(child)->stack = thread_signals(parent)->stack;
    return child;
}

void fork_start_thread(const struct thread *parent, struct thread *child)
{
    struct kernel *kernel = kernel_of(child);
    /* On a stack of its own, a child cannot return from any of its parent's calls. */
    bool has_own_stack = thread_stack_pointer(child) != thread_stack_pointer(parent);

    signal_expect_senders(kernel);
    if (child->process == parent->process)
        signal_expect_handlers(kernel);
    thread_start(child, has_own_stack ? NULL : parent);
    if (has_own_stack && engine_is_in_selection(kernel->engine, parent->code))
        engine_select_thread(child->code);
}
