/* ports.c - finds homes for inputs and outputs.
 *
 * The user's keep the locations that the linker gave them.  The built-ins that SPIR-V lacks become
 * ordinary variables at the locations after those, and the ones that it means otherwise get a
 * Bridge.  Each member of gl_in and gl_out becomes an array of its own, so that a module declares
 * only the members that it uses, and needs no capability for the others. */
#include "emit/spirv/plan.h"

#include "lang/location.h"
#include "link/occupancy.h"

/* The varyings of the compatibility profile, from BUILTIN_CLIP_VERTEX on. */
enum { LEGACY_COUNT = BUILTIN_FOG_FRAG_COORD - BUILTIN_CLIP_VERTEX + 1 };

typedef struct Porter {
    Plan *plan;
    Arena scratch;
    uint32_t next_location;
    uint32_t tex_coord_count;
    uint32_t legacy_locations[LEGACY_COUNT]; /* plus one; 0 until it is given */
    StagePlan *before_fragments;             /* NULL if the program has no such stage */
    bool is_given_to_fragments[LEGACY_COUNT];

    const Unit *unit;
    StagePlan *out;
    Variable *base_instance;
    bool writes_legacy_color;
} Porter;

static bool is_attribute(const Porter *p, const Variable *variable)
{
    return unit_stage(p->unit) == STAGE_VERTEX && variable->qualifiers.storage == STORAGE_INPUT;
}

static bool is_color_output(const Porter *p, const Variable *variable)
{
    return unit_stage(p->unit) == STAGE_FRAGMENT && variable->qualifiers.storage == STORAGE_OUTPUT;
}

static bool feeds_rasterizer(const Porter *p)
{
    const Unit *next = program_stage_from(p->plan->program, unit_stage(p->unit) + 1);
    return unit_stage(p->unit) != STAGE_TESS_CONTROL &&
           (!next || unit_stage(next) == STAGE_FRAGMENT);
}

static Variable *add_port(Porter *p, const char *name, const Variable *model, uint32_t location)
{
    Variable *port = plan_copy_as_ordinary(p->plan, model);
    plan_give(port, LAYOUT_LOCATION, location);
    Home *home = plan_home(p->plan, name, port, unit_stage(p->unit));
    ARRAY_PUSH(&p->plan->context->arena, &p->out->ports, home);
    return port;
}

static Variable *new_private(Porter *p, const Variable *model)
{
    Variable *inner = plan_copy_as_ordinary(p->plan, model);
    inner->qualifiers = (Qualifiers){STORAGE_GLOBAL, model->qualifiers.precision, 0, 0, NULL};
    return inner;
}

static Variable *add_bridge(Porter *p, const Variable *model, Variable *outer, Variable *other)
{
    Bridge bridge = {model->builtin, new_private(p, model), outer, other, 0};
    ARRAY_PUSH(&p->plan->context->arena, &p->out->bridges, bridge);
    return bridge.inner;
}

/* A stage has each built-in once, whether its source or a bridge asks for it. */
static Variable *shared_input(Porter *p, Variable **input, BuiltinVariableId id, const char *name)
{
    if (*input) return *input;
    Context *context = p->plan->context;
    *input = variable_new(&context->arena, name_intern_string(&context->names, name),
                          type_scalar(id == BUILTIN_FRONT_FACING ? SCALAR_BOOL : SCALAR_INT),
                          STORAGE_INPUT);
    (*input)->builtin = id;
    return *input;
}

static Variable *front_facing(Porter *p)
{
    return shared_input(p, &p->out->front_facing, BUILTIN_FRONT_FACING, "gl_FrontFacing");
}

static Variable *base_instance(Porter *p)
{
    return shared_input(p, &p->base_instance, BUILTIN_BASE_INSTANCE, "gl_BaseInstance");
}

/* ---- The compatibility profile ---- */

static bool is_legacy_varying(BuiltinVariableId id)
{
    return id >= BUILTIN_CLIP_VERTEX && id <= BUILTIN_FOG_FRAG_COORD;
}

static uint32_t legacy_location(Porter *p, BuiltinVariableId id)
{
    uint32_t *location = &p->legacy_locations[id - BUILTIN_CLIP_VERTEX];
    if (!*location) {
        *location = p->next_location + 1;
        p->next_location += id == BUILTIN_TEX_COORD ? p->tex_coord_count : 1;
    }
    return *location - 1;
}

