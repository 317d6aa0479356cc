/* textures.c - the commands that make test patterns and set their sampler state.
 *
 * A new texture replaces the one on its unit, is sampled nearest and clamped, and is what
 * `texparameter` then changes. */
#include "test/session.h"

#include "host/picture.h"

#include <string.h>
#include <strings.h>

typedef double Rgba[4];

static const Rgba PALETTE[8] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1},
                                {1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 0, 1}};

ShalePixelFormat words_format(Words *line)
{
    const char *word = words_take(line, "a format");
    for (ShalePixelFormat format = 0; shale_pixel_format_name(format); format++)
        if (strncmp(word, "GL_", 3) == 0 &&
            strcasecmp(word + 3, shale_pixel_format_name(format)) == 0)
            return format;
    if (strcmp(word, "GL_RGBA") != 0)
        words_fail(line, "expected a format such as GL_RGBA8, not '%s'", word);
    return SHALE_PIXEL_RGBA8;
}

static uint32_t read_unit(Words *line)
{
    return (uint32_t)words_integer(line, 0, SHALE_TEXTURE_UNITS - 1);
}

TextureUnit *words_texture(Session *session, Words *line)
{
    uint32_t number = read_unit(line);
    if (!session->units[number].texture.texels) words_fail(line, "unit %u has no texture", number);
    return words_are_good(line) ? &session->units[number] : NULL;
}

/* ---- Making textures ---- */

typedef enum Shape {
    SHAPE_1D,
    SHAPE_2D,
    SHAPE_1D_ARRAY,
    SHAPE_2D_ARRAY,
    SHAPE_3D,
    SHAPE_CUBE
} Shape;

static const Keyword SHAPES[] = {{"1D", SHAPE_1D},
                                 {"2D", SHAPE_2D},
                                 {"Rect", SHAPE_2D},
                                 {"1DArray", SHAPE_1D_ARRAY},
                                 {"2DArray", SHAPE_2D_ARRAY},
                                 {"3D", SHAPE_3D},
                                 {"Cube", SHAPE_CUBE},
                                 {0}};

static uint32_t read_side(Words *line)
{
    return (uint32_t)words_integer(line, 1, PICTURE_MOST_SIDE);
}

static ShaleTexture read_size(Words *line, Shape shape)
{
    ShaleTexture texture = {.width = read_side(line),
                            .height = 1,
                            .layers = shape == SHAPE_CUBE ? 6 : 1,
                            .is_3d = shape == SHAPE_3D};
    if (shape != SHAPE_1D && shape != SHAPE_1D_ARRAY) texture.height = read_side(line);
    if (shape == SHAPE_1D_ARRAY || shape == SHAPE_2D_ARRAY || shape == SHAPE_3D)
        texture.layers = read_side(line);
    return texture;
}

static void bind_active(Session *session)
{
    const TextureUnit *unit = &session->units[session->active_unit];
    ShaleTexture texture = unit->texture;
    if (unit->max_level < texture.levels) texture.levels = unit->max_level + 1;
    bool is_complete = texture.base_level < texture.levels;
    session_check(session, shale_bind_texture(session->pipeline, session->active_unit,
                                              is_complete ? &texture : NULL, &unit->sampler));
}

/* Zeroed; NULL if the test has failed. */
static TextureUnit *add_texture(Session *session, uint32_t number, ShaleTexture texture)
{
    texture.size = sizeof texture;
    if (!texture.levels) texture.levels = 1;
    size_t size = shale_texture_bytes(&texture);
    if (!size) words_fail(session->line, "the texture would take more than 2 GB");
    if (!words_are_good(session->line)) return NULL;
    texture.texels = session_memory(session, size);
    ShaleWrap wrap = SHALE_WRAP_CLAMP_TO_EDGE;
    ShaleSampler sampler = {sizeof sampler, SHALE_FILTER_NEAREST, SHALE_FILTER_NEAREST,
                            .wrap = {wrap, wrap, wrap}, .compare = SHALE_COMPARE_GREATER};
    session->active_unit = number;
    session->units[number] = (TextureUnit){texture, sampler, UINT32_MAX};
    return &session->units[number];
}

/* The colour of a texel, for `data`. */
typedef void Pattern(const void *data, const uint32_t at[3], Rgba color);

