/* reflection.c - takes the interface variables of a linked program apart into resources, by the
 * naming rules of OpenGL 4.6 section 7.3.1.1.
 *
 * Each stage is walked on its own, and a uniform that a later stage declares again finds its entry
 * by name.  What is used is read from the IR, so it follows the optimizer. */
#include "api/reflection.h"

#include "lang/descriptor.h"
#include "lang/location.h"
#include "lang/memory_layout.h"

/* An array of structs has an entry for each member of each element, so few lines can make many. */
enum { MOST_RESOURCES = 1 << 18 };

typedef struct Reflector {
    ShaleProgram *program;
    Reflection *reflection;
    Arena scratch;
    MemoryLayouts layouts;
    uint32_t resource_count;
    PointerMap captures; /* by Variable or Member */

    Stage stage;
    bool is_vulkan;
    PointerMap used; /* the stage's variables, and members of blocks, that its code refers to */

    const Variable *variable;
    bool is_new_block; /* no earlier stage has listed it */
    Text name;
    /* What all the leaves of the declaration share.  Its location, binding and offsets are those of
     * the next leaf. */
    ShaleResource next;
} Reflector;

_Static_assert((int)SHALE_PRECISION_HIGH == (int)PRECISION_HIGH,
               "precisions are converted by a cast");

_Static_assert((int)SHALE_RUNTIME_DESCRIPTORS == (int)RUNTIME_ARRAY_LENGTH,
               "the linker sizes them");

static void find_uses(Reflector *r, const Module *module)
{
    ARRAY_FOR(i, &module->interface->formulas) {
        const Variable *constant = module->interface->formulas.items[i]->variable;
        if (constant) pointer_map_put(&r->scratch, &r->used, constant, r);
    }
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                const Inst *operand = ir_inst(module, func, inst->arg[i]);
                if (operand->op == OP_VARIABLE)
                    pointer_map_put(&r->scratch, &r->used, operand->variable, r);
                if (inst->op == OP_MEMBER && operand->type->kind == TYPE_BLOCK)
                    pointer_map_put(&r->scratch, &r->used,
                                    &operand->type->record->members[inst->index], r);
            }
        }
    }
}

static uint32_t flag_if(bool condition, ShaleResourceFlag flag)
{
    return condition ? flag : 0;
}

static ShaleResourceList list_for(const Reflector *r, const Type *leaf)
{
    const Program *linked = &r->program->linked;
    Storage storage = r->variable->qualifiers.storage;
    if (storage == STORAGE_INPUT) return SHALE_RESOURCES_INPUTS;
    if (storage == STORAGE_OUTPUT)
        return program_stage_from(linked, r->stage + 1) ? SHALE_RESOURCES_VARYINGS
                                                        : SHALE_RESOURCES_OUTPUTS;
    if (leaf->kind == TYPE_BLOCK) return SHALE_RESOURCES_BLOCKS;
    if (r->next.block >= 0) return SHALE_RESOURCES_BLOCK_MEMBERS;
    if (r->next.constant_id >= 0) return SHALE_RESOURCES_SPECIALIZATION_CONSTANTS;
    switch (leaf->kind) {
    case TYPE_SAMPLER:
    case TYPE_TEXTURE:
    case TYPE_SUBPASS_INPUT: return SHALE_RESOURCES_SAMPLERS;
    case TYPE_SAMPLER_STATE: return SHALE_RESOURCES_SAMPLER_STATES;
    case TYPE_IMAGE: return SHALE_RESOURCES_IMAGES;
    case TYPE_ATOMIC_COUNTER: return SHALE_RESOURCES_ATOMIC_COUNTERS;
    case TYPE_SUBROUTINE: return SHALE_RESOURCES_SUBROUTINE_UNIFORMS;
    default: return SHALE_RESOURCES_UNIFORMS;
    }
}

