/* legacy.h - the built-in uniforms: the compatibility profile's state, and what follows from it
 * (GLSL 4.60 section 7.4). */
#ifndef SHALE_EXEC_PIPELINE_LEGACY_H
#define SHALE_EXEC_PIPELINE_LEGACY_H

#include "exec/pipeline/bindings.h"

enum { LEGACY_CLIP_PLANES = 8 };

/* Declares the state that every pipeline has, before any other variable. */
void legacy_declare(Bindings *bindings);

/* Gives the state its first values, once the bindings are settled. */
void legacy_reset(Bindings *bindings);

/* Works out the built-in uniforms that follow from the state, or from the draw. */
void legacy_derive(Bindings *bindings, const ShaleViewport *viewport, uint32_t samples);

/* The four coefficients of a gl_ClipPlane. */
const float *legacy_clip_plane(const Bindings *bindings, uint32_t index);

#endif
