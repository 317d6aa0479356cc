/* interface.c - gives each global a home, a name and a number.
 *
 * As in glsl-optimizer, numbers run from 0 over what is used, in order of declaration.  Only the
 * outputs of a vertex shader are kept when unused: a fragment shader may ask for them by name. */
#include "emit/metal/interface.h"

#include "lang/location.h"

enum { MOST_PORTS = 1024, MOST_CONSTANT_INDICES = 64 };
#define ALL_ELEMENTS UINT64_MAX

/* A built-in variable that has an attribute in Metal. */
typedef struct System {
    BuiltinVariableId id : 8;
    Home home : 8;
    Element element : 8;
    char attribute[31];
} System;

static const System SYSTEM[] = {
    {BUILTIN_POSITION, HOME_PORT, ELEMENT_FLOAT, "position"},
    {BUILTIN_POINT_SIZE, HOME_PORT, ELEMENT_FLOAT, "point_size"},
    {BUILTIN_CLIP_DISTANCE, HOME_PORT, ELEMENT_FLOAT, "clip_distance"},
    {BUILTIN_LAYER, HOME_PORT, ELEMENT_UINT, "render_target_array_index"},
    {BUILTIN_VIEWPORT_INDEX, HOME_PORT, ELEMENT_UINT, "viewport_array_index"},
    {BUILTIN_FRAG_COORD, HOME_PORT, ELEMENT_FLOAT, "position"},
    {BUILTIN_FRONT_FACING, HOME_PORT, ELEMENT_BOOL, "front_facing"},
    {BUILTIN_POINT_COORD, HOME_PORT, ELEMENT_FLOAT, "point_coord"},
    {BUILTIN_FRAG_DEPTH, HOME_PORT, ELEMENT_FLOAT, "depth"},
    {BUILTIN_FRAG_STENCIL_REF, HOME_PORT, ELEMENT_UINT, "stencil"},
    {BUILTIN_SAMPLE_MASK, HOME_PORTS, ELEMENT_UINT, "sample_mask"},
    {BUILTIN_SAMPLE_MASK_IN, HOME_PORTS, ELEMENT_UINT, "sample_mask"},
    {BUILTIN_VERTEX_ID, HOME_ARGUMENT, ELEMENT_UINT, "vertex_id"},
    {BUILTIN_INSTANCE_ID, HOME_ARGUMENT, ELEMENT_UINT, "instance_id"},
    {BUILTIN_INSTANCE_INDEX, HOME_ARGUMENT, ELEMENT_UINT, "instance_id"},
    {BUILTIN_BASE_VERTEX, HOME_ARGUMENT, ELEMENT_UINT, "base_vertex"},
    {BUILTIN_BASE_INSTANCE, HOME_ARGUMENT, ELEMENT_UINT, "base_instance"},
    {BUILTIN_PRIMITIVE_ID, HOME_ARGUMENT, ELEMENT_UINT, "primitive_id"},
    {BUILTIN_SAMPLE_ID, HOME_ARGUMENT, ELEMENT_UINT, "sample_id"},
    {BUILTIN_NUM_WORK_GROUPS, HOME_ARGUMENT, ELEMENT_UINT, "threadgroups_per_grid"},
    {BUILTIN_WORK_GROUP_ID, HOME_ARGUMENT, ELEMENT_UINT, "threadgroup_position_in_grid"},
    {BUILTIN_LOCAL_INVOCATION_ID, HOME_ARGUMENT, ELEMENT_UINT, "thread_position_in_threadgroup"},
    {BUILTIN_GLOBAL_INVOCATION_ID, HOME_ARGUMENT, ELEMENT_UINT, "thread_position_in_grid"},
    {BUILTIN_LOCAL_INVOCATION_INDEX, HOME_ARGUMENT, ELEMENT_UINT, "thread_index_in_threadgroup"},
    {.id = BUILTIN_NONE},
};

/* The last row, which has no element, if the variable has none of its own. */
static const System *system_of(const Variable *variable)
{
    const System *system = SYSTEM;
    while (system->id && system->id != variable->builtin)
        system++;
    return system;
}

