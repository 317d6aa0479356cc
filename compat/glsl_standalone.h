/* glsl_standalone.h - the work of glsl_compiler as one call: files in, a program out. */
#ifndef GLSL_STANDALONE_H
#define GLSL_STANDALONE_H

#include <shale/shale.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero it, and set `size` to its sizeof. */
typedef struct StandaloneOptions {
    size_t size;
    uint32_t glsl_version; /* the language level, whose least limits apply */
    bool dump_ast;
    bool dump_hir;
    bool dump_lir;
    bool dump_builder;
    bool do_link;
    bool just_log;
    bool lower_precision;
    FILE *output; /* for logs and dumps; NULL is standard output */
} StandaloneOptions;

/* Compiles the files, and with `do_link` links and optimizes them.  Give the program to
 * shale_program_free().  NULL if a shader is wrong, with 1 in `status`, or if an option or a file
 * is, with 2 there and a message on standard error.  Running out of memory is one of
 * the two, and never ends the process.  `status` may be NULL. */
ShaleProgram *standalone_compile(const StandaloneOptions *options, size_t file_count,
                                 const char *const *files, int *status);

#ifdef __cplusplus
}
#endif

#endif
