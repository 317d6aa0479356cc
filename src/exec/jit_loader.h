/* jit_loader.h - the inside of a Jit. */
#ifndef SHALE_EXEC_JIT_LOADER_H
#define SHALE_EXEC_JIT_LOADER_H

#include "exec/jit/module.h"

struct Jit {
    const JitModule *module;
    JitSession *session;
};

/* Whether the system refuses to make memory executable, as SELinux or a sandbox may. */
bool jit_is_denied(void);

#endif
