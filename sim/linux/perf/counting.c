/* Adds to events, and follows their threads through clone, execve and exit. */
#include "sim/linux/perf/counting.h"

#include <linux/perf_event.h>

#include "sim/linux/abi/affinity.h"
#include "sim/os/base/messages.h"
#include "sim/os/time/clock.h"
#include "support/base/alloc.h"

/* These flags of a page are bit fields, so their bits are counted from the other end on a big-endian guest. */
enum {
    CAP_BIT0_IS_DEPRECATED = 1,
    CAP_USER_RDPMC = 2,
};

#define FOR_EACH_COUNTER(counter, list, member)                                                            \
    for (struct list_link *link = (list)->first, *next; link && (next = link->next, true); link = next)    \
        for (struct perf_counter * (counter) = CONTAINER_OF(link, struct perf_counter, member); (counter); \
             (counter) = NULL)

static struct perf_state *perf_of(const struct kernel *kernel)
{
    return linux_kernel(kernel)->perf;
}

static struct list *counters_of(const struct thread *thread)
{
    return &linux_thread(thread)->counters;
}

struct perf_event *perf_next_event(const struct kernel *kernel, const struct perf_event *event)
{
    struct list_link *link = event ? event->link.next : perf_of(kernel) ? perf_of(kernel)->events.first : NULL;

    return link ? CONTAINER_OF(link, struct perf_event, link) : NULL;
}

/* ---- Counting ---- */

static bool is_counting(const struct perf_counter *counter)
{
    return counter->is_enabled && counter->leader->is_enabled;
}

static bool is_on_processor(const struct thread *thread, int processor)
{
    return processor == ANY_PROCESSOR || processor == (int)affinity_processor_of(thread);
}

static void begin_period(struct kernel *kernel, struct thread *thread)
{
    perf_of(kernel)->running = thread;
    perf_of(kernel)->counts = engine_pmu_counts(kernel->engine);
    perf_of(kernel)->time = thread ? clock_cycles_to_nanoseconds(kernel, thread->use.cycles) : 0;
}

void perf_update(struct kernel *kernel)
{
    struct perf_state *perf = perf_of(kernel);
    if (!perf || !perf->running)
        return;

    struct perf_state before = *perf;
    begin_period(kernel, perf->running);
    uint64_t time = perf->time - before.time;
    FOR_EACH_COUNTER (counter, counters_of(perf->running), in_thread) {
        struct perf_event *event = counter->event;
        if (!is_counting(counter))
            continue;
        event->time_enabled += time;
        if (is_on_processor(counter->thread, event->processor)) {
            event->time_running += time;
            event->value += event->is_clock ? time : counts_between(event->counts, &before.counts, &perf->counts);
        }
    }
}

#define PAGE_OFFSET(member) offsetof(struct perf_event_mmap_page, member)

static void write_page(const struct perf_event *event, size_t offset, unsigned size, uint64_t value)
{
    uint8_t bytes[sizeof value];

    write_uint(bytes, size, event->is_big_endian, value);
    if (pwrite(event->page->host_fd, bytes, size, (off_t)offset) < 0)
        kernel_warn(event->file.kernel, "the page of a perf event is out of date: %s", strerror(errno));
}

static uint64_t capability(const struct perf_event *event, unsigned number)
{
    return (uint64_t)1 << (event->is_big_endian ? 63 - number : number);
}

/*
 * A reader adds `offset` to the register that `index` names, if there is one. Our registers hold the whole value, so
 * the page changes only when the event starts or stops.
 */
void perf_publish(struct perf_event *event)
{
    if (!event->page)
        return;

    struct list_link *first = event->counters.first;
    unsigned index =
        first && is_counting(CONTAINER_OF(first, struct perf_counter, in_event)) ? event->register_index : 0;
    uint64_t flags = capability(event, CAP_BIT0_IS_DEPRECATED);
    if (event->register_index)
        flags |= capability(event, CAP_USER_RDPMC);

    write_page(event, PAGE_OFFSET(lock), 4, 2 * ++event->page_updates);
    write_page(event, PAGE_OFFSET(index), 4, index);
    write_page(event, PAGE_OFFSET(offset), 8, index ? 0 : event->value);
    write_page(event, PAGE_OFFSET(time_enabled), 8, event->time_enabled);
    write_page(event, PAGE_OFFSET(time_running), 8, event->time_running);
    write_page(event, PAGE_OFFSET(capabilities), 8, flags);
    write_page(event, PAGE_OFFSET(pmc_width), 2, event->register_index ? 64 : 0);
    write_page(event, PAGE_OFFSET(size), 4, PAGE_OFFSET(time_cycles));
    write_page(event, PAGE_OFFSET(data_offset), 8, event->page_size);
    write_page(event, PAGE_OFFSET(data_size), 8, event->mapped_size - event->page_size);
}

