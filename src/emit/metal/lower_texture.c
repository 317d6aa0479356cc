/* lower_texture.c - gives lookups the operands of Metal's member functions.
 *
 * Metal takes the layer and the reference apart from the position, has no projection, and wants
 * unsigned texel numbers.  Its 1D textures have no levels, offsets or depth, so a 1D sampler is a
 * 2D texture of one row.  It has no rectangle textures, so their coordinates are divided by the
 * size. */
#include "emit/metal/lower.h"

#include "lang/builtin_lookup.h"

enum { MOST_ARGS = 9, CUBE_FACES = 6 };

/* A call that is being put together. */
typedef struct Call {
    Builder *b;
    const Inst *inst;
    const Ref *given;
    const Type *sampler;
    Ref args[MOST_ARGS];
    uint32_t count;
} Call;

static void add(Call *call, Ref arg)
{
    call->args[call->count++] = arg;
}

static void add_sampler(Call *call)
{
    Ref given = call->given[LOOKUP_SAMPLER_ARG];
    const Inst *inst = builder_inst(call->b, given);
    add(call, inst->op == OP_COMBINE ? inst->arg[1] : given);
}

/* Builds the call, and starts the next one of the same texture. */
static Ref finish(Call *call, Op op, const Type *type, uint32_t index)
{
    Inst shape = {.op = op,
                  .type = type,
                  .index = index,
                  .builtin = call->inst->builtin,
                  .arg = call->args,
                  .arg_count = call->count};
    Site site = call->b->site;
    call->b->site.precision = call->inst->precision;
    Ref result = build_inst(call->b, &shape);
    call->b->site = site;
    call->count = 1;
    return result;
}

static Ref number(const Call *call, ScalarKind kind, double value)
{
    return build_number(call->b, type_scalar(kind), value);
}

/* A position, gradient or offset, with the row that a 1D texture needs. */
static Ref with_row(const Call *call, Ref x, double row)
{
    if (call->sampler->dimension != DIM_1D) return x;
    ScalarKind kind = builder_type(call->b, x)->scalar;
    return build_op(call->b, OP_CONSTRUCT, type_vector(kind, 2),
                    (Ref[]){x, number(call, kind, row)}, 2);
}

static Ref position_in(const Call *call, Ref coordinate)
{
    uint32_t count = dimension_position_count(call->sampler->dimension);
    return build_swizzle(call->b, coordinate, swizzle_range(0, count));
}

static void add_unsigned(Call *call, Ref value)
{
    add(call, build_convert(call->b, value, SCALAR_UINT));
}

/* ---- Queries ---- */

/* The size along each axis of the texture, with the layers last. */
static Ref measure(const Call *owner, const Type *type, Ref level)
{
    Call call = *owner;
    Ref sizes[3];
    for (uint32_t i = 0; i < type->rows; i++) {
        Axis axis = call.sampler->is_layered && i + 1 == type->rows ? AXIS_LAYERS : (Axis)i;
        call.count = 1;
        if (level && axis != AXIS_LAYERS) add_unsigned(&call, level);
        Ref size = finish(&call, OP_TEXTURE_SIZE, type_scalar(SCALAR_UINT), axis);
        sizes[i] = build_convert(call.b, size, type->scalar);
    }
    return type->rows == 1 ? sizes[0] : build_op(call.b, OP_CONSTRUCT, type, sizes, type->rows);
}

static Ref query_level(Call *call)
{
    Ref position = with_row(call, call->given[1], 0.5);
    Ref levels[2];
    for (uint32_t i = 0; i < 2; i++) {
        add_sampler(call);
        add(call, position);
        levels[i] = finish(call, OP_TEXTURE_QUERY_LOD, type_scalar(SCALAR_FLOAT), i);
    }
    return build_op(call->b, OP_CONSTRUCT, call->inst->type, levels, 2);
}

/* ---- Single texels ---- */

static Ref fetch(Call *call, const LookupOperands *at)
{
    Builder *b = call->b;
    Ref coordinate = call->given[LOOKUP_COORDINATE_ARG];
    Ref position = position_in(call, coordinate);
    if (at->offset) position = build_binary(b, OP_ADD, position, call->given[at->offset]);
    add_unsigned(call, with_row(call, position, 0));
    if (at->layer_component) add_unsigned(call, build_part(b, coordinate, at->layer_component));
    if (at->level) add_unsigned(call, call->given[at->level]);
    if (at->sample) add_unsigned(call, call->given[at->sample]);
    return finish(call, OP_TEXTURE, call->inst->type, 0);
}

/* A subpass input is a texture, read at the fragment's own pixel. */
static Ref load_subpass(Call *call)
{
    Builder *b = call->b;
    Ref place = ir_variable(b->module, interface_fragment_position(b->module->interface));
    add_unsigned(call, build_swizzle(b, build_load(b, place), swizzle_range(0, 2)));
    if (call->inst->arg_count > 1) add_unsigned(call, call->given[1]);
    return finish(call, OP_IMAGE_LOAD, call->inst->type, 0);
}

static Ref access_image(Call *call)
{
    Builder *b = call->b;
    Ref coordinate = build_convert(b, call->given[1], SCALAR_UINT);
    bool is_cube = call->sampler->dimension == DIM_CUBE;
    uint32_t count = is_cube ? 2 : dimension_position_count(call->sampler->dimension);
    if (call->inst->op == OP_IMAGE_STORE) add(call, call->given[2]);
    add(call, with_row(call, build_swizzle(b, coordinate, swizzle_range(0, count)), 0));
    if (is_cube && call->sampler->is_layered) {
        Ref face = build_part(b, coordinate, count);
        add(call, build_binary(b, OP_REM, face, number(call, SCALAR_UINT, CUBE_FACES)));
        add(call, build_binary(b, OP_DIV, face, number(call, SCALAR_UINT, CUBE_FACES)));
    } else if (is_cube || call->sampler->is_layered) {
        add(call, build_part(b, coordinate, count));
    }
    return finish(call, call->inst->op, call->inst->type, 0);
}

