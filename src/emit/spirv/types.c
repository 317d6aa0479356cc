/* types.c - declares types and constants.
 *
 * An array or a struct is declared once as a value, with no layout, and once more for each way in
 * which it lies in a buffer. */
#include "emit/spirv/writer.h"

#include <assert.h>

enum { MOST_MEMBERS = 16383, MOST_TYPE_DEPTH = 255 };

/* ---- Images ---- */

static SpvImageFormat image_format(const Variable *variable)
{
    /* clang-format off */
    static const uint8_t FORMATS[IMAGE_FORMAT_COUNT] = {
#define BY_CHANNELS(id, name)                                                                      \
    [IMAGE_FORMAT_RGBA##id] = SpvImageFormatRgba##name,                                            \
    [IMAGE_FORMAT_RG##id] = SpvImageFormatRg##name, [IMAGE_FORMAT_R##id] = SpvImageFormatR##name
        BY_CHANNELS(32F, 32f),   BY_CHANNELS(16F, 16f),
        BY_CHANNELS(16, 16),     BY_CHANNELS(16_SNORM, 16Snorm),
        BY_CHANNELS(8, 8),       BY_CHANNELS(8_SNORM, 8Snorm),
        BY_CHANNELS(32I, 32i),   BY_CHANNELS(16I, 16i),   BY_CHANNELS(8I, 8i),
        BY_CHANNELS(32UI, 32ui), BY_CHANNELS(16UI, 16ui), BY_CHANNELS(8UI, 8ui),
#undef BY_CHANNELS
        [IMAGE_FORMAT_R11F_G11F_B10F] = SpvImageFormatR11fG11fB10f,
        [IMAGE_FORMAT_RGB10_A2] = SpvImageFormatRgb10A2,
        [IMAGE_FORMAT_RGB10_A2UI] = SpvImageFormatRgb10a2ui,
    };
    /* clang-format on */
    assert(variable);
    int32_t format = layout_get(variable->qualifiers.layout, LAYOUT_IMAGE_FORMAT, -1);
    return format < 0 ? SpvImageFormatUnknown : FORMATS[format];
}

static bool is_extended_format(SpvImageFormat format)
{
    return format > SpvImageFormatRgba8Snorm &&
           !(format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) &&
           !(format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

static SpvDim image_dimension(const Writer *w, const Type *type)
{
    if (type->kind == TYPE_SUBPASS_INPUT) return SpvDimSubpassData;
    switch (type->dimension) {
    case DIM_1D: return SpvDim1D;
    case DIM_3D: return SpvDim3D;
    case DIM_CUBE: return SpvDimCube;
    case DIM_RECT: return w->plan->is_vulkan ? SpvDim2D : SpvDimRect;
    case DIM_BUFFER: return SpvDimBuffer;
    default: return SpvDim2D;
    }
}

static SpvCapability dimension_capability(SpvDim dimension, const Type *type)
{
    bool is_storage = type->kind == TYPE_IMAGE;
    switch (dimension) {
    case SpvDim1D: return is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D;
    case SpvDimRect: return is_storage ? SpvCapabilityImageRect : SpvCapabilitySampledRect;
    case SpvDimBuffer: return is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer;
    case SpvDimSubpassData: return SpvCapabilityInputAttachment;
    case SpvDimCube:
        if (!type->is_layered) return 0;
        return is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray;
    default: return 0;
    }
}

Id spirv_image_type(Writer *w, const Type *type, const Variable *variable)
{
    enum { FOR_SAMPLING = 1, FOR_READING_AND_WRITING = 2 };
    SpvDim dimension = image_dimension(w, type);
    bool is_storage = type->kind == TYPE_IMAGE;
    bool is_multisample = type->dimension == DIM_2D_MULTISAMPLE;
    SpvImageFormat format = is_storage ? image_format(variable) : SpvImageFormatUnknown;
    spirv_require(w, dimension_capability(dimension, type));
    if (is_extended_format(format)) spirv_require(w, SpvCapabilityStorageImageExtendedFormats);
    if (is_storage && is_multisample) spirv_require(w, SpvCapabilityStorageImageMultisample);
    if (is_storage && is_multisample && type->is_layered)
        spirv_require(w, SpvCapabilityImageMSArray);

    bool is_sampled = type->kind == TYPE_SAMPLER || type->kind == TYPE_TEXTURE;
    return spirv_intern(w, SpvOpTypeImage, 0,
                        WORDS(spirv_type(w, type_scalar(type->scalar)), dimension, type->is_shadow,
                              type->is_layered, is_multisample,
                              is_sampled ? FOR_SAMPLING : FOR_READING_AND_WRITING, format));
}

/* Vulkan's texel buffers have no sampler. */
bool spirv_is_sampled_image(const Writer *w, const Type *type)
{
    return type->kind == TYPE_SAMPLER && !(w->plan->is_vulkan && type->dimension == DIM_BUFFER);
}

static Id opaque_type(Writer *w, const Type *type, const Variable *variable)
{
    if (type->kind == TYPE_ATOMIC_COUNTER) return spirv_type(w, type_scalar(SCALAR_UINT));
    if (type->kind == TYPE_SAMPLER_STATE) return spirv_intern(w, SpvOpTypeSampler, 0, NO_WORDS);
    Id image = spirv_image_type(w, type, variable);
    if (!spirv_is_sampled_image(w, type)) return image;
    return spirv_intern(w, SpvOpTypeSampledImage, 0, &image, 1);
}

/* ---- Arrays and structs ---- */

static Id array_type(Writer *w, const Type *type, const MemoryLayout *layout,
                     const Variable *variable)
{
    /* An array of blocks has the layout of one, and no stride. */
    bool has_stride = layout && layout->type == type;
    Id words[2] = {
        spirv_stored_type(w, type->element, has_stride ? layout->element : layout, variable)};
    bool is_open = variable && variable->type == type && variable->is_runtime_array;
    if (is_open) spirv_require(w, SpvCapabilityRuntimeDescriptorArray);
    if (type->length && !is_open)
        words[1] = type->formula ? spirv_formula(w, type->formula) : spirv_int(w, type->length);

    SpvOp op = words[1] ? SpvOpTypeArray : SpvOpTypeRuntimeArray;
    if (!has_stride) return spirv_intern(w, op, 0, words, 1 + !!words[1]);
    Id id = spirv_declare(w, op, 0, words, 1 + !!words[1]);
    spirv_decorate_with(w, id, WHOLE, SpvDecorationArrayStride, layout->stride);
    return spirv_remember(w, layout, id);
}

static void decorate_member_layout(Writer *w, Id id, int32_t index, const MemoryMember *member)
{
    const MemoryLayout *inner = member->layout;
    if (inner->size == UINT32_MAX) spirv_refuse(w->plan, span_at(w->pos), "a block of 4 GB");
    spirv_decorate_with(w, id, index, SpvDecorationOffset, member->offset);
    while (inner->element)
        inner = inner->element;
    if (inner->type->kind != TYPE_MATRIX) return;
    spirv_decorate(w, id, index,
                   inner->is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor);
    spirv_decorate_with(w, id, index, SpvDecorationMatrixStride, inner->stride);
}

static Id struct_type(Writer *w, const Type *type, const MemoryLayout *layout,
                      const Variable *variable)
{
    const Record *record = type->record;
    spirv_check_limit(w, record->member_count, MOST_MEMBERS, "members in a struct or block");
    spirv_check_limit(w, type->depth, MOST_TYPE_DEPTH, "levels in a type");
    Id *members = ARENA_TAKE_N(w->arena, Id, record->member_count);
    for (uint32_t i = 0; i < record->member_count; i++)
        members[i] = spirv_stored_type(w, record->members[i].type,
                                       layout ? layout->members[i].layout : NULL, NULL);
    Id id = spirv_declare(w, SpvOpTypeStruct, 0, members, record->member_count);
    spirv_name(w, id, WHOLE, record->name);
    for (int32_t i = 0; i < (int32_t)record->member_count; i++) {
        const Member *member = &record->members[i];
        spirv_name(w, id, i, member->name);
        spirv_decorate_precision(w, id, i, member->type, member->qualifiers.precision);
        if (layout) decorate_member_layout(w, id, i, &layout->members[i]);
    }
    if (type->kind == TYPE_BLOCK) spirv_decorate_block(w, id, variable);
    return spirv_remember(w, layout ? (const void *)layout : type, id);
}

/* ---- Any type ---- */

static Id scalar_type(Writer *w, ScalarKind scalar)
{
    uint32_t bits = scalar_is_64_bit(scalar) ? 64 : 32;
    if (scalar == SCALAR_BOOL) return spirv_declare(w, SpvOpTypeBool, 0, NO_WORDS);
    if (bits == 64)
        spirv_require(w, scalar == SCALAR_DOUBLE ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    if (scalar_is_float(scalar)) return spirv_declare(w, SpvOpTypeFloat, 0, &bits, 1);
    return spirv_declare(w, SpvOpTypeInt, 0, WORDS(bits, scalar_is_signed_integer(scalar)));
}

static Id basic_type(Writer *w, const Type *type)
{
    if (type->kind == TYPE_VOID) return spirv_declare(w, SpvOpTypeVoid, 0, NO_WORDS);
    if (type->kind == TYPE_SCALAR) return scalar_type(w, type->scalar);
    return spirv_declare(w, type->kind == TYPE_MATRIX ? SpvOpTypeMatrix : SpvOpTypeVector, 0,
                         WORDS(spirv_type(w, type_part(type, 0)), type_part_count(type)));
}

Id spirv_stored_type(Writer *w, const Type *type, const MemoryLayout *layout,
                     const Variable *variable)
{
    if (layout && type_is_basic(type)) {
        if (type->scalar == SCALAR_BOOL) type = type_with_scalar(type, SCALAR_UINT);
        layout = NULL;
    }
    Id known = spirv_recall(w, layout && layout->type == type ? (const void *)layout : type);
    if (known) return known;
    if (type->kind == TYPE_ARRAY) return array_type(w, type, layout, variable);
    if (type_has_members(type)) return struct_type(w, type, layout, variable);
    if (type_is_opaque(type)) return opaque_type(w, type, variable);
    return spirv_remember(w, type, basic_type(w, type));
}

Id spirv_type(Writer *w, const Type *type)
{
    return spirv_stored_type(w, type, NULL, NULL);
}

Id spirv_pointer_type(Writer *w, SpvStorageClass storage, Id pointee)
{
    return spirv_intern(w, SpvOpTypePointer, 0, WORDS(storage, pointee));
}

/* ---- Constants ---- */

static bool is_all_zero(const Type *type, const Scalar *value)
{
    for (uint32_t i = 0; value && i < type->components; i++)
        if (value[i].bits) return false;
    return true;
}

Id spirv_constant(Writer *w, const Type *type, const Scalar *value)
{
    Id type_id = spirv_type(w, type);
    if (type->kind == TYPE_SCALAR) {
        uint64_t bits = value ? value->bits : 0;
        if (type->scalar == SCALAR_BOOL)
            return spirv_intern(w, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type_id,
                                NO_WORDS);
        return spirv_intern(w, SpvOpConstant, type_id,
                            (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)},
                            1 + scalar_is_64_bit(type->scalar));
    }
    if (is_all_zero(type, value)) return spirv_intern(w, SpvOpConstantNull, type_id, NO_WORDS);

    uint32_t count = type_part_count(type);
    Id *parts = ARENA_TAKE_N(w->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *part = type_part(type, i);
        parts[i] = spirv_constant(w, part, value);
        value += part->components;
    }
    return spirv_intern(w, SpvOpConstantComposite, type_id, parts, count);
}

Id spirv_int(Writer *w, uint32_t number)
{
    return spirv_constant(w, type_scalar(SCALAR_INT), &(Scalar){number});
}

Id spirv_uint(Writer *w, uint32_t number)
{
    return spirv_constant(w, type_scalar(SCALAR_UINT), &(Scalar){number});
}

Id spirv_value(Writer *w, Ref ref)
{
    if (!ref_is_leaf(ref)) return w->ids[ref];
    Id *id = &w->leaf_ids[ref_leaf_index(ref)];
    const Inst *leaf = spirv_inst(w, ref);
    if (!*id && leaf->op == OP_CONSTANT) *id = spirv_constant(w, leaf->type, leaf->value);
    if (!*id) *id = spirv_declare(w, SpvOpUndef, spirv_type(w, leaf->type), NO_WORDS);
    return *id;
}

Id spirv_value_of_size(Writer *w, Ref ref, uint32_t rows)
{
    const Inst *inst = spirv_inst(w, ref);
    if (rows <= 1 || inst->type->kind != TYPE_SCALAR) return spirv_value(w, ref);
    const Type *vector = type_vector(inst->type->scalar, rows);
    if (inst->op == OP_CONSTANT) {
        Scalar each = *inst->value;
        return spirv_constant(w, vector, (Scalar[]){each, each, each, each});
    }
    Id each = spirv_value(w, ref);
    return spirv_op(w, SpvOpCompositeConstruct, vector, (Id[]){each, each, each, each}, rows);
}
