/* plan.c - finds homes for uniforms.
 *
 * Vulkan has no uniforms outside blocks, no atomic counters and no subroutines.  So loose uniforms
 * are gathered in a block, the counters of a binding become an array in a storage buffer, and a
 * subroutine uniform becomes a uint. */
#include "emit/spirv/plan.h"

#include "lang/location.h"

_Noreturn void spirv_refuse(const Plan *plan, Span span, const char *what)
{
    diag_fatal(&plan->context->diag, span, "%s cannot be translated to SPIR-V", what);
}

void spirv_need_vulkan(const Plan *plan, Span span, const char *what)
{
    if (!plan->is_vulkan)
        diag_fatal(&plan->context->diag, span, "%s needs Vulkan 1.0; SPIR-V for OpenGL lacks it",
                   what);
}

/* ---- Variables and homes ---- */

Variable *plan_copy(Plan *plan, const Variable *model)
{
    Arena *arena = &plan->context->arena;
    Variable *copy = arena_copy(arena, model, sizeof *model);
    const Layout *layout = model->qualifiers.layout;
    copy->qualifiers.layout =
        layout ? arena_copy(arena, layout, sizeof *layout) : ARENA_NEW(arena, Layout);
    void *capture = pointer_map_get(&plan->captures, model);
    if (capture) pointer_map_put(arena, &plan->captures, copy, capture);
    return copy;
}

/* A name that GLSL would allow: gl_Color gives shale_Color, and light.map gives light_map. */
static const Name *identifier(Plan *plan, const char *name)
{
    Text text = text_open(&plan->context->arena);
    if (strncmp(name, "gl_", 3) == 0) {
        text_add(&text, "shale");
        name += 2;
    }
    for (; *name; name++)
        text_add_char(&text, *name == '.' ? '_' : *name);
    return name_intern(&plan->context->names, text.bytes, text.length);
}

Variable *plan_copy_as_ordinary(Plan *plan, const Variable *model)
{
    Variable *copy = plan_copy(plan, model);
    if (model->builtin) copy->name = identifier(plan, model->name->text);
    copy->builtin = BUILTIN_NONE;
    copy->is_redeclared = copy->in_redeclared_block = false;
    return copy;
}

Home *plan_home(Plan *plan, const char *name, Variable *variable, Stage stage)
{
    Home home = {.name = name,
                 .type = variable->type,
                 .variable = variable,
                 .member = -1,
                 .stages = (StageSet)STAGE_BIT(stage)};
    return arena_copy(&plan->context->arena, &home, sizeof home);
}

ShaleSpirvKind spirv_kind_of(const Variable *variable)
{
    if (descriptor_of(variable)) return SHALE_SPIRV_DESCRIPTOR;
    if (variable_is_push_constant(variable)) return SHALE_SPIRV_PUSH_CONSTANTS;
    bool is_counter = type_innermost(variable->type)->kind == TYPE_ATOMIC_COUNTER;
    return is_counter ? SHALE_SPIRV_ATOMIC_COUNTER : SHALE_SPIRV_UNIFORM;
}

/* ---- Blocks that the source lacks ---- */

static const Type *declare_block(Plan *plan, const char *name, const Member *members,
                                 uint32_t count)
{
    Arena *arena = &plan->context->arena;
    Record *record = ARENA_NEW(arena, Record);
    record->name = name_intern_string(&plan->context->names, name);
    record->members = arena_copy(arena, members, count * sizeof *members);
    record->member_count = count;
    return type_declare(plan->types, TYPE_BLOCK, record);
}

/* Its type is given later. */
static Home *add_block(Plan *plan, const char *name, Storage storage, const Home *first_user)
{
    Variable model = {.qualifiers.storage = storage,
                      .span = first_user->variable->span,
                      .placement = {-1, -1, -1}};
    Home *home = plan_home(plan, name, plan_copy(plan, &model), STAGE_VERTEX);
    home->stages = 0;
    plan_give(home->variable, LAYOUT_PACKING,
              storage == STORAGE_BUFFER ? PACKING_STD430 : PACKING_STD140);
    ARRAY_PUSH(&plan->context->arena, &plan->uniforms, home);
    return home;
}

