/* tally.h - what the benchmark's programs share: a clock, a file reader, and an allocator that
 * counts. */
#ifndef SHALE_BENCH_TALLY_H
#define SHALE_BENCH_TALLY_H

#include <shale/shale.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline void require(bool holds, const char *complaint)
{
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

/* On one thread, CPU time is elapsed time without the noise of other processes. */
double milliseconds(uint32_t threads);

/* The stage is told by the name's ending.  The text ends with a NUL, and is the caller's
 * to free. */
ShaleSource source_read(const char *path);

void *tally_allocate(void *user, size_t size);
void tally_release(void *user, void *memory, size_t size);

/* The most that was held at once since the last call. */
size_t tally_take_peak(void);

/* A program whose memory is counted. */
ShaleProgram *tally_program_new(void);

#ifdef __cplusplus
}
#endif

#endif
