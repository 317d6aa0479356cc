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
    "spirv-opengl spirv-old spirv-new spirv-flags verify verify jit jit "

enum { INPUT_MOST_SOURCES = 8 };

typedef struct Input {
    size_t length;
    Slice options;
    ShaleSource sources[INPUT_MOST_SOURCES];
    size_t source_count;
} Input;

Input input_split(const char *text, size_t length);
bool input_has(const Input *input, const char *option);

/* The flag if the input has the option, or else 0. */
uint32_t input_flag(const Input *input, const char *option, uint32_t flag);

/* Whether the link is one that gives locations. */
bool input_is_linked_whole(const Input *input);

ShaleCompileOptions input_compile_options(const Input *input);
ShaleStatus input_link_program(const Input *input, ShaleProgram *program);

/* Compiles and links the sources; NULL if they are refused. */
ShaleProgram *input_link(const Input *input);

/* Does nothing under `O0`.  False if the program is refused. */
bool input_optimize(const Input *input, ShaleProgram *program);

#endif
