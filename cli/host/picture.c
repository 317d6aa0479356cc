/* picture.c - reads pictures with stb_image and writes PNG with libpng.  BMP, PFM and raw frames
 * are a header and rows, and are done here. */
#include "host/picture.h"

#include "io/files.h"

#include <ctype.h>
#include <limits.h>
#include <png.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

static ShaleSurface packed(void *pixels, ShalePixelFormat format, uint32_t width, uint32_t height)
{
    size_t row_size = width * shale_pixel_size(format);
    return (ShaleSurface){pixels, format, width, height, 1, 1, row_size, row_size * height};
}

ShaleSurface picture_new(ShalePixelFormat format, uint32_t width, uint32_t height)
{
    return packed(memory_new((size_t)width * height, shale_pixel_size(format)), format, width,
                  height);
}

void picture_copy(const ShaleSurface *from, const ShaleSurface *to, bool upside_down)
{
    for (uint32_t y = 0; y < from->height; y++) {
        uint32_t to_y = upside_down ? from->height - 1 - y : y;
        if (from->format == to->format) {
            memmove(pixel_at(to, 0, to_y), pixel_at(from, 0, y),
                    from->width * shale_pixel_size(from->format));
            continue;
        }
        for (uint32_t x = 0; x < from->width; x++) {
            double rgba[4];
            shale_pixel_decode(from->format, pixel_at(from, x, y), rgba);
            shale_pixel_encode(to->format, rgba, pixel_at(to, x, to_y));
        }
    }
}

/* ---- Reading.  A decoder returns NULL, or what is wrong with the file. ---- */

static const char CUT_SHORT[] = "it ends before its last pixel";

static const char *check_size(long width, long height)
{
    if (width < 1 || height < 1) return "it has no pixels";
    if (width > PICTURE_MOST_SIDE || height > PICTURE_MOST_SIDE)
        return "it is more than 16384 pixels wide or high";
    return NULL;
}

static float read_float(const unsigned char *bytes, bool is_little_endian)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++)
        bits = bits << 8 | bytes[is_little_endian ? sizeof bits - 1 - i : i];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* "PF" for RGB or "Pf" for grey, the size, a scale whose sign gives the byte order, and the rows
 * from the bottom up. */
static const char *decode_pfm(const Buffer *file, ShaleSurface *picture)
{
    size_t channels = file->bytes[1] == 'F' ? 3 : 1;
    char *at = file->bytes + 2;
    long width = strtol(at, &at, 10);
    long height = strtol(at, &at, 10);
    bool is_little_endian = strtod(at, &at) < 0;
    if (!isspace((unsigned char)*at++)) return "its PFM header is malformed";
    const char *problem = check_size(width, height);
    if (problem) return problem;
    size_t count = (size_t)width * (size_t)height;
    if ((size_t)(file->bytes + file->length - at) / (channels * sizeof(float)) < count)
        return CUT_SHORT;

    *picture = picture_new(SHALE_PIXEL_RGBA32F, (uint32_t)width, (uint32_t)height);
    float *values = picture->pixels;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *pixel = (unsigned char *)at + i * channels * sizeof(float);
        for (size_t c = 0; c < 3; c++)
            values[4 * i + c] = read_float(pixel + c % channels * sizeof(float), is_little_endian);
        values[4 * i + 3] = 1;
    }
    return NULL;
}

/* stb_image takes what a file lacks to be zeroes, so it reads through this, which notices. */
typedef struct Stream {
    const Buffer *file;
    size_t at;
    bool is_overrun;
} Stream;

static void stream_skip(void *user, int count)
{
    Stream *stream = user;
    size_t left = stream->file->length - stream->at;
    stream->at += (size_t)count < left ? (size_t)count : left;
}

static int stream_read(void *user, char *bytes, int count)
{
    enum { READ_AHEAD = 128 }; /* such a request only fills stb_image's buffer */
    Stream *stream = user;
    size_t start = stream->at;
    stream_skip(stream, count);
    int given = (int)(stream->at - start);
    memcpy(bytes, stream->file->bytes + start, (size_t)given);
    stream->is_overrun |= given < (count == READ_AHEAD ? 1 : count);
    return given;
}

