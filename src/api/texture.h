/* texture.h - from the public descriptions of textures to what generated code reads. */
#ifndef SHALE_API_TEXTURE_H
#define SHALE_API_TEXTURE_H

#include "exec/lanes/texture.h"
#include "shale/texture.h"

/* The format must be one: see shale_pixel_size(). */
PixelFormat pixel_format(ShalePixelFormat format);

/* Checks a surface, and fills in the counts and pitches that were left zero. */
bool surface_complete(ShaleSurface *surface);

/* These return false, and leave the unit empty, if a description is invalid. */
bool texture_describe(const ShaleTexture *texture, const ShaleSampler *sampler, TextureKey *key,
                      TextureView *view);
bool image_describe(const ShaleSurface *surface, TextureKey *key, TextureView *view);

/* Fills in only what belongs to the sampler, so the key is no use without a texture's. */
bool sampler_describe(const ShaleSampler *sampler, TextureKey *key, TextureView *view);

#endif
