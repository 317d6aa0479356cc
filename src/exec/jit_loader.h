/* jit_loader.h - the inside of a Jit. */
#ifndef SHALE_EXEC_JIT_LOADER_H
#define SHALE_EXEC_JIT_LOADER_H

#include "exec/jit/module.h"

struct Jit {
    const JitModule *module;
    JitSession *session;
};

#endif