static int stream_has_ended(void *user)
{
    const Stream *stream = user;
    return stream->at == stream->file->length;
}

static const char *decode_with_stb(const Buffer *file, ShaleSurface *picture)
{
    if (file->length > INT_MAX) return "it is larger than 2 GB";
    const stbi_uc *bytes = (const stbi_uc *)file->bytes;
    int length = (int)file->length;
    int width;
    int height;
    if (!stbi_info_from_memory(bytes, length, &width, &height, NULL))
        return "it is no PNG, JPEG, TGA, BMP, HDR or PFM file, or its header is damaged";
    const char *problem = check_size(width, labs(height));
    if (problem) return problem;

    stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_has_ended};
    Stream stream = {.file = file};
    ShalePixelFormat format = SHALE_PIXEL_RGBA8;
    void *pixels;
    if (stbi_is_hdr_from_memory(bytes, length)) {
        format = SHALE_PIXEL_RGBA32F;
        pixels = stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, NULL, 4);
    } else if (stbi_is_16_bit_from_memory(bytes, length)) {
        format = SHALE_PIXEL_RGBA16;
        pixels = stbi_load_16_from_callbacks(&callbacks, &stream, &width, &height, NULL, 4);
    } else {
        pixels = stbi_load_from_callbacks(&callbacks, &stream, &width, &height, NULL, 4);
    }
    if (stream.is_overrun) {
        stbi_image_free(pixels);
        return CUT_SHORT;
    }
    if (!pixels) return stbi_failure_reason();

    ShaleSurface top_first = packed(pixels, format, (uint32_t)width, (uint32_t)height);
    *picture = picture_new(format, top_first.width, top_first.height);
    picture_copy(&top_first, picture, true);
    stbi_image_free(pixels);
    return NULL;
}

ExitStatus picture_read(const char *path, ShaleSurface *picture, Buffer *messages)
{
    *picture = (ShaleSurface){0};
    Buffer file = {0};
    ExitStatus status = file_read(path, &file, messages);
    if (status == EXIT_OK) {
        const char *start = buffer_string(&file);
        bool is_pfm = strncmp(start, "PF", 2) == 0 || strncmp(start, "Pf", 2) == 0;
        const char *problem = !file.length ? "it is empty"
                              : is_pfm     ? decode_pfm(&file, picture)
                                           : decode_with_stb(&file, picture);
        if (problem)
            status = report_error(messages, "cannot read the picture '%s': %s",
                                  path_for_messages(path), problem);
    }
    buffer_free(&file);
    return status;
}

/* ---- Writing ---- */

ExitStatus picture_kind_of(const char *path, PictureKind *kind)
{
    static const char *const SUFFIXES[] = {[PICTURE_PNG] = ".png",
                                           [PICTURE_BMP] = ".bmp",
                                           [PICTURE_PFM] = ".pfm",
                                           [PICTURE_RAW] = ".rgba"};
    /* A device has no suffix. */
    *kind = strcmp(path, "-") == 0 ? PICTURE_RAW : PICTURE_PNG;
    if (*kind == PICTURE_RAW || strncmp(path, "/dev/", strlen("/dev/")) == 0) return EXIT_OK;
    for (*kind = 0; *kind < LENGTH_OF(SUFFIXES); ++*kind)
        if (path_has_suffix(path, SUFFIXES[*kind])) return EXIT_OK;
    return report_error(
        NULL, "cannot tell what to write to '%s': end it with .png, .bmp, .pfm or .rgba", path);
}

static void add_little_endian(Buffer *out, uint32_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_add(out, &(unsigned char){(unsigned char)(value >> 8 * i)}, 1);
}

/* Adds the bytes at these places in each pixel, and pads each row to a multiple of `alignment`. */
static void add_rows(Buffer *out, const ShaleSurface *picture, const uint8_t *places, size_t count,
                     size_t alignment)
{
    size_t pixel_size = shale_pixel_size(picture->format);
    size_t row_size = (picture->width * count + alignment - 1) / alignment * alignment;
    unsigned char *row = memory_new(row_size, 1);
    buffer_reserve(out, row_size * picture->height);
    for (uint32_t y = 0; y < picture->height; y++) {
        const unsigned char *pixels = pixel_at(picture, 0, y);
        for (size_t x = 0; x < picture->width; x++)
            for (size_t i = 0; i < count; i++)
                row[x * count + i] = pixels[x * pixel_size + places[i]];
        buffer_add(out, row, row_size);
    }
    free(row);
}

