/* input.h - the input of the targets that take shaders: options, and then a section for each
 * source.
 *
 *     //! minify no-unroll
 *     [vertex shader]
 *     ...
 *     [fragment shader]
 *     ...
 *
 * Text before the first section is a fragment shader, and other sections are
 * passed over.  So a plain shader and a .shader_test file are inputs too. */
#ifndef SHALE_FUZZ_TARGETS_INPUT_H
#define SHALE_FUZZ_TARGETS_INPUT_H

#include "targets/checks.h"

#define INPUT_OPTION_PREFIX "//!"

/* And `no-PASS` for each pass, and `to-VERSION`.  An option that is given twice is off again. */
#define INPUT_OPTIONS                                                                              \
    "O0 O0 exact minify minify rename flatten keep-uniforms running across apart open separable "  \
    "webgl lenient es "                                                                            \
    "vulkan arb arb dump "                                                                         \
    "spirv-opengl spirv-old spirv-new spirv-flags verify verify "

enum { INPUT_MOST_SOURCES = 8 };

typedef struct Input {
    size_t length;
    Slice options;
    ShaleSource sources[INPUT_MOST_SOURCES];
    size_t source_count;
} Input;

Input input_split(const char *text, size_t length);
bool input_has(const Input *input, const char *option);

/* Whether the link is one that gives locations. */
bool input_is_linked_whole(const Input *input);

/* Compiles and links the sources; NULL if they are refused. */
ShaleProgram *input_link(const Input *input);

/* Does nothing under `O0`.  False if the program is refused. */
bool input_optimize(const Input *input, ShaleProgram *program);

/* The version that a `to-VERSION` option names; if there is none, the input's length picks one. */
const char *input_version(const Input *input);

/* Prints each stage as GLSL, and compiles those texts into a new program; NULL if the printer
 * refuses.  If `version` is NULL they keep their own.  The new program is linked as the old was. */
ShaleProgram *input_round_trip(const Input *input, ShaleProgram *program, const char *version);

#endif