/* Lists the resource under the present name, or joins it to an earlier stage's. */
static ShaleResource *add_resource(Reflector *r, ShaleResourceList kind,
                                   const ShaleResource *resource)
{
    Context *context = &r->program->context;
    ResourceList *list = &r->reflection->lists[kind];
    PointerMap *by_name = &list->by_name[(resource->flags & SHALE_RESOURCE_STORAGE) != 0];
    const Name *name = name_intern(&context->names, r->name.bytes, r->name.length);
    ShaleResource *earlier = pointer_map_get(by_name, name);
    /* In Vulkan GLSL, blocks of two stages that have no instance names may have members alike. */
    if (earlier && earlier->block != resource->block && r->is_new_block) earlier = NULL;
    if (earlier && kind != SHALE_RESOURCES_VARYINGS &&
        kind != SHALE_RESOURCES_SUBROUTINE_UNIFORMS) {
        earlier->flags |= resource->flags;
        earlier->stages |= resource->stages;
        earlier->precision = MAX(earlier->precision, resource->precision);
        return earlier;
    }
    if (++r->resource_count > MOST_RESOURCES)
        diag_fatal(&context->diag, r->variable->span,
                   "the program has more than %d resources to reflect", MOST_RESOURCES);
    ShaleResource *added = arena_copy(&context->arena, resource, sizeof *resource);
    added->name = name->text;
    ARRAY_PUSH(&context->arena, &list->resources, added);
    if (!pointer_map_get(by_name, name)) pointer_map_put(&context->arena, by_name, name, added);
    return added;
}

static void describe_type(ShaleResource *resource, const Type *type)
{
    static const ShaleBaseType BASE_TYPES[SCALAR_NONE + 1] = {
        [SCALAR_BOOL] = SHALE_TYPE_BOOL,     [SCALAR_INT] = SHALE_TYPE_INT,
        [SCALAR_UINT] = SHALE_TYPE_UINT,     [SCALAR_INT64] = SHALE_TYPE_INT64,
        [SCALAR_UINT64] = SHALE_TYPE_UINT64, [SCALAR_FLOAT] = SHALE_TYPE_FLOAT,
        [SCALAR_DOUBLE] = SHALE_TYPE_DOUBLE};
    static const ShaleSamplerDimension DIMENSIONS[] = {
        [DIM_1D] = SHALE_DIMENSION_1D,
        [DIM_2D] = SHALE_DIMENSION_2D,
        [DIM_3D] = SHALE_DIMENSION_3D,
        [DIM_CUBE] = SHALE_DIMENSION_CUBE,
        [DIM_RECT] = SHALE_DIMENSION_RECTANGLE,
        [DIM_BUFFER] = SHALE_DIMENSION_BUFFER,
        [DIM_2D_MULTISAMPLE] = SHALE_DIMENSION_2D_MULTISAMPLE,
        [DIM_EXTERNAL] = SHALE_DIMENSION_EXTERNAL,
        [DIM_EXTERNAL_YUV] = SHALE_DIMENSION_EXTERNAL};
    if (type->kind == TYPE_ARRAY) {
        resource->flags |=
            SHALE_RESOURCE_ARRAY | flag_if(type->formula, SHALE_RESOURCE_SPECIALIZED_SIZE);
        resource->array_size = type->length;
        type = type->element;
    }
    resource->type_name = type->kind == TYPE_SUBROUTINE ? type->record->name->text : type->keyword;
    resource->base_type = BASE_TYPES[type->scalar];
    resource->rows = type->rows;
    resource->columns = type->columns;
    if (type->kind < TYPE_SAMPLER || type->kind > TYPE_SUBPASS_INPUT) return;
    if (type->kind != TYPE_SAMPLER_STATE) resource->dimension = DIMENSIONS[type->dimension];
    resource->flags |= flag_if(type->is_shadow, SHALE_RESOURCE_SHADOW) |
                       flag_if(type->is_layered, SHALE_RESOURCE_LAYERED);
}

static void describe_memory(ShaleResource *resource, const MemoryLayout *layout, uint32_t offset)
{
    resource->offset = (int32_t)offset;
    if (layout->element) {
        resource->array_stride = layout->stride;
        layout = layout->element;
    }
    resource->matrix_stride = layout->stride;
    resource->flags |= flag_if(layout->is_row_major, SHALE_RESOURCE_ROW_MAJOR);
}

static void move_on(int32_t *position, uint64_t amount)
{
    if (*position >= 0) *position = (int32_t)MIN((uint64_t)*position + amount, INT32_MAX);
}

