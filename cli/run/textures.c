/* textures.c - `--texture NAME=FILE,...,OPTION,...`: builds the texture that the sampler's type
 * calls for from one or more pictures, or feeds the sampler from a pass. */
#include "run/run.h"

#include "usage/vocabulary.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CUBE_FACES = 6 };

/* The value of a --texture. */
typedef struct Request {
    Strings paths;
    ShaleSampler sampler;
    bool has_wrap, is_srgb, is_flipped, is_cube, is_3d;
} Request;

static bool read_wrap(Request *request, const char *word)
{
    static const char *const WRAPS[] = {[SHALE_WRAP_REPEAT] = "repeat",
                                        [SHALE_WRAP_MIRRORED_REPEAT] = "mirror",
                                        [SHALE_WRAP_CLAMP_TO_EDGE] = "clamp",
                                        [SHALE_WRAP_CLAMP_TO_BORDER] = "border"};
    for (ShaleWrap wrap = 0; wrap < LENGTH_OF(WRAPS); wrap++) {
        if (strcmp(word, WRAPS[wrap]) != 0) continue;
        for (size_t axis = 0; axis < LENGTH_OF(request->sampler.wrap); axis++)
            request->sampler.wrap[axis] = wrap;
        request->has_wrap = true;
        return true;
    }
    return false;
}

static bool read_option(Request *request, const char *word)
{
    ShaleSampler *sampler = &request->sampler;
    if (strcmp(word, "nearest") == 0)
        sampler->magnify = sampler->minify = SHALE_FILTER_NEAREST;
    else if (strcmp(word, "linear") == 0)
        sampler->magnify = sampler->minify = SHALE_FILTER_LINEAR;
    else if (strcmp(word, "mipmap") == 0)
        sampler->mipmap = SHALE_MIPMAP_LINEAR;
    else if (strcmp(word, "srgb") == 0)
        request->is_srgb = true;
    else if (strcmp(word, "flip") == 0)
        request->is_flipped = true;
    else if (strcmp(word, "cube") == 0)
        request->is_cube = true;
    else if (strcmp(word, "3d") == 0)
        request->is_3d = true;
    else
        return read_wrap(request, word);
    return true;
}

static const Request USUAL_REQUEST = {
    .sampler = {sizeof(ShaleSampler), .compare = SHALE_COMPARE_LESS_EQUAL, .is_seamless = true}};

static Request read_request(const char *value)
{
    Request request = USUAL_REQUEST;
    bool is_one_name = access(value, F_OK) == 0; /* even if it holds commas */
    size_t first = is_one_name ? strlen(value) : strcspn(value, ",");
    strings_add(&request.paths, value, first);
    if (!value[first]) return request;
    Strings words = split_at_commas(value + first + 1);
    for (size_t i = 0; i < words.count; i++)
        if (!read_option(&request, words.items[i]))
            strings_add(&request.paths, words.items[i], strlen(words.items[i]));
    strings_free(&words);
    return request;
}

const char *texture_sampler_type(const char *value)
{
    Request request = read_request(value);
    bool is_cube = request.is_cube || request.paths.count == CUBE_FACES;
    strings_free(&request.paths);
    return request.is_3d ? "sampler3D" : is_cube ? "samplerCube" : "sampler2D";
}

void texture_add_paths(const char *value, Strings *paths)
{
    Request request = read_request(value);
    for (size_t i = 0; i < request.paths.count; i++)
        strings_add(paths, request.paths.items[i], strlen(request.paths.items[i]));
    strings_free(&request.paths);
}

/* ---- From pictures ---- */

/* Where the faces +X, -X, +Y, -Y, +Z and -Z lie in one picture, counted from its top left. */
typedef struct CubeLayout {
    uint32_t columns, rows;
    uint8_t column[CUBE_FACES], row[CUBE_FACES];
} CubeLayout;

static const CubeLayout CUBE_LAYOUTS[] = {
    {6, 1, {0, 1, 2, 3, 4, 5}, {0}},
    {1, 6, {0}, {0, 1, 2, 3, 4, 5}},
    {4, 3, {2, 0, 1, 1, 1, 3}, {1, 1, 0, 2, 1, 1}},
};

