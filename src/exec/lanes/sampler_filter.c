/* sampler_filter.c - wrapping and filtering within one level (OpenGL 4.6 section 8.14.2).
 *
 * Each axis turns its coordinate into one or two taps, and the texels at the taps are blended an
 * axis at a time.  Every index ends with an unsigned minimum, which alone keeps it in range. */
#include "exec/lanes/sampler_parts.h"

#include <string.h>

/* A place along one axis. */
typedef struct Tap {
    LaneValue index;
    LaneValue is_border; /* then the index is of some other texel */
} Tap;

typedef struct Axis {
    Wrap wrap;
    LaneValue size;
    LaneValue last;  /* size - 1 */
    LaneValue scale; /* from coordinates to texels */
    LaneValue coordinate;
} Axis;

static LaneValue to_float(LaneBuilder *b, LaneValue x)
{
    return lane_convert(b, LANE_F32, x);
}

static LaneValue floor_of(LaneBuilder *b, LaneValue x)
{
    return lane_unary(b, LANE_FLOOR, x);
}

Color color_mix(LaneBuilder *b, Color from, Color to, LaneValue weight)
{
    for (uint32_t i = 0; i < 4; i++)
        from.c[i] = lane_fma(b, weight, lane_sub(b, to.c[i], from.c[i]), from.c[i]);
    return from;
}

/* ---- Wrapping ---- */

static bool crosses_faces(const Sampler *sampler)
{
    return sampler->type->dimension == DIM_CUBE && sampler->key.is_seamless;
}

static Wrap wrap_of(const Sampler *sampler, uint32_t axis)
{
    Wrap wrap = sampler->key.wrap[axis];
    if (crosses_faces(sampler)) return WRAP_CLAMP_TO_EDGE;
    if (sampler->type->dimension == DIM_RECT && wrap != WRAP_CLAMP_TO_BORDER)
        return WRAP_CLAMP_TO_EDGE;
    return wrap;
}

static Axis axis_of(const Sampler *sampler, const Level *level, const SamplePoint *point,
                    uint32_t i)
{
    LaneBuilder *b = sampler->b;
    Axis axis = {
        .wrap = wrap_of(sampler, i),
        .size = level->size[i],
        .last = lane_sub(b, level->size[i], lane_int(b, 1)),
        .scale =
            sampler->type->dimension == DIM_RECT ? lane_float(b, 1) : to_float(b, level->size[i]),
        .coordinate = point->position[i],
    };
    if (point->offset[i])
        axis.coordinate = lane_add(b, axis.coordinate, lane_div(b, point->offset[i], axis.scale));
    return axis;
}

/* Does the repeating and mirroring that the mode asks for.  What remains is at the edges. */
static LaneValue fold_coordinate(LaneBuilder *b, const Axis *axis)
{
    LaneValue u = axis->coordinate;
    switch (axis->wrap) {
    case WRAP_REPEAT: return lane_sub(b, u, floor_of(b, u));
    case WRAP_MIRRORED_REPEAT: {
        LaneValue periods = lane_unary(b, LANE_ROUND, lane_mul(b, u, lane_float(b, 0.5F)));
        return lane_unary(b, LANE_ABS, lane_fma(b, periods, lane_float(b, -2), u));
    }
    case WRAP_MIRROR_CLAMP_TO_EDGE: return lane_unary(b, LANE_ABS, u);
    default: return u;
    }
}

/* Brings a position in texels to the edge, or to a little way into the border. */
static LaneValue limit_position(LaneBuilder *b, const Axis *axis, LaneValue x)
{
    if (axis->wrap == WRAP_REPEAT) return x;
    if (axis->wrap == WRAP_CLAMP_TO_BORDER)
        return lane_clamp(b, x, lane_float(b, -1), to_float(b, axis->size));
    return lane_clamp(b, x, lane_float(b, 0), to_float(b, axis->last));
}