static const uint8_t IN_ORDER[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static void encode_png(const ShaleSurface *top_first, bool keeps_alpha, Buffer *out)
{
    Buffer rows = {0};
    add_rows(&rows, top_first, IN_ORDER, keeps_alpha ? 4 : 3, 1);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = top_first->width,
                       .height = top_first->height,
                       .format = keeps_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *file = memory_resize(NULL, size, 1);
    /* With room for the worst case, only memory can run out. */
    if (!png_image_write_to_memory(&image, file, &size, false, rows.bytes, 0, NULL))
        exit((int)report_error(NULL, "cannot make a PNG file: %s", image.message));
    buffer_add(out, file, size);
    free(file);
    buffer_free(&rows);
}

/* Blue first, bottom row first.  Alpha needs the longer header, which has a mask for each
 * channel. */
static void encode_bmp(const ShaleSurface *picture, bool keeps_alpha, Buffer *out)
{
    enum { FILE_HEADER = 14, SHORT_HEADER = 40, LONG_HEADER = 108, BIT_FIELDS = 3 };
    uint32_t channels = keeps_alpha ? 4 : 3;
    uint32_t header = keeps_alpha ? LONG_HEADER : SHORT_HEADER;
    uint32_t size = (picture->width * channels + 3) / 4 * 4 * picture->height;
    const uint32_t words[(FILE_HEADER + LONG_HEADER) / 4] = {
        FILE_HEADER + header + size,
        0,
        FILE_HEADER + header,
        header,
        picture->width,
        picture->height,
        1 | 8 * channels << 16, /* planes, and bits in a pixel */
        keeps_alpha ? BIT_FIELDS : 0,
        size,
        [13] = 0x00FF0000,
        0x0000FF00,
        0x000000FF,
        0xFF000000,
        0x73524742, /* "sRGB" */
    };
    buffer_add_string(out, "BM");
    for (size_t i = 0; i < (FILE_HEADER + header) / 4; i++)
        add_little_endian(out, words[i], 4);
    add_rows(out, picture, (const uint8_t[]){2, 1, 0, 3}, channels, 4);
}

static void encode_raw(const ShaleSurface *top_first, bool keeps_alpha, Buffer *out)
{
    unsigned char *bytes = top_first->pixels;
    for (size_t i = 3; !keeps_alpha && i < top_first->plane_pitch; i += 4)
        bytes[i] = UCHAR_MAX;
    buffer_add(out, bytes, top_first->plane_pitch);
}

static void encode(const ShaleSurface *surface, PictureKind kind, bool keeps_alpha, Buffer *out)
{
    ShaleSurface copy = picture_new(kind == PICTURE_PFM ? SHALE_PIXEL_RGBA32F : SHALE_PIXEL_RGBA8,
                                    surface->width, surface->height);
    picture_copy(surface, &copy, kind == PICTURE_PNG || kind == PICTURE_RAW);
    switch (kind) {
    case PICTURE_PNG: encode_png(&copy, keeps_alpha, out); break;
    case PICTURE_BMP: encode_bmp(&copy, keeps_alpha, out); break;
    case PICTURE_RAW: encode_raw(&copy, keeps_alpha, out); break;
    case PICTURE_PFM:
        buffer_format(out, "PF\n%u %u\n-1.0\n", copy.width, copy.height);
        add_rows(out, &copy, IN_ORDER, 3 * sizeof(float), 1);
        break;
    }
    free(copy.pixels);
}

ExitStatus picture_write(const char *path, const ShaleSurface *surface, unsigned flags,
                         Buffer *messages)
{
    PictureKind kind;
    ExitStatus status = picture_kind_of(path, &kind);
    if (status != EXIT_OK) return status;
    Buffer file = {0};
    encode(surface, kind, flags & PICTURE_KEEPS_ALPHA, &file);
    status = (flags & PICTURE_MAKES_FOLDERS ? file_write_with_folders
                                            : file_write)(path, file.bytes, file.length, messages);
    buffer_free(&file);
    return status;
}
