/*
 * Regions that are planned and wait for their code. A second host thread, the *worker*, emits them while the engine
 * interprets their blocks, so a large program spends little of its own time on compiling. If the engine cannot wait, it
 * emits a region itself. No result depends on which thread did, or when.
 */
#pragma once

#include "cpu/jit/driver/state.h"
#include "support/containers/list.h"

struct compile_job {
    struct region *region;
    struct emitted emitted;
    enum code_part part; /* Where the code is, once it has been emitted. */
    struct list_link link;
};

struct compile_queue *queue_create(struct jit *jit);
/* The queue must be empty. */
void queue_destroy(struct compile_queue *queue);

/* Starts the thread, unless the host has no second processor for it, or refuses. */
bool queue_start_worker(struct compile_queue *queue);

void queue_add(struct compile_queue *queue, struct compile_job *job);

/* Takes a job out of the queue. False if the worker has begun it. */
bool queue_withdraw(struct compile_queue *queue, struct compile_job *job);
/* Takes out any job that the worker has not begun, or gives null. */
struct compile_job *queue_withdraw_any(struct compile_queue *queue);
/* Waits for the job that is under way, if there is one. */
void queue_wait(struct compile_queue *queue);

/* Takes out the jobs that the worker has finished, in their order. Asking is cheap when there are none. */
void queue_take_finished(struct compile_queue *queue, struct list *jobs);

/* Plans the rest of a region, and emits it into the calling thread's part of code memory. */
void job_emit(struct compile_job *job, struct jit *jit, enum code_part part);
