/* jit_loader.c - finds and loads the JIT's module.
 *
 * It is looked for only by the absolute path of the file that this code is in, so neither the
 * working directory nor a search path can supply it.  LLVM cannot be unloaded, so it never is. */
#define _GNU_SOURCE
#include "exec/jit_loader.h"

#include "exec/kernel.h"

/* Each vector that is interleaved gives the processor another chain of work to overlap, but adds
 * as much again to the code, which must fit its caches and be compiled.  A shader's loop
 * reuses its code and waits on its last round, so only that repays four.  In lane instructions: */
enum { MOST_FOR_FOUR_VECTORS = 1250, MOST_FOR_TWO_VECTORS = 10000 };

enum { MOST_LANES = 32 }; /* a batch waits for its slowest lane */

#if defined(__linux__)
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>

#define MODULE_NAME "libshale-jit.so"

#ifndef INSTALLED_LIBRARIES
#define INSTALLED_LIBRARIES "../lib/"
#endif

/* Beside a shared library; where it is installed, such as ../lib64; or where it is built. */
static const char MODULE_FOLDERS[][sizeof INSTALLED_LIBRARIES "../lib/"] = {"", INSTALLED_LIBRARIES,
                                                                            "../lib/"};

/* The folder of the program or library that this code is in, with a slash, or NULL. */
static const char *own_folder(Arena *arena)
{
    enum { PATH_SIZE = 4096 };
    Dl_info info;
    struct link_map *map = NULL;
    char *path = arena_take(arena, PATH_SIZE + 1);
    if (!dladdr1(MODULE_FOLDERS, &info, (void **)&map, RTLD_DL_LINKMAP)) return NULL;
    const char *file = map->l_name[0] ? map->l_name : "/proc/self/exe";
    if (file[0] != '/' || !realpath(file, path)) return NULL;
    strrchr(path, '/')[1] = '\0';
    return path;
}

static const JitModule *load_module(Arena *scratch)
{
    const char *folder = own_folder(scratch);
    for (size_t i = 0; folder && i < COUNT_OF(MODULE_FOLDERS); i++) {
        const char *path = arena_format(scratch, "%s%s" MODULE_NAME, folder, MODULE_FOLDERS[i]);
        void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
        if (library) return dlsym(library, JIT_MODULE_SYMBOL);
    }
    return NULL;
}

/* The steps that LLVM would take, which does not fail cleanly everywhere. */
bool jit_is_denied(void)
{
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) return true;
    bool is_denied = mprotect(page, 1, PROT_READ | PROT_EXEC) != 0;
    munmap(page, 1);
    return is_denied;
}
#else
bool jit_is_denied(void)
{
    return false;
}

static const JitModule *load_module(Arena *scratch)
{
    (void)scratch;
    return NULL;
}
#endif

Jit *jit_open(Arena *arena)
{
    return jit_open_with(arena, JIT_VECTORS_WIDEST);
}

Jit *jit_open_with(Arena *arena, JitVectors vectors)
{
    Jit *jit = ARENA_NEW(arena, Jit);
    Arena scratch = arena_open(arena->heap);
    jit->module = load_module(&scratch);
    arena_close(&scratch);
    if (!jit->module || jit->module->version != JIT_MODULE_VERSION) return NULL;
    jit->session = jit->module->open(vectors);
    return jit->session ? jit : NULL;
}

void jit_close(Jit *jit)
{
    if (jit) jit->module->close(jit->session);
}

uint32_t jit_width(const Jit *jit)
{
    return 2 * jit->module->vector_lanes(jit->session);
}

static bool counts_steps(const LaneProgram *program)
{
    for (LaneValue at = program->body; at < program->count; at++)
        if (program->insts[at].op == LANE_STOP_IF && program->insts[at].bits == LANE_OUT_OF_STEPS)
            return true;
    return false;
}

uint32_t jit_best_width(const Jit *jit, const LaneProgram *program)
{
    uint32_t size = program->count - program->body;
    if (size <= MOST_FOR_FOUR_VECTORS && counts_steps(program))
        return MIN(2 * jit_width(jit), MOST_LANES);
    return size <= MOST_FOR_TWO_VECTORS ? jit_width(jit) : MAX(jit_width(jit) / 2, LANE_MIN_WIDTH);
}