static bool cut_faces(const ShaleSurface *picture, ShaleSurface faces[CUBE_FACES])
{
    for (const CubeLayout *layout = CUBE_LAYOUTS; layout < CUBE_LAYOUTS + LENGTH_OF(CUBE_LAYOUTS);
         layout++) {
        uint32_t side = picture->width / layout->columns;
        if (picture->width != side * layout->columns || picture->height != side * layout->rows)
            continue;
        for (size_t i = 0; i < CUBE_FACES; i++) {
            faces[i] = *picture;
            faces[i].width = faces[i].height = side;
            faces[i].pixels = pixel_at(picture, layout->column[i] * side,
                                       (layout->rows - 1 - layout->row[i]) * side);
        }
        return true;
    }
    return false;
}

/* The same bits, as the sampler wants to read them. */
static ShalePixelFormat format_for(const ShaleResource *sampler, const Request *request,
                                   ShalePixelFormat format)
{
    if (sampler->base_type != SHALE_TYPE_FLOAT) return picture_format_as_integers(format);
    return format == SHALE_PIXEL_RGBA8 && request->is_srgb ? SHALE_PIXEL_SRGB8_ALPHA8 : format;
}

/* Returns NULL, or why the slices do not suit the sampler. */
static const char *check_slices(const ShaleResource *sampler, const ShaleSurface *slices,
                                size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (slices[i].width != slices->width || slices[i].height != slices->height)
            return "its pictures differ in size";
    bool is_layered = sampler->flags & SHALE_RESOURCE_LAYERED;
    if (sampler->dimension != SHALE_DIMENSION_CUBE)
        return count == 1 || is_layered || sampler->dimension == SHALE_DIMENSION_3D
                   ? NULL
                   : "it takes one picture";
    if (slices->width != slices->height || (is_layered ? count % CUBE_FACES : count != CUBE_FACES))
        return "it takes six square pictures, or one that holds them in a row, a column or a 4x3 "
               "cross";
    return NULL;
}

static const char *assemble(const ShaleResource *sampler, const Request *request,
                            const ShaleSurface *pictures, ShaleTexture *texture)
{
    bool is_cube = sampler->dimension == SHALE_DIMENSION_CUBE;
    const ShaleSurface *slices = pictures;
    size_t count = request->paths.count;
    ShaleSurface faces[CUBE_FACES];
    if (is_cube && count == 1 && cut_faces(pictures, faces)) {
        slices = faces;
        count = CUBE_FACES;
    }
    const char *problem = check_slices(sampler, slices, count);
    if (problem) return problem;

    *texture = (ShaleTexture){
        sizeof *texture,           .format = slices->format,
        .width = slices->width,    .height = slices->height,
        .layers = (uint32_t)count, .is_3d = sampler->dimension == SHALE_DIMENSION_3D};
    if (request->sampler.mipmap) texture->levels = shale_texture_full_levels(texture);
    size_t size = shale_texture_bytes(texture);
    if (!size) return "it would take more than 2 GB";
    texture->texels = memory_new(size, 1);
    ShaleSurface layer = shale_texture_level(texture, 0);
    for (size_t i = 0; i < count; i++) {
        /* On a cube's face, t runs down the picture. */
        picture_copy(&slices[i], &layer, is_cube != request->is_flipped);
        layer.pixels = (char *)layer.pixels + layer.plane_pitch;
    }
    texture->format = format_for(sampler, request, texture->format);
    shale_texture_make_mipmaps(texture);
    return NULL;
}

static ExitStatus read_picture(const Request *request, size_t index, ShaleSurface *picture)
{
    static const char OPTIONS[] =
        "linear, nearest, mipmap, repeat, clamp, mirror, border, srgb, flip, cube, 3d";
    const char *path = request->paths.items[index];
    if (index && !strpbrk(path, "./") && access(path, F_OK) != 0)
        return report_misspelling(path, OPTIONS,
                                  "'%s' is no file and no option of --texture; those are %s", path,
                                  OPTIONS);
    return picture_read(path, picture, NULL);
}

static ExitStatus bind_pictures(Run *run, const Pass *pass, const ShaleResource *sampler,
                                const char *name, const Request *request)
{
    ShaleSurface *pictures = memory_new(request->paths.count, sizeof *pictures);
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < request->paths.count && status == EXIT_OK; i++)
        status = read_picture(request, i, &pictures[i]);
    ShaleTexture texture = {0};
    const char *problem = status == EXIT_OK ? assemble(sampler, request, pictures, &texture) : NULL;
    if (problem)
        status =
            report_error(NULL, "cannot make the %s '%s': %s", sampler->type_name, name, problem);
    for (size_t i = 0; i < request->paths.count; i++)
        free(pictures[i].pixels);
    free(pictures);
    if (status != EXIT_OK) return status;

    buffer_add(&run->texels, &texture.texels, sizeof texture.texels);
    shadertoy_note_texture(run, pass, name, &texture);
    return pass_status(pass, shale_set_texture(pass->pipeline, name, &texture, &request->sampler));
}

