/* intrinsics.c - stand-ins for textures, images, atomics and primitives.
 *
 * They need not do what a device does.  They only have to depend on every operand, in the same way
 * for both shaders; and a texture has to be smooth, so that a rounded coordinate hardly shows. */
#include "exec/verify/harness.h"

#include "exec/lanes/maths.h"
#include "lang/builtin_lookup.h"

/* Each sampler has one random word among the uniforms, which gives it these. */
typedef struct Texture {
    LaneBuilder *b;
    LaneValue seed;
    LaneValue phase; /* a weighted sum of the operands */
} Texture;

/* Keeps the weights of a lookup's operands apart, however the function orders them. */
typedef enum Term {
    TERM_POSITION = 0,
    TERM_LEVEL = 4,
    TERM_REFERENCE,
    TERM_SAMPLE,
    TERM_BIAS,
    TERM_COMPONENT,
    TERM_GRADIENT_X = 12,
    TERM_GRADIENT_Y = 16,
    TERM_OFFSET = 20,
    TERM_GATHER = 28,
    TERM_CONTRAST,
    TERM_CHANNEL = 32,
    TERM_SIZE = 48,
} Term;

static Texture texture_open(Harness *harness, const LaneResource *resource)
{
    LaneBuilder *b = harness->b;
    Slot *slot = world_slot(harness->world, resource->variable, 0);
    LaneValue seed = harness_read(harness, slot, SCALAR_UINT, lane_uint(b, resource->component));
    return (Texture){b, seed, lane_float(b, 0)};
}

static LaneValue texture_bits(const Texture *texture, uint32_t term)
{
    LaneBuilder *b = texture->b;
    return harness_scramble(b, lane_add(b, texture->seed, lane_uint(b, term)));
}

static LaneValue texture_number(const Texture *texture, uint32_t term, float low, float high)
{
    LaneBuilder *b = texture->b;
    LaneValue fraction = harness_fraction(b, texture_bits(texture, term));
    return lane_fma(b, fraction, lane_float(b, high - low), lane_float(b, low));
}

static void add_term(Texture *texture, uint32_t term, LaneValue value)
{
    LaneBuilder *b = texture->b;
    LaneValue weight = texture_number(texture, term, 1, 3);
    texture->phase = lane_fma(b, lane_convert(b, LANE_F32, value), weight, texture->phase);
}

/* Argument 0 is the sampler, and here means that there is no such operand. */
static void add_operand(Texture *texture, Term term, const LaneIntrinsic *call, uint32_t arg)
{
    for (uint32_t i = 0; arg && i < call->args[arg].type->components; i++)
        add_term(texture, term + i, call->args[arg].value[i]);
}

static void add_lookup_operands(Texture *texture, const LaneIntrinsic *call)
{
    LaneBuilder *b = texture->b;
    const LaneOperand *coordinate = &call->args[LOOKUP_COORDINATE_ARG];
    unsigned lookup = call->builtin->variant;
    LookupOperands at = lookup_operands(lookup, call->args[0].type, coordinate->type);
    for (uint32_t i = 0; i < coordinate->type->rows; i++) {
        bool is_reference = i && i == at.reference_component;
        if (i >= at.position_count && i != at.layer_component && !is_reference) continue;
        LaneValue value = coordinate->value[i];
        if (at.divisor_component)
            value = lane_div(b, value, coordinate->value[at.divisor_component]);
        add_term(texture, is_reference ? TERM_REFERENCE : TERM_POSITION + i, value);
    }
    add_operand(texture, TERM_REFERENCE, call, at.reference);
    add_operand(texture, TERM_LEVEL, call, at.level);
    add_operand(texture, TERM_SAMPLE, call, at.sample);
    add_operand(texture, TERM_BIAS, call, at.bias);
    add_operand(texture, TERM_COMPONENT, call, at.component);
    add_operand(texture, TERM_GRADIENT_X, call, at.gradient_x);
    add_operand(texture, TERM_GRADIENT_Y, call, at.gradient_y);
    add_operand(texture, TERM_OFFSET, call, at.offset);
    if (lookup & LOOKUP_GATHER) add_term(texture, TERM_GATHER, lane_float(b, 1));
}

/* Each channel is a wave, cut off at 0 and 1 so that those two values are common.  One texture in
 * four has such contrast that it holds little else, for shaders that look for equal neighbours. */
