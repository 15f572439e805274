/*
 * Regions that are planned and wait for their code. A second host thread emits them, while the engine interprets their
 * blocks; if the engine cannot wait, it emits one itself. No result depends on which thread did, or when.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"
#include "support/containers/list.h"

struct compile_job {
    struct region *region;
    struct emitted emitted;
    enum code_part part; /* Of code memory, once it has been emitted. */
    struct list_link link;
};

struct compile_queue;

/* The emitter is for the worker. */
struct compile_queue *queue_create(struct emitter *emitter);
/* The queue must be empty. */
void queue_destroy(struct compile_queue *queue);

/* Starts the thread, unless the host has no second processor for it, or refuses. */
bool queue_start_worker(struct compile_queue *queue);

void queue_add(struct compile_queue *queue, struct compile_job *job);

/* Takes out a job that the worker has not begun, and gives true. */
bool queue_withdraw(struct compile_queue *queue, struct compile_job *job);
/* Takes out any job that the worker has not begun, or gives null. */
struct compile_job *queue_withdraw_any(struct compile_queue *queue);
/* Waits for the job that is under way, if there is one. */
void queue_wait(struct compile_queue *queue);

/* Takes out the jobs that the worker has finished, in their order. Asking is cheap when there are none. */
void queue_take_finished(struct compile_queue *queue, struct list *jobs);

/* Plans the rest of a region, and emits it. */
void job_emit(struct compile_job *job, struct emitter *e, enum code_part part);
