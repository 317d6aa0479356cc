/* sampler_test.c - lookups in random textures, under random state, against the formulas of OpenGL
 * 4.6 section 8.14 in doubles; and every pixel format against the host's codec. */
#include "support/rig.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/unit.h"

enum { POINTS = 64, ROUNDS = 150 };

typedef float Vec4[4];

static double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (random_below(seed, 1 << 20) + 0.37) / (1 << 20);
}

/* A compute shader that evaluates `expression` for each vec4 `p`, with the sampler or image `s`. */
static Rig open_lookup(ShaleEngine engine, const char *declaration, const char *expression)
{
    char text[512];
    snprintf(
        text, sizeof text,
        "layout(local_size_x = %d) in; %s s; layout(std430) buffer Points { vec4 points[]; };\n"
        "void main() { uint i = gl_LocalInvocationIndex; vec4 p = points[i]; %s; points[i] = p; "
        "}\n",
        POINTS, declaration, expression);
    return rig_open_on(&(ShaleDeviceOptions){sizeof(ShaleDeviceOptions), .engine = engine},
                       (RigShaders){.compute = text});
}

static void evaluate(const Rig *rig, Vec4 *points, Vec4 *results)
{
    memcpy(results, points, POINTS * sizeof(Vec4));
    assert_int_equal(shale_set_buffer(rig->pipeline, "Points", results, POINTS * sizeof(Vec4)),
                     SHALE_OK);
    assert_int_equal(shale_dispatch(rig->pipeline, 1, 1, 1), SHALE_OK);
}

static void look_up(const Rig *rig, const ShaleTexture *texture, const ShaleSampler *sampler,
                    Vec4 *points, Vec4 *results)
{
    assert_int_equal(shale_set_texture(rig->pipeline, "s", texture, sampler), SHALE_OK);
    evaluate(rig, points, results);
}

static void assert_near(const float *actual, const double *expected, size_t count, double tolerance)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(actual[i] - expected[i]) <= tolerance))
            fail_msg("component %zu is %g, not %g", i, actual[i], expected[i]);
}

/* ---- The reference ---- */

typedef struct Case {
    ShaleTexture texture;
    ShaleSampler sampler;
    size_t axes;
    int offset[3];
} Case;

