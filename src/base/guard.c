/* guard.c - heap_guard() and heap_abandon(), by setjmp and longjmp.  WebAssembly has neither, and
 * takes web/wasm/guard.c in place of this file. */
#include "base/heap.h"

#include <assert.h>
#include <setjmp.h>

struct Guard {
    jmp_buf place;
};

Outcome heap_guard(Heap *heap, void (*work)(void *data), void *data)
{
    Guard here;
    Guard *const outer = heap->guard;
    volatile Outcome outcome = OUTCOME_FINISHED;
    heap->guard = &here;
    switch (setjmp(here.place)) {
    case 0: work(data); break;
    case OUTCOME_OUT_OF_MEMORY: outcome = OUTCOME_OUT_OF_MEMORY; break;
    default: outcome = OUTCOME_STOPPED; break;
    }
    heap->guard = outer;
    return outcome;
}

void heap_abandon(Heap *heap, Outcome outcome)
{
    assert(heap->guard && outcome != OUTCOME_FINISHED);
    longjmp(heap->guard->place, (int)outcome);
}