static void gather(Plan *plan, Home *home)
{
    const Variable *loose = home->variable;
    if (!plan->gathered) plan->gathered = add_block(plan, "shale_Uniforms", STORAGE_UNIFORM, home);
    Member member = {.name = loose->name, .type = loose->type, .span = loose->span};
    member.qualifiers.precision = loose->qualifiers.precision;
    home->variable = plan->gathered->variable;
    home->member = (int32_t)plan->gathered_members.count;
    plan->gathered->stages |= home->stages;
    ARRAY_PUSH(&plan->context->arena, &plan->gathered_members, member);
}

static Home *counter_buffer(Plan *plan, const Home *counter)
{
    Arena *arena = &plan->context->arena;
    uint32_t binding = (uint32_t)MAX(counter->variable->placement.binding, 0);
    while (plan->counter_buffers.count <= binding)
        ARRAY_PUSH(arena, &plan->counter_buffers, NULL);
    Home **buffer = &plan->counter_buffers.items[binding];
    if (*buffer) return *buffer;
    const char *name = arena_format(arena, "shale_Counters%u", binding);
    return *buffer = add_block(plan, name, STORAGE_BUFFER, counter);
}

/* The buffer's one array grows to hold each counter in turn. */
static void gather_counter(Plan *plan, Home *home)
{
    Home *buffer = counter_buffer(plan, home);
    int32_t offset = layout_get(home->variable->qualifiers.layout, LAYOUT_OFFSET, 0);
    home->first = (uint32_t)offset / COUNTER_BYTES;
    home->variable = buffer->variable;
    home->member = 0;
    home->is_array = true;
    buffer->stages |= home->stages;

    uint32_t end = home->first + home->type->components;
    if (buffer->type && buffer->type->components >= end) return;
    Member array = {.name = name_intern_string(&plan->context->names, "counters"),
                    .type = type_array(plan->types, type_innermost(home->type), end)};
    buffer->type = buffer->variable->type = declare_block(plan, buffer->name, &array, 1);
}

/* ---- Uniforms ---- */

/* A uniform, or a member of one, with the number of elements of the arrays around it. */
typedef struct Part {
    const char *name;
    Variable declared;
    uint32_t count; /* 0 if there are no such arrays */
    StageSet stages;
} Part;

static bool is_flattened(const Type *type)
{
    type = type_innermost(type);
    return type_is_opaque(type) || type->kind == TYPE_BLOCK;
}

/* The type of the home of a declaration, inside arrays of `count` elements. */
static const Type *home_type(const Plan *plan, const Variable *declared, uint32_t count)
{
    const Type *type = declared->type;
    const Type *inner = type_innermost(type);
    if (is_flattened(type) && type != inner) {
        if (type->element == inner && !count && inner->kind != TYPE_SUBROUTINE) return type;
        if (type->formula || type->element->formula)
            spirv_refuse(plan, declared->span, "an array of arrays whose length is specialized");
        count = MAX(count, 1) * type_instance_count(type);
        type = inner;
    }
    if (type->kind == TYPE_SUBROUTINE) type = type_scalar(SCALAR_UINT);
    return count ? type_array(plan->types, type, count) : type;
}

/* The same type with ints for bools, which no uniform outside a block may hold. */
static const Type *without_bools(Plan *plan, const Type *type)
{
    if (!(type->traits & HOLDS_BOOL)) return type;
    if (type_is_basic(type)) return type_with_scalar(type, SCALAR_INT);
    if (type->kind == TYPE_ARRAY)
        return type_array(plan->types, without_bools(plan, type->element), type->length);
    Arena *arena = &plan->context->arena;
    Record *record = arena_copy(arena, type->record, sizeof *record);
    record->members = arena_copy(arena, record->members, record->member_count * sizeof(Member));
    for (uint32_t i = 0; i < record->member_count; i++)
        record->members[i].type = without_bools(plan, record->members[i].type);
    return type_declare(plan->types, TYPE_STRUCT, record);
}

