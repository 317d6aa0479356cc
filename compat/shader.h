/* shader.h - what the files of libglsl_optimizer share.
 *
 * A shader keeps its ShaleProgram until it is deleted, so its strings need no copy, and whatever
 * few callers want (raw output, reflection, statistics) is worked out only when it is asked for. */
#ifndef SHALE_COMPAT_SHADER_H
#define SHALE_COMPAT_SHADER_H

#include "glsl_optimizer.h"

#include <shale/reflect.h>

/* All that decides the output, besides the source. */
typedef struct Request {
    glslopt_target target;
    ShaleStage stage;
    bool is_partial;
    unsigned unroll_limit;
} Request;

typedef struct Description {
    char *name;
    glslopt_basic_type type;
    glslopt_precision precision;
    int rows;
    int columns;
    int array_size;
    int location;
} Description;

typedef enum ListKind { LIST_INPUTS, LIST_UNIFORMS, LIST_TEXTURES, LIST_KIND_COUNT } ListKind;

typedef struct List {
    bool is_filled;
    int count;
    Description *items;
    int byte_size;
} List;

struct glslopt_shader {
    glslopt_ctx *context;
    glslopt_shader *previous; /* among the context's shaders */
    glslopt_shader *next;

    Request request;
    ShaleProgram *program;
    const char *output; /* NULL if it failed */
    char *log;          /* NULL if it is empty */
    ShaleProgram *raw_program;
    const char *raw_output;
    List lists[LIST_KIND_COUNT];
    size_t source_length;
    char source[];
};

/* The program's messages and, if none of them explains `status`, a line that does.  Returns NULL if
 * there is nothing to say or no memory to say it in; else the caller frees it. */
char *log_make(ShaleProgram *program, ShaleStatus status);

void list_free(List *list);

#endif
