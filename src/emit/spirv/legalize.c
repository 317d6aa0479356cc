/* legalize.c - expands the operations that SPIR-V lacks, or that Vulkan means otherwise. */
#include "emit/spirv/adapt.h"

#include "emit/expand.h"
#include "lang/builtin_lookup.h"

enum { MOST_COMPARED = 1 << 16 }; /* components */

static Ref compare_whole(const Plan *plan, Builder *b, const Inst *inst, const Ref *args)
{
    const Type *type = builder_type(b, args[0]);
    if (type->components > MOST_COMPARED || type->traits & HOLDS_SPECIALIZED_ARRAY)
        spirv_refuse(plan, span_at(inst->pos), "a comparison of such large values");
    return expand_whole_comparison(b, inst->op, args[0], args[1]);
}

/* A matrix can be scaled; nothing else is done to one by component. */
static bool needs_columns(const Builder *b, const Inst *inst, const Ref *args)
{
    if (inst->type->kind != TYPE_MATRIX || !op_is_by_component(inst->op)) return false;
    return inst->op != OP_MUL || builder_type(b, args[0]) == builder_type(b, args[1]);
}

static Ref convert_bool(Builder *b, const Inst *inst, Ref value)
{
    const Type *from = builder_type(b, value);
    if (inst->type->scalar == SCALAR_BOOL)
        return build_binary(b, OP_NOT_EQUAL, value, ir_zero(b->module, from));
    if (from->scalar != SCALAR_BOOL) return REF_NONE;
    Ref one = build_number(b, inst->type, 1);
    return build_select(b, value, one, ir_zero(b->module, inst->type));
}

/* A part of a value that is still in memory need not be taken from a copy of the whole. */
static Ref index_in_place(Builder *b, const Ref *args)
{
    const Inst *whole = builder_inst(b, args[0]);
    if (whole->op != OP_LOAD || whole->type->kind == TYPE_VECTOR ||
        !(builder_inst(b, whole->arg[0])->flags & INST_READ_ONLY))
        return REF_NONE;
    return build_load(b, build_element(b, whole->arg[0], args[1]));
}

/* Vulkan has no rectangle textures.  A 2D one serves, with the position and the gradients divided
 * by its size. */
static Ref normalize_lookup(Builder *b, const Inst *inst, Ref *args)
{
    const Type *sampler = builder_type(b, args[0]);
    unsigned lookup = inst->builtin->variant;
    if (sampler->dimension != DIM_RECT || lookup & LOOKUP_FETCH) return REF_NONE;
    Site site = b->site;
    b->site.precision = PRECISION_HIGH;
    Ref size = build_inst(b, &(Inst){.op = OP_TEXTURE_SIZE,
                                     .type = type_vector(SCALAR_INT, 2),
                                     .arg = args,
                                     .arg_count = 1,
                                     .builtin = builtin_find("textureSize")});
    size = build_convert(b, size, SCALAR_FLOAT);
    Swizzle xy = swizzle_range(0, 2);
    LookupOperands at = lookup_operands(lookup, sampler, builder_type(b, args[1]));
    Ref position = build_binary(b, OP_DIV, build_swizzle(b, args[1], xy), size);
    args[1] = build_with_components(b, args[1], xy, position);
    for (uint32_t i = at.gradient_x; i && i <= at.gradient_y; i++)
        args[i] = build_binary(b, OP_DIV, args[i], size);
    b->site = site;
    return build_like(b, inst, args);
}

static Ref interpolate(const Plan *plan, Builder *b, const Inst *inst, Ref *args)
{
    const Variable *root = builder_inst(b, ir_place_root(&b->out, args[0]))->variable;
    if (root->qualifiers.storage != STORAGE_INPUT) return build_load(b, args[0]);
    if (inst->op != OP_INTERPOLATE_AT_OFFSET || !plan->mirrors_window) return REF_NONE;
    args[1] = build_with_part(b, args[1], 1, build_unary(b, OP_NEG, build_part(b, args[1], 1)));
    return build_like(b, inst, args);
}

Ref spirv_legalize(const Plan *plan, Builder *b, const Inst *inst, Ref *args)
{
    if (needs_columns(b, inst, args)) return expand_by_columns(b, inst, args);
    switch (inst->op) {
    case OP_INDEX: return index_in_place(b, args);
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: return compare_whole(plan, b, inst, args);
    case OP_SELECT: /* Before SPIR-V 1.4, OpSelect takes no array or struct. */
        if (type_is_basic(inst->type) || plan->version >= SPIRV_1_4) return REF_NONE;
        return expand_select(b, inst, args);
    case OP_CONVERT: return convert_bool(b, inst, args[0]);
    case OP_MIN3:
    case OP_MAX3:
    case OP_MID3: return expand_trinary(b, inst->op, args);
    case OP_DOT:
        if (builder_type(b, args[0])->kind != TYPE_SCALAR) return REF_NONE;
        return build_binary(b, OP_MUL, args[0], args[1]);
    case OP_NOISE: return ir_zero(b->module, inst->type); /* GLSL 4.60 section 8.15 */
    case OP_FTRANSFORM: return build_op(b, OP_MATMUL, inst->type, args, 2);
    case OP_DFDY:
        return plan->mirrors_window ? build_unary(b, OP_NEG, build_like(b, inst, args)) : REF_NONE;
    case OP_INTERPOLATE_AT_CENTROID:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET: return interpolate(plan, b, inst, args);
    case OP_TEXTURE: return plan->is_vulkan ? normalize_lookup(b, inst, args) : REF_NONE;
    default: return REF_NONE;
    }
}