static void add_whole(Plan *plan, Home *home, const Part *part)
{
    const Type *inner = type_innermost(part->declared.type);
    bool flattens = is_flattened(inner);
    Variable *variable = plan_copy_as_ordinary(plan, &part->declared);
    variable->type = home_type(plan, variable, part->count);
    if (inner->kind == TYPE_SUBROUTINE) variable->placement.location = -1;
    *home = (Home){.name = part->name,
                   .type = variable->type,
                   .value = variable->value,
                   .variable = variable,
                   .member = -1,
                   .is_array = flattens ? variable->type->kind == TYPE_ARRAY : part->count != 0,
                   .flattens = flattens,
                   .stages = part->stages};

    ShaleSpirvKind kind = spirv_kind_of(variable);
    if (!plan->is_vulkan && kind == SHALE_SPIRV_UNIFORM)
        variable->type = without_bools(plan, variable->type);
    if (plan->is_vulkan && kind == SHALE_SPIRV_UNIFORM) gather(plan, home);
    if (plan->is_vulkan && kind == SHALE_SPIRV_ATOMIC_COUNTER) gather_counter(plan, home);
    ARRAY_PUSH(&plan->context->arena, &plan->uniforms, home);
}

static void add_part(Plan *plan, Home *home, const Part *part)
{
    const Type *inner = type_innermost(part->declared.type);
    if (inner->kind != TYPE_STRUCT || !(inner->traits & HOLDS_OPAQUE)) {
        add_whole(plan, home, part);
        return;
    }
    Arena *arena = &plan->context->arena;
    Home *members = ARENA_NEW_N(arena, Home, inner->record->member_count);
    home->members = members;
    for (uint32_t i = 0; i < inner->record->member_count; i++) {
        const Member *member = &inner->record->members[i];
        Text name = text_open(arena);
        text_format(&name, "%s.%s", part->name, member->name->text);
        Part next = *part;
        next.name = text_string(&name);
        if (inner != part->declared.type)
            next.count = MAX(part->count, 1) * type_instance_count(part->declared.type);
        next.declared.name = identifier(plan, next.name);
        next.declared.type = member->type;
        next.declared.qualifiers.precision = member->qualifiers.precision;
        next.declared.qualifiers.flags |= member->qualifiers.flags;
        next.declared.placement = (Placement){-1, -1, -1};
        add_part(plan, &members[i], &next);
    }
}

/* Each stage sees a descriptor with its own type and qualifiers, and shares only its layout. */
static Home *view_of(Plan *plan, Home *home, const Variable *declared)
{
    if (home->members || home->member >= 0 || !home->flattens) return home;
    Arena *arena = &plan->context->arena;
    Home *view = arena_copy(arena, home, sizeof *home);
    view->variable = arena_copy(arena, declared, sizeof *declared);
    view->variable->type = view->type = home_type(plan, declared, 0);
    view->variable->qualifiers.layout = home->variable->qualifiers.layout;
    return view;
}

/* One home for the declarations of all stages, of which any may be the one that says more. */
static void add_uniform(Plan *plan, const Uniform *uniform)
{
    Arena *arena = &plan->context->arena;
    Home *home = ARENA_NEW(arena, Home);
    Part part = {.declared = *uniform->first};
    Layout layout = {0};
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        const Variable *variable = uniform->in_stage[stage];
        if (!variable) continue;
        Qualifiers *merged = &part.declared.qualifiers;
        part.stages |= (StageSet)STAGE_BIT(stage);
        if (variable->value) part.declared.value = variable->value;
        if (variable->type->components > part.declared.type->components)
            part.declared.type = variable->type;
        if (variable->qualifiers.layout) layout_merge(&layout, variable->qualifiers.layout, ~0ULL);
        merged->precision = precision_higher(merged->precision, variable->qualifiers.precision);
    }
    part.declared.qualifiers.layout = &layout;
    part.name = variable_host_name(uniform->first)->text;
    add_part(plan, home, &part);
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        const Variable *variable = uniform->in_stage[stage];
        if (variable) pointer_map_put(arena, &plan->homes, variable, view_of(plan, home, variable));
    }
}

