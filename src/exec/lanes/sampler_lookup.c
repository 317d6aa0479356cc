/* sampler_lookup.c - a filtered lookup: from its operands to a point and a level of detail, and
 * from there to one or two levels (OpenGL 4.6 sections 8.14 and 8.15).
 *
 * Work that no lane needs is branched around, and what a branch finds is selected by lane, so no
 * result depends on which other lanes are in the batch. */
#include "exec/lanes/sampler_parts.h"

#include "exec/lanes/maths.h"
#include "lang/builtin_lookup.h"

#include <string.h>

typedef struct Request {
    const Sampler *sampler;
    const LaneOperand *args;
    LookupOperands operands;
    LaneValue position[3]; /* projected; a direction in a cube */
    CubeFace face;
    SamplePoint point;
} Request;

/* ---- Operands ---- */

static void set_offset(Request *request, const LaneValue *offset)
{
    for (uint32_t i = 0; i < request->sampler->axes; i++)
        request->point.offset[i] = lane_convert(request->sampler->b, LANE_F32, offset[i]);
}

/* The first slice of the nearest element that the array has. */
static LaneValue pick_layer(const Sampler *sampler, LaneValue coordinate)
{
    LaneBuilder *b = sampler->b;
    LaneValue step = lane_int(b, sampler->type->dimension == DIM_CUBE ? CUBE_FACES : 1);
    LaneValue count = lane_binary(b, LANE_UDIV, SAMPLER_FIELD(sampler, LANE_I32, size[2]), step);
    LaneValue last = lane_convert(b, LANE_F32, lane_sub(b, count, lane_int(b, 1)));
    LaneValue layer = lane_clamp(b, lane_unary(b, LANE_ROUND, coordinate), lane_float(b, 0), last);
    return lane_mul(b, lane_convert(b, LANE_I32, layer), step);
}

static LaneValue project(const Request *request, uint32_t component)
{
    const LaneValue *coordinate = request->args[LOOKUP_COORDINATE_ARG].value;
    uint32_t divisor = request->operands.divisor_component;
    return divisor ? lane_div(request->sampler->b, coordinate[component], coordinate[divisor])
                   : coordinate[component];
}

static Request read_request(const Sampler *sampler, const LaneOperand *args,
                            LookupOperands operands)
{
    LaneBuilder *b = sampler->b;
    Request request = {.sampler = sampler, .args = args, .operands = operands};
    SamplePoint *point = &request.point;
    point->layer = point->face = lane_int(b, 0);
    for (uint32_t i = 0; i < operands.position_count; i++)
        point->position[i] = request.position[i] = project(&request, i);
    if (sampler->type->dimension == DIM_CUBE) {
        request.face = cube_face(b, request.position);
        point->face = request.face.number;
        memcpy(point->position, request.face.position, sizeof request.face.position);
    }
    if (operands.layer_component)
        point->layer =
            pick_layer(sampler, args[LOOKUP_COORDINATE_ARG].value[operands.layer_component]);
    if (operands.offset) set_offset(&request, args[operands.offset].value);

    if (operands.reference) point->reference = args[operands.reference].value[0];
    if (operands.reference_component)
        point->reference = project(&request, operands.reference_component);
    if (point->reference && format_info(sampler->key.format).kind == CHANNEL_UNORM)
        point->reference = lane_clamp(b, point->reference, lane_float(b, 0), lane_float(b, 1));
    return request;
}

/* ---- The level of detail ---- */

/* The square of how many texels of the base level one pixel's step covers. */
static LaneValue squared_step(const Request *request, const LaneValue *change)
{
    const Sampler *sampler = request->sampler;
    LaneBuilder *b = sampler->b;
    LaneValue on_face[2];
    if (sampler->type->dimension == DIM_CUBE) {
        cube_gradient(b, &request->face, change, on_face);
        change = on_face;
    }
    Level base = sampler_level(sampler, lane_int(b, 0));
    LaneValue sum = LANE_NONE;
    for (uint32_t i = 0; i < sampler->axes; i++) {
        LaneValue step = change[i];
        if (sampler->type->dimension != DIM_RECT)
            step = lane_mul(b, step, lane_convert(b, LANE_F32, base.size[i]));
        sum = i ? lane_fma(b, step, step, sum) : lane_mul(b, step, step);
    }
    return sum;
}

