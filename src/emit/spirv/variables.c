/* variables.c - declares variables, with the decorations that their qualifiers stand for. */
#include "emit/spirv/writer.h"

#include "lang/location.h"

enum { MOST_GLOBALS = 65535, MOST_LOCALS = 524287, LOCAL_WORDS = 4 };

/* ---- Built-ins ---- */

/* A zeroed row is that of gl_Position. */
static const struct {
    uint16_t builtin;
    uint16_t capability;
} BUILTINS[BUILTIN_DEPTH_RANGE] = {
    [BUILTIN_POSITION] = {SpvBuiltInPosition, 0},
    [BUILTIN_POINT_SIZE] = {SpvBuiltInPointSize, 0},
    [BUILTIN_CLIP_DISTANCE] = {SpvBuiltInClipDistance, SpvCapabilityClipDistance},
    [BUILTIN_CULL_DISTANCE] = {SpvBuiltInCullDistance, SpvCapabilityCullDistance},
    [BUILTIN_VERTEX_ID] = {SpvBuiltInVertexIndex, 0},
    [BUILTIN_INSTANCE_INDEX] = {SpvBuiltInInstanceIndex, 0},
    [BUILTIN_INSTANCE_ID] = {SpvBuiltInInstanceIndex, 0},
    [BUILTIN_DRAW_ID] = {SpvBuiltInDrawIndex, SpvCapabilityDrawParameters},
    [BUILTIN_BASE_VERTEX] = {SpvBuiltInBaseVertex, SpvCapabilityDrawParameters},
    [BUILTIN_BASE_INSTANCE] = {SpvBuiltInBaseInstance, SpvCapabilityDrawParameters},
    [BUILTIN_VIEW_ID] = {SpvBuiltInViewIndex, SpvCapabilityMultiView},
    [BUILTIN_DEVICE_INDEX] = {SpvBuiltInDeviceIndex, SpvCapabilityDeviceGroup},
    [BUILTIN_PATCH_VERTICES_IN] = {SpvBuiltInPatchVertices, 0},
    [BUILTIN_INVOCATION_ID] = {SpvBuiltInInvocationId, 0},
    [BUILTIN_TESS_COORD] = {SpvBuiltInTessCoord, 0},
    [BUILTIN_TESS_LEVEL_OUTER] = {SpvBuiltInTessLevelOuter, 0},
    [BUILTIN_TESS_LEVEL_INNER] = {SpvBuiltInTessLevelInner, 0},
    [BUILTIN_PRIMITIVE_ID_IN] = {SpvBuiltInPrimitiveId, 0},
    [BUILTIN_PRIMITIVE_ID] = {SpvBuiltInPrimitiveId, 0},
    [BUILTIN_LAYER] = {SpvBuiltInLayer, 0},
    [BUILTIN_VIEWPORT_INDEX] = {SpvBuiltInViewportIndex, SpvCapabilityMultiViewport},
    [BUILTIN_FRAG_COORD] = {SpvBuiltInFragCoord, 0},
    [BUILTIN_FRONT_FACING] = {SpvBuiltInFrontFacing, 0},
    [BUILTIN_POINT_COORD] = {SpvBuiltInPointCoord, 0},
    [BUILTIN_HELPER_INVOCATION] = {SpvBuiltInHelperInvocation, 0},
    [BUILTIN_SAMPLE_ID] = {SpvBuiltInSampleId, SpvCapabilitySampleRateShading},
    [BUILTIN_SAMPLE_POSITION] = {SpvBuiltInSamplePosition, SpvCapabilitySampleRateShading},
    [BUILTIN_SAMPLE_MASK_IN] = {SpvBuiltInSampleMask, 0},
    [BUILTIN_SAMPLE_MASK] = {SpvBuiltInSampleMask, 0},
    [BUILTIN_FRAG_DEPTH] = {SpvBuiltInFragDepth, 0},
    [BUILTIN_FRAG_STENCIL_REF] = {SpvBuiltInFragStencilRefEXT, SpvCapabilityStencilExportEXT},
    [BUILTIN_NUM_WORK_GROUPS] = {SpvBuiltInNumWorkgroups, 0},
    [BUILTIN_WORK_GROUP_ID] = {SpvBuiltInWorkgroupId, 0},
    [BUILTIN_LOCAL_INVOCATION_ID] = {SpvBuiltInLocalInvocationId, 0},
    [BUILTIN_GLOBAL_INVOCATION_ID] = {SpvBuiltInGlobalInvocationId, 0},
    [BUILTIN_LOCAL_INVOCATION_INDEX] = {SpvBuiltInLocalInvocationIndex, 0},
    [BUILTIN_SUBGROUP_SIZE] = {SpvBuiltInSubgroupSize, SpvCapabilityGroupNonUniform},
    [BUILTIN_SUBGROUP_INVOCATION] = {SpvBuiltInSubgroupLocalInvocationId,
                                     SpvCapabilityGroupNonUniform},
    [BUILTIN_SUBGROUP_ID] = {SpvBuiltInSubgroupId, SpvCapabilityGroupNonUniform},
    [BUILTIN_NUM_SUBGROUPS] = {SpvBuiltInNumSubgroups, SpvCapabilityGroupNonUniform},
    [BUILTIN_SUBGROUP_EQ_MASK] = {SpvBuiltInSubgroupEqMask, SpvCapabilityGroupNonUniformBallot},
    [BUILTIN_SUBGROUP_GE_MASK] = {SpvBuiltInSubgroupGeMask, SpvCapabilityGroupNonUniformBallot},
    [BUILTIN_SUBGROUP_GT_MASK] = {SpvBuiltInSubgroupGtMask, SpvCapabilityGroupNonUniformBallot},
    [BUILTIN_SUBGROUP_LE_MASK] = {SpvBuiltInSubgroupLeMask, SpvCapabilityGroupNonUniformBallot},
    [BUILTIN_SUBGROUP_LT_MASK] = {SpvBuiltInSubgroupLtMask, SpvCapabilityGroupNonUniformBallot},
};

