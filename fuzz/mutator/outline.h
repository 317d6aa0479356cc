/* outline.h - as much of a shader's structure as an edit needs, and GLSL that fits into it. */
#ifndef SHALE_FUZZ_MUTATOR_OUTLINE_H
#define SHALE_FUZZ_MUTATOR_OUTLINE_H

#include "mutator/edit.h"

typedef enum Base { BASE_FLOAT, BASE_INT, BASE_BOOL, BASE_UINT, BASE_DOUBLE, BASE_COUNT } Base;

/* A scalar, a vector or a square matrix.  A size of 0 is any other type. */
typedef struct ValueType {
    Base base;
    size_t size;
    bool is_matrix;
} ValueType;

ValueType type_named(Slice name);
void type_add_name(Buffer *out, ValueType type);

/* Here and below, a place is the index of a token. */
typedef struct Declared {
    Slice name;
    ValueType type;
    size_t first, end; /* its scope */
    bool is_array;
    bool is_writable;
    bool is_sampler; /* a sampler2D */
} Declared;

typedef struct Statement {
    size_t first, end;
    size_t function; /* where the function that holds it starts */
} Statement;

/* Of one of the text's shaders. */
typedef struct Outline {
    size_t first, end;
    uint32_t version; /* GLSL ES counts as the desktop version that is nearest to it */
    bool is_es;
    Declared *variables;
    size_t variable_count;
    Statement *statements; /* those that stand directly in a block */
    size_t statement_count;
} Outline;

/* Outlines the shader that holds a place. */
Outline outline_open(const Tokens *tokens, size_t place);
void outline_close(Outline *outline);

/* Adds `pattern` to the edit's text, with what fits at `edit->first` in each hole.  invent.c lists
 * the holes.  `given` is the text of $G.  False, with nothing added, if a hole cannot be filled. */
bool invent(Edit *edit, const Outline *outline, const char *pattern, ValueType type, Slice given);

/* Any type that the shader's version has. */
ValueType invent_type(Random *random, const Outline *outline);

#endif
