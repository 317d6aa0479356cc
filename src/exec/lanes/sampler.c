/* sampler.c - the sampler's entry, and all that takes integer coordinates: size queries, fetches,
 * and the loads, stores and atomics of images.  Outside its bounds a texture or image reads zero,
 * and nothing is written (OpenGL 4.6 sections 11.1.3.2 and 8.26). */
#include "exec/lanes/sampler_parts.h"

#include "lang/builtin_lookup.h"

/* ---- Levels and addresses ---- */

static LaneValue halve(LaneBuilder *b, LaneValue size, LaneValue times)
{
    return lane_max(b, lane_binary(b, LANE_USHR, size, times), lane_int(b, 1));
}

/* Deriving the layout of a later level costs less than gathering it. */
Level sampler_level(const Sampler *sampler, LaneValue number)
{
    LaneBuilder *b = sampler->b;
    Level level = {.offset = lane_int(b, 0)};
    level.size[0] = SAMPLER_FIELD(sampler, LANE_I32, size[0]);
    level.size[1] = SAMPLER_FIELD(sampler, LANE_I32, size[1]);
    level.size[2] = SAMPLER_FIELD(sampler, LANE_I32, size[2]);
    level.pitch[0] = lane_uint(b, format_info(sampler->key.format).size);
    level.pitch[1] = SAMPLER_FIELD(sampler, LANE_I32, row_pitch);
    level.pitch[2] = SAMPLER_FIELD(sampler, LANE_I32, slice_pitch);
    if (number == lane_int(b, 0)) return level;

    LaneValue offsets =
        lane_offset(b, sampler->view, lane_uint(b, offsetof(TextureView, level_offsets)));
    level.offset = lane_load(b, LANE_I32, offsets, lane_shift(b, LANE_SHL, number, 2), LANE_FIXED);
    for (uint32_t i = 0; i < 2; i++) {
        level.size[i] = halve(b, level.size[i], number);
        level.pitch[i + 1] = lane_mul(b, level.size[i], level.pitch[i]);
    }
    if (sampler->key.is_3d) level.size[2] = halve(b, level.size[2], number);
    return level;
}

LaneValue sampler_address(const Sampler *sampler, const Level *level, const LaneValue index[3])
{
    LaneValue address = level->offset;
    for (uint32_t i = 3; i-- > 0;)
        address = lane_add(sampler->b, address, lane_mul(sampler->b, index[i], level->pitch[i]));
    return address;
}

LaneValue sampler_swizzle(const Sampler *sampler, const Color *color, uint32_t i)
{
    Channel channel = sampler->key.swizzle[i];
    if (channel == CHANNEL_OWN) return color->c[i];
    if (channel <= CHANNEL_ALPHA) return color->c[channel - CHANNEL_RED];
    return lane_number(sampler->b, lane_type(sampler->b, color->c[0]), channel == CHANNEL_ONE);
}

/* ---- Texels by index ---- */

/* A texel that may not exist.  The address is always that of one which does. */
typedef struct Spot {
    LaneValue address;
    LaneValue exists;
} Spot;

/* Returns the index, or the last if it is past that, in which case the texel does not exist. */
static LaneValue bound(LaneBuilder *b, Spot *spot, LaneValue index, LaneValue last)
{
    LaneValue bounded = lane_umin(b, index, last);
    spot->exists = lane_and(b, spot->exists, lane_equal(b, bounded, index));
    return bounded;
}

/* `coordinate` ends with the slice, if the shape has any.  The last three may be missing. */
static Spot locate(const Sampler *sampler, const LaneOperand *coordinate, const LaneValue *offset,
                   LaneValue level_number, LaneValue sample)
{
    LaneBuilder *b = sampler->b;
    LaneValue zero = lane_int(b, 0);
    LaneValue one = lane_int(b, 1);
    Spot spot = {.exists = lane_bool(b, true)};
    if (level_number && level_number != zero)
        level_number = bound(b, &spot, level_number, SAMPLER_FIELD(sampler, LANE_I32, last_level));
    Level level = sampler_level(sampler, level_number ? level_number : zero);

    LaneValue index[3] = {zero, zero, zero};
    for (uint32_t i = 0; i < coordinate->type->components; i++) {
        uint32_t axis = i < sampler->axes ? i : 2;
        LaneValue value = coordinate->value[i];
        if (offset && i < sampler->axes) value = lane_add(b, value, offset[i]);
        index[axis] = bound(b, &spot, value, lane_sub(b, level.size[axis], one));
    }
    spot.address = sampler_address(sampler, &level, index);
    if (sample) {
        LaneValue last = lane_sub(b, SAMPLER_FIELD(sampler, LANE_I32, sample_count), one);
        sample = bound(b, &spot, sample, last);
        sample = lane_mul(b, sample, SAMPLER_FIELD(sampler, LANE_I32, sample_pitch));
        spot.address = lane_add(b, spot.address, sample);
    }
    return spot;
}

static Color load(const Sampler *sampler, Spot spot, LaneMemory memory)
{
    LaneBuilder *b = sampler->b;
    LaneValue zero = lane_number(b, texel_value_type(sampler->key.format), 0);
    Color texel;
    texel_load(b, sampler->key.format, sampler->texels, spot.address, memory, texel.c);
    Color result;
    for (uint32_t i = 0; i < 4; i++)
        result.c[i] = lane_select(b, spot.exists, sampler_swizzle(sampler, &texel, i), zero);
    return result;
}