/* What a built-in needs only in some stages. */
static SpvCapability stage_capability(BuiltinVariableId id, Stage stage)
{
    bool picks_target = id == BUILTIN_LAYER || id == BUILTIN_VIEWPORT_INDEX;
    if (picks_target && stage < STAGE_GEOMETRY) return SpvCapabilityShaderViewportIndexLayerEXT;
    if (stage == STAGE_FRAGMENT && (id == BUILTIN_LAYER || id == BUILTIN_PRIMITIVE_ID))
        return SpvCapabilityGeometry;
    if (id != BUILTIN_POINT_SIZE || stage == STAGE_VERTEX) return 0;
    return stage == STAGE_GEOMETRY ? SpvCapabilityGeometryPointSize
                                   : SpvCapabilityTessellationPointSize;
}

/* The execution modes that come with a built-in of the fragment stage. */
static void add_builtin_modes(Writer *w, const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    if (variable->builtin == BUILTIN_FRAG_STENCIL_REF)
        spirv_mode(w, WORDS(SpvExecutionModeStencilRefReplacingEXT));
    if (variable->builtin != BUILTIN_FRAG_DEPTH) return;
    spirv_mode(w, WORDS(SpvExecutionModeDepthReplacing));
    int32_t depth = layout_get(layout, LAYOUT_DEPTH, DEPTH_ANY);
    if (depth != DEPTH_ANY)
        spirv_mode(w, WORDS(SpvExecutionModeDepthGreater + (uint32_t)(depth - DEPTH_GREATER)));
}

static void decorate_builtin(Writer *w, Id id, const Variable *variable)
{
    SpvBuiltIn builtin = BUILTINS[variable->builtin].builtin;
    SpvCapability capability = BUILTINS[variable->builtin].capability;
    if (variable->builtin >= BUILTIN_SUBGROUP_ID) spirv_need_subgroups(w, variable->name->text);
    if (variable->builtin >= BUILTIN_SUBGROUP_SIZE && w->plan->version < SPIRV_1_3)
        capability = SpvCapabilitySubgroupBallotKHR;
    if (!w->plan->is_vulkan) {
        if (builtin == SpvBuiltInVertexIndex) builtin = SpvBuiltInVertexId;
        if (builtin == SpvBuiltInInstanceIndex) builtin = SpvBuiltInInstanceId;
        if (builtin == SpvBuiltInViewIndex || builtin == SpvBuiltInDeviceIndex)
            spirv_need_vulkan(w->plan, span_at(w->pos), variable->name->text);
    }
    spirv_decorate_with(w, id, WHOLE, SpvDecorationBuiltIn, builtin);
    spirv_require(w, capability);
    spirv_require(w, stage_capability(variable->builtin, w->stage));
    add_builtin_modes(w, variable);
    /* A `demote` changes it. */
    if (builtin == SpvBuiltInHelperInvocation && w->plan->version >= SPIRV_1_6)
        spirv_decorate(w, id, WHOLE, SpvDecorationVolatile);
}

