/* images.c - lookups, queries, and the loads and stores of images.
 *
 * A sampler or image is loaded anew at each use: SPIR-V lets no such value pass through a phi, and
 * wants a texture and a sampler joined in the block that samples them. */
#include "emit/spirv/writer.h"

#include "lang/builtin_lookup.h"

/* The operands of one instruction.  The optional ones must be added in the order of their bits. */
typedef struct Operands {
    Id words[10];
    uint32_t count;
    uint32_t mask_at; /* 0 until there is an optional one */
} Operands;

static void add(Operands *operands, Id id)
{
    operands->words[operands->count++] = id;
}

static void add_optional(Operands *operands, SpvImageOperandsMask bit, Id id)
{
    if (!operands->mask_at) operands->mask_at = operands->count++;
    operands->words[operands->mask_at] |= bit;
    add(operands, id);
}

/* ---- Handles ---- */

static const Variable *variable_of(const Writer *w, const Inst *load)
{
    return spirv_inst(w, ir_place_root(w->func, load->arg[0]))->variable;
}

static Id load_image(Writer *w, Ref handle)
{
    const Inst *inst = spirv_inst(w, handle);
    if (inst->op == OP_COMBINE) inst = spirv_inst(w, inst->arg[0]);
    Id id = spirv_load(w, inst->arg[0]);
    if (!spirv_is_sampled_image(w, inst->type)) return id;
    return spirv_raw(w, SpvOpImage, spirv_image_type(w, inst->type, NULL), &id, 1);
}

static Id load_sampled_image(Writer *w, Ref handle)
{
    const Inst *inst = spirv_inst(w, handle);
    if (inst->op != OP_COMBINE) return spirv_load(w, inst->arg[0]);
    Id image = load_image(w, handle);
    Id sampler = spirv_load(w, spirv_inst(w, inst->arg[1])->arg[0]);
    Id image_type = spirv_image_type(w, spirv_arg_type(w, inst, 0), NULL);
    Id type = spirv_intern(w, SpvOpTypeSampledImage, 0, &image_type, 1);
    return spirv_raw(w, SpvOpSampledImage, type, WORDS(image, sampler));
}

/* A rectangle that stands in Vulkan as a 2D texture has one level, which must be named. */
static bool has_hidden_level(const Writer *w, const Type *type)
{
    return w->plan->is_vulkan && type->dimension == DIM_RECT && type->kind != TYPE_IMAGE;
}

/* ---- Lookups ---- */

typedef struct Sampling {
    const Inst *inst;
    const Type *sampler;
    const Type *coordinate;
    unsigned lookup;
    LookupOperands at;
    Operands operands;
} Sampling;

static Id argument(Writer *w, const Sampling *s, uint32_t index)
{
    return spirv_value(w, s->inst->arg[index]);
}

/* Components past those that are needed are ignored, but a divisor must follow the position. */
static void add_coordinate(Writer *w, Sampling *s)
{
    Id whole = argument(w, s, LOOKUP_COORDINATE_ARG);
    Swizzle projected =
        swizzle_append(swizzle_range(0, s->at.position_count), s->at.divisor_component);
    add(&s->operands,
        s->at.divisor_component ? spirv_swizzle(w, s->coordinate, whole, projected) : whole);

    if (s->at.reference)
        add(&s->operands, argument(w, s, s->at.reference));
    else if (s->at.reference_component)
        add(&s->operands,
            spirv_swizzle(w, s->coordinate, whole, swizzle_range(s->at.reference_component, 1)));
    else if (s->lookup & LOOKUP_GATHER)
        add(&s->operands, s->at.component ? argument(w, s, s->at.component) : spirv_int(w, 0));
}

/* Only the fragment stage can pick a level of its own; the others use the first. */
static bool picks_level(const Writer *w, const Sampling *s)
{
    return w->stage == STAGE_FRAGMENT && lookup_has_implicit_level(s->lookup);
}