typedef struct Planner {
    MetalInterface *interface;
    Arena *arena;
    const Module *module;
    Namer *namer;
    Stage stage;
    MemoryLayouts layouts;
    uint64_t *used_elements; /* by leaf: a bit for each constant index, or ALL_ELEMENTS */

    bool keeps_locations; /* as Vulkan does, where they and not names pair inputs with outputs */
    uint32_t next_location;
    int32_t next_attribute;
    int32_t next_color;
    int32_t next_texture;
    int32_t next_sampler;
    int32_t next_buffer;
    uint64_t uniform_end;
    uint32_t port_count;
} Planner;

Element metal_element(const Type *type, Precision precision)
{
    bool is_narrow = type->kind != TYPE_ARRAY && precision && precision != PRECISION_HIGH;
    switch (type_innermost(type)->scalar) {
    case SCALAR_BOOL: return ELEMENT_BOOL;
    case SCALAR_INT: return ELEMENT_INT;
    case SCALAR_UINT: return ELEMENT_UINT;
    case SCALAR_FLOAT: return is_narrow ? ELEMENT_HALF : ELEMENT_FLOAT;
    default: return ELEMENT_NONE;
    }
}

/* What the host sees is narrow wherever its precision allows. */
static Element interface_element(const Planner *planner, const Type *type, Precision declared)
{
    Precision precision = ir_precision(planner->module, declared);
    Element element = metal_element(type_innermost(type), precision);
    if (!precision || precision == PRECISION_HIGH) return element;
    return element == ELEMENT_INT    ? ELEMENT_SHORT
           : element == ELEMENT_UINT ? ELEMENT_USHORT
                                     : element;
}

static _Noreturn void refuse(const Planner *planner, const Variable *variable, const char *what)
{
    metal_refuse(planner->module, variable->span.begin, what);
}

/* ---- How the code uses the variables ---- */

static void study_operands(Planner *planner, const Func *func, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (!ref_is_leaf(inst->arg[i])) continue;
        const Inst *index =
            inst->op == OP_ELEMENT ? ir_inst(planner->module, func, inst->arg[1]) : inst;
        bool is_known = index->op == OP_CONSTANT && index->value->bits < MOST_CONSTANT_INDICES - 1;
        planner->used_elements[ref_leaf_index(inst->arg[i])] |=
            is_known ? UINT64_C(1) << index->value->bits : ALL_ELEMENTS;
    }
}

static void study_code(Planner *planner)
{
    const Module *module = planner->module;
    planner->used_elements = ARENA_NEW_N(planner->arena, uint64_t, module->leaves.count);
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
            study_operands(planner, func, &func->insts.items[ref]);
        for (uint32_t i = 0; i < func->signature->param_count; i++)
            planner->interface->passes_textures |=
                (func->signature->params[i]->type->traits & HOLDS_OPAQUE) != 0;
    }
}

/* ---- Inputs and outputs ---- */

static bool is_color(const Planner *planner, const Variable *variable)
{
    return planner->stage == STAGE_FRAGMENT && !system_of(variable)->element &&
           (variable->qualifiers.storage == STORAGE_OUTPUT ||
            variable->builtin == BUILTIN_LAST_FRAG_DATA);
}

static bool is_attribute(const Planner *planner, const Variable *variable)
{
    return planner->stage == STAGE_VERTEX && variable->qualifiers.storage == STORAGE_INPUT;
}

/* Those of the fixed functions are plain attributes, varyings and colours. */
static bool is_ordinary(BuiltinVariableId id)
{
    return id == BUILTIN_NONE || (id >= BUILTIN_CLIP_VERTEX && id <= BUILTIN_FOG_FRAG_COORD) ||
           (id >= BUILTIN_VERTEX && id <= BUILTIN_MULTI_TEX_COORD_7) ||
           (id >= BUILTIN_FRAG_COLOR && id <= BUILTIN_LAST_FRAG_DATA);
}

static const char *system_attribute(const Planner *planner, const Variable *variable)
{
    const Qualifiers *qualifiers = &variable->qualifiers;
    if (variable->builtin == BUILTIN_FRAG_DEPTH) {
        DepthLayout depth = (DepthLayout)layout_get(qualifiers->layout, LAYOUT_DEPTH, DEPTH_ANY);
        return depth == DEPTH_GREATER ? "depth(greater)"
               : depth == DEPTH_LESS  ? "depth(less)"
                                      : "depth(any)";
    }
    bool is_invariant = qualifiers->flags & QUALIFIER_INVARIANT ||
                        planner->module->interface->all_outputs_invariant;
    if (variable->builtin == BUILTIN_POSITION && is_invariant) return "position, invariant";
    return system_of(variable)->attribute;
}