/* In Vulkan an input needs an output, even where OpenGL's would be undefined. */
static void give_to_fragments(Porter *p, Variable *port, BuiltinVariableId id)
{
    bool *is_given = &p->is_given_to_fragments[id - BUILTIN_CLIP_VERTEX];
    if (*is_given || !p->before_fragments) return;
    *is_given = true;
    Variable *output = port;
    if (port->qualifiers.storage == STORAGE_INPUT) {
        output = plan_copy(p->plan, port);
        output->qualifiers.storage = STORAGE_OUTPUT;
    }
    ARRAY_PUSH(&p->plan->context->arena, &p->before_fragments->for_fragments, output);
}

static Variable *add_legacy_varying(Porter *p, const Variable *model, BuiltinVariableId id)
{
    Variable *port = add_port(p, model->name->text, model, legacy_location(p, id));
    if (id == BUILTIN_TEX_COORD) {
        /* Both sides of an interface must have one type. */
        const Type *all =
            type_array(p->plan->types, type_innermost(port->type), p->tex_coord_count);
        bool is_per_vertex = port->type->depth > 1;
        port->type = is_per_vertex ? type_array(p->plan->types, all, port->type->length) : all;
        ARRAY_LAST(&p->out->ports)->type = port->type;
    }
    bool is_rasterized = model->qualifiers.storage == STORAGE_OUTPUT && feeds_rasterizer(p);
    if (is_rasterized || unit_stage(p->unit) == STAGE_FRAGMENT) give_to_fragments(p, port, id);
    bool is_clamped =
        is_rasterized && id >= BUILTIN_FRONT_COLOR && id <= BUILTIN_BACK_SECONDARY_COLOR;
    return is_clamped ? add_bridge(p, model, port, NULL) : port;
}

/* Each back colour comes just after its front colour. */
static Variable *add_fragment_color(Porter *p, const Variable *model)
{
    bool is_primary = model->builtin == BUILTIN_COLOR;
    BuiltinVariableId id = is_primary ? BUILTIN_FRONT_COLOR : BUILTIN_FRONT_SECONDARY_COLOR;
    Variable *front = add_legacy_varying(p, model, id);
    if (!(p->plan->options.flags & SHALE_SPIRV_TWO_SIDED)) return front;
    Variable back = *model;
    back.name = name_intern_string(&p->plan->context->names,
                                   is_primary ? "gl_BackColor" : "gl_BackSecondaryColor");
    front_facing(p);
    return add_bridge(p, model, front, add_legacy_varying(p, &back, id + 1));
}

/* The locations with which drivers have let these alias generic attributes. */
static uint32_t usual_attribute_location(BuiltinVariableId id)
{
    if (id >= BUILTIN_MULTI_TEX_COORD_0) return 8 + (id - BUILTIN_MULTI_TEX_COORD_0);
    return id == BUILTIN_VERTEX ? 0 : 2 + (id - BUILTIN_NORMAL);
}

/* ---- Colours ---- */

/* Framebuffer fetch reads each attachment as a subpass input whose index is its location. */
static void add_fetch(Porter *p, Variable *inner, const char *name, uint32_t location)
{
    Plan *plan = p->plan;
    spirv_need_vulkan(plan, inner->span, "framebuffer fetch");
    const Type like = {.scalar = type_innermost(inner->type)->scalar, .dimension = DIM_2D};
    const Type *type = type_opaque_like(TYPE_SUBPASS_INPUT, &like, false);
    for (uint32_t i = 0; i < type_instance_count(inner->type); i++) {
        const char *text = arena_format(&plan->context->arena, "%s.input%u", name, i);
        Variable *input = plan_add_uniform(plan, text, type, STAGE_FRAGMENT)->variable;
        plan_give(input, LAYOUT_INPUT_ATTACHMENT, location + i);
        ARRAY_PUSH(&plan->context->arena, &p->out->bridges,
                   (Bridge){BUILTIN_LAST_FRAG_DATA, inner, input, NULL, i});
    }
}

static Variable *add_legacy_color(Porter *p, const Variable *model)
{
    if (model->builtin == BUILTIN_LAST_FRAG_DATA) {
        Variable *inner = new_private(p, model);
        add_fetch(p, inner, model->name->text, 0);
        return inner;
    }
    if (!(model->usage & USAGE_WRITTEN)) return new_private(p, model);
    Variable *port = add_port(p, model->name->text, model, 0);
    if (model->builtin >= BUILTIN_SECONDARY_FRAG_COLOR) plan_give(port, LAYOUT_INDEX, 1);
    return port;
}

/* ---- Built-ins that SPIR-V has ---- */

static bool moves_frag_coord(Porter *p, const Variable *model)
{
    const Layout *layout = model->qualifiers.layout;
    if (p->plan->mirrors_window && !layout_has(layout, LAYOUT_ORIGIN_UPPER_LEFT))
        p->plan->target_height = plan_add_uniform(p->plan, "shale_TargetHeight",
                                                  type_scalar(SCALAR_FLOAT), STAGE_FRAGMENT);
    return p->plan->target_height ||
           (p->plan->is_vulkan && layout_has(layout, LAYOUT_PIXEL_CENTER_INTEGER));
}

