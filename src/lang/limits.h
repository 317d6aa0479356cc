/* limits.h - how much of everything a shader may use: the device's limits, which the `gl_Max`
 * constants show and the linker enforces, and the compiler's own. */
#ifndef SHALE_LANG_LIMITS_H
#define SHALE_LANG_LIMITS_H

#include "lang/dialect.h"

typedef enum Limit {
#define LIMIT(id, ...) LIMIT_##id,
#include "lang/limits.def"
#undef LIMIT
    LIMIT_COUNT,
    LIMIT_NONE = LIMIT_COUNT
} Limit;

/* Read as `limits->value[LIMIT_MAX_DRAW_BUFFERS]`. */
typedef struct Limits {
    int32_t value[LIMIT_COUNT];
} Limits;

/* How a message says that a limit was passed, and the arguments for that. */
#define LIMIT_FORMAT "the limit %s (%d)"
#define LIMIT_ARGUMENTS(limits, limit) limit_name(limit), (int)(limits)->value[limit]

/* Generous: at or above what desktop drivers offer. */
extern const Limits LIMITS_DEFAULT;

/* A stage's own limit, given the vertex shader's: LIMIT_MAX_VERTEX_ and UNIFORM_COMPONENTS,
 * UNIFORM_BLOCKS, STORAGE_BLOCKS, TEXTURE_IMAGE_UNITS, IMAGE_UNIFORMS, ATOMIC_COUNTERS or
 * ATOMIC_COUNTER_BUFFERS; or, but not for compute, INPUT_COMPONENTS or OUTPUT_COMPONENTS. */
static inline Limit limit_for_stage(Limit vertex_limit, Stage stage)
{
    return (Limit)((unsigned)vertex_limit + (unsigned)stage);
}

/* As the user writes it, and as its constant is spelled after `gl_`: "MaxDrawBuffers". */
const char *limit_name(Limit limit);

/* LIMIT_NONE if there is none.  Case, underscores and a leading `gl_` do not matter, so the API's
 * spelling, GL_MAX_DRAW_BUFFERS, works too. */
Limit limit_find(const char *name, size_t length);

/* Whether the value is one that the limit may be set to. */
bool limit_allows(Limit limit, int64_t value);

/* Sets the device's limits to the least that a version guarantees; false if there is no such
 * version.  The compiler's own limits stay. */
bool limits_set_minimum(Limits *limits, unsigned version, bool es);

#endif