static const char *color_attribute(const Planner *planner, const Global *global)
{
    const Variable *variable = global->variable;
    bool is_second = variable->builtin == BUILTIN_SECONDARY_FRAG_COLOR ||
                     variable->builtin == BUILTIN_SECONDARY_FRAG_DATA ||
                     layout_get(variable->qualifiers.layout, LAYOUT_INDEX, 0);
    return arena_format(planner->arena, "color(%u)%s",
                        (unsigned)global->number + global->ports.count,
                        is_second ? ", index(1)" : "");
}

static const char *interpolation_attribute(const Planner *planner, const Qualifiers *qualifiers)
{
    if (qualifiers->interpolation == INTERPOLATION_FLAT) return "flat";
    bool is_linear = qualifiers->interpolation == INTERPOLATION_NOPERSPECTIVE;
    const char *place = qualifiers->flags & QUALIFIER_SAMPLE     ? "sample"
                        : qualifiers->flags & QUALIFIER_CENTROID ? "centroid"
                                                                 : NULL;
    if (!place && !is_linear) return "";
    return arena_format(planner->arena, "%s_%sperspective", place ? place : "center",
                        is_linear ? "no_" : "");
}

static const char *port_attribute(Planner *planner, const Global *global,
                                  const Qualifiers *qualifiers)
{
    const Variable *variable = global->variable;
    if (system_of(variable)->element) return system_attribute(planner, variable);
    if (is_color(planner, variable)) return color_attribute(planner, global);
    if (is_attribute(planner, variable))
        return arena_format(planner->arena, "attribute(%d)", (int)planner->next_attribute++);
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    const char *interpolation = is_input ? interpolation_attribute(planner, qualifiers) : "";
    if (!planner->keeps_locations) return interpolation;
    int32_t component = layout_get(qualifiers->layout, LAYOUT_COMPONENT, 0);
    return arena_format(planner->arena, "user(locn%u%s)%s%s", (unsigned)planner->next_location++,
                        component ? arena_format(planner->arena, "_%d", (int)component) : "",
                        *interpolation ? ", " : "", interpolation);
}

/* A part of an input or output, on the way down to its vectors. */
typedef struct Part {
    const Type *type;
    const char *name;
    const char *path;
    Qualifiers qualifiers;
    Element copy_element;
} Part;

static void add_port(Planner *planner, Global *global, const Part *part)
{
    if (++planner->port_count > MOST_PORTS)
        refuse(planner, global->variable, "so large an interface between stages");
    Element fixed = system_of(global->variable)->element;
    Port port = {
        .name = part->name,
        .path = part->path,
        .attribute = port_attribute(planner, global, &part->qualifiers),
        .type = part->type,
        .element =
            fixed ? fixed : interface_element(planner, part->type, part->qualifiers.precision),
        .copy_element = part->copy_element,
    };
    ARRAY_PUSH(planner->arena, &global->ports, port);
}

static Part inner_part(const Planner *planner, const Part *whole, uint32_t index)
{
    Arena *arena = planner->arena;
    Part part = *whole;
    part.type = type_part(whole->type, index);
    if (!type_has_members(whole->type)) {
        part.name = arena_format(arena, "%s_%u", whole->name, (unsigned)index);
        part.path = arena_format(arena, "%s[%u]", whole->path, (unsigned)index);
        return part;
    }
    const Member *member = &whole->type->record->members[index];
    part.name = arena_format(arena, "%s_%s", whole->name, member->name->text);
    part.path = arena_format(arena, "%s.%s", whole->path, metal_member_name(arena, member));
    part.qualifiers.precision = member->qualifiers.precision;
    part.qualifiers.layout = member->qualifiers.layout;
    part.qualifiers.flags |= member->qualifiers.flags;
    if (member->qualifiers.interpolation)
        part.qualifiers.interpolation = member->qualifiers.interpolation;
    part.copy_element =
        metal_element(part.type, ir_precision(planner->module, member->qualifiers.precision));
    return part;
}