static void paint(const TextureUnit *unit, Pattern *pattern, const void *data)
{
    ShaleSurface level = shale_texture_level(&unit->texture, 0);
    for (uint32_t z = 0; z < level.layers; z++) {
        for (uint32_t y = 0; y < level.height; y++) {
            for (uint32_t x = 0; x < level.width; x++) {
                Rgba color = {0};
                pattern(data, (const uint32_t[]){x, y, z}, color);
                shale_pixel_encode(level.format, color,
                                   pixel_at(&level, x, y) + z * level.plane_pitch);
            }
        }
    }
}

/* The lower left, lower right, upper left and upper right of a point. */
typedef struct Quarters {
    uint32_t x, y;
    Rgba colors[4];
} Quarters;

static void in_quarters(const void *data, const uint32_t at[3], Rgba color)
{
    const Quarters *quarters = data;
    size_t quarter = (at[0] >= quarters->x) + 2 * (at[1] >= quarters->y);
    memcpy(color, quarters->colors[quarter], sizeof(Rgba));
}

/* The same, repeated: each quarter is as large as the first. */
static void in_tiles(const void *data, const uint32_t at[3], Rgba color)
{
    const Quarters *tile = data;
    uint32_t x = tile->x ? at[0] % (2 * tile->x) : 0;
    uint32_t y = tile->y ? at[1] % (2 * tile->y) : 0;
    in_quarters(data, (const uint32_t[3]){x, y}, color);
}

static void by_layer(const void *data, const uint32_t at[3], Rgba color)
{
    (void)data;
    memcpy(color, PALETTE[at[2] % 4], sizeof(Rgba));
}

static void by_texel(const void *data, const uint32_t at[3], Rgba color)
{
    (void)data;
    memcpy(color, PALETTE[at[0] + 2 * at[1] + 4 * at[2]], sizeof(Rgba));
}

static void as_ramp(const void *data, const uint32_t at[3], Rgba color)
{
    const ShaleTexture *texture = data;
    color[0] = texture->width > 1 ? (double)at[0] / (texture->width - 1) : 0;
}

/* With one channel a texel is x + y * B + A, and with more it is (x, y, B, A). */
typedef struct Counting {
    double b, a;
    bool has_one_channel;
} Counting;

static void by_counting(const void *data, const uint32_t at[3], Rgba color)
{
    const Counting *counting = data;
    memcpy(color, (const Rgba){at[0], at[1], counting->b, counting->a}, sizeof(Rgba));
    if (counting->has_one_channel) color[0] += at[1] * counting->b + counting->a;
}

static void make_rgbw_2d(Session *session, Words *line)
{
    uint32_t number = read_unit(line);
    ShaleTexture texture = read_size(line, SHAPE_2D);
    if (*words_peek(line)) texture.format = words_format(line);
    Quarters quarters = {.x = texture.width / 2, .y = texture.height / 2};
    memcpy(quarters.colors, PALETTE, sizeof quarters.colors);
    const TextureUnit *unit = add_texture(session, number, texture);
    if (unit) paint(unit, in_quarters, &quarters);
}

static void make_rgbw_shaped(Session *session, Words *line)
{
    Shape shape = words_keyword(line, SHAPES);
    uint32_t number = read_unit(line);
    bool has_size = shape != SHAPE_1D && shape != SHAPE_3D;
    ShaleTexture texture =
        has_size            ? read_size(line, shape)
        : shape == SHAPE_1D ? (ShaleTexture){.width = 4}
                            : (ShaleTexture){.width = 2, .height = 2, .layers = 2, .is_3d = true};
    const TextureUnit *unit = add_texture(session, number, texture);
    if (unit) paint(unit, has_size ? by_layer : by_texel, NULL);
}

static void make_rgbw(Session *session, Words *line)
{
    const char *word = words_peek(line);
    if (word[strspn(word, "0123456789")])
        make_rgbw_shaped(session, line);
    else
        make_rgbw_2d(session, line);
}

static void make_miptree(Session *session, Words *line)
{
    TextureUnit *unit =
        add_texture(session, read_unit(line), (ShaleTexture){.width = 8, .height = 8, .levels = 4});
    if (!unit) return;
    unit->sampler.mipmap = SHALE_MIPMAP_NEAREST;
    for (uint32_t i = 0; i < unit->texture.levels; i++) {
        ShaleSurface level = shale_texture_level(&unit->texture, i);
        shale_surface_fill(&level, PALETTE[i]);
    }
}

