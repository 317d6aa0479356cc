/* pool.c - threads that take tasks from one atomic counter.
 *
 * A job lives on its caller's stack.  Helpers join it under the mutex, and the caller withdraws it
 * there once the counter has run out; it then waits only for those who joined.  Both sides spin
 * briefly before they sleep, because a frame of a cheap shader takes less time than a wake-up. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "exec/pool.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

enum {
    HELPER_STACK_SIZE = 1 << 20, /* the default is 128 KB on some systems, and 8 MB on others */
    SPIN_NANOSECONDS = 60000,
    WORTH_STARTING_NANOSECONDS = 300000, /* several times the cost of starting a thread */
};

typedef struct PoolJob {
    PoolTask *task;
    void *data;
    uint32_t count;
    atomic_uint_least64_t next;
} PoolJob;

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void clock_sleep(uint32_t nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
}

static uint32_t core_count(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
#if defined(_SC_NPROCESSORS_ONLN)
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online > 0) return (uint32_t)online;
#elif defined(_WIN32)
    if (pthread_num_processors_np() > 0) return (uint32_t)pthread_num_processors_np();
#endif
    return 1;
}

bool thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *data), void *data)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, stack_size);
    bool has_started = pthread_create(thread, &attributes, run, data) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void spin_while_equal(const atomic_uint *word, unsigned value)
{
    uint64_t deadline = clock_now() + SPIN_NANOSECONDS;
    while (atomic_load(word) == value && clock_now() < deadline)
        sched_yield();
}

/* False if no task was left. */
static bool run_next_task(PoolJob *job, uint32_t worker)
{
    uint64_t index = atomic_fetch_add_explicit(&job->next, 1, memory_order_relaxed);
    if (index >= job->count) return false;
    job->task(job->data, worker, (uint32_t)index);
    return true;
}

static void *help(void *data)
{
    PoolHelper *helper = data;
    Pool *pool = helper->pool;
    uint32_t worker = (uint32_t)(helper - pool->helpers) + 1;
    for (unsigned seen = 0;;) {
        spin_while_equal(&pool->jobs_posted, seen);
        pthread_mutex_lock(&pool->mutex);
        while (pool->jobs_posted == seen && !pool->is_closing)
            pthread_cond_wait(&pool->job_posted, &pool->mutex);
        seen = pool->jobs_posted;
        PoolJob *job = pool->job;
        bool is_closing = pool->is_closing;
        if (job) pool->helpers_at_work++;
        pthread_mutex_unlock(&pool->mutex);
        if (is_closing) return NULL;
        if (!job) continue;

        while (run_next_task(job, worker)) {
        }
        pthread_mutex_lock(&pool->mutex);
        if (--pool->helpers_at_work == 0) pthread_cond_signal(&pool->helpers_left);
        pthread_mutex_unlock(&pool->mutex);
    }
}

void pool_start_helpers(Pool *pool)
{
    while (pool->helpers_started + 1 < pool->thread_count) {
        PoolHelper *helper = &pool->helpers[pool->helpers_started];
        helper->pool = pool;
        /* Whatever threads the system allows will do the work. */
        if (!thread_start(&helper->thread, HELPER_STACK_SIZE, help, helper)) return;
        pool->helpers_started++;
    }
}

bool pool_open(Pool *pool, uint32_t thread_count)
{
    if (!thread_count) thread_count = core_count();
    *pool = (Pool){.thread_count = MIN(thread_count, POOL_MAX_THREADS)};
    if (pthread_mutex_init(&pool->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&pool->job_posted, NULL) == 0) {
        if (pthread_cond_init(&pool->helpers_left, NULL) == 0) return true;
        pthread_cond_destroy(&pool->job_posted);
    }
    pthread_mutex_destroy(&pool->mutex);
    return false;
}

/* Posting no job tells the helpers to end. */
static void post(Pool *pool, PoolJob *job)
{
    pthread_mutex_lock(&pool->mutex);
    pool->job = job;
    pool->is_closing = !job;
    pool->jobs_posted++;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->job_posted);
}

static void withdraw(Pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->job = NULL;
    unsigned at_work = pool->helpers_at_work;
    pthread_mutex_unlock(&pool->mutex);
    if (!at_work) return;
    spin_while_equal(&pool->helpers_at_work, at_work);
    pthread_mutex_lock(&pool->mutex);
    while (pool->helpers_at_work)
        pthread_cond_wait(&pool->helpers_left, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_close(Pool *pool)
{
    post(pool, NULL);
    for (uint32_t i = 0; i < pool->helpers_started; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->helpers_left);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->mutex);
}

/* Works alone until the tasks so far foretell enough work to repay starting the helpers. */
static void run_until_worth_starting(Pool *pool, PoolJob *job)
{
    uint64_t start = clock_now();
    for (uint32_t done = 1; run_next_task(job, 0); done++) {
        if ((clock_now() - start) / done * (job->count - done) > WORTH_STARTING_NANOSECONDS) {
            pool_start_helpers(pool);
            return;
        }
    }
}

void pool_run(Pool *pool, uint32_t count, PoolTask *task, void *data)
{
    if (count <= 1 || pool->thread_count == 1) {
        for (uint32_t index = 0; index < count; index++)
            task(data, 0, index);
        return;
    }
    PoolJob job = {task, data, count, 0};
    post(pool, &job);
    if (!pool->helpers_started) run_until_worth_starting(pool, &job);
    while (run_next_task(&job, 0)) {
    }
    withdraw(pool);
}
