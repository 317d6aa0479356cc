/* device.h - the threads that run shaders, and how a draw or dispatch fails.
 *
 * Each thread has a heap of its own, which lasts for one draw or dispatch and keeps its blocks warm
 * for the next.  The first task to fail records why, and those that follow do nothing. */
#ifndef SHALE_EXEC_PIPELINE_DEVICE_H
#define SHALE_EXEC_PIPELINE_DEVICE_H

#include "base/arena.h"
#include "base/source.h"
#include "exec/pool.h"
#include "lang/limits.h"
#include "shale/run.h"

enum { CACHE_LINE = 64 };

typedef enum Failure {
    FAILURE_NONE,
    FAILURE_MEMORY,
    FAILURE_MEMORY_LIMIT,
    FAILURE_CANCELLED,
    FAILURE_OUT_OF_STEPS,
    FAILURE_BARRIER_MISSED,
    FAILURE_TOO_LARGE, /* a shader, once every call in it is inlined */
    FAILURE_TOO_MANY_PRIVATES,
    FAILURE_NO_JIT,
} Failure;

typedef struct Device Device;

typedef struct Worker {
    Device *device;
    Heap heap;
    Arena arena;
    float outlook; /* how many times the work of its job so far there is in all */
    struct Runner *runners[STAGE_COUNT]; /* each made when the stage first runs here */
    struct FragmentBatch *fragments;     /* likewise */
    struct DeferredTile *deferred;       /* likewise */
    atomic_uint_least64_t next_task;     /* of its run in device_share_in_runs() */
    uint32_t end_of_run;
    char padding[CACHE_LINE]; /* keeps threads out of each other's cache lines */
} Worker;

struct Device {
    Heap heap; /* holds the device itself */
    ShaleEngine engine;
    ShaleVectors vectors;
    uint32_t step_limit;
    bool is_exact;
    bool narrows;   /* mediump and lowp have 16 bits */
    bool is_serial; /* the draw in progress keeps to the caller's thread */
    Pool pool;
    Worker *workers; /* the caller's thread is the first */
    atomic_int failure;
    SourcePos failure_pos;
};

/* Runs one draw or dispatch: work(first worker, data), in the default floating-point mode.  Each
 * worker may hold `byte_limit` bytes. */
Failure device_run(Device *device, size_t byte_limit, void (*work)(Worker *worker, void *data),
                   void *data);

/* From within device_run(): shares tasks among the workers, which start them in order, and goes on
 * only if none failed. */
typedef void DeviceTask(Worker *worker, void *data, uint32_t index);
void device_share(Device *device, uint32_t count, DeviceTask *task, void *data);

/* The same, but in no order.  Each worker has a run of the tasks, and helps the others only when
 * that is done.  So what neighbouring tasks touch mostly stays in one core's caches. */
void device_share_in_runs(Device *device, uint32_t count, DeviceTask *task, void *data);

/* Why the heap has run out of memory. */
static inline Failure memory_failure(const Heap *heap)
{
    return heap->has_met_limit ? FAILURE_MEMORY_LIMIT : FAILURE_MEMORY;
}

/* Safe from any thread. */
void device_fail(Device *device, Failure failure, SourcePos pos);

/* Ends the worker's task, and with it the draw. */
_Noreturn void worker_fail(Worker *worker, Failure failure, SourcePos pos);

static inline void worker_stop_if_failed(Worker *worker)
{
    if (UNLIKELY(atomic_load_explicit(&worker->device->failure, memory_order_relaxed)))
        heap_abandon(&worker->heap, OUTCOME_STOPPED);
}

/* Zeroed memory that starts a cache line. */
NEVER_NULL void *worker_take_aligned(Worker *worker, size_t size);

#endif
