/* prefetch.h - asks for memory some time before it is written.
 *
 * Shapes, vertices and pixels pass from thread to thread.  Where cores share no cache, each line
 * then takes as long to come back as a small triangle takes to draw. */
#ifndef SHALE_EXEC_RASTER_PREFETCH_H
#define SHALE_EXEC_RASTER_PREFETCH_H

#include "exec/pipeline/device.h"

/* On x86 the compiler's own hint would leave each line shared with the cores that have read it. */
static inline void prefetch_to_write(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE) {
#if defined(__x86_64__)
        __asm__ volatile("prefetchw (%0)" : : "r"((const char *)start + at));
#else
        __builtin_prefetch((const char *)start + at, 1);
#endif
    }
}

#endif
