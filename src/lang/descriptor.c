/* descriptor.c - follows GL_KHR_vulkan_glsl, "Mapping to SPIR-V". */
#include "lang/descriptor.h"

ShaleDescriptor descriptor_of(const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    if (!variable_is_descriptor(variable) || type->kind >= TYPE_ATOMIC_COUNTER)
        return SHALE_DESCRIPTOR_NONE;
    if (type->kind == TYPE_BLOCK)
        return variable->qualifiers.storage == STORAGE_BUFFER ? SHALE_DESCRIPTOR_STORAGE_BUFFER
                                                              : SHALE_DESCRIPTOR_UNIFORM_BUFFER;
    if (type->dimension == DIM_BUFFER)
        return type->kind == TYPE_IMAGE ? SHALE_DESCRIPTOR_STORAGE_TEXEL_BUFFER
                                        : SHALE_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    switch (type->kind) {
    case TYPE_IMAGE: return SHALE_DESCRIPTOR_STORAGE_IMAGE;
    case TYPE_TEXTURE: return SHALE_DESCRIPTOR_SAMPLED_IMAGE;
    case TYPE_SAMPLER_STATE: return SHALE_DESCRIPTOR_SAMPLER;
    case TYPE_SUBPASS_INPUT: return SHALE_DESCRIPTOR_INPUT_ATTACHMENT;
    default: return SHALE_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    }
}

const char *descriptor_key(ShaleDescriptor descriptor)
{
    static const char KEYS[DESCRIPTOR_COUNT][24] = {
        [SHALE_DESCRIPTOR_SAMPLER] = "sampler",
        [SHALE_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
        [SHALE_DESCRIPTOR_SAMPLED_IMAGE] = "sampled_image",
        [SHALE_DESCRIPTOR_STORAGE_IMAGE] = "storage_image",
        [SHALE_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [SHALE_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [SHALE_DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
        [SHALE_DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
        [SHALE_DESCRIPTOR_INPUT_ATTACHMENT] = "input_attachment",
    };
    return KEYS[descriptor];
}