static bool needs_bridge(Porter *p, const Variable *model)
{
    switch (model->builtin) {
    case BUILTIN_POSITION:
        return p->plan->options.flags & (SHALE_SPIRV_FLIP_Y | SHALE_SPIRV_MAP_DEPTH) &&
               model->qualifiers.storage == STORAGE_OUTPUT && feeds_rasterizer(p);
    case BUILTIN_FRAG_COORD: return moves_frag_coord(p, model);
    case BUILTIN_SAMPLE_POSITION: return p->plan->mirrors_window;
    /* Vulkan's counts from the base instance, which OpenGL ES does not have. */
    case BUILTIN_INSTANCE_ID: return p->plan->is_vulkan && !p->unit->interface.dialect.es;
    case BUILTIN_INSTANCE_INDEX: return !p->plan->is_vulkan;
    default: return false;
    }
}

static Variable *add_builtin(Porter *p, const Variable *model)
{
    BuiltinVariableId id = model->builtin;
    if (is_legacy_varying(id)) return add_legacy_varying(p, model, id);
    if (is_attribute(p, model) && id >= BUILTIN_VERTEX && id <= BUILTIN_MULTI_TEX_COORD_7)
        return add_port(p, model->name->text, model, usual_attribute_location(id));
    if (id == BUILTIN_COLOR || id == BUILTIN_SECONDARY_COLOR) return add_fragment_color(p, model);
    if (id >= BUILTIN_FRAG_COLOR && id <= BUILTIN_LAST_FRAG_DATA) return add_legacy_color(p, model);
    if (id == BUILTIN_BOUNDING_BOX) return new_private(p, model); /* only a hint */
    if (id == BUILTIN_FRONT_FACING) return front_facing(p);
    if (id == BUILTIN_BASE_INSTANCE) return base_instance(p);

    Variable *outer = plan_copy(p->plan, model);
    if (id >= BUILTIN_SUBGROUP_EQ_MASK && id <= BUILTIN_SUBGROUP_LT_MASK &&
        model->type->kind == TYPE_SCALAR) {
        outer->type = type_vector(SCALAR_UINT, 4);
        return add_bridge(p, model, outer, NULL);
    }
    if (!needs_bridge(p, model)) return outer;
    bool is_instance = id == BUILTIN_INSTANCE_ID || id == BUILTIN_INSTANCE_INDEX;
    return add_bridge(p, model, outer, is_instance ? base_instance(p) : NULL);
}

static void split_per_vertex(Porter *p, Home *home, const Variable *array)
{
    const Record *block = array->type->element->record;
    Home *members = ARENA_NEW_N(&p->plan->context->arena, Home, block->member_count);
    home->members = members;
    for (uint32_t i = 0; i < block->member_count; i++) {
        const Member *member = &block->members[i];
        Variable model = {.name = member->name,
                          .type = type_array(p->plan->types, member->type, array->type->length),
                          .qualifiers = member->qualifiers,
                          .span = array->span,
                          .builtin = builtin_per_vertex_member(member->name->text)};
        model.qualifiers.storage = array->qualifiers.storage;
        members[i] = (Home){.variable = add_builtin(p, &model), .member = -1, .is_array = true};
    }
}

/* ---- Stages ---- */

static Variable *add_users(Porter *p, const Variable *model)
{
    const Type *inner = type_innermost(model->type);
    const char *name = (inner->kind == TYPE_BLOCK ? inner->record->name : model->name)->text;
    uint32_t location = (uint32_t)model->placement.location;
    if (layout_has(model->qualifiers.layout, LAYOUT_YUV))
        spirv_refuse(p->plan, model->span, "a 'yuv' output");
    /* A shader that writes gl_FragColor may declare and read colours of its own. */
    bool is_displaced = is_color_output(p, model) && p->writes_legacy_color;
    Variable *port = is_displaced ? new_private(p, model) : add_port(p, name, model, location);
    if (!is_displaced && model->placement.component > 0)
        plan_give(port, LAYOUT_COMPONENT, (uint32_t)model->placement.component);
    if (model->qualifiers.flags & QUALIFIER_FETCHED) add_fetch(p, port, name, location);
    return port;
}

static void add_variable(Porter *p, Variable *variable)
{
    Home *home = plan_home(p->plan, "", variable, unit_stage(p->unit));
    pointer_map_put(&p->plan->context->arena, &p->plan->homes, variable, home);
    if (variable->builtin == BUILTIN_IN || variable->builtin == BUILTIN_OUT)
        split_per_vertex(p, home, variable);
    else if (variable->builtin)
        home->variable = add_builtin(p, variable);
    else if (variable->placement.location >= 0)
        home->variable = add_users(p, variable);
}

