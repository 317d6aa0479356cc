/* device.c - runs each task under a guard on its worker's heap, so that running out of memory, a
 * stopped shader and a cancellation all leave by one way. */
#include "exec/pipeline/device.h"

#include "base/float_mode.h"

typedef struct Job {
    Device *device;
    DeviceTask *task;
    void *data;
    uint32_t count;
} Job;

typedef struct Attempt {
    const Job *job;
    Worker *worker;
    uint32_t index;
} Attempt;

typedef struct Work {
    void (*work)(Worker *worker, void *data);
    Worker *worker;
    void *data;
} Work;

void device_fail(Device *device, Failure failure, SourcePos pos)
{
    int none = FAILURE_NONE;
    if (atomic_compare_exchange_strong(&device->failure, &none, (int)failure) && pos)
        device->failure_pos = pos;
}

void worker_fail(Worker *worker, Failure failure, SourcePos pos)
{
    device_fail(worker->device, failure, pos);
    heap_abandon(&worker->heap, OUTCOME_STOPPED);
}

static void guard(Worker *worker, void (*work)(void *data), void *data)
{
    if (heap_guard(&worker->heap, work, data) == OUTCOME_OUT_OF_MEMORY)
        device_fail(worker->device, memory_failure(&worker->heap), SOURCE_POS_NONE);
}

static void attempt_task(void *data)
{
    const Attempt *attempt = data;
    attempt->job->task(attempt->worker, attempt->job->data, attempt->index);
}

static void run_task(void *data, uint32_t worker, uint32_t index)
{
    const Job *job = data;
    if (atomic_load_explicit(&job->device->failure, memory_order_relaxed)) return;
    Attempt attempt = {job, &job->device->workers[worker], index};
    attempt.worker->outlook = (float)job->count / (float)(index + 1);
    guard(attempt.worker, attempt_task, &attempt);
}

void device_share(Device *device, uint32_t count, DeviceTask *task, void *data)
{
    Job job = {device, task, data, count};
    for (uint32_t i = 0; device->is_serial && i < count; i++)
        run_task(&job, 0, i);
    if (!device->is_serial) pool_run(&device->pool, count, run_task, &job);
    worker_stop_if_failed(&device->workers[0]);
}

/* It is called once for each task, so some run always has one left. */
static void take_from_runs(Worker *worker, void *data, uint32_t turn)
{
    (void)turn;
    const Job *job = data;
    Worker *workers = job->device->workers;
    for (size_t i = worker - workers;; i = (i + 1) % job->device->pool.thread_count) {
        uint64_t index = atomic_fetch_add_explicit(&workers[i].next_task, 1, memory_order_relaxed);
        if (index >= workers[i].end_of_run) continue;
        job->task(worker, job->data, (uint32_t)index);
        return;
    }
}

void device_share_in_runs(Device *device, uint32_t count, DeviceTask *task, void *data)
{
    uint64_t runs = device->pool.thread_count;
    for (uint32_t i = 0; i < runs; i++) {
        device->workers[i].next_task = i * (uint64_t)count / runs;
        device->workers[i].end_of_run = (uint32_t)((i + 1) * (uint64_t)count / runs);
    }
    device_share(device, count, take_from_runs, &(Job){device, task, data, count});
}

static void attempt_work(void *data)
{
    const Work *work = data;
    work->work(work->worker, work->data);
}

static void reset_worker(Worker *worker, size_t byte_limit)
{
    heap_recycle(&worker->heap);
    worker->heap.byte_limit = byte_limit;
    worker->heap.halt = &worker->device->failure;
    worker->arena = arena_open(&worker->heap);
    worker->fragments = NULL;
    worker->deferred = NULL;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        worker->runners[stage] = NULL;
}

Failure device_run(Device *device, size_t byte_limit, void (*work)(Worker *worker, void *data),
                   void *data)
{
    for (uint32_t i = 0; i < device->pool.thread_count; i++)
        reset_worker(&device->workers[i], byte_limit);
    device->failure = FAILURE_NONE;
    device->failure_pos = SOURCE_POS_NONE;

    /* Threads start only in here, so they inherit the default mode. */
    FloatMode hosts;
    float_mode_enter(&hosts);
    guard(&device->workers[0], attempt_work, &(Work){work, &device->workers[0], data});
    float_mode_leave(&hosts);
    return (Failure)device->failure;
}

void *worker_take_aligned(Worker *worker, size_t size)
{
    char *memory = arena_take_zeroed(&worker->arena, size + CACHE_LINE, 1);
    return memory + (-(uintptr_t)memory & (CACHE_LINE - 1));
}
