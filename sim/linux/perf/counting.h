/*
 * Divides the engine's totals among threads, and so among the events that follow them. Only one thread runs at a time,
 * so whatever the totals have gained since they were last looked at is that thread's. They are looked at when threads
 * switch, and before an event is read or changed. Nothing is done until a program opens an event.
 */
#pragma once

#include "sim/linux/perf/events.h"

enum {
    ANY_PROCESSOR = -1,
};

/* What perf_event_open gives a descriptor for. */
struct perf_event {
    struct file file;
    struct list_link link; /* Among all events, the oldest first. */
    uint64_t id;
    pid_t owner_id, target_id; /* The thread that opened it, and the one that it was opened for. */
    int processor;
    count_set counts;
    bool is_clock;
    uint64_t read_format;
    bool is_inherited, only_by_threads, leaves_on_exec;

    struct perf_event *leader; /* Itself, unless it has joined a group. */
    struct list counters;      /* One for its thread, and one for each that has inherited it. */
    uint64_t value, time_enabled, time_running;

    unsigned register_index; /* 0, or 1 more than the number of the counter register that shows it. */

    /* What mmap shows: a page that describes the event, and a ring of records that stays empty. */
    struct file *page; /* Null until it is mapped. */
    uint64_t page_size, mapped_size;
    bool is_big_endian;
    uint32_t page_updates;
};

/* One event, for one thread. */
struct perf_counter {
    struct perf_event *event;
    struct thread *thread;
    struct perf_counter *leader; /* Itself, unless its event has joined a group. */
    bool is_enabled, enables_on_exec;
    struct list_link in_event, in_thread;
};

struct perf_state {
    struct list events;
    uint64_t last_id;
    struct thread *running; /* Null if the last thread to run has ended. */
    struct pmu_counts counts;
    uint64_t time; /* The running thread's cycles as nanoseconds, even under `exec`. */
};

#define PERF_FOR_EACH_EVENT(event, kernel) \
    for (struct perf_event * (event) = perf_next_event(kernel, NULL); (event); (event) = perf_next_event(kernel, event))

/* The event after another, or the first if that is null. */
struct perf_event *perf_next_event(const struct kernel *kernel, const struct perf_event *event);

/* Brings every event up to date. */
void perf_update(struct kernel *kernel);
/* Makes the event's page, if it has one, show its state. */
void perf_publish(struct perf_event *event);

/* Starts an event whose members down to `leader` are set, but for its link and ID. */
void perf_add_event(struct perf_event *event, struct thread *thread, bool is_enabled, bool enables_on_exec);
/* The other members of a group that the event leads go on by themselves. */
void perf_remove_event(struct perf_event *event);
void perf_enable(struct perf_event *event, bool is_enabled);
/* For prctl: enables or disables the events that the thread has opened. */
void perf_enable_owned(const struct thread *owner, bool is_enabled);

/* The thread's event that a counter register shows, or null; see `register_index`. */
struct perf_event *perf_event_at(const struct thread *thread, unsigned register_index);

/* ---- Events in a thread's life ---- */

void perf_switch_to(struct thread *thread);
void perf_on_clone(const struct thread *parent, struct thread *child);
void perf_on_exec(struct thread *thread);
void perf_on_thread_leaving(struct thread *thread);
void perf_free_thread(struct thread *thread);