/* The minimum also takes the -1 of a repeating axis to its last texel. */
static Tap tap_at(LaneBuilder *b, const Axis *axis, LaneValue index)
{
    return (Tap){lane_umin(b, index, axis->last), axis->wrap == WRAP_CLAMP_TO_BORDER
                                                      ? lane_uless(b, axis->last, index)
                                                      : lane_bool(b, false)};
}

static Tap nearest_tap(LaneBuilder *b, const Axis *axis)
{
    LaneValue x = limit_position(b, axis, lane_mul(b, fold_coordinate(b, axis), axis->scale));
    return tap_at(b, axis, lane_convert(b, LANE_I32, floor_of(b, x)));
}

/* In texels from the centre of the first. */
static LaneValue from_first_centre(LaneBuilder *b, const Axis *axis, LaneValue coordinate)
{
    return lane_fma(b, coordinate, axis->scale, lane_float(b, -0.5F));
}

/* Returns the weight of the second tap. */
static LaneValue linear_taps(LaneBuilder *b, const Axis *axis, Tap taps[2])
{
    LaneValue x = limit_position(b, axis, from_first_centre(b, axis, fold_coordinate(b, axis)));
    LaneValue whole = floor_of(b, x);
    LaneValue first = lane_convert(b, LANE_I32, whole);
    LaneValue second = lane_add(b, first, lane_int(b, 1));
    if (axis->wrap == WRAP_REPEAT) second = lane_umin(b, second, lane_sub(b, second, axis->size));
    taps[0] = tap_at(b, axis, first);
    taps[1] = tap_at(b, axis, second);
    return lane_sub(b, x, whole);
}

/* ---- Single texels ---- */

static Color compare_depth(const Sampler *sampler, LaneValue reference, LaneValue depth)
{
    LaneBuilder *b = sampler->b;
    Comparison comparison = sampler->key.comparison;
    depth = lane_bitcast(b, LANE_F32, depth);
    LaneValue holds = lane_bool(b, comparison == COMPARISON_ALWAYS);
    if (comparison & COMPARISON_LESS) holds = lane_or(b, holds, lane_less(b, reference, depth));
    if (comparison & COMPARISON_EQUAL) holds = lane_or(b, holds, lane_equal(b, reference, depth));
    if (comparison & COMPARISON_GREATER) holds = lane_or(b, holds, lane_less(b, depth, reference));
    LaneValue result = lane_select(b, holds, lane_float(b, 1), lane_float(b, 0));
    return (Color){{result, result, result, lane_float(b, 1)}};
}

static LaneValue border_channel(const Sampler *sampler, uint32_t i)
{
    LaneBuilder *b = sampler->b;
    ChannelKind kind = format_info(sampler->key.format).kind;
    LaneValue value = lane_field(b, texel_value_type(sampler->key.format), sampler->state,
                                 offsetof(TextureView, border) + i * sizeof(uint32_t));
    if (kind == CHANNEL_FLOAT || format_is_integer(sampler->key.format)) return value;
    return lane_clamp(b, value, lane_float(b, kind == CHANNEL_SNORM ? -1 : 0), lane_float(b, 1));
}

static Color read_taps(const Sampler *sampler, const Level *level, const SamplePoint *point,
                       const Tap taps[3])
{
    LaneBuilder *b = sampler->b;
    LaneValue index[3] = {taps[0].index, taps[1].index, taps[2].index};
    LaneValue is_border =
        lane_or(b, lane_or(b, taps[0].is_border, taps[1].is_border), taps[2].is_border);
    Color color;
    texel_load(b, sampler->key.format, sampler->texels, sampler_address(sampler, level, index),
               LANE_FIXED, color.c);
    for (uint32_t i = 0; i < format_info(sampler->key.format).channels; i++)
        color.c[i] = lane_select(b, is_border, border_channel(sampler, i), color.c[i]);
    return sampler->type->is_shadow ? compare_depth(sampler, point->reference, color.c[0]) : color;
}