static LaneValue lod_of_gradients(const Request *request, const LaneValue *by_x,
                                  const LaneValue *by_y)
{
    LaneBuilder *b = request->sampler->b;
    LaneValue across = squared_step(request, by_x);
    LaneValue longest = lane_max(b, across, squared_step(request, by_y));
    return lane_mul(b, lane_log2(b, longest), lane_float(b, 0.5F));
}

static LaneValue lod_of_quad(const Request *request)
{
    LaneBuilder *b = request->sampler->b;
    LaneValue by_x[3] = {0};
    LaneValue by_y[3] = {0};
    for (uint32_t i = 0; i < request->operands.position_count; i++) {
        LaneValue position = request->position[i];
        LaneValue origin = lane_quad(b, position, LANE_QUAD_PATTERN(0, 0, 0, 0));
        by_x[i] = lane_sub(b, lane_quad(b, position, LANE_QUAD_PATTERN(1, 1, 1, 1)), origin);
        by_y[i] = lane_sub(b, lane_quad(b, position, LANE_QUAD_PATTERN(2, 2, 2, 2)), origin);
    }
    return lod_of_gradients(request, by_x, by_y);
}

static LaneValue biased_lod(const Request *request)
{
    const Sampler *sampler = request->sampler;
    const LaneOperand *args = request->args;
    LookupOperands operands = request->operands;
    LaneValue lod = lane_float(sampler->b, 0);
    if (operands.level)
        lod = args[operands.level].value[0];
    else if (operands.gradient_x)
        lod = lod_of_gradients(request, args[operands.gradient_x].value,
                               args[operands.gradient_y].value);
    else if (sampler->has_quads)
        lod = lod_of_quad(request);
    if (operands.bias) lod = lane_add(sampler->b, lod, args[operands.bias].value[0]);
    return lane_add(sampler->b, lod, SAMPLER_STATE(sampler, lod_bias));
}

static LaneValue clamp_lod(const Sampler *sampler, LaneValue lod)
{
    LaneValue low = SAMPLER_STATE(sampler, min_lod);
    return lane_clamp(sampler->b, lod, low, SAMPLER_STATE(sampler, max_lod));
}

/* The level that is read, with the weight of the next as its fraction. */
static LaneValue level_of_lod(const Sampler *sampler, LaneValue lod)
{
    LaneBuilder *b = sampler->b;
    if (sampler->key.mipmap == MIPMAP_NONE) return lane_float(b, 0);
    if (sampler->key.mipmap == MIPMAP_NEAREST)
        lod = lane_unary(b, LANE_CEIL, lane_sub(b, lod, lane_float(b, 0.5F)));
    LaneValue last = lane_convert(b, LANE_F32, SAMPLER_FIELD(sampler, LANE_I32, last_level));
    return lane_clamp(b, lod, lane_float(b, 0), last);
}

Color sampler_query_lod(const Sampler *sampler, const LaneIntrinsic *call)
{
    LookupOperands operands = {.position_count =
                                   (uint8_t)dimension_position_count(sampler->type->dimension)};
    Request request = read_request(sampler, call->args, operands);
    LaneValue lod = biased_lod(&request);
    return (Color){{level_of_lod(sampler, clamp_lod(sampler, lod)), lod}};
}

/* ---- Filtering between levels ---- */

/* A colour that some lanes replace, inside a branch that is taken if there are any. */
typedef struct Patch {
    LaneValue lanes;
    Color before;
    LaneVariable after[4];
} Patch;

static Patch patch_begin(LaneBuilder *b, Color color, LaneValue lanes)
{
    Patch patch = {.lanes = lanes, .before = color};
    for (uint32_t i = 0; i < 4; i++)
        patch.after[i] = lane_variable(b, color.c[i], LANE_UNIFORM);
    lane_if(b, lane_any(b, lanes));
    return patch;
}

