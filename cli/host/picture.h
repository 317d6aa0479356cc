/* picture.h - picture files, to and from surfaces.  `messages` is as in report.h.
 *
 * A picture is a ShaleSurface with every count and pitch filled in, no gaps, and pixels that are
 * given to free().  As everywhere in shale, row 0 is the bottom. */
#ifndef SHALE_CLI_PICTURE_H
#define SHALE_CLI_PICTURE_H

#include "io/report.h"
#include "shale/texture.h"

enum { PICTURE_MOST_SIDE = 16384 };

/* All zeroes.  Neither side is 0 or past PICTURE_MOST_SIDE. */
ShaleSurface picture_new(ShalePixelFormat format, uint32_t width, uint32_t height);

/* In any surface whose pitches are filled in. */
static inline unsigned char *pixel_at(const ShaleSurface *surface, uint32_t x, uint32_t y)
{
    return (unsigned char *)surface->pixels + y * surface->row_pitch +
           x * shale_pixel_size(surface->format);
}

/* Copies the first plane of one surface to another of its size, whose format may differ. */
void picture_copy(const ShaleSurface *from, const ShaleSurface *to, bool upside_down);

/* PNG, JPEG, TGA, BMP, HDR or PFM, by the contents.  Gives RGBA8, RGBA16 or RGBA32F. */
ExitStatus picture_read(const char *path, ShaleSurface *picture, Buffer *messages);

/* The format that reads the same bits as integers, for isampler2D and its kin. */
static inline ShalePixelFormat picture_format_as_integers(ShalePixelFormat format)
{
    return format == SHALE_PIXEL_RGBA8    ? SHALE_PIXEL_RGBA8UI
           : format == SHALE_PIXEL_RGBA16 ? SHALE_PIXEL_RGBA16UI
                                          : format;
}

typedef enum PictureKind {
    PICTURE_PNG,
    PICTURE_BMP,
    PICTURE_PFM, /* RGB floats */
    PICTURE_RAW, /* RGBA8 with no header, top row first */
} PictureKind;

/* By the suffix; "-" is raw.  Reports a path that has none of them. */
ExitStatus picture_kind_of(const char *path, PictureKind *kind);

typedef enum PictureFlag {
    PICTURE_KEEPS_ALPHA = 1 << 0, /* otherwise it is opaque */
    PICTURE_MAKES_FOLDERS = 1 << 1,
} PictureFlag;

/* Writes the first plane, in the kind that the path asks for. */
ExitStatus picture_write(const char *path, const ShaleSurface *surface, unsigned flags,
                         Buffer *messages);

#endif
