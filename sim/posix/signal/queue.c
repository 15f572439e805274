/* Each queue is a list in the order of arrival, with the set of the numbers in it. */
#include "sim/posix/signal/queue.h"

#include "sim/posix/base/state.h"
#include "support/base/alloc.h"

static struct queued_signal *find(const struct signal_queue *queue, int number)
{
    for (struct list_link *link = queue->signals.first; link; link = link->next) {
        struct queued_signal *signal = CONTAINER_OF(link, struct queued_signal, link);
        if (signal->info.number == number)
            return signal;
    }
    return NULL;
}

struct queued_signal *signal_queue_add(struct kernel *kernel, struct signal_queue *queue,
                                       const struct signal_info *info)
{
    struct queued_signal *signal = NEW(struct queued_signal);
    signal->info = *info;
    list_append(&queue->signals, &signal->link);
    queue->set |= signal_bit(info->number);
    posix_kernel(kernel)->queued_signal_count++;
    return signal;
}

static struct signal_info take(struct kernel *kernel, struct signal_queue *queue, struct queued_signal *signal)
{
    if (signal->source)
        signal->source->on_taken(signal->source);

    struct signal_info info = signal->info;
    list_remove(&signal->link);
    if (!find(queue, info.number))
        queue->set &= ~signal_bit(info.number);
    free(signal);
    posix_kernel(kernel)->queued_signal_count--;
    return info;
}

/* Faults come first, so that their handlers see the instruction that made them; then the lowest number. */
struct queued_signal *signal_queue_first(const struct signal_queue *queue, uint64_t set)
{
    set &= queue->set;
    if (set & SIGNALS_OF_FAULTS)
        set &= SIGNALS_OF_FAULTS;
    return set ? find(queue, signal_lowest(set)) : NULL;
}

static void discard(struct kernel *kernel, struct signal_queue *queue, uint64_t set)
{
    while (queue->set & set)
        take(kernel, queue, signal_queue_first(queue, set));
}

void signal_discard(struct process *process, uint64_t set)
{
    discard(process->kernel, &process_signals(process)->pending, set);
    ARRAY_FOR_EACH (thread, &process->threads)
        discard(process->kernel, &thread_signals(*thread)->pending, set);
}

void signal_queue_free(struct kernel *kernel, struct signal_queue *queue)
{
    discard(kernel, queue, UINT64_MAX);
}

uint64_t signal_pending(const struct thread *thread)
{
    return thread_signals(thread)->pending.set | process_signals(thread->process)->pending.set;
}

bool signal_take(struct thread *thread, uint64_t set, struct signal_info *info)
{
    struct signal_queue *own = &thread_signals(thread)->pending;
    struct signal_queue *queue = own->set & set ? own : &process_signals(thread->process)->pending;
    struct queued_signal *signal = signal_queue_first(queue, set);
    if (!signal)
        return false;

    *info = take(kernel_of(thread), queue, signal);
    return true;
}
