/* heap.h - the one source of memory for a compilation, and its one way out.
 *
 * A heap lends blocks to arenas and remembers every one, so work can be abandoned at any point
 * without a leak.  That is how running out of memory, or past a limit, stays an ordinary error
 * with no test after each allocation: heap_abandon() returns to the nearest heap_guard().
 *
 * Cancelling takes the same way.  All long work borrows blocks as it goes, so the heap looks for a
 * request to halt whenever it lends one, and no other code has to.
 *
 * A heap and its arenas belong to one thread at a time. */
#ifndef SHALE_BASE_HEAP_H
#define SHALE_BASE_HEAP_H

#include "base/attributes.h"

#include <stdatomic.h>

/* `allocate` returns NULL, or memory aligned as malloc's is. */
typedef struct Allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
    /* Every allocation of an arena is a block of its own, and none is used twice.  That is slow,
     * but lets a test make any one of them fail. */
    bool sees_each_object;
} Allocator;

typedef enum Outcome {
    OUTCOME_FINISHED,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_STOPPED, /* by `halt`, or by an error that has been reported and is final */
} Outcome;

typedef struct HeapBlock {
    struct HeapBlock *next_owned; /* every block of the heap */
    struct HeapBlock *next;       /* the borrower's list, or the list of idle blocks */
    size_t size_class;
    size_t capacity; /* bytes that follow this header */
} HeapBlock;

enum { HEAP_SIZE_CLASSES = 20 };

typedef struct Guard Guard;

typedef struct Heap {
    Allocator allocator;
    size_t bytes_held;
    size_t byte_limit;
    bool has_met_limit;     /* the last block that was refused would have passed it */
    const atomic_int *halt; /* if not null: the work is to stop once another thread sets this */
    HeapBlock *owned;
    HeapBlock *slab; /* is not in that list, nor are the blocks cut from it */
    size_t slab_room;
    HeapBlock *idle[HEAP_SIZE_CLASSES + 1]; /* the last are of odd sizes, and never lent again */
    Guard *guard;
} Heap;

/* A null allocator means malloc and free. */
void heap_init(Heap *heap, const Allocator *allocator);

/* Gives every block back to the allocator.  All arenas on the heap end with it. */
void heap_destroy(Heap *heap);

/* Gives the idle blocks back, so that the allocator can hand the same pages to another heap. */
void heap_trim(Heap *heap);

/* Ends all arenas on the heap, but keeps their blocks for the next ones. */
void heap_recycle(Heap *heap);

/* Runs work(data).  Memory may be taken only inside such a call; guards may nest. */
Outcome heap_guard(Heap *heap, void (*work)(void *data), void *data);
_Noreturn void heap_abandon(Heap *heap, Outcome outcome);

NEVER_NULL HeapBlock *heap_borrow(Heap *heap, size_t capacity);
void heap_return(Heap *heap, HeapBlock *block);

#endif
