/* sampler_cube.c - between directions and the faces of a cube (OpenGL 4.6 section 8.13).
 *
 *     face   +X  -X  +Y  -Y  +Z  -Z
 *     s      -z  +z  +x  +x  +x  -x
 *     t      -y  -y  +z  -z  -y  -y */
#include "exec/lanes/sampler_parts.h"

static LaneValue negate(LaneBuilder *b, LaneValue x)
{
    return lane_unary(b, LANE_NEG, x);
}

static LaneValue negate_if(LaneBuilder *b, LaneValue condition, LaneValue x)
{
    return lane_select(b, condition, negate(b, x), x);
}

static LaneValue by_axis(LaneBuilder *b, const CubeFace *face, LaneValue x, LaneValue y,
                         LaneValue z)
{
    return lane_select(b, face->is_x, x, lane_select(b, face->is_y, y, z));
}

/* A vector's parts along the face's s and t, and towards the face. */
static void turn_to_face(LaneBuilder *b, const CubeFace *face, const LaneValue v[3],
                         LaneValue turned[3])
{
    LaneValue signed_z = negate_if(b, face->is_negative, v[2]);
    turned[0] = by_axis(b, face, negate(b, signed_z), v[0], negate_if(b, face->is_negative, v[0]));
    turned[1] = lane_select(b, face->is_y, signed_z, negate(b, v[1]));
    turned[2] = negate_if(b, face->is_negative, by_axis(b, face, v[0], v[1], v[2]));
}

CubeFace cube_face(LaneBuilder *b, const LaneValue direction[3])
{
    LaneValue x = lane_unary(b, LANE_ABS, direction[0]);
    LaneValue y = lane_unary(b, LANE_ABS, direction[1]);
    LaneValue z = lane_unary(b, LANE_ABS, direction[2]);
    CubeFace face = {.is_x = lane_less(b, lane_max(b, y, z), x)};
    face.is_y = lane_and_not(b, lane_less(b, z, y), face.is_x);
    LaneValue major = by_axis(b, &face, direction[0], direction[1], direction[2]);
    face.is_negative = lane_less(b, major, lane_float(b, 0));
    face.number = lane_add(b, by_axis(b, &face, lane_int(b, 0), lane_int(b, 2), lane_int(b, 4)),
                           lane_zero_or_one(b, face.is_negative));

    LaneValue turned[3];
    turn_to_face(b, &face, direction, turned);
    face.major = turned[2];
    LaneValue half = lane_float(b, 0.5F);
    for (uint32_t i = 0; i < 2; i++)
        face.position[i] = lane_fma(b, turned[i], lane_div(b, half, face.major), half);
    return face;
}

void cube_gradient(LaneBuilder *b, const CubeFace *face, const LaneValue change[3],
                   LaneValue gradient[2])
{
    LaneValue turned[3];
    turn_to_face(b, face, change, turned);
    LaneValue scale = lane_div(b, lane_float(b, 0.5F), face->major);
    for (uint32_t i = 0; i < 2; i++) {
        LaneValue slope = lane_fma(b, face->position[i], lane_float(b, -2), lane_float(b, 1));
        gradient[i] = lane_mul(b, lane_fma(b, slope, turned[2], turned[i]), scale);
    }
}

void cube_direction(LaneBuilder *b, LaneValue face, const LaneValue position[2],
                    LaneValue direction[3])
{
    LaneValue one = lane_int(b, 1);
    LaneValue axis = lane_shift(b, LANE_USHR, face, 1);
    CubeFace on = {.is_x = lane_equal(b, axis, lane_int(b, 0)), .is_y = lane_equal(b, axis, one)};
    LaneValue is_negative = lane_equal(b, lane_and(b, face, one), one);
    LaneValue s = lane_fma(b, position[0], lane_float(b, 2), lane_float(b, -1));
    LaneValue t = lane_fma(b, position[1], lane_float(b, 2), lane_float(b, -1));
    LaneValue major = negate_if(b, is_negative, lane_float(b, 1));
    LaneValue signed_s = negate_if(b, is_negative, s);
    direction[0] = by_axis(b, &on, major, s, signed_s);
    direction[1] = lane_select(b, on.is_y, major, negate(b, t));
    direction[2] = by_axis(b, &on, negate(b, signed_s), negate_if(b, is_negative, t), major);
}
