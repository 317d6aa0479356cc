/* translate.h - rewrites a module for another version of GLSL, so that the one printer only spells.
 *
 * What the target lacks is replaced by something that computes the same, taken from an extension,
 * or reported as an error at its place in the source.  See docs/reference/translation.md. */
#ifndef SHALE_EMIT_TRANSLATE_TRANSLATE_H
#define SHALE_EMIT_TRANSLATE_TRANSLATE_H

#include "ir/ir.h"
#include "link/link.h"

typedef struct TranslateOptions {
    Dialect target;                       /* from translate_read_target() */
    const ExtensionSet *extensions;       /* those that the target may have */
    const Interface *stages[STAGE_COUNT]; /* those of the program; NULL where it has none */
    const Interface *next;                /* the next stage's, already translated; or NULL */
    bool is_separable;
    bool warns;
    bool keeps_unused_uniforms;
    bool flattens_blocks; /* the uniform blocks, even if the target has them */
    bool tidies;          /* the module is optimized, and the result should look it */
    /* Leaves the code as it is and reports nothing: the result can be run, but not printed. */
    bool is_interface_only;
    Text *moves; /* if not NULL, gets a line for each thing that the host must find otherwise */
} TranslateOptions;

/* Reads "330", "300es", "150 compatibility" or "450vulkan"; false if there is no such GLSL. */
bool translate_read_target(const char *text, Dialect *target);

/* A new module that shares nothing that can change with the source; NULL after an error. */
Module *translate_module(const Module *source, const TranslateOptions *options);

/* The step before that from OpenGL to Vulkan, for a program whose stages have been matched.  Unless
 * it is NULL, `moves` gets a line for each part of the interface. */
NEVER_NULL const Module *translate_to_vulkan(const Module *source, const Program *program,
                                             Text *moves);

/* A line of the moves, with the numbers of the layout that say where the thing is. */
void translate_print_move(Text *out, Stage stage, Storage storage, const char *origin,
                          const char *name, const Layout *layout);

#endif
