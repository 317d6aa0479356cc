/* guard.c - heap_guard() and heap_abandon(), by an exception of the host.
 *
 * WebAssembly has no longjmp, but a JavaScript exception unwinds its frames.  So a guard calls its
 * work through the host, which catches what abandoning throws and puts the stack pointer back.  The
 * code in between pays nothing.  ../src/runtime.ts is the other half. */
#include "base/heap.h"

#include "host.h"

#include <assert.h>

struct Guard {
    void (*work)(void *data);
    void *data;
    Outcome outcome;
};

void web_enter(Guard *guard)
{
    guard->work(guard->data);
}

Outcome heap_guard(Heap *heap, void (*work)(void *data), void *data)
{
    Guard here = {work, data, OUTCOME_FINISHED};
    Guard *outer = heap->guard;
    heap->guard = &here;
    host_catch(&here);
    heap->guard = outer;
    return here.outcome;
}

void heap_abandon(Heap *heap, Outcome outcome)
{
    assert(heap->guard && outcome != OUTCOME_FINISHED);
    heap->guard->outcome = outcome;
    host_throw(heap->guard);
}
