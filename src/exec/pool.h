/* pool.h - shares numbered tasks among threads.
 *
 * The calling thread always works too, and never waits for a helper that has not begun a task.  So
 * a helper that is slow to wake costs nothing, and work that is over quickly starts no thread. */
#ifndef SHALE_EXEC_POOL_H
#define SHALE_EXEC_POOL_H

#include "base/attributes.h"

#include <pthread.h>
#include <stdatomic.h>

enum { POOL_MAX_THREADS = 64 };

/* `worker` is below the pool's thread_count, and no two tasks run with the same one at once. */
typedef void PoolTask(void *data, uint32_t worker, uint32_t index);

typedef struct Pool Pool;

typedef struct PoolHelper {
    Pool *pool;
    pthread_t thread;
} PoolHelper;

struct Pool {
    uint32_t thread_count; /* with the caller's */
    uint32_t helpers_started;
    PoolHelper helpers[POOL_MAX_THREADS - 1];

    pthread_mutex_t mutex; /* guards all that follows, though the atomics may be read without it */
    pthread_cond_t job_posted;
    pthread_cond_t helpers_left;
    struct PoolJob *job; /* NULL when there is none to join */
    atomic_uint jobs_posted;
    atomic_uint helpers_at_work;
    bool is_closing;
};

/* A thread count of 0 is one for each core.  False if the system refuses. */
bool pool_open(Pool *pool, uint32_t thread_count);
void pool_close(Pool *pool);

/* Runs every task below `count`, starting them in order, and returns when all have ended. */
void pool_run(Pool *pool, uint32_t count, PoolTask *task, void *data);

/* Helpers otherwise start once a task has been timed: call this where a single one may be long. */
void pool_start_helpers(Pool *pool);

/* False if the system refuses. */
bool thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *data), void *data);

/* Nanoseconds from some fixed moment.  It may steer scheduling, and never a result. */
uint64_t clock_now(void);

/* For less than a second. */
void clock_sleep(uint32_t nanoseconds);

#endif