/* ---- Qualifiers ---- */

static void decorate_flags(Writer *w, Id id, int32_t member, unsigned flags)
{
    static const struct {
        uint16_t flag;
        uint16_t decoration;
    } DECORATIONS[] = {
        {QUALIFIER_CENTROID, SpvDecorationCentroid},
        {QUALIFIER_SAMPLE, SpvDecorationSample},
        {QUALIFIER_PATCH, SpvDecorationPatch},
        {QUALIFIER_INVARIANT, SpvDecorationInvariant},
        {QUALIFIER_COHERENT | QUALIFIER_VOLATILE, SpvDecorationCoherent},
        {QUALIFIER_VOLATILE, SpvDecorationVolatile},
        {QUALIFIER_RESTRICT, SpvDecorationRestrict},
        {QUALIFIER_READONLY, SpvDecorationNonWritable},
        {QUALIFIER_WRITEONLY, SpvDecorationNonReadable},
    };
    for (size_t i = 0; flags && i < COUNT_OF(DECORATIONS); i++)
        if (flags & DECORATIONS[i].flag) spirv_decorate(w, id, member, DECORATIONS[i].decoration);
    if (flags & QUALIFIER_SAMPLE) spirv_require(w, SpvCapabilitySampleRateShading);
}

static void decorate_key(Writer *w, Id id, int32_t member, const Layout *layout, LayoutKey key,
                         SpvDecoration decoration)
{
    if (layout_has(layout, key))
        spirv_decorate_with(w, id, member, decoration, (uint32_t)layout->value[key]);
}

static bool is_varying(const Writer *w, Storage storage)
{
    return w->stage != STAGE_COMPUTE && !storage_is_outermost(storage, w->stage);
}

/* What an input or output, or a member of one, says besides its location. */
static void decorate_port(Writer *w, Id id, int32_t member, Storage storage,
                          const Qualifiers *qualifiers)
{
    unsigned flags = qualifiers->flags;
    if (storage == STORAGE_INPUT) flags &= ~(unsigned)QUALIFIER_INVARIANT;
    if (!is_varying(w, storage)) flags &= QUALIFIER_INVARIANT;
    decorate_flags(w, id, member, flags);
    if (is_varying(w, storage) && qualifiers->interpolation >= INTERPOLATION_FLAT)
        spirv_decorate(w, id, member,
                       qualifiers->interpolation == INTERPOLATION_FLAT
                           ? SpvDecorationFlat
                           : SpvDecorationNoPerspective);
    decorate_key(w, id, member, qualifiers->layout, LAYOUT_COMPONENT, SpvDecorationComponent);
    if (storage == STORAGE_OUTPUT && layout_get(qualifiers->layout, LAYOUT_STREAM, 0)) {
        spirv_require(w, SpvCapabilityGeometryStreams);
        decorate_key(w, id, member, qualifiers->layout, LAYOUT_STREAM, SpvDecorationStream);
    }
}

/* Then all its members must have one, and the variable none. */
static bool has_member_locations(const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    for (uint32_t i = 0; type->kind == TYPE_BLOCK && i < type->record->member_count; i++)
        if (layout_has(type->record->members[i].qualifiers.layout, LAYOUT_LOCATION)) return true;
    return false;
}