/* ---- From passes ---- */

static ExitStatus add_feed(Pass *pass, const char *name, Pass *from, Request *request)
{
    if (from->computes)
        return report_error(NULL, "the pass '%s' draws no picture for '%s'", from->name, name);
    if (request->sampler.mipmap || request->paths.count > 1)
        return report_error(NULL, "the pass '%s' is one picture, with no mipmaps", from->name);
    if (!request->has_wrap) read_wrap(request, "clamp");
    from->is_read = true;
    pass->feeds = memory_resize(pass->feeds, pass->feed_count + 1, sizeof *pass->feeds);
    pass->feeds[pass->feed_count++] = (Feed){name, from, request->sampler};
    return EXIT_OK;
}

ExitStatus textures_bind_feeds(const Run *run, const Pass *pass)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < pass->feed_count && status == EXIT_OK; i++) {
        const Feed *feed = &pass->feeds[i];
        const ShaleSurface *frame = &feed->from->latest;
        ShaleTexture texture = {sizeof texture, frame->pixels, frame->format, frame->width,
                                .height = frame->height};
        shadertoy_note_texture(run, pass, feed->name, &texture);
        status = pass_status(
            pass, shale_set_texture(pass->pipeline, feed->name, &texture, &feed->sampler));
    }
    return status;
}

static ExitStatus bind_element(Run *run, Pass *pass, const ShaleResource *sampler, uint32_t element)
{
    Buffer name = {0};
    const Assignment *assignment =
        assignment_for_element(&run->settings.textures, pass, sampler, element, &name);
    ExitStatus status = EXIT_OK;
    if (assignment) {
        Request request = read_request(assignment->value);
        Pass *from = pass_named(run, request.paths.items[0]);
        /* A cube's faces start at the top in any case. */
        request.is_flipped ^= run_starts_at_top(run) && sampler->dimension != SHALE_DIMENSION_CUBE;
        status = from ? add_feed(pass, assignment->name, from, &request)
                      : bind_pictures(run, pass, sampler, name.bytes, &request);
        strings_free(&request.paths);
    } else if (sampler->flags & SHALE_RESOURCE_USED && (sampler->array_size || !element)) {
        report_warning(NULL,
                       "the sampler '%s' has no texture and reads black; add --texture %s=FILE",
                       name.bytes, name.bytes);
    }
    buffer_free(&name);
    return status;
}

static ExitStatus set_sampler(const Pass *pass, const Assignment *given)
{
    Request request = USUAL_REQUEST;
    Strings words = split_at_commas(given->value);
    bool is_known = true;
    for (size_t i = 0; i < words.count; i++)
        is_known &= read_option(&request, words.items[i]);
    strings_free(&words);
    if (!is_known || request.is_srgb || request.is_flipped || request.is_cube || request.is_3d)
        return report_error(
            NULL,
            "--sampler takes linear, nearest, mipmap, repeat, clamp, mirror and border, not '%s'",
            given->value);
    return pass_status(pass, shale_set_sampler(pass->pipeline, given->name, &request.sampler));
}

ExitStatus textures_bind(Run *run, Pass *pass)
{
    ExitStatus status = EXIT_OK;
    ShaleResource sampler;
    const Assignments *samplers = &run->settings.samplers;
    for (size_t i = 0; i < samplers->count; i++) {
        const Assignment *given = &samplers->items[i];
        if (assignment_for(samplers, pass, given->name) == given &&
            resource_named(pass->compiler.program, SHALE_RESOURCES_SAMPLER_STATES, given->name,
                           &sampler, &(uint32_t){0}))
            status = exit_worse(status, set_sampler(pass, given));
    }
    for (size_t i = 0; resource_at(pass->compiler.program, SHALE_RESOURCES_SAMPLERS, i, &sampler);
         i++)
        for (uint32_t element = 0; element < resource_element_count(&sampler); element++)
            status = exit_worse(status, bind_element(run, pass, &sampler, element));
    return status;
}

void textures_free(Run *run)
{
    void **texels = (void **)run->texels.bytes;
    for (size_t i = 0; i < run->texels.length / sizeof *texels; i++)
        free(texels[i]);
    buffer_free(&run->texels);
}