static void texture_channels(const Texture *texture, const Type *type, LaneValue *result)
{
    enum { INTEGER_LEVELS = 8 };
    LaneBuilder *b = texture->b;
    LaneValue is_stark =
        lane_uless(b, texture_bits(texture, TERM_CONTRAST), lane_uint(b, 1U << 30));
    LaneValue contrast = lane_select(b, is_stark, lane_float(b, 16), lane_float(b, 1));
    for (uint32_t i = 0; i < type->rows; i++) {
        uint32_t term = TERM_CHANNEL + 4 * i;
        LaneValue angle = lane_fma(b, texture->phase, texture_number(texture, term, 0.5F, 1.5F),
                                   texture_number(texture, term + 1, -3, 3));
        LaneValue height = lane_mul(b, contrast, texture_number(texture, term + 2, 0.1F, 0.7F));
        LaneValue wave = lane_fma(b, lane_sin(b, angle), height,
                                  texture_number(texture, term + 3, 0.25F, 0.75F));
        /* A coordinate that is no number must show, so that its result is known to be undefined. */
        result[i] = lane_min(b, lane_float(b, 1), lane_max(b, lane_float(b, 0), wave));
        if (type->scalar != SCALAR_FLOAT)
            result[i] =
                lane_convert(b, LANE_I32, lane_mul(b, result[i], lane_float(b, INTEGER_LEVELS)));
    }
}

static void sample(Harness *harness, const LaneIntrinsic *call, LaneValue *result)
{
    Texture texture = texture_open(harness, &call->resource);
    if (call->sampler.variable) {
        Texture sampler = texture_open(harness, &call->sampler);
        texture.seed = lane_xor(harness->b, texture.seed, texture_bits(&sampler, TERM_POSITION));
    }
    if (call->builtin->op == OP_TEXTURE)
        add_lookup_operands(&texture, call);
    else if (call->builtin->op == OP_SUBPASS_LOAD)
        add_operand(&texture, TERM_SAMPLE, call, call->arg_count - 1);
    else
        add_operand(&texture, TERM_GRADIENT_X, call, LOOKUP_COORDINATE_ARG);
    texture_channels(&texture, call->type, result);

    /* shadow2D() must agree with texture(): see builtin_lookup.h. */
    if (call->builtin->op != OP_TEXTURE || !call->args[0].type->is_shadow ||
        call->builtin->variant & LOOKUP_GATHER)
        return;
    for (uint32_t i = 1; i < call->type->rows; i++)
        result[i] = i < 3 ? result[0] : lane_float(harness->b, 1);
}

/* Any of the queries: small numbers that are not zero. */
static void measure(Harness *harness, const LaneIntrinsic *call, LaneValue *result)
{
    LaneBuilder *b = harness->b;
    Texture texture = texture_open(harness, &call->resource);
    LaneValue level = call->arg_count > 1 ? call->args[1].value[0] : lane_uint(b, 0);
    for (uint32_t i = 0; i < call->type->rows; i++) {
        LaneValue bits = texture_bits(&texture, TERM_SIZE + 4 * call->builtin->op + i);
        LaneValue size = lane_binary(b, LANE_USHR, lane_shift(b, LANE_USHR, bits, 27), level);
        result[i] = lane_add(b, size, lane_uint(b, 1));
    }
}

/* Memory. */

static LaneValue atomic_result(LaneBuilder *b, AtomicKind kind, bool is_unsigned, LaneValue old,
                               const LaneOperand *data)
{
    switch (kind) {
    case ATOMIC_ADD: return lane_add(b, old, data->value[0]);
    case ATOMIC_SUBTRACT: return lane_sub(b, old, data->value[0]);
    case ATOMIC_MIN: return lane_binary(b, is_unsigned ? LANE_UMIN : LANE_MIN, old, data->value[0]);
    case ATOMIC_MAX: return lane_binary(b, is_unsigned ? LANE_UMAX : LANE_MAX, old, data->value[0]);
    case ATOMIC_AND: return lane_and(b, old, data->value[0]);
    case ATOMIC_OR: return lane_or(b, old, data->value[0]);
    case ATOMIC_XOR: return lane_xor(b, old, data->value[0]);
    case ATOMIC_EXCHANGE: return data->value[0];
    case ATOMIC_COMPARE_SWAP:
        return lane_select(b, lane_equal(b, old, data[0].value[0]), data[1].value[0], old);
    case ATOMIC_INCREMENT: return lane_add(b, old, lane_uint(b, 1));
    case ATOMIC_DECREMENT: return lane_sub(b, old, lane_uint(b, 1));
    default: return old;
    }
}

static LaneValue update(Harness *harness, const LaneIntrinsic *call, Slot *slot,
                        LaneValue component)
{
    AtomicKind kind = call->builtin->variant;
    uint32_t data_count = kind == ATOMIC_COMPARE_SWAP ? 2 : 1;
    ScalarKind scalar = call->type->scalar;
    LaneValue old = harness_read(harness, slot, scalar, component);
    LaneValue value = atomic_result(harness->b, kind, scalar == SCALAR_UINT, old,
                                    &call->args[call->arg_count - data_count]);
    harness_write(harness, slot, component, value, call->mask);
    return kind == ATOMIC_DECREMENT ? value : old;
}