static unsigned attribute_components(const Variable *attribute)
{
    const Type *type = type_innermost(attribute->type);
    unsigned count = (unsigned)type->rows << scalar_is_64_bit(type->scalar);
    int32_t first = layout_get(attribute->qualifiers.layout, LAYOUT_COMPONENT, 0);
    return ((1U << count) - 1) << first & WHOLE_SLOT;
}

/* In Vulkan a dvec3 or dvec4 takes two locations, and no attributes alias.  Those that would
 * overlap an earlier one move; the built-ins come last. */
static void separate_attributes(Porter *p)
{
    static const Occupant ANYONE = {0};
    Occupancy space = {0};
    LocationKind kind = p->plan->is_vulkan ? LOCATION_VARYING : LOCATION_ATTRIBUTE;
    ARRAY(Variable *) moved = {0};
    for (int builtins = 0; builtins < 2; builtins++) {
        ARRAY_FOR(i, &p->out->ports) {
            const Home *home = p->out->ports.items[i];
            Variable *port = home->variable;
            if (!is_attribute(p, port) || (strncmp(home->name, "gl_", 3) == 0) != builtins)
                continue;
            uint32_t location = (uint32_t)port->qualifiers.layout->value[LAYOUT_LOCATION];
            if (occupancy_claim(&p->scratch, &space, &ANYONE, location,
                                location_count(port->type, kind),
                                builtins ? WHOLE_SLOT : attribute_components(port)))
                ARRAY_PUSH(&p->scratch, &moved, port);
        }
    }
    ARRAY_FOR(i, &moved) {
        uint32_t count = location_count(moved.items[i]->type, kind);
        plan_give(moved.items[i], LAYOUT_LOCATION, occupancy_next_free(&space, count));
    }
}

/* ---- The whole ---- */

static uint32_t end_of_locations(const Variable *variable, Stage stage)
{
    const Type *type = variable_vertex_type(variable, stage);
    const Type *inner = type_innermost(type);
    uint64_t next = (uint32_t)variable->placement.location;
    uint64_t end = next + location_count(inner, LOCATION_VARYING);
    for (uint32_t i = 0; inner->kind == TYPE_BLOCK && i < inner->record->member_count; i++) {
        const Member *member = &inner->record->members[i];
        next = (uint32_t)member_location(member, (int32_t)next);
        next += location_count(member->type, LOCATION_VARYING);
        end = MAX(end, next);
    }
    end += location_count(type, LOCATION_VARYING) - location_count(inner, LOCATION_VARYING);
    return (uint32_t)MIN(end, INT32_MAX);
}

/* Finds where the user's varyings end, how long gl_TexCoord is, and which colours count. */
static void measure(Porter *p, const Variable *variable)
{
    if (variable->builtin == BUILTIN_FRAG_COLOR || variable->builtin == BUILTIN_FRAG_DATA)
        p->writes_legacy_color |= (variable->usage & USAGE_WRITTEN) != 0;
    if (is_attribute(p, variable) || is_color_output(p, variable)) return;
    const Record *block = type_innermost(variable->type)->record;
    if (!variable->builtin)
        p->next_location = MAX(p->next_location, end_of_locations(variable, unit_stage(p->unit)));
    if (variable->builtin == BUILTIN_TEX_COORD)
        p->tex_coord_count = MAX(p->tex_coord_count, variable->type->length);
    for (uint32_t i = 0; variable->builtin && block && i < block->member_count; i++) {
        if (builtin_per_vertex_member(block->members[i].name->text) == BUILTIN_TEX_COORD)
            p->tex_coord_count = MAX(p->tex_coord_count, block->members[i].type->length);
    }
}

void plan_ports(Plan *plan)
{
    Porter p = {.plan = plan, .scratch = arena_open(plan->context->heap)};
    for (int is_measured = 0; is_measured < 2; is_measured++) {
        FOR_EACH_STAGE(unit, plan->program) {
            p.unit = unit;
            p.out = &plan->stages[unit_stage(unit)];
            if (unit_stage(unit) < STAGE_FRAGMENT && feeds_rasterizer(&p))
                p.before_fragments = p.out;
            ARRAY_FOR(i, &unit->interface.globals) {
                Variable *variable = unit->interface.globals.items[i];
                if (!storage_is_in_or_out(variable->qualifiers.storage)) continue;
                if (is_measured)
                    add_variable(&p, variable);
                else
                    measure(&p, variable);
            }
            if (is_measured && unit_stage(unit) == STAGE_VERTEX) separate_attributes(&p);
        }
    }
    arena_close(&p.scratch);
}