static void decorate_port_members(Writer *w, Id id, const Variable *variable)
{
    const Record *block = type_innermost(variable->type)->record;
    bool gives_locations = has_member_locations(variable);
    int32_t location = layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, 0);
    for (int32_t i = 0; i < (int32_t)block->member_count; i++) {
        const Member *member = &block->members[i];
        decorate_port(w, id, i, variable->qualifiers.storage, &member->qualifiers);
        const Capture *capture = pointer_map_get(&w->plan->captures, member);
        if (capture) spirv_decorate_with(w, id, i, SpvDecorationOffset, capture->offset);
        if (!gives_locations) continue;
        location = member_location(member, location);
        spirv_decorate_with(w, id, i, SpvDecorationLocation, (uint32_t)location);
        location += (int32_t)location_count(member->type, LOCATION_VARYING);
    }
}

void spirv_decorate_block(Writer *w, Id type, const Variable *variable)
{
    const Record *block = type_innermost(variable->type)->record;
    Storage storage = variable->qualifiers.storage;
    bool is_old_buffer = storage == STORAGE_BUFFER && w->plan->version < SPIRV_1_3;
    spirv_decorate(w, type, WHOLE, is_old_buffer ? SpvDecorationBufferBlock : SpvDecorationBlock);
    if (storage_is_in_or_out(storage)) decorate_port_members(w, type, variable);
    for (int32_t i = 0; storage == STORAGE_BUFFER && i < (int32_t)block->member_count; i++)
        decorate_flags(w, type, i, variable->qualifiers.flags | block->members[i].qualifiers.flags);
}

static void decorate_capture(Writer *w, Id id, const Capture *capture)
{
    spirv_decorate_with(w, id, WHOLE, SpvDecorationXfbBuffer, capture->buffer);
    spirv_decorate_with(w, id, WHOLE, SpvDecorationXfbStride,
                        w->plan->program->feedback_strides.items[capture->buffer]);
    if (!capture->member) spirv_decorate_with(w, id, WHOLE, SpvDecorationOffset, capture->offset);
    w->has_captures = true;
}

static void decorate_whole_port(Writer *w, Id id, const Variable *variable)
{
    Qualifiers qualifiers = variable->qualifiers;
    if (w->module->interface->all_outputs_invariant) qualifiers.flags |= QUALIFIER_INVARIANT;
    if (variable_is_patch(variable)) qualifiers.flags |= QUALIFIER_PATCH;
    decorate_port(w, id, WHOLE, qualifiers.storage, &qualifiers);
    if (variable->builtin)
        decorate_builtin(w, id, variable);
    else if (!has_member_locations(variable))
        decorate_key(w, id, WHOLE, qualifiers.layout, LAYOUT_LOCATION, SpvDecorationLocation);
    decorate_key(w, id, WHOLE, qualifiers.layout, LAYOUT_INDEX, SpvDecorationIndex);
    const Capture *capture = pointer_map_get(&w->plan->captures, variable);
    if (capture) decorate_capture(w, id, capture);
}

static void refuse_vulkan_resource(const Writer *w, const Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    const char *what = variable_is_push_constant(variable) ? "a block of push constants"
                       : kind == TYPE_SUBPASS_INPUT        ? "a subpass input"
                       : kind == TYPE_TEXTURE              ? "a separate texture"
                       : kind == TYPE_SAMPLER_STATE        ? "a separate sampler"
                       : variable->is_runtime_array        ? "an array with no size"
                       : layout_get(variable->qualifiers.layout, LAYOUT_SET, 0) ? "a second set"
                                                                                : NULL;
    int32_t packing = layout_get(variable->qualifiers.layout, LAYOUT_PACKING, PACKING_SHARED);
    bool is_buffer = variable->qualifiers.storage == STORAGE_BUFFER;
    if (!what && (packing == PACKING_SCALAR || (packing == PACKING_STD430 && !is_buffer)))
        what = "this layout of a block";
    if (what) spirv_need_vulkan(w->plan, variable->span, what);
}

