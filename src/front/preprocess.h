/* preprocess.h - from the bytes of one unit to tokens, which the parser pulls one at a time. */
#ifndef SHALE_FRONT_PREPROCESS_H
#define SHALE_FRONT_PREPROCESS_H

#include "base/context.h"
#include "front/token.h"
#include "lang/limits.h"
#include "lang/variable.h"

/* The preprocessor copies what it keeps. */
typedef struct SourceText {
    const char *name;
    const char *text;
    size_t length;
} SourceText;

typedef struct IncludeRequest {
    const char *path;     /* as written */
    const char *includer; /* the name of the file with the `#include` */
    bool is_angled;       /* written <path> */
} IncludeRequest;

/* Returns false if there is no such file.  Files with equal names are taken to be the same file.
 * What `found` points at must last until the next call. */
typedef bool IncludeFinder(void *user, const IncludeRequest *request, SourceText *found);

/* Zero is the default for every field. */
typedef struct PreprocessOptions {
    Stage stage;
    uint16_t default_version; /* for a text with no `#version`; 0 means 110 */
    bool default_is_es;
    bool vulkan;                /* GL_KHR_vulkan_glsl */
    const char *const *defines; /* each as after -D: `NAME`, `NAME=TEXT` or `NAME(a,b)=TEXT` */
    uint32_t define_count;
    const ExtensionSet *allowed_extensions; /* NULL: all */
    bool warn_on_extensions;                /* `enable` and `require` act as `warn` */
    bool allow_late_extensions;             /* `#extension` after code is only a warning */
    IncludeFinder *find_include;            /* NULL: `#include` is an error */
    void *include_user;
    const Limits *limits; /* NULL: LIMITS_DEFAULT */
} PreprocessOptions;

typedef struct Preprocessor Preprocessor;

/* Reads as far as `#version`, so `interface->dialect` has its version on return.  As tokens are
 * pulled, it keeps that dialect's extensions, `directives` and `all_outputs_invariant` up to date.
 * The options and the interface must last until preprocessor_close(). */
NEVER_NULL Preprocessor *preprocessor_open(Context *context, const PreprocessOptions *options,
                                           const SourceText *source, Interface *interface);

/* The two halves of preprocessor_next(): most tokens need only the first, which then says so. */
bool preprocessor_start_token(Preprocessor *preprocessor, Token *token);
void preprocessor_finish_token(Preprocessor *preprocessor, Token *token);

/* At the end, gives TOKEN_END again and again.  What is not a token is reported and left out. */
static inline void preprocessor_next(Preprocessor *preprocessor, Token *token)
{
    if (!preprocessor_start_token(preprocessor, token))
        preprocessor_finish_token(preprocessor, token);
}

/* After TOKEN_END: goes on with another text, which sees the macros so far. */
void preprocessor_append(Preprocessor *preprocessor, const SourceText *source);

/* Frees the macros.  Names and positions last as long as the context. */
void preprocessor_close(Preprocessor *preprocessor);

/* Only preprocesses, to text that compiles to the same shader and keeps its line numbers. */
void preprocess_to_text(Context *context, const PreprocessOptions *options,
                        const SourceText *source, Text *out);

#endif