static void make_quarters(Session *session, Words *line, bool is_checkerboard)
{
    uint32_t number = read_unit(line);
    words_integer(line, 0, 0); /* the level */
    ShaleTexture texture = read_size(line, SHAPE_2D);
    Quarters quarters;
    quarters.x =
        is_checkerboard ? texture.width / 2 : (uint32_t)words_integer(line, 0, texture.width);
    quarters.y =
        is_checkerboard ? texture.height / 2 : (uint32_t)words_integer(line, 0, texture.height);
    for (size_t i = 0; i < 4; i++) {
        if (is_checkerboard && i >= 2)
            memcpy(quarters.colors[i], quarters.colors[3 - i], sizeof(Rgba));
        else
            words_numbers(line, quarters.colors[i], 4);
    }
    TextureUnit *unit = add_texture(session, number, texture);
    if (!unit) return;
    paint(unit, in_tiles, &quarters);
    unit->sampler.wrap[0] = unit->sampler.wrap[1] = SHALE_WRAP_CLAMP_TO_BORDER;
    unit->sampler.border.f[0] = unit->sampler.border.f[3] = 1;
}

static void make_checkerboard(Session *session, Words *line)
{
    make_quarters(session, line, true);
}

static void make_quads(Session *session, Words *line)
{
    make_quarters(session, line, false);
}

static void make_integers(Session *session, Words *line)
{
    uint32_t number = read_unit(line);
    ShaleTexture texture = read_size(line, SHAPE_2D);
    Counting counting = {.b = words_number(line)};
    counting.a = words_number(line);
    texture.format = words_format(line);
    counting.has_one_channel = shale_pixel_format_name(texture.format)[1] != 'g';
    const TextureUnit *unit = add_texture(session, number, texture);
    if (unit) paint(unit, by_counting, &counting);
}

static void make_junk(Session *session, Words *line)
{
    Shape shape = words_keyword(line, SHAPES);
    uint32_t number = read_unit(line);
    add_texture(session, number, read_size(line, shape));
}

static void make_storage(Session *session, Words *line)
{
    uint32_t number = read_unit(line);
    Shape shape = words_keyword(line, SHAPES);
    ShalePixelFormat format = words_format(line);
    uint32_t levels = (uint32_t)words_integer(line, 1, 15);
    ShaleTexture texture = read_size(line, shape);
    texture.format = format;
    texture.levels = levels;
    TextureUnit *unit = add_texture(session, number, texture);
    if (unit) /* OpenGL's defaults */
        unit->sampler = (ShaleSampler){sizeof unit->sampler, .minify = SHALE_FILTER_NEAREST,
                                       .mipmap = SHALE_MIPMAP_LINEAR};
}

typedef enum DepthMode { DEPTH_LUMINANCE, DEPTH_INTENSITY, DEPTH_ALPHA, DEPTH_RED } DepthMode;

static void set_depth_mode(TextureUnit *unit, DepthMode mode)
{
    static const ShaleChannel SWIZZLES[][4] = {
        [DEPTH_LUMINANCE] = {SHALE_CHANNEL_RED, SHALE_CHANNEL_RED, SHALE_CHANNEL_RED,
                             SHALE_CHANNEL_ONE},
        [DEPTH_INTENSITY] = {SHALE_CHANNEL_RED, SHALE_CHANNEL_RED, SHALE_CHANNEL_RED,
                             SHALE_CHANNEL_RED},
        [DEPTH_ALPHA] = {SHALE_CHANNEL_ZERO, SHALE_CHANNEL_ZERO, SHALE_CHANNEL_ZERO,
                         SHALE_CHANNEL_RED},
        [DEPTH_RED] = {SHALE_CHANNEL_RED, SHALE_CHANNEL_ZERO, SHALE_CHANNEL_ZERO,
                       SHALE_CHANNEL_ONE},
    };
    memcpy(unit->texture.swizzle, SWIZZLES[mode], sizeof unit->texture.swizzle);
}

