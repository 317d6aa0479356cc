/* memory.c - checked allocation.  An attempt lists the blocks that its work holds. */
#include "io/memory.h"

#include "io/report.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

typedef struct Attempt {
    jmp_buf start;
    void **blocks;
    size_t count;
    size_t capacity;
} Attempt;

static _Thread_local Attempt *attempt;

/* By default glibc gives back most blocks of 128 KB, and each page must then be faulted in anew. */
void memory_keep_freed(void)
{
#if defined(__GLIBC__)
    enum { MEGABYTE = 1 << 20 };
    mallopt(M_MMAP_THRESHOLD, 16 * MEGABYTE);
    mallopt(M_TRIM_THRESHOLD, 32 * MEGABYTE);
    mallopt(M_TOP_PAD, MEGABYTE);
#endif
}

void memory_run_out(void)
{
    if (attempt) longjmp(attempt->start, 1);
    fputs("shale: error: out of memory\n", stderr);
    _Exit(EXIT_TROUBLE);
}

/* Done first, so that no block is ever held and not listed. */
static bool make_room_in_list(void)
{
    if (!attempt || attempt->count < attempt->capacity) return true;
    size_t capacity = 2 * attempt->capacity + 16;
    void **blocks = realloc(attempt->blocks, capacity * sizeof *blocks);
    if (!blocks) return false;
    attempt->blocks = blocks;
    attempt->capacity = capacity;
    return true;
}

static void *list(void *block)
{
    if (attempt && block) attempt->blocks[attempt->count++] = block;
    return block;
}

static void unlist(const void *block)
{
    for (size_t i = attempt && block ? attempt->count : 0; i-- > 0;) {
        if (attempt->blocks[i] != block) continue;
        attempt->blocks[i] = attempt->blocks[--attempt->count];
        return;
    }
}

static void *checked(void *memory)
{
    if (!memory) memory_run_out();
    return memory;
}

void *memory_new(size_t count, size_t size)
{
    return checked(make_room_in_list() ? list(calloc(count ? count : 1, size)) : NULL);
}

void *memory_try_resize(void *memory, size_t count, size_t size)
{
    if (count > SIZE_MAX / size || !make_room_in_list()) return NULL;
    unlist(memory);
    void *resized = realloc(memory, count ? count * size : 1);
    list(resized ? resized : memory);
    return resized;
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return checked(memory_try_resize(memory, count, size));
}

void *memory_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so the array is full when its count is one. */
    return count & (count - 1) ? items : memory_resize(items, count ? 2 * count : 1, size);
}

void memory_free(void *memory)
{
    unlist(memory);
    free(memory);
}

static bool finishes(void (*work)(void *data), void *data)
{
    if (setjmp(attempt->start)) return false;
    work(data);
    return true;
}

bool memory_attempt(void (*work)(void *data), void *data)
{
    /* A jump out of a callback of the library passes the place where that would restore this. */
    fenv_t float_mode;
    fegetenv(&float_mode);
    Attempt own = {0};
    Attempt *outer = attempt;
    attempt = &own;
    bool has_finished = finishes(work, data);
    attempt = outer;
    fesetenv(&float_mode);
    for (size_t i = 0; !has_finished && i < own.count; i++)
        free(own.blocks[i]);
    free(own.blocks);
    return has_finished;
}
