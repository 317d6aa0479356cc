/* glslopt.c - glsl-optimizer's command.  As in the original, flags go anywhere, unknown ones are
 * ignored, messages go to standard output, and the exit status is 0 or 1. */
#include "glsl_optimizer.h"

#include <errno.h>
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

/* Reads to the end, since a pipe has no size.  NULL on failure, with errno set. */
static char *read_stream(FILE *stream, size_t *length)
{
    char *text = NULL;
    *length = 0;
    for (size_t capacity = BUFSIZ;; capacity *= 2) {
        char *grown = realloc(text, capacity);
        if (!grown) break;
        text = grown;
        *length += fread(text + *length, 1, capacity - *length, stream);
        if (ferror(stream)) break;
        if (*length == capacity) continue;
        text[*length] = '\0';
        return text;
    }
    free(text);
    return NULL;
}

static char *read_source(const char *path)
{
    size_t length = 0;
    FILE *stream = fopen(path, "rb");
    char *source = stream ? read_stream(stream, &length) : NULL;
    if (!source) printf("Cannot read %s: %s\n", path, strerror(errno));
    if (stream) (void)fclose(stream);
    if (!source || strlen(source) == length) return source;
    printf("Cannot read %s: it holds a NUL byte\n", path);
    free(source);
    return NULL;
}

static bool write_file(const char *path, const char *text)
{
    FILE *stream = fopen(path, "wb");
    bool is_written = stream && fputs(text, stream) != EOF;
    if (stream && fclose(stream) != 0) is_written = false;
    if (!is_written) printf("Cannot write %s: %s\n", path, strerror(errno));
    return is_written;
}

static bool write_output(const Arguments *arguments, const char *text)
{
    if (arguments->output) return write_file(arguments->output, text);
    size_t size = strlen(arguments->input) + sizeof ".out";
    char *path = malloc(size);
    bool is_written =
        path && snprintf(path, size, "%s.out", arguments->input) > 0 && write_file(path, text);
    free(path);
    return is_written;
}

int main(int argc, char **argv)
{
    Arguments arguments = read_arguments(argc, argv);
    if (argc < 3 || !arguments.input) {
        (void)fputs(USAGE, stdout);
        return EXIT_FAILURE;
    }
    char *source = read_source(arguments.input);
    if (!source) return EXIT_FAILURE;

    glslopt_ctx *context = glslopt_initialize(arguments.target);
    glslopt_shader *shader = glslopt_optimize(context, arguments.type, source, 0);
    const char *output = glslopt_get_output(shader);
    if (!output) printf("Failed to compile %s:\n\n", arguments.input);
    (void)fputs(glslopt_get_log(shader), stdout);
    bool is_done = output && write_output(&arguments, output);
    glslopt_cleanup(context);
    free(source);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