static Color fetch(const Sampler *sampler, const LaneIntrinsic *call)
{
    const LaneOperand *args = call->args;
    const LaneOperand *coordinate = &args[LOOKUP_COORDINATE_ARG];
    LookupOperands at = lookup_operands(call->builtin->variant, sampler->type, coordinate->type);
    Spot spot = locate(sampler, coordinate, at.offset ? args[at.offset].value : NULL,
                       at.level ? args[at.level].value[0] : LANE_NONE,
                       at.sample ? args[at.sample].value[0] : LANE_NONE);
    return load(sampler, spot, LANE_FIXED);
}

/* ---- Images ---- */

/* `data` is the value; or for a compare-and-swap, the expected one and then the value. */
static LaneValue update_image(const Sampler *sampler, const LaneIntrinsic *call, Spot spot,
                              const LaneOperand *data)
{
    AtomicKind kind = call->builtin->variant;
    bool compares = kind == ATOMIC_COMPARE_SWAP;
    if (format_info(sampler->key.format).size != sizeof(uint32_t)) return lane_int(sampler->b, 0);
    return lane_atomic(sampler->b, &(LaneAtomic){
                                       .kind = kind,
                                       .is_signed = call->type->scalar == SCALAR_INT,
                                       .pointer = sampler->texels,
                                       .offset = spot.address,
                                       .value = data[compares].value[0],
                                       .expected = compares ? data[0].value[0] : LANE_NONE,
                                       .mask = lane_and(sampler->b, call->mask, spot.exists),
                                   });
}

static Color access_image(const Sampler *sampler, const LaneIntrinsic *call)
{
    bool has_sample = sampler->type->dimension == DIM_2D_MULTISAMPLE;
    Spot spot = locate(sampler, &call->args[1], NULL, LANE_NONE,
                       has_sample ? call->args[2].value[0] : LANE_NONE);
    const LaneOperand *data = &call->args[has_sample ? 3 : 2];
    if (call->builtin->op == OP_IMAGE_LOAD) return load(sampler, spot, LANE_MUTABLE);
    if (call->builtin->op == OP_IMAGE_ATOMIC)
        return (Color){{update_image(sampler, call, spot, data)}};
    texel_store(sampler->b, sampler->key.format, sampler->texels, spot.address, data->value,
                lane_and(sampler->b, call->mask, spot.exists));
    return (Color){0};
}

/* ---- Queries ---- */

/* A level that does not exist has no size. */
static Color query_size(const Sampler *sampler, const LaneIntrinsic *call)
{
    LaneBuilder *b = sampler->b;
    LaneValue zero = lane_int(b, 0);
    Spot spot = {.exists = lane_bool(b, true)};
    LaneValue number = call->arg_count > 1 ? call->args[1].value[0] : zero;
    if (number != zero)
        number = bound(b, &spot, number, SAMPLER_FIELD(sampler, LANE_I32, last_level));
    Level level = sampler_level(sampler, number);
    if (sampler->type->dimension == DIM_CUBE)
        level.size[2] = lane_binary(b, LANE_UDIV, level.size[2], lane_int(b, CUBE_FACES));
    Color size = {0};
    for (uint32_t i = 0; i < 3; i++)
        size.c[i] = lane_select(b, spot.exists, level.size[i < sampler->axes ? i : 2], zero);
    return size;
}

static Color evaluate(const Sampler *sampler, const LaneIntrinsic *call)
{
    LaneBuilder *b = sampler->b;
    switch (call->builtin->op) {
    case OP_TEXTURE:
        return call->builtin->variant & LOOKUP_FETCH ? fetch(sampler, call)
                                                     : sampler_look_up(sampler, call);
    case OP_TEXTURE_QUERY_LOD: return sampler_query_lod(sampler, call);
    case OP_TEXTURE_SIZE:
    case OP_IMAGE_SIZE: return query_size(sampler, call);
    case OP_TEXTURE_LEVELS:
        return (Color){{lane_add(b, SAMPLER_FIELD(sampler, LANE_I32, last_level), lane_int(b, 1))}};
    case OP_TEXTURE_SAMPLES:
    case OP_IMAGE_SAMPLES: return (Color){{SAMPLER_FIELD(sampler, LANE_I32, sample_count)}};
    default: return access_image(sampler, call);
    }
}

void sampler_emit(LaneBuilder *b, const LaneIntrinsic *call, const SamplerBinding *binding,
                  LaneValue *result)
{
    LaneType result_type = lane_type_of_scalar(call->type->scalar);
    if (!binding->key.is_bound) {
        for (uint32_t i = 0; i < call->type->components; i++)
            result[i] = lane_number(b, result_type, i == 3 && call->builtin->op == OP_TEXTURE);
        return;
    }
    const Type *type = call->args[LOOKUP_SAMPLER_ARG].type;
    Sampler sampler = {
        .b = b,
        .type = type,
        .key = binding->key,
        .view = binding->view,
        .state = binding->state ? binding->state : binding->view,
        .axes = type->dimension == DIM_CUBE ? 2 : dimension_position_count(type->dimension),
        .has_quads = binding->has_quads,
    };
    sampler.texels = SAMPLER_FIELD(&sampler, LANE_POINTER, texels);
    if (type->dimension == DIM_RECT) sampler.key.mipmap = MIPMAP_NONE;

    /* A texture of the wrong kind for its sampler gives its bits. */
    Color color = evaluate(&sampler, call);
    for (uint32_t i = 0; i < call->type->components; i++)
        result[i] = lane_bitcast(b, result_type, color.c[i]);
}