/* The taps along the axes that are not filtered: row 0 in 1D, and the layer or face. */
static void fixed_taps(const Sampler *sampler, const Level *level, const SamplePoint *point,
                       Tap taps[3])
{
    LaneBuilder *b = sampler->b;
    taps[0] = taps[1] = taps[2] = (Tap){lane_int(b, 0), lane_bool(b, false)};
    if (sampler->type->is_layered || sampler->type->dimension == DIM_CUBE)
        taps[2].index = lane_umin(b, lane_add(b, point->layer, point->face),
                                  lane_sub(b, level->size[2], lane_int(b, 1)));
}

static Color filter_nearest(const Sampler *sampler, const Level *level, const SamplePoint *point)
{
    Tap taps[3];
    fixed_taps(sampler, level, point, taps);
    for (uint32_t i = 0; i < sampler->axes; i++) {
        Axis axis = axis_of(sampler, level, point, i);
        taps[i] = nearest_tap(sampler->b, &axis);
    }
    return read_taps(sampler, level, point, taps);
}

/* The centre of a texel beyond a face's edge lies in the direction of the adjoining texel of the
 * next face.  Beyond a corner it finds one of the three that meet there, as section
 * 8.13.1 allows. */
Color sampler_corner(const Sampler *sampler, const Level *level, const SamplePoint *point,
                     bool is_right, bool is_upper)
{
    LaneBuilder *b = sampler->b;
    SamplePoint corner = *point;
    for (uint32_t i = 0; i < 2; i++) {
        Axis axis = axis_of(sampler, level, point, i);
        LaneValue whole = floor_of(b, from_first_centre(b, &axis, point->position[i]));
        LaneValue centre =
            lane_add(b, whole, lane_float(b, (i ? is_upper : is_right) ? 1.5F : 0.5F));
        corner.position[i] = lane_div(b, centre, axis.scale);
    }
    if (crosses_faces(sampler)) {
        LaneValue direction[3];
        cube_direction(b, point->face, corner.position, direction);
        CubeFace face = cube_face(b, direction);
        corner.face = face.number;
        memcpy(corner.position, face.position, sizeof face.position);
    }
    return filter_nearest(sampler, level, &corner);
}

/* ---- Linear filtering ---- */

static Color filter_across_faces(const Sampler *sampler, const Level *level,
                                 const SamplePoint *point)
{
    LaneBuilder *b = sampler->b;
    LaneValue weight[2];
    for (uint32_t i = 0; i < 2; i++) {
        Axis axis = axis_of(sampler, level, point, i);
        LaneValue x = from_first_centre(b, &axis, point->position[i]);
        weight[i] = lane_sub(b, x, floor_of(b, x));
    }
    Color rows[2];
    for (uint32_t row = 0; row < 2; row++) {
        Color left = sampler_corner(sampler, level, point, false, row);
        Color right = sampler_corner(sampler, level, point, true, row);
        rows[row] = color_mix(b, left, right, weight[0]);
    }
    return color_mix(b, rows[0], rows[1], weight[1]);
}

static Color filter_linear(const Sampler *sampler, const Level *level, const SamplePoint *point)
{
    Tap pairs[3][2];
    LaneValue weight[3];
    for (uint32_t i = 0; i < sampler->axes; i++) {
        Axis axis = axis_of(sampler, level, point, i);
        weight[i] = linear_taps(sampler->b, &axis, pairs[i]);
    }
    /* Bit i of a corner's number picks its tap along axis i.  As in counting, each set bit at the
     * low end completes a pair, so that few colours are alive at once. */
    Color pending[4] = {0};
    Tap taps[3];
    fixed_taps(sampler, level, point, taps);
    for (uint32_t corner = 0; corner < 1U << sampler->axes; corner++) {
        for (uint32_t i = 0; i < sampler->axes; i++)
            taps[i] = pairs[i][corner >> i & 1];
        Color color = read_taps(sampler, level, point, taps);
        uint32_t axis = 0;
        for (; axis < sampler->axes && corner >> axis & 1; axis++)
            color = color_mix(sampler->b, pending[axis], color, weight[axis]);
        pending[axis] = color;
    }
    return pending[sampler->axes];
}

