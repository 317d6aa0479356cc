/* debug.h - what a ShaleDebugger holds. */
#ifndef SHALE_API_DEBUG_H
#define SHALE_API_DEBUG_H

#include "api/run.h"
#include "debug/notebook.h"

/* It lies in its pipeline's heap. */
struct ShaleDebugger {
    ShalePipeline *pipeline;
    Notebook book;
    Arena answer; /* holds what the latest call handed back */
};

/* debug_report.c.  The text and all scratch memory are in `out->arena`. */
void debug_report(Text *out, Notebook *book, ListKind kind, const ShaleRenderOptions *options);

#endif