static void flatten(Planner *planner, Global *global, const Part *whole, uint64_t wanted)
{
    if (type_is_vector_or_scalar(whole->type)) {
        add_port(planner, global, whole);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(whole->type); i++) {
        Part part = inner_part(planner, whole, i);
        if (whole->type->kind == TYPE_BLOCK)
            planner->next_location =
                member_location(&whole->type->record->members[i], (int32_t)planner->next_location);
        if (wanted == ALL_ELEMENTS || (i < MOST_CONSTANT_INDICES && wanted >> i & 1)) {
            flatten(planner, global, &part, ALL_ELEMENTS);
        } else {
            ARRAY_PUSH(planner->arena, &global->ports, (Port){0});
            planner->next_location++;
        }
    }
}

/* Stages pair by name, so this is the same on both sides. */
static const char *port_name(const Planner *planner, const Variable *variable)
{
    const Type *inner = type_innermost(variable->type);
    if (inner->kind == TYPE_BLOCK) return inner->record->name->text;
    if (planner->stage == STAGE_FRAGMENT && variable->builtin == BUILTIN_COLOR)
        return "gl_FrontColor";
    if (planner->stage == STAGE_FRAGMENT && variable->builtin == BUILTIN_SECONDARY_COLOR)
        return "gl_FrontSecondaryColor";
    return variable->name->text;
}

static void number_ports(Planner *planner, Global *global)
{
    const Variable *variable = global->variable;
    planner->next_location = layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, 0);
    if (planner->keeps_locations)
        planner->next_attribute = (int32_t)MIN(planner->next_location, MOST_PORTS);
    if (is_attribute(planner, variable)) global->number = planner->next_attribute;
    if (!is_color(planner, variable)) return;
    if (variable->builtin) {
        global->number = 0;
        return;
    }
    global->number = layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, planner->next_color);
    if ((uint64_t)global->number + type_instance_count(variable->type) > MOST_PORTS)
        refuse(planner, variable, "an output at so high a location");
    planner->next_color = global->number + (int32_t)type_instance_count(variable->type);
}

static void plan_ports(Planner *planner, Global *global, Ref leaf)
{
    const Variable *variable = global->variable;
    const Type *type = variable->type;
    Part whole = {type, port_name(planner, variable), "", variable->qualifiers, global->element};
    uint64_t used = leaf ? planner->used_elements[ref_leaf_index(leaf)] : 0;
    bool is_list = type->kind == TYPE_ARRAY && type_is_vector_or_scalar(type->element) &&
                   used != ALL_ELEMENTS &&
                   (type->length >= MOST_CONSTANT_INDICES || !(used >> type->length));
    number_ports(planner, global);

    if (type_is_vector_or_scalar(type) || variable->builtin == BUILTIN_CLIP_DISTANCE) {
        global->home = HOME_PORT;
        add_port(planner, global, &whole);
    } else {
        global->home = is_list ? HOME_PORTS : HOME_COPY;
        flatten(planner, global, &whole,
                is_list && planner->stage == STAGE_FRAGMENT ? used : ALL_ELEMENTS);
    }
    ARRAY_FOR(i, &global->ports)
        if (global->home != HOME_COPY && global->ports.items[i].name)
            global->element = global->ports.items[i].element;
}

static void plan_input_or_output(Planner *planner, Global *global, Ref leaf)
{
    const Variable *variable = global->variable;
    const System *system = system_of(variable);
    bool reads_clip_distance =
        variable->builtin == BUILTIN_CLIP_DISTANCE && variable->qualifiers.storage == STORAGE_INPUT;
    if (reads_clip_distance || (!system->element && !is_ordinary(variable->builtin)))
        refuse(planner, variable, arena_format(planner->arena, "'%s'", variable->name->text));
    if (system->home != HOME_ARGUMENT) {
        plan_ports(planner, global, leaf);
        return;
    }
    global->home = HOME_ARGUMENT;
    global->element = system->element;
    global->attribute = system->attribute;
}

/* ---- Uniforms and resources ---- */

typedef struct Extent {
    uint64_t size;
    uint32_t alignment;
} Extent;

/* To a power of two. */
static uint64_t align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) & ~(alignment - 1);
}