/* ---- Bilinear filtering of RGBA8 ----
 *
 * This is most of what real shaders ask for.  Positions are in fixed point, with the 8 bits of
 * fraction that GPUs have.  One load brings two neighbouring texels, and one DOT2 weighs a channel
 * of both.  The four weights add up to exactly one, so an even colour comes back unchanged. */

enum { FRACTION_BITS = 8, FRACTION_ONE = 1 << FRACTION_BITS, WEIGHT_BITS = 14 };

/* Returns the first of two texels, and gives the second's weight. */
static LaneValue fixed_point_tap(LaneBuilder *b, const Axis *axis, LaneValue *weight)
{
    LaneValue one = lane_float(b, FRACTION_ONE);
    LaneValue x = lane_fma(b, fold_coordinate(b, axis), lane_mul(b, axis->scale, one),
                           lane_float(b, -0.5F * FRACTION_ONE));
    if (axis->wrap != WRAP_REPEAT)
        x = lane_clamp(b, x, lane_float(b, 0), lane_mul(b, to_float(b, axis->last), one));
    LaneValue fixed = lane_cast(b, LANE_NEAREST, LANE_I32, x);
    *weight = lane_and(b, fixed, lane_uint(b, FRACTION_ONE - 1));
    return lane_umin(b, lane_shift(b, LANE_USHR, fixed, FRACTION_BITS), axis->last);
}

/* The texels at `column` and after it, in two rows. */
static void load_block(const Sampler *sampler, const Axis *axis, LaneValue column,
                       const LaneValue rows[2], LaneValue words[4])
{
    /* No pair starts at the last column.  In a level one texel wide this is -1, which is still
     * inside the texture, as that cannot be the base level. */
    LaneBuilder *b = sampler->b;
    LaneValue start = lane_min(b, column, lane_sub(b, axis->last, lane_int(b, 1)));
    LaneVariable block[4];
    for (size_t row = 0; row < 2; row++) {
        LaneValue offset = lane_add(b, rows[row], lane_shift(b, LANE_SHL, start, 2));
        LaneValue pair = lane_load(b, LANE_I64, sampler->texels, offset, LANE_FIXED);
        words[2 * row] = lane_low(b, pair);
        words[2 * row + 1] = lane_high(b, pair);
    }
    for (size_t i = 0; i < 4; i++)
        block[i] = lane_variable(b, words[i], LANE_UNIFORM);

    /* The few lanes that are at the last column move over, and wrap round to the first. */
    LaneValue is_seam = lane_equal(b, column, axis->last);
    lane_if(b, lane_any(b, is_seam));
    for (size_t row = 0; row < 2; row++) {
        LaneValue right = words[2 * row + 1];
        lane_set(b, block[2 * row], lane_select(b, is_seam, right, words[2 * row]));
        if (axis->wrap != WRAP_REPEAT) continue;
        LaneValue first = lane_load(b, LANE_I32, sampler->texels, rows[row], LANE_RARE);
        lane_set(b, block[2 * row + 1], lane_select(b, is_seam, first, right));
    }
    lane_end(b);
    for (size_t i = 0; i < 4; i++)
        words[i] = lane_get(b, block[i]);
}

/* Each channel of two texels, as the two halves of a word. */
static void pair_channels(LaneBuilder *b, LaneValue left, LaneValue right, LaneValue pairs[4])
{
    LaneValue low_half = lane_uint(b, 0xFFFF);
    LaneValue low_bytes = lane_uint(b, 0x00FF00FF);
    LaneValue halves[2] = {
        lane_or(b, lane_and(b, left, low_half), lane_shift(b, LANE_SHL, right, 16)),
        lane_or(b, lane_shift(b, LANE_USHR, left, 16),
                lane_and(b, right, lane_uint(b, 0xFFFF0000))),
    };
    for (uint32_t i = 0; i < 4; i++)
        pairs[i] = lane_and(b, lane_shift(b, LANE_USHR, halves[i / 2], i % 2 * 8), low_bytes);
}

