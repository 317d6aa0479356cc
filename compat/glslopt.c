/* glslopt.c - glsl-optimizer's command.  As in the original, flags go anywhere, unknown ones are
 * ignored, messages go to standard output, and the exit status is 0 or 1. */
#include "glsl_optimizer.h"

#include "io/encoding.h"
#include "io/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] = "usage: glslopt [-f|-v] [-1|-2|-3] INPUT [OUTPUT]\n"
                            "  -f  a fragment shader (the default)\n"
                            "  -v  a vertex shader\n"
                            "  -1  for OpenGL (the default)\n"
                            "  -2  for OpenGL ES 2.0\n"
                            "  -3  for OpenGL ES 3.0\n"
                            "OUTPUT is INPUT.out by default.\n";

typedef struct Arguments {
    glslopt_shader_type type;
    glslopt_target target;
    const char *input;
    const char *output;
} Arguments;

static Arguments read_arguments(int count, char **words)
{
    Arguments arguments = {.type = kGlslOptShaderFragment, .target = kGlslTargetOpenGL};
    for (int i = 1; i < count; i++) {
        const char *word = words[i];
        if (strcmp(word, "-f") == 0) arguments.type = kGlslOptShaderFragment;
        if (strcmp(word, "-v") == 0) arguments.type = kGlslOptShaderVertex;
        if (strcmp(word, "-1") == 0) arguments.target = kGlslTargetOpenGL;
        if (strcmp(word, "-2") == 0) arguments.target = kGlslTargetOpenGLES20;
        if (strcmp(word, "-3") == 0) arguments.target = kGlslTargetOpenGLES30;
        if (word[0] == '-') continue;
        if (!arguments.input)
            arguments.input = word;
        else if (!arguments.output)
            arguments.output = word;
    }
    return arguments;
}

/* Prints a line that holds a path.  Returns false. */
static bool complain(const char *verb, const char *path, const char *problem)
{
    Buffer shown = {0};
    add_printable(&shown, path);
    printf("%s %s:%s%s\n", verb, buffer_string(&shown), *problem == '\n' ? "" : " ", problem);
    buffer_free(&shown);
    return false;
}

static bool read_source(const char *path, Buffer *source)
{
    const char *problem = file_try_read(path, source);
    encoding_normalize(source);
    if (!problem && strlen(buffer_string(source)) != source->length)
        problem = "it holds a NUL byte";
    return !problem || complain("Cannot read", path, problem);
}

/* As in the original, OUTPUT may be INPUT. */
static bool write_output(const Arguments *arguments, const char *text)
{
    Buffer path = {0};
    buffer_add_string(&path, arguments->output ? arguments->output : arguments->input);
    if (!arguments->output) buffer_add_string(&path, ".out");
    file_allow_replacing(arguments->input);
    const char *problem = file_try_write(path.bytes, text, strlen(text));
    if (problem) complain("Cannot write", path.bytes, problem);
    buffer_free(&path);
    return !problem;
}

int main(int argc, char **argv)
{
    Arguments arguments = read_arguments(argc, argv);
    if (argc < 3 || !arguments.input) {
        (void)fputs(USAGE, stdout);
        return EXIT_FAILURE;
    }
    Buffer source = {0};
    if (!read_source(arguments.input, &source)) {
        buffer_free(&source);
        return EXIT_FAILURE;
    }

    glslopt_ctx *context = glslopt_initialize(arguments.target);
    glslopt_shader *shader = glslopt_optimize(context, arguments.type, buffer_string(&source), 0);
    const char *output = glslopt_get_output(shader);
    if (!output) complain("Failed to compile", arguments.input, "\n");
    (void)fputs(glslopt_get_log(shader), stdout);
    bool is_done = output && write_output(&arguments, output);
    glslopt_cleanup(context);
    buffer_free(&source);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
