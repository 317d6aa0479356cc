/* sampler_parts.h - what the files of the sampler share.
 *
 *     sampler.c          queries, fetches and images: all that takes integer coordinates
 *     sampler_lookup.c   a filtered lookup's operands, level of detail and mipmaps
 *     sampler_filter.c   wrapping and filtering within one level
 *     sampler_cube.c     between directions and the faces of a cube */
#ifndef SHALE_EXEC_LANES_SAMPLER_PARTS_H
#define SHALE_EXEC_LANES_SAMPLER_PARTS_H

#include "exec/lanes/sampler.h"
#include "exec/lanes/texel.h"

enum { CUBE_FACES = 6 };

typedef struct Sampler {
    LaneBuilder *b;
    const Type *type; /* of the sampler or image */
    TextureKey key;
    LaneValue view;
    LaneValue state; /* see SamplerBinding */
    LaneValue texels;
    uint32_t axes; /* along which one slice, or a 3D texture, is addressed */
    bool has_quads;
} Sampler;

/* A member of the TextureView. */
#define SAMPLER_FIELD(sampler, type, member)                                                       \
    lane_field((sampler)->b, type, (sampler)->view, offsetof(TextureView, member))

/* One that belongs to the sampler, where that is apart from the texture. */
#define SAMPLER_STATE(sampler, member)                                                             \
    lane_field((sampler)->b, LANE_F32, (sampler)->state, offsetof(TextureView, member))

/* The layout of a level, which may be another in each lane.  The third axis runs over slices. */
typedef struct Level {
    LaneValue offset;
    LaneValue size[3];
    LaneValue pitch[3];
} Level;

/* Four values, as texel.h has them. */
typedef struct Color {
    LaneValue c[4];
} Color;

/* Where a lookup falls, once it has been projected and has picked its cube face. */
typedef struct SamplePoint {
    LaneValue position[3]; /* 0 to 1 across the level, or in texels in a rectangle texture */
    LaneValue offset[3];   /* in texels, as floats; LANE_NONE if there is none */
    LaneValue layer;       /* the first slice of an array's element; else zero */
    LaneValue face;        /* of a cube; else zero */
    LaneValue reference;   /* of a shadow lookup */
} SamplePoint;

/* sampler.c */

/* `number` counts from the base level, and must be in range. */
Level sampler_level(const Sampler *sampler, LaneValue number);

/* The indices must be in range. */
LaneValue sampler_address(const Sampler *sampler, const Level *level, const LaneValue index[3]);

/* What component `i` of a result is under the texture's swizzle. */
LaneValue sampler_swizzle(const Sampler *sampler, const Color *color, uint32_t i);

/* sampler_lookup.c */

/* Any OP_TEXTURE but a fetch. */
Color sampler_look_up(const Sampler *sampler, const LaneIntrinsic *call);
Color sampler_query_lod(const Sampler *sampler, const LaneIntrinsic *call);

/* sampler_filter.c.  In a shadow texture, each channel holds the result of the comparison. */

Color sampler_filter(const Sampler *sampler, const Level *level, const SamplePoint *point,
                     Filter filter);

/* One of the four texels that linear filtering would blend. */
Color sampler_corner(const Sampler *sampler, const Level *level, const SamplePoint *point,
                     bool is_right, bool is_upper);

/* from + weight * (to - from), by channel. */
Color color_mix(LaneBuilder *b, Color from, Color to, LaneValue weight);

/* sampler_cube.c */

typedef struct CubeFace {
    LaneValue is_x, is_y, is_negative; /* about the direction's major axis */
    LaneValue number;
    LaneValue position[2];
    LaneValue major; /* the length along that axis */
} CubeFace;

CubeFace cube_face(LaneBuilder *b, const LaneValue direction[3]);

/* How the position on a face changes with the direction. */
void cube_gradient(LaneBuilder *b, const CubeFace *face, const LaneValue change[3],
                   LaneValue gradient[2]);

/* The direction of a position on a face, or beyond its edges. */
void cube_direction(LaneBuilder *b, LaneValue face, const LaneValue position[2],
                    LaneValue direction[3]);

#endif
