/* pthread.h - a system that refuses every thread.
 *
 * The library already does all the work on its caller's thread where it can start no other.  With
 * one thread there is nothing to lock or to wait for. */
#ifndef SHALE_WEB_PTHREAD_H
#define SHALE_WEB_PTHREAD_H

#include <errno.h>
#include <sys/types.h> /* wasi-libc has the types, but no functions */

static inline int pthread_answer(int error, const void *object, ...)
{
    (void)object;
    return error;
}

#define pthread_create(...) pthread_answer(EAGAIN, __VA_ARGS__)
#define pthread_join(thread, result) pthread_answer(ESRCH, result, thread)
#define pthread_attr_init(...) pthread_answer(0, __VA_ARGS__)
#define pthread_attr_setstacksize(...) pthread_answer(0, __VA_ARGS__)
#define pthread_attr_destroy(...) pthread_answer(0, __VA_ARGS__)
#define pthread_mutex_init(...) pthread_answer(0, __VA_ARGS__)
#define pthread_mutex_lock(...) pthread_answer(0, __VA_ARGS__)
#define pthread_mutex_unlock(...) pthread_answer(0, __VA_ARGS__)
#define pthread_mutex_destroy(...) pthread_answer(0, __VA_ARGS__)
#define pthread_cond_init(...) pthread_answer(0, __VA_ARGS__)
#define pthread_cond_wait(...) pthread_answer(0, __VA_ARGS__)
#define pthread_cond_signal(...) pthread_answer(0, __VA_ARGS__)
#define pthread_cond_broadcast(...) pthread_answer(0, __VA_ARGS__)
#define pthread_cond_destroy(...) pthread_answer(0, __VA_ARGS__)

#endif