/* ---- Filtered lookups ---- */

/* A position or gradient as Metal takes it. */
static Ref normalized(const Call *call, Ref x, double row)
{
    if (call->sampler->dimension != DIM_RECT) return with_row(call, x, row);
    return build_binary(call->b, OP_DIV, x, measure(call, builder_type(call->b, x), REF_NONE));
}

/* The sampler, the position, and any layer and reference.  OpenGL 4.6 sections 8.14.2 and 8.23. */
static void add_location(Call *call, const LookupOperands *at)
{
    Builder *b = call->b;
    Ref coordinate = call->given[LOOKUP_COORDINATE_ARG];
    Ref divisor = at->divisor_component ? build_part(b, coordinate, at->divisor_component) : 0;
    Ref position = position_in(call, coordinate);
    if (divisor) position = build_binary(b, OP_DIV, position, divisor);
    add_sampler(call);
    add(call, normalized(call, position, 0.5));

    Ref zero = number(call, SCALAR_FLOAT, 0);
    if (at->layer_component) {
        Ref layer = build_unary(b, OP_ROUND_EVEN, build_part(b, coordinate, at->layer_component));
        add_unsigned(call, build_binary(b, OP_MAX, layer, zero));
    }
    if (!call->sampler->is_shadow) return;
    Ref reference = at->reference ? call->given[at->reference]
                                  : build_part(b, coordinate, at->reference_component);
    if (divisor) reference = build_binary(b, OP_DIV, reference, divisor);
    add(call, build_ternary(b, OP_CLAMP, reference, zero, number(call, SCALAR_FLOAT, 1)));
}

static Ref gather_once(Call *call, const LookupOperands *at, Ref offset)
{
    add_location(call, at);
    if (at->component && !offset && call->sampler->dimension != DIM_CUBE)
        offset = ir_zero(call->b->module, type_vector(SCALAR_INT, 2));
    if (offset) add(call, offset);
    if (at->component) add(call, call->given[at->component]);
    return finish(call, OP_TEXTURE, call->inst->type, 0);
}

/* GLSL 4.60 section 8.9.4: with four offsets, each gives its texel (i0, j0), which is the last. */
static Ref gather(Call *call, const LookupOperands *at)
{
    Ref offset = at->offset ? call->given[at->offset] : REF_NONE;
    if (!(call->inst->builtin->variant & LOOKUP_OFFSETS)) return gather_once(call, at, offset);
    Ref texels[4];
    for (uint32_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = build_part(call->b, gather_once(call, at, build_part(call->b, offset, i)), 3);
    return build_op(call->b, OP_CONSTRUCT, call->inst->type, texels, COUNT_OF(texels));
}

static Ref sample(Call *call, const LookupOperands *at)
{
    add_location(call, at);
    if (at->level) add(call, call->given[at->level]);
    if (at->bias) add(call, call->given[at->bias]);
    if (at->gradient_x) add(call, normalized(call, call->given[at->gradient_x], 0));
    if (at->gradient_y) add(call, normalized(call, call->given[at->gradient_y], 0));
    if (at->offset) add(call, with_row(call, call->given[at->offset], 0));

    const Type *type = call->inst->type;
    if (!call->sampler->is_shadow || type->rows == 1) return finish(call, OP_TEXTURE, type, 0);
    Ref lit = finish(call, OP_TEXTURE, type_scalar(SCALAR_FLOAT), 0);
    return build_op(call->b, OP_CONSTRUCT, type,
                    (Ref[]){lit, lit, lit, number(call, SCALAR_FLOAT, 1)}, 4);
}

static Ref look_up(Call *call)
{
    unsigned lookup = call->inst->builtin->variant;
    LookupOperands at = lookup_operands(lookup, call->sampler,
                                        builder_type(call->b, call->given[LOOKUP_COORDINATE_ARG]));
    if (lookup & LOOKUP_FETCH) return fetch(call, &at);
    return lookup & LOOKUP_GATHER ? gather(call, &at) : sample(call, &at);
}

Ref metal_lower_texture(Builder *b, const Inst *inst, const Ref *args)
{
    Call call = {b, inst, args, builder_type(b, args[0]), .args = {args[0]}, .count = 1};
    /* A lookup has the precision of its texels, which may be too little for its coordinates. */
    b->site.precision = PRECISION_HIGH;
    switch (inst->op) {
    case OP_TEXTURE: return look_up(&call);
    case OP_TEXTURE_SIZE:
    case OP_IMAGE_SIZE: return measure(&call, inst->type, inst->arg_count > 1 ? args[1] : REF_NONE);
    case OP_TEXTURE_QUERY_LOD: return query_level(&call);
    case OP_SUBPASS_LOAD: return load_subpass(&call);
    case OP_NONUNIFORM: return args[0]; /* Metal needs no such mark */
    case OP_IMAGE_LOAD:
    case OP_IMAGE_STORE: return access_image(&call);
    default:
        return build_convert(b, finish(&call, inst->op, type_scalar(SCALAR_UINT), 0), SCALAR_INT);
    }
}