/* The depths are in fixed point, so that references are clamped. */
static void make_shadow(Session *session, Words *line, Shape shape)
{
    uint32_t number = read_unit(line);
    ShaleTexture texture = read_size(line, shape);
    texture.format = SHALE_PIXEL_R16;
    TextureUnit *unit = add_texture(session, number, texture);
    if (!unit) return;
    paint(unit, as_ramp, &texture);
    set_depth_mode(unit, DEPTH_LUMINANCE);
}

static void make_texture(Session *session, Words *line)
{
    static const TestCommand MAKERS[] = {
        {"rgbw", make_rgbw},
        {"miptree", make_miptree},
        {"checkerboard", make_checkerboard},
        {"quads", make_quads},
        {"integer", make_integers},
        {"junk", make_junk},
        {"storage", make_storage},
        {0},
    };
    static const Keyword SHADOWS[] = {{"shadow1D", SHAPE_1D},
                                      {"shadow2D", SHAPE_2D},
                                      {"shadowRect", SHAPE_2D},
                                      {"shadow1DArray", SHAPE_1D_ARRAY},
                                      {"shadow2DArray", SHAPE_2D_ARRAY},
                                      {0}};
    const TestCommand *maker = command_in(MAKERS, line);
    if (maker)
        maker->run(session, line);
    else if (strncmp(words_peek(line), "shadow", strlen("shadow")) == 0)
        make_shadow(session, line, words_keyword(line, SHADOWS));
    else
        words_fail(line, "unknown kind of texture '%s'", words_peek(line));
    if (words_are_good(line)) bind_active(session);
}

/* ---- Parameters ---- */

static const Keyword FILTERS[] = {
    {"nearest", SHALE_FILTER_NEAREST}, {"linear", SHALE_FILTER_LINEAR}, {0}};

#define MINIFIER(filter, mipmap) (SHALE_FILTER_##filter | SHALE_MIPMAP_##mipmap << 1)
static const Keyword MINIFIERS[] = {
    {"nearest", MINIFIER(NEAREST, NONE)},
    {"linear", MINIFIER(LINEAR, NONE)},
    {"nearest_mipmap_nearest", MINIFIER(NEAREST, NEAREST)},
    {"linear_mipmap_nearest", MINIFIER(LINEAR, NEAREST)},
    {"nearest_mipmap_linear", MINIFIER(NEAREST, LINEAR)},
    {"linear_mipmap_linear", MINIFIER(LINEAR, LINEAR)},
    {0},
};

static const Keyword WRAPS[] = {
    {"repeat", SHALE_WRAP_REPEAT},
    {"mirrored_repeat", SHALE_WRAP_MIRRORED_REPEAT},
    {"clamp_to_edge", SHALE_WRAP_CLAMP_TO_EDGE},
    {"clamp_to_border", SHALE_WRAP_CLAMP_TO_BORDER},
    {"mirror_clamp_to_edge", SHALE_WRAP_MIRROR_CLAMP_TO_EDGE},
    {0},
};

static const Keyword COMPARISONS[] = {
    {"never", SHALE_COMPARE_NEVER},
    {"less", SHALE_COMPARE_LESS},
    {"equal", SHALE_COMPARE_EQUAL},
    {"lequal", SHALE_COMPARE_LESS_EQUAL},
    {"greater", SHALE_COMPARE_GREATER},
    {"notequal", SHALE_COMPARE_NOT_EQUAL},
    {"gequal", SHALE_COMPARE_GREATER_EQUAL},
    {"always", SHALE_COMPARE_ALWAYS},
    {0},
};

static const Keyword DEPTH_MODES[] = {
    {"luminance", DEPTH_LUMINANCE},
    {"intensity", DEPTH_INTENSITY},
    {"alpha", DEPTH_ALPHA},
    {"red", DEPTH_RED},
    {0},
};

static const Keyword CHANNELS[] = {
    {"red", SHALE_CHANNEL_RED},
    {"green", SHALE_CHANNEL_GREEN},
    {"blue", SHALE_CHANNEL_BLUE},
    {"alpha", SHALE_CHANNEL_ALPHA},
    {"zero", SHALE_CHANNEL_ZERO},
    {"one", SHALE_CHANNEL_ONE},
    {0},
};