static LocationKind location_kind(const Reflector *r)
{
    Storage storage = r->variable->qualifiers.storage;
    if (storage == STORAGE_UNIFORM) return LOCATION_UNIFORM;
    return storage == STORAGE_INPUT && r->stage == STAGE_VERTEX && !r->is_vulkan
               ? LOCATION_ATTRIBUTE
               : LOCATION_VARYING;
}

/* A type that is neither a struct nor an array of aggregates.  `layout` is NULL outside buffers. */
static void add_leaf(Reflector *r, const Type *type, const MemoryLayout *layout, uint32_t offset)
{
    enum { COUNTER_BYTES = 4 };
    ShaleResource *next = &r->next;
    if (type->traits & HOLDS_64_BITS) move_on(&next->feedback_offset, next->feedback_offset & 4);
    ShaleResource resource = *next;
    describe_type(&resource, type);
    if (layout) describe_memory(&resource, layout, offset);
    if (r->variable->is_runtime_array && !layout) resource.array_size = 0;

    ShaleResourceList list = list_for(r, type_innermost(type));
    if (list == SHALE_RESOURCES_ATOMIC_COUNTERS) {
        resource.array_stride = resource.array_size ? COUNTER_BYTES : 0;
        move_on(&next->offset, (uint64_t)COUNTER_BYTES * type->components);
    } else if (next->descriptor) {
        move_on(&next->input_attachment, type->components);
    } else if (type->traits & HOLDS_OPAQUE) {
        move_on(&next->binding, type->components);
    }
    move_on(&next->location, location_count(type, location_kind(r)));
    move_on(&next->feedback_offset, feedback_size(type));
    add_resource(r, list, &resource);
}

static void add_parts(Reflector *r, const Type *type, const MemoryLayout *layout, uint32_t offset)
{
    size_t length = r->name.length;
    if (type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->record->member_count; i++) {
            const Member *member = &type->record->members[i];
            text_format(&r->name, ".%s", member->name->text);
            r->next.precision = (ShalePrecision)member->qualifiers.precision;
            add_parts(r, member->type, layout ? layout->members[i].layout : NULL,
                      layout ? offset + layout->members[i].offset : 0);
            r->name.length = length;
        }
    } else if (type->kind == TYPE_ARRAY && type->element->depth) {
        for (uint32_t i = 0; i < type->length; i++) {
            text_format(&r->name, "[%u]", i);
            add_parts(r, type->element, layout ? layout->element : NULL,
                      layout ? offset + i * layout->stride : 0);
            r->name.length = length;
        }
    } else {
        add_leaf(r, type, layout, offset);
    }
}

/* Fills in what a variable or a member of a block says of all its leaves. */
static void enter_declaration(Reflector *r, const void *declaration, const Qualifiers *qualifiers)
{
    ShaleResource *next = &r->next;
    const Layout *layout = qualifiers->layout;
    next->precision = (ShalePrecision)qualifiers->precision;
    next->flags &= ~(uint32_t)SHALE_RESOURCE_USED;
    next->flags |= flag_if(pointer_map_get(&r->used, declaration), SHALE_RESOURCE_USED) |
                   flag_if(layout_has(layout, LAYOUT_LOCATION), SHALE_RESOURCE_EXPLICIT_LOCATION);
    next->location = layout_get(layout, LAYOUT_LOCATION, next->location);
    if (location_kind(r) != LOCATION_UNIFORM && next->location >= 0)
        next->component =
            layout_get(layout, LAYOUT_COMPONENT, MAX(r->variable->placement.component, 0));
    if (layout_has(layout, LAYOUT_IMAGE_FORMAT))
        next->image_format = layout_word(LAYOUT_IMAGE_FORMAT, layout->value[LAYOUT_IMAGE_FORMAT]);

    const Capture *capture = pointer_map_get(&r->captures, declaration);
    next->feedback_buffer = capture ? (int32_t)capture->buffer : -1;
    next->feedback_offset = capture ? (int32_t)capture->offset : -1;
    next->feedback_stride =
        capture ? r->program->linked.feedback_strides.items[capture->buffer] : 0;
}

static void enter_member(Reflector *r, const Record *block, uint32_t index)
{
    const Member *member = &block->members[index];
    r->name.length = 0;
    if ((r->variable->name && !r->variable->builtin) || r->variable->host_name)
        text_format(&r->name, "%s.", variable_host_name(r->variable)->text);
    text_add(&r->name, member->name->text);
    enter_declaration(r, member, &member->qualifiers);
}

