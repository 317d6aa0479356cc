/* batch.c - each thread takes the next job that nobody has.  Whoever ends the oldest unprinted job
 * prints it, and the finished ones behind it. */
#include "compile/batch.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

typedef struct Slot {
    Job job;
    bool is_done;
} Slot;

typedef struct Queue {
    const Batch *batch;
    pthread_mutex_t lock; /* guards all below, and the standard streams */
    Slot *slots;
    size_t taken;
    size_t printed;
    ExitStatus status;
    ExitStatus output_status; /* after one failure to print, no more is tried */
} Queue;

typedef struct Worker {
    Queue *queue;
    Compiler compiler;
    pthread_t thread;
    bool is_started;
} Worker;

static void print_finished(Queue *queue)
{
    const Batch *batch = queue->batch;
    while (queue->printed < batch->count && queue->slots[queue->printed].is_done) {
        Job *job = &queue->slots[queue->printed++].job;
        if (batch->finish) batch->finish(batch->user, job);
        report_verbatim(NULL, job->messages.bytes, job->messages.length);
        if (job->output.length && queue->output_status == EXIT_OK)
            queue->output_status = file_write("-", job->output.bytes, job->output.length, NULL);
        queue->status = exit_worse(queue->status, job->status);
        buffer_free(&job->messages);
        buffer_free(&job->output);
    }
}

static void *work(void *data)
{
    Worker *worker = data;
    Queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    while (queue->taken < queue->batch->count) {
        Slot *slot = &queue->slots[queue->taken];
        slot->job = (Job){.index = queue->taken++, .compiler = &worker->compiler};
        pthread_mutex_unlock(&queue->lock);

        slot->job.status = queue->batch->run(queue->batch->user, &slot->job);
        slot->job.compiler = NULL;
        compiler_reset(&worker->compiler);

        pthread_mutex_lock(&queue->lock);
        slot->is_done = true;
        print_finished(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static size_t count_workers(const Batch *batch)
{
    if (batch->count <= 1) return 1;
    long wanted = batch->threads ? (long)batch->threads : sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = wanted < 1 ? 1 : wanted > MOST_THREADS ? MOST_THREADS : (size_t)wanted;
    return count < batch->count ? count : batch->count;
}

ExitStatus batch_run(const Batch *batch)
{
    Queue queue = {batch, PTHREAD_MUTEX_INITIALIZER,
                   .slots = memory_new(batch->count, sizeof(Slot))};
    size_t count = count_workers(batch);
    Worker *workers = memory_new(count, sizeof *workers);
    for (size_t i = 0; i < count; i++) {
        workers[i].queue = &queue;
        compiler_open(&workers[i].compiler, batch->settings);
        workers[i].compiler.is_in_batch = batch->count > 1;
    }
    /* This thread is the first worker, and does the share of any that cannot be started. */
    for (size_t i = 1; i < count; i++)
        workers[i].is_started = pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
    work(&workers[0]);
    for (size_t i = 0; i < count; i++) {
        if (workers[i].is_started) pthread_join(workers[i].thread, NULL);
        compiler_close(&workers[i].compiler);
    }
    free(workers);
    free(queue.slots);
    return exit_worse(queue.status, queue.output_status);
}
