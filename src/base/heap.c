/* heap.c - blocks come in power-of-two sizes, and idle ones wait on a list for each size, so a
 * pass's scratch memory is the memory that the pass before it left warm. */
#include "base/heap.h"

#include "base/poison.h"

#include <stdlib.h>

#define SMALLEST_BLOCK ((size_t)4096)

/* Work that asks for such a block has outgrown the idle ones, so they go back first. */
#define HUGE_BLOCK ((size_t)8 << 20)

/* A usual compilation takes some twenty small blocks, which are cut from one of this size.  From
 * 128 KB on, glibc would map it afresh. */
#define SLAB_SIZE ((size_t)124 << 10)
#define LARGEST_CUT ((size_t)32 << 10)

#define RELEASED SIZE_MAX /* as a size class */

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
    Allocator system = {system_allocate, system_release, NULL, false};
    *heap = (Heap){.allocator = allocator ? *allocator : system, .byte_limit = SIZE_MAX};
}

static void forget_idle_blocks(Heap *heap)
{
    for (size_t i = 0; i < COUNT_OF(heap->idle); i++)
        heap->idle[i] = NULL;
}

static void release_block(Heap *heap, HeapBlock **link)
{
    HeapBlock *block = *link;
    size_t size = sizeof *block + block->capacity;
    *link = block->next_owned;
    heap->bytes_held -= size;
    UNPOISON(block + 1, block->capacity);
    heap->allocator.release(heap->allocator.user, block, size);
}

void heap_trim(Heap *heap)
{
    for (size_t i = 0; i < COUNT_OF(heap->idle); i++)
        for (HeapBlock *block = heap->idle[i]; block; block = block->next)
            block->size_class = RELEASED;
    forget_idle_blocks(heap);
    for (HeapBlock **link = &heap->owned; *link;) {
        if ((*link)->size_class == RELEASED)
            release_block(heap, link);
        else
            link = &(*link)->next_owned;
    }
}

void heap_destroy(Heap *heap)
{
    while (heap->owned)
        release_block(heap, &heap->owned);
    if (heap->slab) release_block(heap, &heap->slab);
    heap->slab_room = 0;
    forget_idle_blocks(heap);
}

void heap_recycle(Heap *heap)
{
    forget_idle_blocks(heap);
    heap->has_met_limit = false;
    if (heap->slab) {
        heap->slab_room = heap->slab->capacity;
        POISON(heap->slab + 1, heap->slab_room);
    }
    for (HeapBlock *block = heap->owned; block; block = block->next_owned)
        heap_return(heap, block);
}

static bool has_room(const Heap *heap, size_t size)
{
    return size <= heap->byte_limit - MIN(heap->bytes_held, heap->byte_limit);
}

static HeapBlock *allocate_block(Heap *heap, HeapBlock **list, size_t size_class, size_t size)
{
    if (size >= HUGE_BLOCK || !has_room(heap, size)) heap_trim(heap);
    heap->has_met_limit = !has_room(heap, size);
    if (heap->has_met_limit) heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);
    HeapBlock *block = heap->allocator.allocate(heap->allocator.user, size);
    if (!block) heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);

    *block = (HeapBlock){
        .next_owned = *list, .size_class = size_class, .capacity = size - sizeof *block};
    *list = block;
    heap->bytes_held += size;
    POISON(block + 1, block->capacity);
    return block;
}

static HeapBlock *new_block(Heap *heap, size_t size_class)
{
    size_t size = SMALLEST_BLOCK << size_class;
    /* Under a tight limit, what is left over in a slab could be missed. */
    if (!heap->slab && has_room(heap, 8 * SLAB_SIZE))
        heap->slab_room =
            allocate_block(heap, &heap->slab, 0, sizeof(HeapBlock) + SLAB_SIZE)->capacity;
    if (!heap->slab || size > MIN(heap->slab_room, LARGEST_CUT))
        return allocate_block(heap, &heap->owned, size_class, size);

    HeapBlock *block =
        (HeapBlock *)(void *)((char *)(heap->slab + 1) + SLAB_SIZE - heap->slab_room);
    heap->slab_room -= size;
    UNPOISON(block, sizeof *block);
    *block = (HeapBlock){.size_class = size_class, .capacity = size - sizeof *block};
    return block;
}

HeapBlock *heap_borrow(Heap *heap, size_t capacity)
{
    if (heap->halt && atomic_load_explicit(heap->halt, memory_order_relaxed))
        heap_abandon(heap, OUTCOME_STOPPED);
    if (heap->allocator.sees_each_object)
        return allocate_block(heap, &heap->owned, HEAP_SIZE_CLASSES, sizeof(HeapBlock) + capacity);

    size_t size_class = 0;
    while ((SMALLEST_BLOCK << size_class) - sizeof(HeapBlock) < capacity) {
        if (++size_class == HEAP_SIZE_CLASSES) heap_abandon(heap, OUTCOME_OUT_OF_MEMORY);
    }
    HeapBlock *block = heap->idle[size_class];
    if (!block) return new_block(heap, size_class);
    heap->idle[size_class] = block->next;
    return block;
}

void heap_return(Heap *heap, HeapBlock *block)
{
    POISON(block + 1, block->capacity);
    block->next = heap->idle[block->size_class];
    heap->idle[block->size_class] = block;
}