/* Table 8.20; -1 is the border. */
static int wrap_index(ShaleWrap wrap, int index, int size)
{
    int period = (index % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case SHALE_WRAP_REPEAT: return period % size;
    case SHALE_WRAP_MIRRORED_REPEAT: return period < size ? period : 2 * size - 1 - period;
    case SHALE_WRAP_CLAMP_TO_BORDER: return index < 0 || index >= size ? -1 : index;
    case SHALE_WRAP_MIRROR_CLAMP_TO_EDGE: index = index < 0 ? -1 - index : index; break;
    case SHALE_WRAP_CLAMP_TO_EDGE: break;
    }
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static void add_texel(const Case *c, const ShaleSurface *level, const int index[3], double weight,
                      double sum[4])
{
    const uint32_t sizes[3] = {level->width, level->height, level->layers};
    const size_t pitches[3] = {shale_pixel_size(level->format), level->row_pitch,
                               level->plane_pitch};
    const char *texel = level->pixels;
    bool is_border = false;
    for (size_t axis = 0; axis < 3; axis++) {
        int wrapped = axis < c->axes
                          ? wrap_index(c->sampler.wrap[axis], index[axis], (int)sizes[axis])
                          : index[axis];
        is_border |= wrapped < 0;
        texel += wrapped < 0 ? 0 : (size_t)wrapped * pitches[axis];
    }
    double rgba[4];
    shale_pixel_decode(level->format, texel, rgba);
    for (size_t i = 0; i < 4; i++)
        sum[i] += weight * (is_border ? c->sampler.border.f[i] : rgba[i]);
}

/* Returns the weight of a corner of the linear filter, and gives its place. */
static double find_corner(const Case *c, const ShaleSurface *level, const Vec4 point,
                          ShaleFilter filter, uint32_t corner, int index[3])
{
    const uint32_t sizes[3] = {level->width, level->height, level->layers};
    index[0] = index[1] = 0;
    index[2] = (int)fmin(fmax(rintf(point[2]), 0), level->layers - 1);
    double weight = 1;
    for (size_t axis = 0; axis < c->axes && axis < 3; axis++) {
        double x = (double)point[axis] * sizes[axis] + c->offset[axis];
        x = filter == SHALE_FILTER_LINEAR ? x - 0.5 : floor(x);
        bool is_second = corner >> axis & 1;
        index[axis] = (int)floor(x) + is_second;
        weight *= is_second ? x - floor(x) : 1 - (x - floor(x));
    }
    return weight;
}

static void add_level(const Case *c, double number, const Vec4 point, ShaleFilter filter,
                      double share, double sum[4])
{
    ShaleSurface level = shale_texture_level(
        &c->texture, (uint32_t)fmin(c->texture.base_level + number, c->texture.levels - 1));
    for (uint32_t corner = 0; corner < 1U << c->axes; corner++) {
        int index[3];
        double weight = find_corner(c, &level, point, filter, corner, index);
        add_texel(c, &level, index, share * weight, sum);
    }
}

/* The point's last component is the level of detail. */
static void filter_by_the_book(const Case *c, const Vec4 point, double sum[4])
{
    const ShaleSampler *sampler = &c->sampler;
    double lod = point[3] + sampler->lod_bias;
    if (sampler->clamps_lod) lod = fmin(fmax(lod, sampler->min_lod), sampler->max_lod);
    ShaleFilter filter = lod <= 0 ? sampler->magnify : sampler->minify;
    if (lod <= 0 || sampler->mipmap == SHALE_MIPMAP_NONE) lod = 0;
    if (sampler->mipmap == SHALE_MIPMAP_NEAREST) lod = ceil(lod + 0.5) - 1;
    add_level(c, floor(lod), point, filter, 1 - (lod - floor(lod)), sum);
    add_level(c, floor(lod) + 1, point, filter, lod - floor(lod), sum);
}

static void gather_by_the_book(const Case *c, const Vec4 point, double greens[4])
{
    static const uint32_t CORNERS[4] = {2, 3, 1, 0};
    ShaleSurface level = shale_texture_level(&c->texture, c->texture.base_level);
    for (size_t i = 0; i < 4; i++) {
        int index[3];
        double texel[4] = {0};
        find_corner(c, &level, point, SHALE_FILTER_LINEAR, CORNERS[i], index);
        add_texel(c, &level, index, 1, texel);
        greens[i] = texel[1];
    }
}

/* ---- Random cases ---- */

static void randomize_texture(uint64_t *seed, Case *c, bool has_layers)
{
    static const ShalePixelFormat FORMATS[] = {SHALE_PIXEL_RGBA8, SHALE_PIXEL_RGBA8,
                                               SHALE_PIXEL_RGBA16F, SHALE_PIXEL_SRGB8_ALPHA8};
    ShaleTexture *texture = &c->texture;
    *texture = (ShaleTexture){sizeof *texture, .format = FORMATS[random_below(seed, 4)],
                              .is_3d = c->axes == 3};
    texture->width = 1 + random_below(seed, 9);
    texture->height = c->axes > 1 ? 1 + random_below(seed, 9) : 1;
    texture->layers = has_layers ? 1 + random_below(seed, 5) : 1;
    texture->levels = 1 + random_below(seed, shale_texture_full_levels(texture));
    texture->base_level = random_below(seed, 4) ? 0 : random_below(seed, texture->levels);
    size_t size = shale_texture_bytes(texture);
    texture->texels = malloc(size);
    for (size_t at = 0; at < size; at += shale_pixel_size(texture->format)) {
        double rgba[4];
        for (size_t i = 0; i < 4; i++)
            rgba[i] = random_between(seed, 0, 1);
        shale_pixel_encode(texture->format, rgba, (char *)texture->texels + at);
    }
}

static void randomize_sampler(uint64_t *seed, ShaleSampler *sampler)
{
    *sampler = (ShaleSampler){sizeof *sampler, .min_lod = 0.25F, .max_lod = 1.75F,
                              .border.f = {0.5F, 0.25F, 1, 0}};
    sampler->magnify = random_below(seed, 3) ? SHALE_FILTER_LINEAR : SHALE_FILTER_NEAREST;
    sampler->minify = random_below(seed, 3) ? SHALE_FILTER_LINEAR : SHALE_FILTER_NEAREST;
    sampler->mipmap = random_below(seed, 3);
    sampler->clamps_lod = !random_below(seed, 4);
    sampler->lod_bias = (float)random_below(seed, 2) / 2;
    for (size_t axis = 0; axis < 3; axis++)
        sampler->wrap[axis] = random_below(seed, 5);
}

typedef struct Lookup {
    const char *declaration;
    const char *expression;
    size_t axes;
    bool has_layers;
    int offset[3];
    void (*reference)(const Case *c, const Vec4 point, double result[4]);
} Lookup;

static const Lookup LOOKUPS[] = {
    {"uniform sampler2D", "p = textureLod(s, p.xy, p.w)", 2, false, {0}, filter_by_the_book},
    {"uniform sampler1DArray",
     "p = textureLodOffset(s, p.xz, p.w, 3)",
     1,
     true,
     {3},
     filter_by_the_book},
    {"uniform sampler2DArray",
     "p = textureLodOffset(s, p.xyz, p.w, ivec2(-2, 1))",
     2,
     true,
     {-2, 1},
     filter_by_the_book},
    {"uniform sampler3D",
     "p = textureProjLod(s, vec4(2.0 * p.xyz, 2.0), p.w)",
     3,
     true,
     {0},
     filter_by_the_book},
    {"uniform sampler2D",
     "p = textureGatherOffset(s, p.xy, ivec2(1, -3), 1)",
     2,
     false,
     {1, -3},
     gather_by_the_book},
};

/* The last few points are wild: they only have to stay inside the texture's memory. */
static const float WILD[] = {NAN, INFINITY, -INFINITY, 3e9F, -1e30F, -1e-30F};
enum { TAME_POINTS = POINTS - 2 * COUNT_OF(WILD) };

static Case random_case(uint64_t *seed, const Lookup *lookup, Vec4 points[POINTS])
{
    Case c = {.axes = lookup->axes};
    memcpy(c.offset, lookup->offset, sizeof c.offset);
    randomize_texture(seed, &c, lookup->has_layers);
    randomize_sampler(seed, &c.sampler);
    for (size_t i = 0; i < POINTS; i++)
        for (size_t j = 0; j < 4; j++)
            points[i][j] = i >= TAME_POINTS && random_below(seed, 3)
                               ? WILD[random_below(seed, COUNT_OF(WILD))]
                               : (float)random_between(seed, -1.5, 3);
    return c;
}

static void lookups_follow_the_specification(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (const Lookup *lookup = LOOKUPS; lookup < LOOKUPS + COUNT_OF(LOOKUPS); lookup++) {
        Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, lookup->declaration, lookup->expression);
        for (int round = 0; round < ROUNDS; round++) {
            Vec4 points[POINTS];
            Vec4 results[POINTS];
            Case c = random_case(&seed, lookup, points);
            look_up(&rig, &c.texture, &c.sampler, points, results);
            for (size_t i = 0; i < TAME_POINTS; i++) {
                double expected[4] = {0};
                lookup->reference(&c, points[i], expected);
                assert_near(results[i], expected, 4,
                            c.texture.format == SHALE_PIXEL_RGBA8 ? 1.1 / 256 : 1e-4);
            }
            free(c.texture.texels);
        }
        rig_close(&rig);
    }
}