static void decorate_uniform(Writer *w, Id id, const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    TypeKind kind = type_innermost(variable->type)->kind;
    if (!w->plan->is_vulkan) refuse_vulkan_resource(w, variable);
    if (w->plan->is_vulkan && layout_has(layout, LAYOUT_BINDING))
        spirv_decorate_with(w, id, WHOLE, SpvDecorationDescriptorSet,
                            (uint32_t)layout_get(layout, LAYOUT_SET, 0));
    decorate_key(w, id, WHOLE, layout, LAYOUT_BINDING, SpvDecorationBinding);
    decorate_key(w, id, WHOLE, layout, LAYOUT_LOCATION, SpvDecorationLocation);
    decorate_key(w, id, WHOLE, layout, LAYOUT_INPUT_ATTACHMENT, SpvDecorationInputAttachmentIndex);
    if (kind == TYPE_IMAGE) decorate_flags(w, id, WHOLE, variable->qualifiers.flags);
    if (kind != TYPE_ATOMIC_COUNTER) return;
    spirv_require(w, SpvCapabilityAtomicStorage);
    spirv_decorate_with(w, id, WHOLE, SpvDecorationOffset,
                        (uint32_t)layout_get(layout, LAYOUT_OFFSET, 0));
}

/* ---- Declarations ---- */

SpvStorageClass spirv_storage_class(const Writer *w, const Variable *variable)
{
    switch (variable->qualifiers.storage) {
    case STORAGE_GLOBAL: return SpvStorageClassPrivate;
    case STORAGE_INPUT: return SpvStorageClassInput;
    case STORAGE_OUTPUT: return SpvStorageClassOutput;
    case STORAGE_SHARED: return SpvStorageClassWorkgroup;
    case STORAGE_BUFFER:
        return w->plan->version < SPIRV_1_3 ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
    case STORAGE_UNIFORM: break;
    default: return SpvStorageClassFunction;
    }
    if (descriptor_of(variable) == SHALE_DESCRIPTOR_UNIFORM_BUFFER) return SpvStorageClassUniform;
    switch (spirv_kind_of(variable)) {
    case SHALE_SPIRV_PUSH_CONSTANTS: return SpvStorageClassPushConstant;
    case SHALE_SPIRV_ATOMIC_COUNTER: return SpvStorageClassAtomicCounter;
    default: return SpvStorageClassUniformConstant;
    }
}

const MemoryLayout *spirv_block_layout(Writer *w, const Variable *variable)
{
    if (!storage_is_resource(variable->qualifiers.storage) ||
        type_innermost(variable->type)->kind != TYPE_BLOCK)
        return NULL;
    const MemoryLayout *layout = pointer_map_get(&w->block_layouts, variable);
    if (layout) return layout;
    layout = memory_layout_of_block(&w->layouts, variable->type, variable->qualifiers.layout);
    pointer_map_put(w->arena, &w->block_layouts, variable, (void *)layout);
    return layout;
}

Id spirv_declare_global(Writer *w, SpvStorageClass storage, Id type, Id initializer)
{
    spirv_check_limit(w, ++w->global_count, MOST_GLOBALS, "global variables");
    Id id = spirv_declare(w, SpvOpVariable, spirv_pointer_type(w, storage, type),
                          (uint32_t[]){storage, initializer}, 1 + !!initializer);
    bool is_port = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    if (is_port || w->plan->version >= SPIRV_1_4) ARRAY_PUSH(w->arena, &w->interface, id);
    return id;
}

Id spirv_global(Writer *w, const Variable *variable)
{
    Id id = spirv_recall(w, variable);
    if (id) return id;
    Storage storage = variable->qualifiers.storage;
    Id type = spirv_stored_type(w, variable->type, spirv_block_layout(w, variable), variable);
    Id initializer = variable->value ? spirv_constant(w, variable->type, variable->value) : 0;
    id = spirv_declare_global(w, spirv_storage_class(w, variable), type, initializer);
    spirv_name(w, id, WHOLE, variable->name);
    spirv_decorate_precision(w, id, WHOLE, variable->type, variable->qualifiers.precision);
    if (storage_is_in_or_out(storage)) decorate_whole_port(w, id, variable);
    if (storage_is_resource(variable->qualifiers.storage)) decorate_uniform(w, id, variable);
    return spirv_remember(w, variable, id);
}

Id spirv_local(Writer *w, const Type *type)
{
    spirv_check_limit(w, w->sections[SECTION_LOCALS].count / LOCAL_WORDS + 1, MOST_LOCALS,
                      "variables in a function");
    Id pointer = spirv_pointer_type(w, SpvStorageClassFunction, spirv_type(w, type));
    Id id = spirv_new_id(w);
    spirv_put(w, SECTION_LOCALS, SpvOpVariable, WORDS(pointer, id, SpvStorageClassFunction));
    return id;
}
