/* front.h - from the text of one unit to its checked syntax tree. */
#ifndef SHALE_FRONT_FRONT_H
#define SHALE_FRONT_FRONT_H

#include "front/ast.h"
#include "front/preprocess.h"

typedef struct FrontOptions {
    PreprocessOptions preprocess;
    const struct Limits *limits; /* required */
    bool webgl;                  /* adds the restrictions of WebGL 1 or 2 to an ES shader */
    /* Only warns about what glsl-optimizer let pass: `#extension` after code, and in ES a missing
     * default precision and a global whose initializer is not constant. */
    bool lenient;
    bool analyze;      /* looks through a unit that has no errors for likely bugs, and warns */
    const char *entry; /* if not NULL, as for shale_compile_entry() */
} FrontOptions;

/* Preprocesses, parses and checks, inside a heap_guard().  The unit lasts as long as the context,
 * and is fit for linking and lowering only if this call added no error to `context->diag`.
 * The units of one program share their context and their types. */
NEVER_NULL Unit *front_compile(Context *context, Types *types, const SourceText *source,
                               const FrontOptions *options);

#endif