typedef enum Parameter {
    PARAMETER_MIN,
    PARAMETER_MAG,
    PARAMETER_WRAP_S,
    PARAMETER_WRAP_T,
    PARAMETER_WRAP_R,
    PARAMETER_SWIZZLE_R,
    PARAMETER_SWIZZLE_G,
    PARAMETER_SWIZZLE_B,
    PARAMETER_SWIZZLE_A,
    PARAMETER_COMPARE,
    PARAMETER_DEPTH_MODE,
    PARAMETER_BIAS,
    PARAMETER_BASE_LEVEL,
    PARAMETER_MAX_LEVEL,
    PARAMETER_BORDER,
} Parameter;

static const Keyword PARAMETERS[] = {
    {"min", PARAMETER_MIN},
    {"mag", PARAMETER_MAG},
    {"wrap_s", PARAMETER_WRAP_S},
    {"wrap_t", PARAMETER_WRAP_T},
    {"wrap_r", PARAMETER_WRAP_R},
    {"swizzle_r", PARAMETER_SWIZZLE_R},
    {"swizzle_g", PARAMETER_SWIZZLE_G},
    {"swizzle_b", PARAMETER_SWIZZLE_B},
    {"swizzle_a", PARAMETER_SWIZZLE_A},
    {"compare_func", PARAMETER_COMPARE},
    {"depth_mode", PARAMETER_DEPTH_MODE},
    {"lod_bias", PARAMETER_BIAS},
    {"base_level", PARAMETER_BASE_LEVEL},
    {"max_level", PARAMETER_MAX_LEVEL},
    {"border_color", PARAMETER_BORDER},
    {0},
};

static void set_parameter(Session *session, Words *line)
{
    TextureUnit *unit = &session->units[session->active_unit];
    ShaleSampler *sampler = &unit->sampler;
    words_keyword(line, SHAPES);
    Parameter parameter = words_keyword(line, PARAMETERS);
    switch (parameter) {
    case PARAMETER_MIN: {
        int minifier = words_keyword(line, MINIFIERS);
        sampler->minify = minifier & 1;
        sampler->mipmap = minifier >> 1;
        break;
    }
    case PARAMETER_MAG: sampler->magnify = words_keyword(line, FILTERS); break;
    case PARAMETER_WRAP_S:
    case PARAMETER_WRAP_T:
    case PARAMETER_WRAP_R:
        sampler->wrap[parameter - PARAMETER_WRAP_S] = words_keyword(line, WRAPS);
        break;
    case PARAMETER_SWIZZLE_R:
    case PARAMETER_SWIZZLE_G:
    case PARAMETER_SWIZZLE_B:
    case PARAMETER_SWIZZLE_A:
        unit->texture.swizzle[parameter - PARAMETER_SWIZZLE_R] = words_keyword(line, CHANNELS);
        break;
    case PARAMETER_COMPARE: sampler->compare = words_keyword(line, COMPARISONS); break;
    case PARAMETER_DEPTH_MODE: set_depth_mode(unit, words_keyword(line, DEPTH_MODES)); break;
    case PARAMETER_BIAS: sampler->lod_bias = (float)words_number(line); break;
    case PARAMETER_BASE_LEVEL:
        unit->texture.base_level = (uint32_t)words_integer(line, 0, INT32_MAX);
        break;
    case PARAMETER_MAX_LEVEL: unit->max_level = (uint32_t)words_integer(line, 0, INT32_MAX); break;
    case PARAMETER_BORDER:
        for (size_t i = 0; i < 4; i++)
            sampler->border.f[i] = (float)words_number(line);
        break;
    }
    bind_active(session);
}

/* The texture on a unit becomes the image on the image unit of the same number. */
static void bind_image(Session *session, Words *line)
{
    const TextureUnit *unit = words_texture(session, line);
    ShalePixelFormat format = words_format(line);
    if (!unit) return;
    ShaleSurface image = shale_texture_level(&unit->texture, 0);
    if (shale_pixel_size(format) != shale_pixel_size(image.format))
        words_fail(line, "the texture's texels have another size than this format's");
    else
        image.format = format;
    session_check(session,
                  shale_bind_image(session->pipeline, (uint32_t)(unit - session->units), &image));
}

const TestCommand TEXTURE_COMMANDS[] = {
    {"texture", make_texture},
    {"texparameter", set_parameter},
    {"image texture", bind_image},
    {0},
};
