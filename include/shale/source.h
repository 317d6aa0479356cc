/* source.h - from a file as its author keeps it to a ShaleSource. */
#ifndef SHALE_SOURCE_H
#define SHALE_SOURCE_H

#include "shale.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Finds the stage that a file's name tells, as in "a.frag", "a.VSH" or "a.comp.glsl".  False, with
 * `stage` unchanged, if it tells none. */
SHALE_API bool shale_stage_from_path(const char *path, ShaleStage *stage);

/* shale_compile() takes UTF-8, UTF-16 and UTF-32, with or without a byte order mark.  For a tool
 * that reads other text: if this is one of the wide two, returns its length in UTF-8, and writes
 * that many bytes to `output` unless that is null.  Otherwise returns 0. */
SHALE_API size_t shale_text_to_utf8(const char *text, size_t length, char *output);

/* Names the first character that a word processor or a web page likely put in place of another,
 * such as "a curly quote" or "a no-break space".  NULL if there is none. */
SHALE_API const char *shale_find_lookalike(const char *text, size_t length);

#define SHALE_SHADERTOY_CHANNELS 4

typedef struct ShaleShadertoyOptions {
    size_t size;
    const ShaleSource *common; /* the Common tab; may be null */
    /* The types of iChannel0 to iChannel3, such as "samplerCube"; null for "sampler2D". */
    const char *channel_types[SHALE_SHADERTOY_CHANNELS];
} ShaleShadertoyOptions;

/* Gives the text to compile for a fragment shader that has `mainImage` and no `main`: one with a
 * `main`, and with those of Shadertoy's uniforms that the author has not declared.  Its messages
 * keep the source's name and lines.  The text of any other source is given back as it is. */
SHALE_API ShaleStatus shale_wrap_shadertoy(ShaleProgram *program, const ShaleSource *source,
                                           const ShaleShadertoyOptions *options, ShaleText *output);

#ifdef __cplusplus
}
#endif

#endif
