/* module.h - what the library asks of the JIT's module.  The two share no symbol but the entry. */
#ifndef SHALE_EXEC_JIT_MODULE_H
#define SHALE_EXEC_JIT_MODULE_H

#include "exec/lanes/program.h"

/* The library refuses a module that was built with another number, or other lane operations. */
enum { JIT_MODULE_VERSION = 4 << 8 | LANE_OP_COUNT };

#define JIT_NO_HOME UINT32_MAX

enum { JIT_SETUP_LANES = 8 }; /* copies of each 32-bit value that the set-up leaves in a row */

/* The library runs the set-up, and lays out the frame.  A home is an offset into the frame: the
 * set-up's values are in the interpreter's registers, and what must outlive a SUSPEND has room for
 * `width` values in a row. */
typedef struct JitRequest {
    const LaneProgram *program;
    const LaneValue *last_uses;
    const uint32_t *homes;
    const uint32_t *variable_homes;
    uint64_t (*atomic)(void *address, uint32_t type, uint32_t kind, uint64_t value,
                       uint64_t expected);
} JitRequest;

/* Starts after the SUSPEND `resume`, if that is not LANE_NONE.  Returns the instruction that has
 * ended the call, or LANE_NONE at the end of the body. */
typedef LaneValue JitCode(unsigned char *frame, void *call, LaneValue resume,
                          const atomic_int *halt);

/* A size that is more than the processor has still works: LLVM splits each vector. */
typedef enum JitVectors {
    JIT_VECTORS_WIDEST,
    JIT_VECTORS_512,
    JIT_VECTORS_256,
    JIT_VECTORS_128,
    JIT_VECTORS_BASELINE, /* only what every processor of the architecture has */
    JIT_VECTORS_GENERIC,  /* 128 bits, from the IR that processors other than x86 get */
} JitVectors;

typedef struct JitSession JitSession;

typedef struct JitModule {
    uint32_t version;
    JitSession *(*open)(JitVectors vectors); /* NULL on failure, as for the two that compile */
    void (*close)(JitSession *session);
    uint32_t (*vector_lanes)(const JitSession *session);
    JitCode *(*compile)(JitSession *session, const JitRequest *request);
    /* The LLVM IR, which lasts until the session's next call. */
    const char *(*print)(JitSession *session, const JitRequest *request);
} JitModule;

#define JIT_MODULE_SYMBOL "shale_jit_module"

#endif