/* Metal Shading Language sections 2.1 to 2.3: three components take the room of four. */
static Extent extent_of(const Module *module, const Type *type, Element element)
{
    static const uint8_t BYTES[] = {
        [ELEMENT_BOOL] = 1, [ELEMENT_SHORT] = 2, [ELEMENT_USHORT] = 2, [ELEMENT_INT] = 4,
        [ELEMENT_UINT] = 4, [ELEMENT_HALF] = 2,  [ELEMENT_FLOAT] = 4};
    if (type_is_basic(type)) {
        uint32_t column = BYTES[element] * (type->rows == 3 ? 4U : type->rows);
        return (Extent){(uint64_t)column * type->columns, column};
    }
    if (type->kind == TYPE_ARRAY) {
        Extent one = extent_of(module, type->element, element);
        return (Extent){MIN(one.size * type->length, UINT32_MAX), one.alignment};
    }
    Extent whole = {0, 1};
    for (uint32_t i = 0; i < type->record->member_count; i++) {
        const Member *member = &type->record->members[i];
        Precision precision = ir_precision(module, member->qualifiers.precision);
        Extent part = extent_of(module, member->type, metal_element(member->type, precision));
        whole.size = align_up(whole.size, part.alignment) + part.size;
        whole.alignment = MAX(whole.alignment, part.alignment);
    }
    return (Extent){MIN(align_up(whole.size, whole.alignment), UINT32_MAX), whole.alignment};
}

static void plan_uniform(Planner *planner, Global *global)
{
    const Variable *variable = global->variable;
    if (variable->type->components > METAL_MOST_COPIED)
        refuse(planner, variable, "so large a uniform");
    global->home = HOME_UNIFORM;
    global->element = interface_element(planner, variable->type, variable->qualifiers.precision);
    Extent extent = extent_of(planner->module, variable->type, global->element);
    uint64_t offset = align_up(planner->uniform_end, extent.alignment);
    planner->uniform_end = offset + extent.size;
    if (planner->uniform_end > INT32_MAX) refuse(planner, variable, "so many uniforms");
    global->number = (int32_t)offset;
    global->size = (uint32_t)extent.size;
}

static void plan_texture(Planner *planner, Global *global)
{
    const Variable *variable = global->variable;
    const Type *type = type_innermost(variable->type);
    /* A texture cannot be converted to suit a parameter, and the host cannot tell the
     * difference. */
    bool is_wide = planner->interface->passes_textures || type->is_shadow ||
                   pointer_map_get(&planner->interface->depth_textures, variable);
    Precision precision = ir_precision(planner->module, variable->qualifiers.precision);
    global->home = HOME_TEXTURE;
    global->element = metal_element(type, is_wide ? PRECISION_HIGH : precision);
    if (variable->type->components > MOST_PORTS) refuse(planner, variable, "so many textures");
    if (type->kind == TYPE_SAMPLER_STATE) return;
    global->number = planner->next_texture;
    planner->next_texture += (int32_t)variable->type->components;
    if (type->kind == TYPE_SAMPLER) planner->next_sampler = planner->next_texture;
}

/* These come after the samplers that have the numbers of their textures. */
static void number_separate_samplers(Planner *planner)
{
    ARRAY_FOR(i, &planner->interface->globals) {
        Global *global = planner->interface->globals.items[i];
        if (type_innermost(global->variable->type)->kind != TYPE_SAMPLER_STATE) continue;
        global->number = planner->next_sampler;
        planner->next_sampler += (int32_t)global->variable->type->components;
    }
}

static void plan_constant(Global *global)
{
    global->home = HOME_CONSTANT;
    global->element = metal_element(global->variable->type, PRECISION_HIGH);
}

static void plan_buffer(Planner *planner, Global *global)
{
    const Variable *variable = global->variable;
    uint32_t count = type_instance_count(variable->type);
    if (count > (uint32_t)(METAL_SIZES_BUFFER - planner->next_buffer))
        refuse(planner, variable, "a shader with so many blocks");
    global->home = HOME_BUFFER;
    global->layout =
        memory_layout_of_block(&planner->layouts, variable->type, variable->qualifiers.layout);
    global->number = planner->next_buffer;
    planner->next_buffer += (int32_t)count;
}

/* ---- All the globals ---- */