static void both_engines_look_up_the_same_bits(void **state)
{
    (void)state;
    Rig probe = open_lookup(SHALE_ENGINE_JIT, "uniform sampler2D", "");
    ShaleStatus status = shale_dispatch(probe.pipeline, 1, 1, 1);
    rig_close(&probe);
    if (status == SHALE_ERROR_UNSUPPORTED) skip();
    uint64_t seed = 2;
    for (const Lookup *lookup = LOOKUPS; lookup < LOOKUPS + COUNT_OF(LOOKUPS); lookup++) {
        Rig rigs[2] = {
            open_lookup(SHALE_ENGINE_INTERPRETER, lookup->declaration, lookup->expression),
            open_lookup(SHALE_ENGINE_JIT, lookup->declaration, lookup->expression)};
        for (int round = 0; round < 2; round++) {
            Vec4 points[POINTS];
            Vec4 results[2][POINTS];
            Case c = random_case(&seed, lookup, points);
            for (size_t i = 0; i < 2; i++)
                look_up(&rigs[i], &c.texture, &c.sampler, points, results[i]);
            assert_memory_equal(results[0], results[1], TAME_POINTS * sizeof(Vec4));
            free(c.texture.texels);
        }
        rig_close(&rigs[0]);
        rig_close(&rigs[1]);
    }
}

