/* system.c - what wasi-libc would ask a system for, so that the module needs no WASI to run. */
#define _POSIX_C_SOURCE 200809L

#include <sched.h>
#include <time.h>
#include <wasi/api.h>

/* The library reads the clock only to decide when to start threads, or the JIT. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){0};
    return 0;
}

/* These two wait for other threads, of which there are none. */
int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    (void)wanted;
    (void)left;
    return 0;
}

int sched_yield(void)
{
    return 0;
}

/* vsnprintf() links standard error in, to complain about a long double, which it is never given. */
#define NO_FILE(name, ...)                                                                         \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__);                                 \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__)                                  \
    {                                                                                              \
        return __WASI_ERRNO_BADF;                                                                  \
    }

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
NO_FILE(fd_close, int32_t file)
NO_FILE(fd_seek, int32_t file, int64_t offset, int32_t whence, int32_t result)
NO_FILE(fd_write, int32_t file, int32_t parts, int32_t count, int32_t result)
/* NOLINTEND(misc-unused-parameters) */