static void plan_global(Planner *planner, const Variable *variable, Ref leaf)
{
    metal_check_variable(planner->module, variable);
    Global *global = ARENA_NEW(planner->arena, Global);
    Precision precision = ir_precision(planner->module, variable->qualifiers.precision);
    *global = (Global){
        .variable = variable, .element = metal_element(variable->type, precision), .number = -1};
    ARRAY_PUSH(planner->arena, &planner->interface->globals, global);
    pointer_map_put(planner->arena, &planner->interface->by_variable, variable, global);

    Storage storage = variable->qualifiers.storage;
    if (storage_is_in_or_out(storage))
        plan_input_or_output(planner, global, leaf);
    else if (storage == STORAGE_GLOBAL || storage == STORAGE_SHARED)
        global->home = storage == STORAGE_GLOBAL ? HOME_PRIVATE : HOME_SHARED;
    else if (type_innermost(variable->type)->kind == TYPE_BLOCK)
        plan_buffer(planner, global);
    else if (variable->type->traits & HOLDS_OPAQUE)
        plan_texture(planner, global);
    else if (variable_is_specialization_constant(variable))
        plan_constant(global);
    else
        plan_uniform(planner, global);
}

/* An output keeps its number when an earlier one is unused. */
static void skip_global(Planner *planner, const Variable *variable)
{
    if (variable->qualifiers.storage == STORAGE_OUTPUT)
        number_ports(planner, &(Global){.variable = variable});
}

static const char *glsl_name(const Variable *variable)
{
    if (variable->builtin == BUILTIN_WORK_GROUP_SIZE) return "group_size"; /* of one axis */
    return (variable->name ? variable->name : variable->type->record->name)->text;
}

/* Twice over: first whatever can keep its GLSL name, so that no made-up name is in its way. */
static void name_global(Planner *planner, Global *global, bool is_first_time)
{
    Namer *members = &planner->interface->members;
    bool is_member = global->home == HOME_PORT || global->home == HOME_UNIFORM;
    Namer *namer = is_member ? members : planner->namer;
    const char *wish =
        global->home == HOME_PORT ? global->ports.items[0].name : glsl_name(global->variable);
    if (is_first_time) {
        const Name *name = namer_claim(namer, wish);
        global->name = name ? name->text : NULL;
        return;
    }
    if (!global->name) global->name = namer_global(namer, wish)->text;
    ARRAY_FOR(i, &global->ports) {
        Port *port = &global->ports.items[i];
        if (port->name)
            port->name = is_member ? global->name : namer_global(members, port->name)->text;
    }
}

void metal_plan(MetalInterface *interface, Arena *arena, const Survey *survey, Namer *namer)
{
    const Module *module = survey->module;
    Planner planner = {.interface = interface,
                       .arena = arena,
                       .module = module,
                       .namer = namer,
                       .stage = module->interface->dialect.stage,
                       .keeps_locations = module->interface->dialect.vulkan,
                       .layouts.arena = arena,
                       .next_buffer = 1};
    *interface = (MetalInterface){0};
    namer_init(&interface->members, arena, metal_is_keyword, false);
    metal_check_code(module);
    study_code(&planner);
    bool needs_position =
        module->interface->dialect.vulkan && metal_study_vulkan(interface, arena, module);

    ARRAY_FOR(i, &module->interface->globals) {
        const Variable *variable = module->interface->globals.items[i];
        Ref leaf = survey_variable(survey, variable);
        bool is_varying = planner.stage == STAGE_VERTEX && is_ordinary(variable->builtin) &&
                          variable->qualifiers.storage == STORAGE_OUTPUT;
        if (leaf || is_varying || (needs_position && variable->builtin == BUILTIN_FRAG_COORD))
            plan_global(&planner, variable, leaf);
        else
            skip_global(&planner, variable);
    }
    /* The optimizer may have made globals of its own. */
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op == OP_VARIABLE && survey->leaves[i].count &&
            !variable_is_local(leaf->variable) &&
            !pointer_map_get(&interface->by_variable, leaf->variable))
            plan_global(&planner, leaf->variable, i | REF_LEAF_BIT);
    }
    number_separate_samplers(&planner);
    ARRAY_FOR(i, &interface->globals)
        name_global(&planner, interface->globals.items[i], true);
    ARRAY_FOR(i, &interface->globals)
        name_global(&planner, interface->globals.items[i], false);
}
