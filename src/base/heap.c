/* heap.c - blocks come in power-of-two sizes, and idle ones wait on a list for each size, so a
 * pass's scratch memory is the memory that the pass before it left warm. */
#include "base/heap.h"

#include "base/poison.h"

#include <stdlib.h>

#define SMALLEST_BLOCK ((size_t)4096)

static void *system_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void system_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

void heap_init(Heap *heap, const Allocator *allocator)
{
    Allocator system = {system_allocate, system_release, NULL};
    *heap = (Heap){.allocator = allocator ? *allocator : system, .byte_limit = SIZE_MAX};
}

static void forget_idle_blocks(Heap *heap)
{
    for (size_t i = 0; i < HEAP_SIZE_CLASSES; i++)
        heap->idle[i] = NULL;
}

void heap_destroy(Heap *heap)
{
    while (heap->owned) {
        HeapBlock *block = heap->owned;
        heap->owned = block->next_owned;
        UNPOISON(block + 1, block->capacity);
        heap->allocator.release(heap->allocator.user, block, sizeof *block + block->capacity);
    }
    forget_idle_blocks(heap);
    heap->bytes_held = 0;
}

void heap_recycle(Heap *heap)
{
    forget_idle_blocks(heap);
    for (HeapBlock *block = heap->owned; block; block = block->next_owned)
        heap_return(heap, block);
}

static HeapBlock *allocate_block(Heap *heap, size_t size_class)
{
    size_t size = SMALLEST_BLOCK << size_class;
    if (size > heap->byte_limit - MIN(heap->bytes_held, heap->byte_limit))
        heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);
    HeapBlock *block = heap->allocator.allocate(heap->allocator.user, size);
    if (!block) heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);

    *block = (HeapBlock){
        .next_owned = heap->owned, .size_class = size_class, .capacity = size - sizeof *block};
    heap->owned = block;
    heap->bytes_held += size;
    POISON(block + 1, block->capacity);
    return block;
}

HeapBlock *heap_borrow(Heap *heap, size_t capacity)
{
    size_t size_class = 0;
    while ((SMALLEST_BLOCK << size_class) - sizeof(HeapBlock) < capacity) {
        if (++size_class == HEAP_SIZE_CLASSES) heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);
    }
    HeapBlock *block = heap->idle[size_class];
    if (!block) return allocate_block(heap, size_class);
    heap->idle[size_class] = block->next;
    return block;
}

void heap_return(Heap *heap, HeapBlock *block)
{
    POISON(block + 1, block->capacity);
    block->next = heap->idle[block->size_class];
    heap->idle[block->size_class] = block;
}
