/* errand.h - everything that can be done with a linked program, as one list.
 *
 * A promise about the whole library, such as that it fits a small stack or survives a failed
 * allocation, is tested by running every errand under that hardship.  A new format joins the list
 * by itself; a new function needs a row in errand.c. */
#ifndef SHALE_TESTS_SUPPORT_ERRAND_H
#define SHALE_TESTS_SUPPORT_ERRAND_H

#include "shale/run.h"

typedef struct Errand Errand;

typedef struct ErrandResult {
    ShaleStatus status; /* of the first call that failed */
    /* Of all that came out.  A plain draw that runs out of memory is tried again, so this is whole
     * even then; otherwise it is 0 after a failure. */
    uint64_t digest;
} ErrandResult;

struct Errand {
    char name[32];
    ErrandResult (*run)(const Errand *errand, ShaleProgram *program, ShaleStage stage);
    ShaleEmitOptions emit;
    ShaleEngine engine;
    bool uses_llvm;
    bool debugs; /* and so does more with a program that is not optimized */
};

/* False past the last.  An errand takes all its memory from the program's allocator, and may spoil
 * the program.  Those that run it use all its stages. */
bool errand_at(size_t index, Errand *errand);

/* A device of one thread, on the program's allocator. */
ShaleStatus errand_open_device(const ShaleProgram *program, ShaleEngine engine,
                               ShaleDevice **device);

#endif