/* An array of blocks is listed for its first element. */
static void add_varying_block(Reflector *r, const Record *block)
{
    for (uint32_t i = 0; i < block->member_count; i++) {
        enter_member(r, block, i);
        add_parts(r, block->members[i].type, NULL, 0);
    }
}

static void add_buffer_member(Reflector *r, const MemoryMember *member)
{
    const MemoryLayout *layout = member->layout;
    r->next.top_level_array_size = r->next.top_level_array_stride = 0;
    if ((r->next.flags & SHALE_RESOURCE_STORAGE) && layout->element &&
        layout->element->type->depth) {
        r->next.top_level_array_size = layout->type->length;
        r->next.top_level_array_stride = layout->stride;
        text_add(&r->name, "[0]");
        layout = layout->element;
    }
    add_parts(r, layout->type, layout, member->offset);
}

static void add_buffer_block(Reflector *r, const Record *block)
{
    const Variable *variable = r->variable;
    const MemoryLayout *layout =
        memory_layout_of_block(&r->layouts, variable->type, variable->qualifiers.layout);
    const ResourceList *lists = r->reflection->lists;
    ShaleResource resource = r->next;
    resource.byte_size = layout->size;
    resource.first_member = lists[SHALE_RESOURCES_BLOCK_MEMBERS].resources.count;
    if (variable->type->kind == TYPE_ARRAY) {
        resource.flags |= SHALE_RESOURCE_ARRAY |
                          flag_if(variable->type->formula, SHALE_RESOURCE_SPECIALIZED_SIZE);
        resource.array_size = variable->is_runtime_array ? 0 : type_instance_count(variable->type);
    }
    text_add(&r->name, variable_host_name(variable)->text);
    ShaleResource *entry = add_resource(r, SHALE_RESOURCES_BLOCKS, &resource);

    r->is_new_block = !entry->member_count;
    /* If an earlier stage has listed the block, its members keep the index that they have. */
    r->next.block = (int32_t)lists[SHALE_RESOURCES_BLOCKS].resources.count - 1;
    r->next.binding = r->next.set = -1;
    r->next.descriptor = SHALE_DESCRIPTOR_NONE;
    for (uint32_t i = 0; i < block->member_count; i++) {
        enter_member(r, block, i);
        add_buffer_member(r, &layout->members[i]);
    }
    entry->member_count +=
        lists[SHALE_RESOURCES_BLOCK_MEMBERS].resources.count - resource.first_member;
}

static void describe_for_vulkan(ShaleResource *resource, const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    resource->flags |= flag_if(variable_is_push_constant(variable), SHALE_RESOURCE_PUSH_CONSTANT);
    resource->input_attachment = layout_get(layout, LAYOUT_INPUT_ATTACHMENT, -1);
    resource->constant_id = layout_get(layout, LAYOUT_CONSTANT_ID, -1);
    if (resource->constant_id >= 0) resource->default_bits = variable->value->bits;
    if (!variable_is_descriptor(variable)) return;
    resource->descriptor = descriptor_of(variable);
    resource->set = layout_get(layout, LAYOUT_SET, 0);
}