static void an_even_colour_comes_back_exactly(void **state)
{
    (void)state;
    uint8_t texels[3 * 3 * 4];
    memset(texels, UINT8_MAX, sizeof texels);
    uint64_t seed = 3;
    Vec4 points[POINTS] = {0};
    Vec4 results[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        for (size_t j = 0; j < 2; j++)
            points[i][j] = (float)random_between(&seed, -1, 2);
    Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, "uniform sampler2D", "p = texture(s, p.xy)");
    look_up(&rig, &(ShaleTexture){sizeof(ShaleTexture), texels, .width = 3, .height = 3}, NULL,
            points, results);
    for (size_t i = 0; i < POINTS; i++)
        assert_near(results[i], (const double[]){1, 1, 1, 1}, 4, 0);
    rig_close(&rig);
}

/* ---- Cubes ---- */

enum { CUBE_SIDE = 16 };

static void normalize(double v[3])
{
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (size_t i = 0; i < 3; i++)
        v[i] /= length;
}

/* Each texel holds its own direction, by table 8.19, and its alpha is its level. */
static ShaleTexture make_cube(void)
{
    ShaleTexture cube = {sizeof cube, NULL, SHALE_PIXEL_RGBA32F, CUBE_SIDE,
                         CUBE_SIDE,   6,    .levels = 5};
    cube.texels = malloc(shale_texture_bytes(&cube));
    Vec4 *texel = cube.texels;
    for (uint32_t level = 0, side = CUBE_SIDE; side; level++, side /= 2) {
        for (uint32_t i = 0; i < 6 * side * side; i++, texel++) {
            uint32_t row = i / side % side;
            double s = (i % side + 0.5) / side * 2 - 1;
            double t = (row + 0.5) / side * 2 - 1;
            double faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                  {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
            double *v = faces[i / side / side];
            normalize(v);
            memcpy(texel, (Vec4){(float)v[0], (float)v[1], (float)v[2], (float)level},
                   sizeof(Vec4));
        }
    }
    return cube;
}

/* Every point is on an edge, where clamping would be half a texel, or 0.03, out. */
static void a_seamless_cube_has_no_seams(void **state)
{
    (void)state;
    ShaleTexture cube = make_cube();
    uint64_t seed = 4;
    Vec4 points[POINTS] = {0};
    Vec4 results[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        points[i][i % 3] = (float)random_between(&seed, -0.9, 0.9);
        points[i][(i + 1) % 3] = i / 3 & 1 ? 1 : -1;
        points[i][(i + 2) % 3] =
            (i / 3 & 2 ? 1.0F : -1.0F) * (float)random_between(&seed, 0.99, 1.01);
    }
    Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, "uniform samplerCube", "p = texture(s, p.xyz)");
    look_up(&rig, &cube, &(ShaleSampler){sizeof(ShaleSampler), .is_seamless = true}, points,
            results);
    for (size_t i = 0; i < POINTS; i++) {
        double direction[3] = {points[i][0], points[i][1], points[i][2]};
        normalize(direction);
        assert_near(results[i], direction, 3, 0.012);
    }
    rig_close(&rig);
    free(cube.texels);
}