static void publish_group(const struct perf_event *leader)
{
    PERF_FOR_EACH_EVENT (event, leader->file.kernel)
        if (event->leader == leader)
            perf_publish(event);
}

/* ---- Events ---- */

static struct perf_counter *counter_of(const struct thread *thread, const struct perf_event *event)
{
    FOR_EACH_COUNTER (counter, counters_of(thread), in_thread)
        if (counter->event == event)
            return counter;
    return NULL;
}

static void add_counter(struct perf_event *event, struct thread *thread, bool is_enabled, bool enables_on_exec)
{
    struct perf_counter *counter = NEW(struct perf_counter), *leader = counter_of(thread, event->leader);

    *counter = (struct perf_counter){ event, thread, leader ? leader : counter, is_enabled,
                                      .enables_on_exec = enables_on_exec };
    list_append(&event->counters, &counter->in_event);
    list_append(counters_of(thread), &counter->in_thread);
}

static void remove_counter(struct perf_counter *counter)
{
    list_remove(&counter->in_event);
    list_remove(&counter->in_thread);
    FOR_EACH_COUNTER (member, counters_of(counter->thread), in_thread)
        if (member->leader == counter)
            member->leader = member;
    free(counter);
}

void perf_add_event(struct perf_event *event, struct thread *thread, bool is_enabled, bool enables_on_exec)
{
    struct kernel *kernel = kernel_of(thread);

    if (!perf_of(kernel)) {
        linux_kernel(kernel)->perf = NEW(struct perf_state);
        begin_period(kernel, kernel->scheduler.current);
    }
    perf_update(kernel);
    event->id = ++perf_of(kernel)->last_id;
    list_append(&perf_of(kernel)->events, &event->link);
    add_counter(event, thread, is_enabled, enables_on_exec);
}

void perf_remove_event(struct perf_event *event)
{
    perf_update(event->file.kernel);
    FOR_EACH_COUNTER (counter, &event->counters, in_event)
        remove_counter(counter);
    perf_publish(event);
    list_remove(&event->link);
    PERF_FOR_EACH_EVENT (member, event->file.kernel) {
        if (member->leader == event) {
            member->leader = member;
            perf_publish(member);
        }
    }
}

void perf_enable(struct perf_event *event, bool is_enabled)
{
    perf_update(event->file.kernel);
    FOR_EACH_COUNTER (counter, &event->counters, in_event)
        counter->is_enabled = is_enabled;
    publish_group(event->leader);
}

void perf_enable_owned(const struct thread *owner, bool is_enabled)
{
    PERF_FOR_EACH_EVENT (event, kernel_of(owner))
        if (event->owner_id == owner->id)
            perf_enable(event, is_enabled);
}

struct perf_event *perf_event_at(const struct thread *thread, unsigned register_index)
{
    FOR_EACH_COUNTER (counter, counters_of(thread), in_thread)
        if (counter->event->register_index == register_index)
            return counter->event;
    return NULL;
}

/* ---- Threads ---- */

void perf_switch_to(struct thread *thread)
{
    if (!perf_of(kernel_of(thread)))
        return;
    perf_update(kernel_of(thread));
    begin_period(kernel_of(thread), thread);
}

/* A group is inherited as a whole, if its leader asks for that. */
void perf_on_clone(const struct thread *parent, struct thread *child)
{
    FOR_EACH_COUNTER (counter, counters_of(parent), in_thread) {
        const struct perf_event *leader = counter->event->leader;
        if (leader->is_inherited && (!leader->only_by_threads || child->process == parent->process))
            add_counter(counter->event, child, counter->is_enabled, counter->enables_on_exec);
    }
}

void perf_on_exec(struct thread *thread)
{
    if (counters_of(thread)->first && family_of(thread->process)->host_id)
        kernel_warn(kernel_of(thread), "perf events count nothing of a host program; put the program in the sysroot");
    perf_update(kernel_of(thread));
    FOR_EACH_COUNTER (counter, counters_of(thread), in_thread) {
        struct perf_event *event = counter->event;
        counter->is_enabled |= counter->enables_on_exec;
        counter->enables_on_exec = false;
        if (event->leaves_on_exec)
            remove_counter(counter);
        perf_publish(event);
    }
}

void perf_on_thread_leaving(struct thread *thread)
{
    if (thread->state != THREAD_ENDED)
        return;
    perf_update(kernel_of(thread));
    FOR_EACH_COUNTER (counter, counters_of(thread), in_thread) {
        struct perf_event *event = counter->event;
        remove_counter(counter);
        perf_publish(event);
        if (!event->counters.first)
            file_notify(&event->file, POLLHUP);
    }
}

void perf_free_thread(struct thread *thread)
{
    struct perf_state *perf = perf_of(kernel_of(thread));

    if (perf && perf->running == thread)
        perf->running = NULL;
    FOR_EACH_COUNTER (counter, counters_of(thread), in_thread)
        remove_counter(counter);
}
