/* context.h - what every phase of one compilation shares. */
#ifndef SHALE_BASE_CONTEXT_H
#define SHALE_BASE_CONTEXT_H

#include "base/diag.h"
#include "base/name.h"

/* Its parts point at each other, so a context is never copied or moved. */
typedef struct Context {
    Heap *heap;
    Arena arena; /* lasts as long as the compilation */
    Names names;
    Sources sources;
    Diagnostics diag;
    uint32_t variable_count; /* of those that have been given a number */
} Context;

/* Takes no memory, so it needs no guard. */
static inline void context_init(Context *context, Heap *heap)
{
    *context = (Context){.heap = heap, .arena = arena_open(heap)};
    names_init(&context->names, &context->arena);
    context->sources.arena = &context->arena;
    context->diag.arena = &context->arena;
    context->diag.sources = &context->sources;
}

#endif
