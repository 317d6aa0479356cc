/* bridges.c - builds the code that carries a value across each Bridge of the plan. */
#include "emit/spirv/adapt.h"

static Ref load(Builder *b, Variable *variable)
{
    return build_load(b, ir_variable(b->module, variable));
}

static Ref number(Builder *b, double value)
{
    return build_number(b, type_scalar(SCALAR_FLOAT), value);
}

static Ref mirror_y(Builder *b, Ref vector, Ref height)
{
    return build_with_part(b, vector, 1, build_binary(b, OP_SUB, height, build_part(b, vector, 1)));
}

static Ref frag_coord(const Plan *plan, Builder *b, const Bridge *bridge)
{
    Ref value = load(b, bridge->outer);
    if (plan->target_height)
        value = mirror_y(b, value, build_load(b, spirv_build_home(b, plan->target_height, 0)));
    if (!layout_has(bridge->outer->qualifiers.layout, LAYOUT_PIXEL_CENTER_INTEGER)) return value;
    Scalar half[4] = {scalar_from_float(0.5F), scalar_from_float(0.5F)};
    return build_binary(b, OP_SUB, value, ir_constant(b->module, bridge->outer->type, half));
}

static Ref input_value(const Plan *plan, Builder *b, const Bridge *bridge)
{
    if (bridge->builtin == BUILTIN_FRAG_COORD) return frag_coord(plan, b, bridge);
    Ref value = load(b, bridge->outer);
    Ref other = bridge->other ? load(b, bridge->other) : REF_NONE;
    switch (bridge->builtin) {
    case BUILTIN_SAMPLE_POSITION: return mirror_y(b, value, number(b, 1));
    case BUILTIN_INSTANCE_ID: return build_binary(b, OP_SUB, value, other);
    case BUILTIN_INSTANCE_INDEX: return build_binary(b, OP_ADD, value, other);
    case BUILTIN_COLOR:
    case BUILTIN_SECONDARY_COLOR:
        return build_select(b, load(b, plan->stages[STAGE_FRAGMENT].front_facing), value, other);
    default: /* a mask of ARB_shader_ballot */
        value = build_swizzle(b, value, swizzle_range(0, 2));
        return build_op(b, OP_PACK_UINT_2X32, bridge->inner->type, &value, 1);
    }
}

static void fetch_color(Builder *b, const Bridge *bridge)
{
    Ref place = ir_variable(b->module, bridge->inner);
    if (bridge->inner->type->kind == TYPE_ARRAY)
        place = build_element(b, place, build_number(b, type_scalar(SCALAR_INT), bridge->element));
    const Type *type = builder_type(b, place);
    Ref color = build_inst(b, &(Inst){.op = OP_SUBPASS_LOAD,
                                      .type = type_vector(type->scalar, 4),
                                      .arg = (Ref[]){load(b, bridge->outer)},
                                      .arg_count = 1,
                                      .builtin = builtin_find("subpassLoad")});
    build_store(b, place, SWIZZLE_EMPTY, build_swizzle(b, color, swizzle_range(0, type->rows)));
}

static const StagePlan *stage_plan(const Plan *plan, const Builder *b)
{
    return &plan->stages[b->module->interface->dialect.stage];
}

void spirv_bridge_inputs(const Plan *plan, Builder *b, uint32_t fetched_count)
{
    const StagePlan *stage = stage_plan(plan, b);
    b->site = (Site){SOURCE_POS_NONE, PRECISION_HIGH, false};
    ARRAY_FOR(i, &stage->bridges) {
        const Bridge *bridge = &stage->bridges.items[i];
        if (bridge->builtin == BUILTIN_LAST_FRAG_DATA) {
            if (bridge->element < fetched_count) fetch_color(b, bridge);
        } else if (bridge->outer->qualifiers.storage == STORAGE_INPUT) {
            Ref value = input_value(plan, b, bridge);
            build_store(b, ir_variable(b->module, bridge->inner), SWIZZLE_EMPTY, value);
        }
    }
}

static Ref position(const Plan *plan, Builder *b, Ref value)
{
    if (plan->options.flags & SHALE_SPIRV_FLIP_Y)
        value = build_with_part(b, value, 1, build_unary(b, OP_NEG, build_part(b, value, 1)));
    if (!(plan->options.flags & SHALE_SPIRV_MAP_DEPTH)) return value;
    Ref z = build_part(b, value, 2);
    Ref sum = build_binary(b, OP_ADD, z, build_part(b, value, 3));
    return build_with_part(b, value, 2, build_binary(b, OP_MUL, sum, number(b, 0.5)));
}

/* OpenGL clamps the built-in colours before it interpolates them (2.1 section 2.14.6). */
static Ref clamped_color(Builder *b, Ref value)
{
    Ref zero = number(b, 0);
    return build_ternary(b, OP_CLAMP, value, zero, number(b, 1));
}

void spirv_bridge_outputs(const Plan *plan, Builder *b)
{
    const StagePlan *stage = stage_plan(plan, b);
    Site site = b->site;
    b->site = (Site){site.pos, PRECISION_HIGH, .is_precise = true};
    ARRAY_FOR(i, &stage->bridges) {
        const Bridge *bridge = &stage->bridges.items[i];
        if (bridge->outer->qualifiers.storage != STORAGE_OUTPUT) continue;
        Ref value = load(b, bridge->inner);
        value = bridge->builtin == BUILTIN_POSITION ? position(plan, b, value)
                                                    : clamped_color(b, value);
        build_store(b, ir_variable(b->module, bridge->outer), SWIZZLE_EMPTY, value);
    }
    b->site = site;
}