static Color patch_end(LaneBuilder *b, const Patch *patch, Color color)
{
    for (uint32_t i = 0; i < 4; i++)
        lane_set(b, patch->after[i], lane_select(b, patch->lanes, color.c[i], patch->before.c[i]));
    lane_end(b);
    for (uint32_t i = 0; i < 4; i++)
        color.c[i] = lane_get(b, patch->after[i]);
    return color;
}

static Color filter_level(const Request *request, LaneValue number, Filter filter)
{
    Level level = sampler_level(request->sampler, number);
    return sampler_filter(request->sampler, &level, &request->point, filter);
}

static Color minify(const Request *request, LaneValue lod)
{
    const Sampler *sampler = request->sampler;
    LaneBuilder *b = sampler->b;
    LaneValue level = level_of_lod(sampler, lod);
    LaneValue number = lane_convert(b, LANE_I32, level);
    Color color = filter_level(request, number, sampler->key.minify);
    if (sampler->key.mipmap != MIPMAP_LINEAR) return color;

    LaneValue weight = lane_sub(b, level, lane_convert(b, LANE_F32, number));
    Patch patch = patch_begin(b, color, lane_less(b, lane_float(b, 0), weight));
    LaneValue next = lane_umin(b, lane_add(b, number, lane_int(b, 1)),
                               SAMPLER_FIELD(sampler, LANE_I32, last_level));
    Color smaller = filter_level(request, next, sampler->key.minify);
    return patch_end(b, &patch, color_mix(b, color, smaller, weight));
}

static Color filter(const Request *request)
{
    const Sampler *sampler = request->sampler;
    LaneBuilder *b = sampler->b;
    TextureKey key = sampler->key;
    if (key.mipmap == MIPMAP_NONE && key.minify == key.magnify)
        return filter_level(request, lane_int(b, 0), key.magnify);

    LaneValue lod = clamp_lod(sampler, biased_lod(request));
    Color color = minify(request, lod);
    if (key.minify == key.magnify) return color;
    Patch patch = patch_begin(b, color, lane_less_equal(b, lod, lane_float(b, 0)));
    return patch_end(b, &patch, filter_level(request, lane_int(b, 0), key.magnify));
}

/* ---- Gathering ---- */

static LaneValue gathered_channel(const Request *request, const Color *texel)
{
    const Sampler *sampler = request->sampler;
    if (sampler->type->is_shadow) return texel->c[0];
    LaneValue value = sampler_swizzle(sampler, texel, 0);
    if (!request->operands.component) return value;
    LaneBuilder *b = sampler->b;
    for (uint32_t i = 1; i < 4; i++) {
        LaneValue is_wanted =
            lane_equal(b, request->args[request->operands.component].value[0], lane_uint(b, i));
        value = lane_select(b, is_wanted, sampler_swizzle(sampler, texel, i), value);
    }
    return value;
}

/* GLSL 4.60 section 8.9.4: anticlockwise from the upper left; or with four offsets, the lower left
 * texel at each. */
static Color gather(Request *request, bool has_four_offsets)
{
    const Sampler *sampler = request->sampler;
    Level base = sampler_level(sampler, lane_int(sampler->b, 0));
    Color result;
    for (size_t i = 0; i < 4; i++) {
        if (has_four_offsets)
            set_offset(request, request->args[request->operands.offset].value + 2 * i);
        Color texel =
            sampler_corner(sampler, &base, &request->point, !has_four_offsets && (i == 1 || i == 2),
                           !has_four_offsets && i < 2);
        result.c[i] = gathered_channel(request, &texel);
    }
    return result;
}

Color sampler_look_up(const Sampler *sampler, const LaneIntrinsic *call)
{
    unsigned lookup = call->builtin->variant;
    Request request = read_request(
        sampler, call->args,
        lookup_operands(lookup, sampler->type, call->args[LOOKUP_COORDINATE_ARG].type));
    if (lookup & LOOKUP_GATHER) return gather(&request, lookup & LOOKUP_OFFSETS);

    Color color = filter(&request);
    if (call->type->kind == TYPE_SCALAR) return color;
    Color result;
    for (uint32_t i = 0; i < 4; i++)
        result.c[i] = sampler_swizzle(sampler, &color, i);
    return result;
}