Home *plan_add_uniform(Plan *plan, const char *name, const Type *type, Stage stage)
{
    Arena *arena = &plan->context->arena;
    Variable *variable = variable_new(arena, identifier(plan, name), type, STORAGE_UNIFORM);
    Home *home = ARENA_NEW(arena, Home);
    add_whole(plan, home, &(Part){name, *variable, 0, (StageSet)STAGE_BIT(stage)});
    return home;
}

/* The linker lists neither built-in state nor subroutine uniforms. */
static void add_unlisted_uniforms(Plan *plan, const Unit *unit)
{
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        if (variable->qualifiers.storage != STORAGE_UNIFORM ||
            variable_is_specialization_constant(variable) ||
            pointer_map_get(&plan->homes, variable))
            continue;
        Uniform uniform = {.first = variable};
        uniform.in_stage[unit_stage(unit)] = variable;
        FOR_EACH_STAGE(other, plan->program) {
            for (uint32_t j = 0; variable->builtin && j < other->interface.globals.count; j++) {
                Variable *twin = other->interface.globals.items[j];
                if (twin->builtin == variable->builtin) uniform.in_stage[unit_stage(other)] = twin;
            }
        }
        add_uniform(plan, &uniform);
    }
}

/* ---- The whole ---- */

/* Backwards, so that the first element of an array of blocks has the last word. */
static void index_captures(Plan *plan)
{
    for (uint32_t i = plan->program->captures.count; i--;) {
        Capture *capture = &plan->program->captures.items[i];
        pointer_map_put(&plan->context->arena, &plan->captures, capture->variable, capture);
        if (capture->member)
            pointer_map_put(&plan->context->arena, &plan->captures, capture->member, capture);
    }
}

Plan *spirv_plan(Context *context, Types *types, const Program *program,
                 const ShaleSpirvOptions *options)
{
    static const uint8_t VERSIONS[] = {
        [SHALE_SPIRV_VULKAN_1_0] = SPIRV_1_0, [SHALE_SPIRV_VULKAN_1_1] = SPIRV_1_3,
        [SHALE_SPIRV_VULKAN_1_2] = SPIRV_1_5, [SHALE_SPIRV_VULKAN_1_3] = SPIRV_1_6,
        [SHALE_SPIRV_OPENGL] = SPIRV_1_0,
    };
    Plan *plan = ARENA_NEW(&context->arena, Plan);
    *plan = (Plan){.context = context, .types = types, .program = program, .options = *options};
    plan->version = VERSIONS[options->environment];
    plan->is_vulkan = options->environment != SHALE_SPIRV_OPENGL;
    plan->mirrors_window = plan->is_vulkan && options->flags & SHALE_SPIRV_FLIP_Y &&
                           !program_stage_from(program, 0)->interface.dialect.vulkan;

    index_captures(plan);
    ARRAY_FOR(i, &program->uniforms) {
        const Uniform *uniform = program->uniforms.items[i];
        if (!variable_is_specialization_constant(uniform->first)) add_uniform(plan, uniform);
    }
    FOR_EACH_STAGE(unit, program) {
        add_unlisted_uniforms(plan, unit);
    }
    plan_ports(plan);
    if (plan->gathered)
        plan->gathered->type = plan->gathered->variable->type = declare_block(
            plan, plan->gathered->name, plan->gathered_members.items, plan->gathered_members.count);
    plan_numbers(plan);
    return plan;
}
