/* memory.h - the command's memory.  If it runs out, the command says so and exits with status 2;
 * code that must not exit, since another program calls it, does its work in memory_attempt(). */
#ifndef SHALE_CLI_MEMORY_H
#define SHALE_CLI_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* As calloc, realloc and free, but never null. */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t size);
void memory_free(void *memory);

/* Makes room for one more item in an array of `count` that has only ever grown by this call. */
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t count, size_t size);

/* As memory_resize(), but NULL is returned, for a caller that has something to undo. */
void *memory_try_resize(void *memory, size_t count, size_t size);

/* Asks the C library to keep what is freed, some megabytes of it, for what is allocated next. */
void memory_keep_freed(void);

_Noreturn void memory_run_out(void);

/* Runs work(data).  If memory runs out, the work is abandoned, all that it took here is freed, and
 * the result is false.  So the work gives that to memory_free(), and never to free(). */
bool memory_attempt(void (*work)(void *data), void *data);

#endif