/* A step of p.w along x from the middle of -Z, 2 away, crosses p.w / 4 of the face.  A step along
 * the direction itself goes nowhere. */
static void gradients_on_a_cube_pick_the_level(void **state)
{
    (void)state;
    ShaleTexture cube = make_cube();
    Vec4 points[POINTS];
    Vec4 results[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        memcpy(points[i], (Vec4){0.5F, 0.25F, -2, 0.25F + (float)i / 20}, sizeof(Vec4));
    Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, "uniform samplerCube",
                          "p = textureGrad(s, p.xyz, vec3(p.w, 0, 0), 9.0 * p.xyz)");
    look_up(&rig, &cube, &(ShaleSampler){sizeof(ShaleSampler), .mipmap = SHALE_MIPMAP_LINEAR},
            points, results);
    for (size_t i = 0; i < POINTS; i++)
        assert_near(&results[i][3], (const double[]){log2(points[i][3] / 4.0 * CUBE_SIDE)}, 1,
                    1e-4);
    rig_close(&rig);
    free(cube.texels);
}

/* ---- Formats ---- */

static const char *glsl_prefix(ShalePixelFormat format)
{
    const char *name = shale_pixel_format_name(format);
    const char *last = name + strlen(name) - 1;
    return *last != 'i' ? "" : last[-1] == 'u' ? "u" : "i";
}

/* The values have few bits, so that the host and a shader round them alike. */
static void check_format(ShalePixelFormat format)
{
    const char *prefix = glsl_prefix(format);
    size_t size = shale_pixel_size(format);
    uint64_t seed = format;
    Vec4 points[POINTS];
    Vec4 results[POINTS];
    unsigned char expected[POINTS * sizeof(Vec4)];
    unsigned char stored[POINTS * sizeof(Vec4)];
    for (size_t i = 0; i < POINTS; i++) {
        double rgba[4];
        for (size_t c = 0; c < 4; c++) {
            double value = *prefix ? ldexp(random_below(&seed, 300), (int)i % 10)
                                   : random_below(&seed, 48) / 32.0;
            rgba[c] = points[i][c] =
                (float)(*prefix != 'u' && !random_below(&seed, 4) ? -value : value);
        }
        shale_pixel_encode(format, rgba, expected + i * size);
    }

    char declaration[64];
    char expression[64];
    snprintf(declaration, sizeof declaration, "writeonly uniform %simage1D", prefix);
    snprintf(expression, sizeof expression, "imageStore(s, int(i), %svec4(p))", prefix);
    Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, declaration, expression);
    assert_int_equal(
        shale_set_image(rig.pipeline, "s", &(ShaleSurface){stored, format, .width = POINTS}),
        SHALE_OK);
    evaluate(&rig, points, results);
    rig_close(&rig);
    if (memcmp(stored, expected, POINTS * size) != 0)
        fail_msg("%s is stored wrongly", shale_pixel_format_name(format));

    snprintf(declaration, sizeof declaration, "uniform %ssampler1D", prefix);
    rig = open_lookup(SHALE_ENGINE_INTERPRETER, declaration, "p = vec4(texelFetch(s, int(i), 0))");
    look_up(&rig, &(ShaleTexture){sizeof(ShaleTexture), stored, format, .width = POINTS}, NULL,
            points, results);
    rig_close(&rig);
    for (size_t i = 0; i < POINTS; i++) {
        double rgba[4];
        shale_pixel_decode(format, stored + i * size, rgba);
        assert_near(results[i], rgba, 4, 1e-6);
    }
}

static void shaders_and_the_host_agree_on_every_format(void **state)
{
    (void)state;
    for (ShalePixelFormat format = 0; shale_pixel_format_name(format); format++)
        check_format(format);
}