static Color blend_rgba8(LaneBuilder *b, const LaneValue words[4], LaneValue right, LaneValue upper)
{
    enum { SPARE_BITS = 2 * FRACTION_BITS - WEIGHT_BITS, WEIGHT_MASK = (1 << WEIGHT_BITS) - 1 };
    LaneValue across = lane_add(b, lane_shift(b, LANE_SHL, right, 16),
                                lane_sub(b, lane_uint(b, FRACTION_ONE), right));
    LaneValue above = lane_and(b, lane_shift(b, LANE_USHR, lane_mul(b, across, upper), SPARE_BITS),
                               lane_uint(b, WEIGHT_MASK << 16 | WEIGHT_MASK));
    LaneValue below =
        lane_sub(b, lane_shift(b, LANE_SHL, across, WEIGHT_BITS - FRACTION_BITS), above);

    LaneValue pairs[2][4];
    pair_channels(b, words[0], words[1], pairs[0]);
    pair_channels(b, words[2], words[3], pairs[1]);
    Color color;
    for (uint32_t i = 0; i < 4; i++) {
        LaneValue sum = lane_add(b, lane_binary(b, LANE_DOT2, pairs[0][i], below),
                                 lane_binary(b, LANE_DOT2, pairs[1][i], above));
        color.c[i] = lane_mul(b, to_float(b, sum), lane_float(b, 1 / 255.0F / (1 << WEIGHT_BITS)));
    }
    return color;
}

static Color filter_rgba8(const Sampler *sampler, const Level *level, const SamplePoint *point)
{
    LaneBuilder *b = sampler->b;
    Axis across = axis_of(sampler, level, point, 0);
    Axis up = axis_of(sampler, level, point, 1);
    LaneValue right;
    LaneValue upper;
    LaneValue column = fixed_point_tap(b, &across, &right);
    LaneValue row = fixed_point_tap(b, &up, &upper);

    LaneValue pitch = level->pitch[1];
    LaneValue rows[2] = {lane_mul(b, row, pitch)};
    LaneValue top = lane_mul(b, up.last, pitch);
    rows[1] = lane_umin(b, lane_add(b, rows[0], pitch),
                        up.wrap == WRAP_REPEAT ? lane_sub(b, rows[0], top) : top);
    Tap taps[3];
    fixed_taps(sampler, level, point, taps);
    LaneValue slice = lane_add(b, level->offset, lane_mul(b, taps[2].index, level->pitch[2]));
    for (uint32_t i = 0; i < 2; i++)
        rows[i] = lane_add(b, rows[i], slice);

    LaneValue words[4];
    load_block(sampler, &across, column, rows, words);
    return blend_rgba8(b, words, right, upper);
}

static bool suits_filter_rgba8(const Sampler *sampler)
{
    return sampler->key.format == PIXEL_RGBA8 && sampler->key.has_usual_size &&
           sampler->axes == 2 && !sampler->type->is_shadow &&
           wrap_of(sampler, 0) != WRAP_CLAMP_TO_BORDER &&
           wrap_of(sampler, 1) != WRAP_CLAMP_TO_BORDER;
}

Color sampler_filter(const Sampler *sampler, const Level *level, const SamplePoint *point,
                     Filter filter)
{
    if (filter == FILTER_NEAREST) return filter_nearest(sampler, level, point);
    if (crosses_faces(sampler)) return filter_across_faces(sampler, level, point);
    if (suits_filter_rgba8(sampler)) return filter_rgba8(sampler, level, point);
    return filter_linear(sampler, level, point);
}
