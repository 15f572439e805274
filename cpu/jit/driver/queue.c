/* The worker thread, and the two lists of jobs that it shares with the engine. */
#include "cpu/jit/driver/queue.h"

#include <stdatomic.h>

#include "cpu/jit/plan/pinning.h"
#include "support/base/alloc.h"
#include "support/base/thread.h"

enum {
    INSNS_TO_WAKE_FOR = 256, /* Waking the worker costs the engine as much as compiling twenty instructions. */
};

struct compile_queue {
    struct jit *jit;
    pthread_t worker;
    bool has_worker;
    atomic_bool has_finished_jobs;
    atomic_bool is_out_of_memory; /* The worker has given up, and the engine is to fail in its place. */

    pthread_mutex_t lock; /* It guards `waiting`, `finished`, `insns_waiting` and the state of the worker. */
    pthread_cond_t has_work, has_done_job;
    struct list waiting, finished;
    size_t insns_waiting;
    bool is_asleep, is_emitting, must_end; /* The state of the worker. */
};

static void unpack_ops(struct region *region)
{
    for (struct region_block *copy = region->blocks; copy < region->blocks + region->block_count; copy++)
        copy->plan->ops =
            block_ops(&copy->block->code, ARENA_NEW(&region->scratch, struct ir_op, copy->block->code.op_count));
}

void job_emit(struct compile_job *job, struct jit *jit, enum code_part part)
{
    struct region *region = job->region;
    struct code_memory *code = &jit->shared.parts[part];

    region->store = &code->store;
    unpack_ops(region);
    pinning_choose_for_region(region, &jit->shared.base_pinning, jit->registers, jit->shared.arch);
    flow_plan(region);
    jit->backend->emit_region(jit->backend_state, part, region, &job->emitted);
    code_use_huge_pages(code);
    job->emitted.is_code_memory_full = code_is_full(code);
    job->part = part;
}

struct compile_queue *queue_create(struct jit *jit)
{
    struct compile_queue *queue = NEW(struct compile_queue);

    queue->jit = jit;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    pthread_cond_init(&queue->has_done_job, NULL);
    return queue;
}

void queue_destroy(struct compile_queue *queue)
{
    if (queue->has_worker) {
        pthread_mutex_lock(&queue->lock);
        queue->must_end = true;
        pthread_cond_signal(&queue->has_work);
        pthread_mutex_unlock(&queue->lock);
        pthread_join(queue->worker, NULL);
    }
    pthread_cond_destroy(&queue->has_done_job);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

/* The lock must be held. */
static struct compile_job *take_waiting(struct compile_queue *queue, struct list_link *link)
{
    struct compile_job *job = CONTAINER_OF(link, struct compile_job, link);

    list_remove(link);
    queue->insns_waiting -= job->region->insn_count;
    return job;
}

/* Once the worker's code memory is full, it leaves the jobs to the engine, which will soon flush. */
static void emit_jobs(struct compile_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->must_end) {
        if (!queue->waiting.first || code_is_full(&queue->jit->shared.parts[WORKER_PART])) {
            queue->is_asleep = true;
            pthread_cond_wait(&queue->has_work, &queue->lock);
            continue;
        }

        struct compile_job *job = take_waiting(queue, queue->waiting.first);
        queue->is_emitting = true;
        pthread_mutex_unlock(&queue->lock);
        job_emit(job, queue->jit, WORKER_PART);
        pthread_mutex_lock(&queue->lock);
        queue->is_emitting = false;
        list_append(&queue->finished, &job->link);
        atomic_store(&queue->has_finished_jobs, true);
        pthread_cond_signal(&queue->has_done_job);

        /* Between jobs the worker prepares huge pages, to spare the engine's thread. That is slow, so it unlocks. */
        pthread_mutex_unlock(&queue->lock);
        alloc_prepare_huge_pages();
        pthread_mutex_lock(&queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
}

/*
 * The worker's thread. A failed allocation jumps back here, and the lock is free then, since the worker never allocates
 * while it holds it.
 */
static void *work(void *context)
{
    struct compile_queue *queue = context;
    struct alloc_scope scope;

    if (setjmp(*alloc_scope_begin(&scope)) == 0) {
        emit_jobs(queue);
    } else {
        pthread_mutex_lock(&queue->lock);
        queue->is_emitting = false;
        atomic_store(&queue->is_out_of_memory, true);
        atomic_store(&queue->has_finished_jobs, true);
        pthread_cond_signal(&queue->has_done_job);
        pthread_mutex_unlock(&queue->lock);
    }
    alloc_scope_end(&scope);
    return NULL;
}

bool queue_start_worker(struct compile_queue *queue)
{
    queue->has_worker = thread_start_helper(&queue->worker, work, queue);
    return queue->has_worker;
}

/*
 * The worker sleeps until enough instructions are waiting to be worth waking it for. No job is forgotten meanwhile,
 * since the engine takes back any whose blocks it has interpreted for too long. The blocks of a job that replaces code
 * are not interpreted, so the engine would never take that job back, and it wakes the worker at once.
 */
void queue_add(struct compile_queue *queue, struct compile_job *job)
{
    pthread_mutex_lock(&queue->lock);
    list_append(&queue->waiting, &job->link);
    queue->insns_waiting += job->region->insn_count;

    bool replaces_code = job->region->generation > 0;
    bool wakes = queue->is_asleep && (replaces_code || queue->insns_waiting >= INSNS_TO_WAKE_FOR);
    queue->is_asleep &= !wakes;
    pthread_mutex_unlock(&queue->lock);
    if (wakes)
        pthread_cond_signal(&queue->has_work);
}

bool queue_withdraw(struct compile_queue *queue, struct compile_job *job)
{
    pthread_mutex_lock(&queue->lock);
    bool is_waiting = job->link.list == &queue->waiting;
    if (is_waiting)
        take_waiting(queue, &job->link);
    pthread_mutex_unlock(&queue->lock);
    return is_waiting;
}

struct compile_job *queue_withdraw_any(struct compile_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    struct compile_job *job = queue->waiting.last ? take_waiting(queue, queue->waiting.last) : NULL;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

void queue_wait(struct compile_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    /* The worker may begin its next job at once, so a new finished job ends the wait too. */
    for (const struct list_link *last = queue->finished.last; queue->is_emitting && queue->finished.last == last;)
        pthread_cond_wait(&queue->has_done_job, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

void queue_take_finished(struct compile_queue *queue, struct list *jobs)
{
    if (!atomic_load_explicit(&queue->has_finished_jobs, memory_order_relaxed))
        return;
    if (atomic_load(&queue->is_out_of_memory))
        alloc_fail();
    pthread_mutex_lock(&queue->lock);
    for (struct list_link *link; (link = list_take_first(&queue->finished));)
        list_append(jobs, link);
    atomic_store(&queue->has_finished_jobs, false);
    pthread_mutex_unlock(&queue->lock);
}