static void add_level(Writer *w, Sampling *s)
{
    Operands *operands = &s->operands;
    if (picks_level(w, s)) {
        if (s->at.bias)
            add_optional(operands, SpvImageOperandsBiasMask, argument(w, s, s->at.bias));
    } else if (s->at.level) {
        add_optional(operands, SpvImageOperandsLodMask, argument(w, s, s->at.level));
    } else if (s->at.gradient_x) {
        add_optional(operands, SpvImageOperandsGradMask, argument(w, s, s->at.gradient_x));
        add(operands, argument(w, s, s->at.gradient_y));
    } else if (lookup_has_implicit_level(s->lookup)) {
        add_optional(operands, SpvImageOperandsLodMask,
                     spirv_constant(w, type_scalar(SCALAR_FLOAT), NULL));
    } else if (s->lookup & LOOKUP_FETCH && has_hidden_level(w, s->sampler)) {
        add_optional(operands, SpvImageOperandsLodMask, spirv_int(w, 0));
    }
}

static void add_offset(Writer *w, Sampling *s)
{
    bool is_constant = spirv_inst(w, s->inst->arg[s->at.offset])->op == OP_CONSTANT;
    bool are_four = s->lookup & LOOKUP_OFFSETS;
    if (!is_constant && (are_four || !(s->lookup & LOOKUP_GATHER)))
        spirv_refuse(w->plan, span_at(w->pos), "an offset that is not a plain constant");
    if (are_four || !is_constant) spirv_require(w, SpvCapabilityImageGatherExtended);
    add_optional(&s->operands,
                 are_four      ? SpvImageOperandsConstOffsetsMask
                 : is_constant ? SpvImageOperandsConstOffsetMask
                               : SpvImageOperandsOffsetMask,
                 argument(w, s, s->at.offset));
}

/* The eight ways to sample have opcodes in a row, in the order of a binary count. */
static SpvOp lookup_opcode(const Writer *w, const Sampling *s)
{
    bool compares = s->sampler->is_shadow;
    if (s->lookup & LOOKUP_FETCH) return SpvOpImageFetch;
    if (s->lookup & LOOKUP_GATHER) return compares ? SpvOpImageDrefGather : SpvOpImageGather;
    return SpvOpImageSampleImplicitLod + !picks_level(w, s) + 2 * compares +
           (s->lookup & LOOKUP_PROJECTED ? 4 : 0);
}

static Id write_lookup(Writer *w, const Inst *inst)
{
    Sampling s = {.inst = inst,
                  .sampler = spirv_arg_type(w, inst, LOOKUP_SAMPLER_ARG),
                  .coordinate = spirv_arg_type(w, inst, LOOKUP_COORDINATE_ARG),
                  .lookup = inst->builtin->variant};
    s.at = lookup_operands(s.lookup, s.sampler, s.coordinate);
    bool is_relaxed = w->is_relaxed;
    w->is_relaxed = false; /* the precision is the texel's, not the coordinate's */
    add(&s.operands, (s.lookup & LOOKUP_FETCH ? load_image : load_sampled_image)(w, inst->arg[0]));
    add_coordinate(w, &s);
    add_level(w, &s);
    if (s.at.offset) add_offset(w, &s);
    if (s.at.sample)
        add_optional(&s.operands, SpvImageOperandsSampleMask, argument(w, &s, s.at.sample));

    w->is_relaxed = is_relaxed;
    bool gives_one = s.sampler->is_shadow && !(s.lookup & LOOKUP_GATHER);
    const Type *type = gives_one ? type_scalar(SCALAR_FLOAT) : inst->type;
    Id texel = spirv_op(w, lookup_opcode(w, &s), type, s.operands.words, s.operands.count);
    if (type == inst->type) return texel;
    Id one = spirv_constant(w, type, (Scalar[]){scalar_from_float(1)});
    return spirv_op(w, SpvOpCompositeConstruct, inst->type, WORDS(texel, texel, texel, one));
}

/* ---- Queries ---- */