static void access_image(Harness *harness, const LaneIntrinsic *call, LaneValue *result)
{
    LaneBuilder *b = harness->b;
    const Type *image = call->args[0].type;
    Slot *slot = world_contents(harness->world, call->resource.variable, image);
    bool has_sample = image->dimension == DIM_2D_MULTISAMPLE;
    LaneValue texel = has_sample ? call->args[2].value[0] : lane_uint(b, 0);
    for (uint32_t i = 0; i < call->args[1].type->rows; i++)
        texel = lane_add(b, lane_mul(b, texel, lane_uint(b, 8)), call->args[1].value[i]);
    texel = lane_binary(b, LANE_UREM, texel, lane_uint(b, IMAGE_TEXELS));
    texel = lane_add(b, texel, lane_uint(b, call->resource.component * IMAGE_TEXELS));
    LaneValue first = lane_mul(b, texel, lane_uint(b, 4));

    if (call->builtin->op == OP_IMAGE_ATOMIC) {
        *result = update(harness, call, slot, first);
        return;
    }
    for (uint32_t i = 0; i < 4; i++) {
        LaneValue component = lane_add(b, first, lane_uint(b, i));
        if (call->builtin->op == OP_IMAGE_LOAD)
            result[i] = harness_read(harness, slot, image->scalar, component);
        else
            harness_write(harness, slot, component, call->args[call->arg_count - 1].value[i],
                          call->mask);
    }
}

static LaneValue interpolate(Harness *harness, const LaneIntrinsic *call)
{
    LaneBuilder *b = harness->b;
    LaneValue component;
    Slot *slot = harness_locate(harness, &call->place, &component);
    Texture shift = {b, lane_uint(b, call->builtin->op), lane_float(b, 1)};
    add_operand(&shift, TERM_OFFSET, call, call->arg_count - 1);
    return lane_fma(b, shift.phase, lane_float(b, 1.0F / 64),
                    harness_read(harness, slot, SCALAR_FLOAT, component));
}

/* Tallies and primitives. */

/* Returns the number before. */
static LaneValue add_to(Harness *harness, Slot *slot, LaneValue amount, LaneValue mask)
{
    LaneBuilder *b = harness->b;
    LaneValue old = harness_read(harness, slot, SCALAR_UINT, lane_uint(b, 0));
    harness_write(harness, slot, lane_uint(b, 0), lane_add(b, old, amount), mask);
    return old;
}

/* A vertex records its stream, and whether a strip has ended since the vertex before. */
static void emit_or_end(Harness *harness, const LaneIntrinsic *call)
{
    LaneBuilder *b = harness->b;
    World *world = harness->world;
    LaneValue zero = lane_uint(b, 0);
    LaneValue stream = call->arg_count ? call->args[0].value[0] : zero;
    LaneValue ended = harness_read(harness, world->primitives, SCALAR_UINT, zero);
    if (call->builtin->op == OP_END_PRIMITIVE) {
        LaneValue bit = lane_binary(b, LANE_SHL, lane_uint(b, 1), stream);
        harness_write(harness, world->primitives, zero, lane_or(b, ended, bit), call->mask);
        return;
    }
    add_to(harness, world->primitives, lane_shift(b, LANE_SHL, stream, 8), call->mask);
    harness_copy_outputs(harness, add_to(harness, world->vertices, lane_uint(b, 1), call->mask),
                         call->mask);
    harness_write(harness, world->primitives, zero, zero, call->mask);
}

void harness_intrinsic(void *user, const LaneIntrinsic *call, LaneValue *result)
{
    Harness *harness = user;
    World *world = harness->world;
    switch (call->builtin->op) {
    case OP_TEXTURE:
    case OP_SUBPASS_LOAD:
    case OP_TEXTURE_QUERY_LOD: sample(harness, call, result); break;
    case OP_TEXTURE_SIZE:
    case OP_TEXTURE_LEVELS:
    case OP_TEXTURE_SAMPLES:
    case OP_IMAGE_SIZE:
    case OP_IMAGE_SAMPLES: measure(harness, call, result); break;
    case OP_IMAGE_LOAD:
    case OP_IMAGE_STORE:
    case OP_IMAGE_ATOMIC: access_image(harness, call, result); break;
    case OP_ATOMIC: {
        LaneValue component;
        Slot *slot = harness_locate(harness, &call->place, &component);
        *result = update(harness, call, slot, component);
        break;
    }
    case OP_COUNTER_ATOMIC: {
        Slot *slot = world_contents(world, call->resource.variable, call->args[0].type);
        *result = update(harness, call, slot, lane_uint(harness->b, call->resource.component));
        break;
    }
    case OP_BARRIER: add_to(harness, world->barriers, lane_uint(harness->b, 1), call->mask); break;
    case OP_EMIT_VERTEX:
    case OP_END_PRIMITIVE: emit_or_end(harness, call); break;
    default: *result = interpolate(harness, call); break;
    }
}
