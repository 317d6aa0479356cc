/* batch.h - runs independent jobs on several threads, with their output in the order of
 * the jobs. */
#ifndef SHALE_CLI_BATCH_H
#define SHALE_CLI_BATCH_H

#include "compile/compiler.h"

typedef struct Job {
    size_t index;
    Compiler *compiler; /* this thread's own, and empty; only while the job runs */
    Buffer output;      /* for standard output */
    Buffer messages;    /* for standard error */
    ExitStatus status;  /* what `run` returned */
} Job;

typedef struct Batch {
    size_t count;
    uint32_t threads; /* 0: one for each core */
    const CompileSettings *settings;
    ExitStatus (*run)(void *user, Job *job);
    /* Optional.  Called for one job at a time, in order, just before its buffers are printed. */
    void (*finish)(void *user, Job *job);
    void *user;
} Batch;

/* Runs every job, whatever becomes of the others, and returns the worst status. */
ExitStatus batch_run(const Batch *batch);

/* The row for -j, given the offset of a uint32_t. */
/* clang-format off */
#define THREADS_OPTION(offset) \
    {"-j", "N", "use N threads (default: one for each core)", option_count, offset}
/* clang-format on */

#endif