static Id write_query(Writer *w, const Inst *inst)
{
    spirv_require(w, SpvCapabilityImageQuery);
    Operands operands = {0};
    bool needs_sampler = inst->op == OP_TEXTURE_QUERY_LOD;
    add(&operands, (needs_sampler ? load_sampled_image : load_image)(w, inst->arg[0]));
    const Type *type = spirv_arg_type(w, inst, 0);
    bool has_levels = type->dimension != DIM_RECT || w->plan->is_vulkan;
    if (inst->arg_count > 1 && has_levels)
        add(&operands, spirv_value(w, inst->arg[1]));
    else if (has_hidden_level(w, type))
        add(&operands, spirv_int(w, 0));

    SpvOp op = operands.count > 1 ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize;
    if (needs_sampler) op = SpvOpImageQueryLod;
    if (inst->op == OP_TEXTURE_LEVELS) op = SpvOpImageQueryLevels;
    if (inst->op == OP_TEXTURE_SAMPLES || inst->op == OP_IMAGE_SAMPLES) op = SpvOpImageQuerySamples;
    return spirv_op(w, op, inst->type, operands.words, operands.count);
}

/* ---- Images ---- */

static bool has_format(const Writer *w, const Inst *inst)
{
    const Variable *image = variable_of(w, spirv_inst(w, inst->arg[0]));
    return layout_has(image->qualifiers.layout, LAYOUT_IMAGE_FORMAT);
}

static bool has_samples(const Writer *w, const Inst *inst)
{
    return spirv_arg_type(w, inst, 0)->dimension == DIM_2D_MULTISAMPLE;
}

static Id write_access(Writer *w, const Inst *inst)
{
    bool stores = inst->op == OP_IMAGE_STORE;
    bool is_subpass = inst->op == OP_SUBPASS_LOAD; /* which is always read at (0, 0) */
    Operands operands = {0};
    add(&operands, load_image(w, inst->arg[0]));
    add(&operands, is_subpass ? spirv_constant(w, type_vector(SCALAR_INT, 2), NULL)
                              : spirv_value(w, inst->arg[1]));
    if (stores) add(&operands, spirv_value(w, inst->arg[inst->arg_count - 1]));
    if (has_samples(w, inst))
        add_optional(&operands, SpvImageOperandsSampleMask,
                     spirv_value(w, inst->arg[is_subpass ? 1 : 2]));
    if (!is_subpass && !has_format(w, inst))
        spirv_require(w, stores ? SpvCapabilityStorageImageWriteWithoutFormat
                                : SpvCapabilityStorageImageReadWithoutFormat);
    if (!stores) return spirv_op(w, SpvOpImageRead, inst->type, operands.words, operands.count);
    spirv_do(w, SpvOpImageWrite, operands.words, operands.count);
    return 0;
}

Id spirv_texel_pointer(Writer *w, const Inst *inst)
{
    const Inst *load = spirv_inst(w, inst->arg[0]);
    const Layout *layout = variable_of(w, load)->qualifiers.layout;
    if (!image_format_is_atomic((ImageFormat)layout_get(layout, LAYOUT_IMAGE_FORMAT, 0)))
        spirv_refuse(w->plan, span_at(w->pos), "an atomic operation on an image of this format");
    Id image = spirv_pointer(w, load->arg[0]).id;
    Id coordinate = spirv_value(w, inst->arg[1]);
    Id sample = has_samples(w, inst) ? spirv_value(w, inst->arg[2]) : spirv_uint(w, 0);
    Id type = spirv_pointer_type(w, SpvStorageClassImage, spirv_type(w, inst->type));
    return spirv_raw(w, SpvOpImageTexelPointer, type, WORDS(image, coordinate, sample));
}

Id spirv_image_operation(Writer *w, const Inst *inst)
{
    if (inst->op == OP_TEXTURE) return write_lookup(w, inst);
    if (inst->op == OP_IMAGE_LOAD || inst->op == OP_IMAGE_STORE || inst->op == OP_SUBPASS_LOAD)
        return write_access(w, inst);
    return write_query(w, inst);
}