static void add_variable(Reflector *r, const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    Storage storage = variable->qualifiers.storage;
    const Type *inner = type_innermost(variable->type);
    bool is_color = r->stage == STAGE_FRAGMENT && storage == STORAGE_OUTPUT && !variable->builtin;
    r->variable = variable;
    r->name.length = 0;
    r->next = (ShaleResource){
        .size = sizeof r->next,
        .type_name = "",
        .image_format = "",
        .flags =
            flag_if(variable->builtin, SHALE_RESOURCE_BUILT_IN) |
            flag_if(storage == STORAGE_BUFFER, SHALE_RESOURCE_STORAGE) |
            flag_if(variable_is_patch(variable), SHALE_RESOURCE_PATCH) |
            flag_if(variable->qualifiers.interpolation == INTERPOLATION_FLAT, SHALE_RESOURCE_FLAT) |
            flag_if(variable->qualifiers.interpolation == INTERPOLATION_NOPERSPECTIVE,
                    SHALE_RESOURCE_NOPERSPECTIVE),
        .stages = STAGE_BIT(r->stage),
        .location = variable->placement.location,
        .component = -1,
        .index = is_color ? layout_get(layout, LAYOUT_INDEX, 0) : -1,
        .binding = layout_get(layout, LAYOUT_BINDING, variable->placement.binding),
        .offset = inner->kind == TYPE_ATOMIC_COUNTER ? layout_get(layout, LAYOUT_OFFSET, 0) : -1,
        .block = -1,
        .set = -1,
        .input_attachment = -1,
        .constant_id = -1,
    };
    if (r->is_vulkan) describe_for_vulkan(&r->next, variable);
    enter_declaration(r, variable, &variable->qualifiers);
    if (inner->kind != TYPE_BLOCK) {
        text_add(&r->name, variable_host_name(variable)->text);
        add_parts(r, variable_vertex_type(variable, r->stage), NULL, 0);
    } else if (storage_is_in_or_out(storage)) {
        add_varying_block(r, inner->record);
    } else {
        add_buffer_block(r, inner->record);
    }
}

static void add_stage(Reflector *r, const Unit *unit)
{
    bool is_first = unit == program_stage_from(&r->program->linked, STAGE_VERTEX);
    r->stage = unit_stage(unit);
    r->is_vulkan = unit->interface.dialect.vulkan;
    r->used = (PointerMap){0};
    find_uses(r, program_module(r->program, r->stage));
    for (size_t axis = 0; axis < COUNT_OF(unit->interface.work_group_size); axis++)
        if (unit->interface.work_group_size[axis])
            pointer_map_put(&r->scratch, &r->used, unit->interface.work_group_size[axis], r);
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        Storage storage = variable->qualifiers.storage;
        if (storage == STORAGE_INPUT ? is_first
                                     : storage_is_interface(storage) && storage != STORAGE_SHARED)
            add_variable(r, variable);
    }
}

void reflection_update(ShaleProgram *program)
{
    if (program->reflection && program->reflection->phase == program->phase) return;
    Reflector r = {.program = program, .scratch = arena_open(&program->heap)};
    r.reflection = ARENA_NEW(&program->context.arena, Reflection);
    r.reflection->phase = program->phase;
    r.layouts.arena = &r.scratch;
    r.name = text_open(&r.scratch);

    /* Backwards, so that the first element of an array of blocks has the last word. */
    for (uint32_t i = program->linked.captures.count; i--;) {
        Capture *capture = &program->linked.captures.items[i];
        const void *declaration =
            capture->member ? (const void *)capture->member : capture->variable;
        pointer_map_put(&r.scratch, &r.captures, declaration, capture);
    }
    FOR_EACH_STAGE(unit, &program->linked) {
        add_stage(&r, unit);
    }
    arena_close(&r.scratch);
    program->reflection = r.reflection;
}

static const char *primitive_name(const Layout *layout)
{
    return layout_has(layout, LAYOUT_PRIMITIVE)
               ? layout_word(LAYOUT_PRIMITIVE, layout->value[LAYOUT_PRIMITIVE])
               : "";
}

ShaleStageInfo reflection_stage_info(const Unit *unit)
{
    const Layout *in = &unit->interface.input_layout;
    const Layout *out = &unit->interface.output_layout;
    Stage stage = unit_stage(unit);
    ShaleStageInfo info = {
        .size = sizeof info,
        .version = unit->interface.dialect.version,
        .is_es = unit->interface.dialect.es,
        .output_vertices =
            (uint32_t)layout_get(out, LAYOUT_VERTICES, layout_get(out, LAYOUT_MAX_VERTICES, 0)),
        .invocations = (uint32_t)layout_get(in, LAYOUT_INVOCATIONS, stage == STAGE_GEOMETRY),
        .input_primitive = primitive_name(in),
        .output_primitive = primitive_name(out),
        .is_vulkan = unit->interface.dialect.vulkan,
    };
    for (unsigned axis = 0; stage == STAGE_COMPUTE && axis < 3; axis++)
        info.local_size[axis] = (uint32_t)layout_get(in, LAYOUT_LOCAL_SIZE_X + axis, 1);
    return info;
}