static void known_pixels_are_encoded(void **state)
{
    (void)state;
    static const struct {
        ShalePixelFormat format;
        uint32_t bits;
        double rgba[4];
    } PIXELS[] = {
        {SHALE_PIXEL_RGBA8, 0xFF003300, {-1, 0.2, NAN, 7}},
        {SHALE_PIXEL_SRGB8_ALPHA8, 0x80FF00BC, {0.5, 0, 1, 0.5}},
        {SHALE_PIXEL_RG16F, 0xFC000001, {0x1p-24, -65520}},
        {SHALE_PIXEL_RG16F, 0x7BFF3C00, {1 + 0x1p-11, 65519}},
        {SHALE_PIXEL_R11F_G11F_B10F, 0x800003C0, {1, -1, 2}},
        {SHALE_PIXEL_RGB10_A2, 0x400003FF, {1, 0, 0, 0.3}},
        {SHALE_PIXEL_RG16_SNORM, 0x7FFF8001, {-2, 1}},
        {SHALE_PIXEL_RG16I, 0xFFFF7FFF, {1e9, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(PIXELS); i++) {
        uint32_t bits = 0;
        assert_int_equal(shale_pixel_encode(PIXELS[i].format, PIXELS[i].rgba, &bits), SHALE_OK);
        assert_int_equal(bits, PIXELS[i].bits);
    }
}

/* ---- Descriptions ---- */

static void mipmaps_are_averages(void **state)
{
    (void)state;
    float texels[] = {1, 2, 3, 4, 8, 3, 4, 5, 6, 10, 0, 0, 0};
    ShaleTexture texture = {sizeof texture, texels, SHALE_PIXEL_R32F, 5, .height = 2};
    texture.levels = shale_texture_full_levels(&texture);
    assert_int_equal(shale_texture_bytes(&texture), sizeof texels);
    assert_int_equal(shale_texture_make_mipmaps(&texture), SHALE_OK);
    assert_near(texels + 10, (const double[]){2.5, 6, 4.25}, 3, 1e-6);
}

static void wrong_descriptions_are_refused(void **state)
{
    (void)state;
    char texels[64];
    const size_t size = sizeof(ShaleTexture);
    const ShaleTexture wrong[] = {
        {size, NULL, .width = 1},
        {size, texels, .width = 0},
        {size, texels, (ShalePixelFormat)99, .width = 1},
        {size, texels, .width = 1 << 15, .height = 1 << 15},
        {size, texels, .width = 1, .layers = UINT32_MAX, .samples = UINT32_MAX},
        {size, texels, .width = 1, .levels = 17},
        {size, texels, .width = 2, .levels = 2, .base_level = 2},
        {size, texels, .width = 1, .swizzle = {(ShaleChannel)7}},
        {0, texels, .width = 1},
    };
    Rig rig = open_lookup(SHALE_ENGINE_INTERPRETER, "uniform sampler2D", "p = texture(s, p.xy)");
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(shale_set_texture(rig.pipeline, "s", &wrong[i], NULL),
                         SHALE_ERROR_ARGUMENT);
    ShaleSampler sampler = {sizeof sampler, .wrap = {(ShaleWrap)5}};
    assert_int_equal(
        shale_set_texture(rig.pipeline, "s", &(ShaleTexture){size, texels, .width = 1}, &sampler),
        SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_surface_fill(&(ShaleSurface){texels, .width = 4, .row_pitch = 15},
                                        (const double[4]){0}),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_texture_bytes(NULL), 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookups_follow_the_specification),
        cmocka_unit_test(both_engines_look_up_the_same_bits),
        cmocka_unit_test(an_even_colour_comes_back_exactly),
        cmocka_unit_test(a_seamless_cube_has_no_seams),
        cmocka_unit_test(gradients_on_a_cube_pick_the_level),
        cmocka_unit_test(shaders_and_the_host_agree_on_every_format),
        cmocka_unit_test(known_pixels_are_encoded),
        cmocka_unit_test(mipmaps_are_averages),
        cmocka_unit_test(wrong_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
