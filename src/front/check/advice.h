/* advice.h - what to write in place of a name from another language or another version. */
#ifndef SHALE_FRONT_CHECK_ADVICE_H
#define SHALE_FRONT_CHECK_ADVICE_H

/* The GLSL for a name of HLSL, Cg, Metal or C, such as `mix` for `lerp`; else NULL. */
const char *advice_for_foreign_name(const char *name);

/* A note for a built-in or keyword that the dialect lacks but has a stand-in for; else NULL. */
const char *advice_for_missing_name(const char *name);

#endif
