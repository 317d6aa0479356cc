/* to_vulkan.c - makes a Vulkan shader of an OpenGL one, with the interface that its SPIR-V has.
 *
 * emit/spirv gathers the loose uniforms and gives every location and binding.  Its result lacks
 * only a list of declarations, and the spellings that GLSL wants and SPIR-V has no use for. */
#include "emit/spirv/adapt.h"
#include "emit/translate/translate.h"

typedef struct Lister {
    const Plan *plan;
    Interface *interface;
    PointerMap listed;
} Lister;

static const Name *intern(const Lister *l, const char *text)
{
    return name_intern_string(&l->plan->context->names, text);
}

static void respell(const Lister *l, Variable *variable)
{
    Qualifiers *qualifiers = &variable->qualifiers;
    qualifiers->flags &= (uint16_t)~QUALIFIER_FETCHED;
    if (variable->builtin == BUILTIN_INSTANCE_ID) {
        variable->builtin = BUILTIN_INSTANCE_INDEX;
        variable->name = intern(l, "gl_InstanceIndex");
    }
    if (variable->builtin == BUILTIN_FRAG_COORD) {
        qualifiers->layout = NULL;
        variable->is_redeclared = false;
    }
    if (variable->builtin) return;
    ((Layout *)qualifiers->layout)->given &= ~LAYOUT_BIT(LAYOUT_NONCOHERENT);
    bool is_buffer = storage_is_resource(qualifiers->storage);
    if (is_buffer && type_innermost(variable->type)->kind == TYPE_BLOCK &&
        layout_get(qualifiers->layout, LAYOUT_PACKING, PACKING_SHARED) != PACKING_STD430)
        plan_give(variable, LAYOUT_PACKING, PACKING_STD140);
}

/* For a variable of the plan's; NULL is passed over. */
static void list(Lister *l, Variable *variable)
{
    Arena *arena = &l->plan->context->arena;
    if (!variable || !storage_is_interface(variable->qualifiers.storage) ||
        pointer_map_get(&l->listed, variable))
        return;
    pointer_map_put(arena, &l->listed, variable, l);
    respell(l, variable);
    ARRAY_PUSH(arena, &l->interface->globals, variable);
}

static void list_uniforms(Lister *l, const Interface *source)
{
    const Plan *plan = l->plan;
    /* Its members may be another stage's, whose names mean something else in this one. */
    if (plan->gathered) plan->gathered->variable->name = intern(l, "shale_uniforms");
    /* The stage has its own view of a descriptor, which shares its layout with the plan's. */
    ARRAY_FOR(i, &source->globals) {
        const Variable *variable = source->globals.items[i];
        const Home *home = pointer_map_get(&plan->homes, variable);
        Storage storage = variable->qualifiers.storage;
        if (!storage_is_resource(storage)) continue;
        if (variable->value)
            diag_error(&plan->context->diag, variable->span,
                       "an initializer on a uniform needs OpenGL, and the target is Vulkan");
        if (home->members) continue;
        list(l, home->variable);
        pointer_map_put(&plan->context->arena, &l->listed, home->variable->qualifiers.layout, l);
    }
    ARRAY_FOR(i, &plan->uniforms) {
        const Home *home = plan->uniforms.items[i];
        if (home->stages & STAGE_BIT(source->dialect.stage) &&
            !pointer_map_get(&l->listed, home->variable->qualifiers.layout))
            list(l, home->variable);
    }
}

static void list_ports(Lister *l, const Interface *source)
{
    const StagePlan *stage = &l->plan->stages[source->dialect.stage];
    ARRAY_FOR(i, &source->globals) {
        Variable *variable = source->globals.items[i];
        Storage storage = variable->qualifiers.storage;
        const Home *home = pointer_map_get(&l->plan->homes, variable);
        if (storage_is_resource(storage)) continue;
        /* It would have the location of gl_FragColor. */
        if (source->dialect.stage == STAGE_FRAGMENT && storage == STORAGE_OUTPUT &&
            !variable->usage && !(variable->qualifiers.flags & QUALIFIER_FETCHED))
            continue;
        if (!home)
            ARRAY_PUSH(&l->plan->context->arena, &l->interface->globals, variable);
        else if (home->variable != variable)
            list(l, home->variable);
    }
    ARRAY_FOR(i, &stage->bridges) {
        list(l, stage->bridges.items[i].outer);
        list(l, stage->bridges.items[i].other);
    }
    /* Any that is new here stands for a built-in that only the fragment shader names. */
    ARRAY_FOR(i, &stage->for_fragments) {
        Variable *output = stage->for_fragments.items[i];
        if (pointer_map_get(&l->listed, output)) continue;
        output->name =
            intern(l, arena_format(&l->plan->context->arena, "%s_unwritten", output->name->text));
        list(l, output);
    }
}

static void report_places(Text *out, const Plan *plan, Stage stage)
{
    for (const ShaleSpirvPlace *place = spirv_places(plan); place; place = place->next) {
        if (!(place->stages & STAGE_BIT(stage))) continue;
        Storage storage = place->kind == SHALE_SPIRV_INPUT                       ? STORAGE_INPUT
                          : place->kind == SHALE_SPIRV_OUTPUT                    ? STORAGE_OUTPUT
                          : place->descriptor == SHALE_DESCRIPTOR_STORAGE_BUFFER ? STORAGE_BUFFER
                                                                                 : STORAGE_UNIFORM;
        Layout where = {0};
        if (place->location >= 0) layout_set(&where, LAYOUT_LOCATION, place->location);
        if (place->index >= 0) layout_set(&where, LAYOUT_INDEX, place->index);
        if (place->set >= 0) layout_set(&where, LAYOUT_SET, place->set);
        if (place->binding >= 0) layout_set(&where, LAYOUT_BINDING, place->binding);
        if (place->offset >= 0) layout_set(&where, LAYOUT_OFFSET, place->offset);
        const char *name = place->kind == SHALE_SPIRV_UNIFORM ? plan->gathered->name : place->name;
        translate_print_move(out, stage, storage, place->name, name, &where);
    }
}

const Module *translate_to_vulkan(const Module *source, const Program *program, Text *moves)
{
    Context *context = source->context;
    const Interface *original = source->interface;
    Plan *plan = spirv_plan(context, source->types, program, &(ShaleSpirvOptions){0});
    /* GLSL keeps gl_in and gl_out whole. */
    ARRAY_FOR(i, &original->globals) {
        const Variable *variable = original->globals.items[i];
        if (variable->builtin == BUILTIN_IN || variable->builtin == BUILTIN_OUT)
            pointer_map_put(&context->arena, &plan->homes, variable, NULL);
    }
    Module *module = spirv_adapt(plan, source);

    Lister l = {plan, arena_copy(&context->arena, original, sizeof *original), {0}};
    l.interface->dialect.vulkan = true;
    memset(&l.interface->globals, 0, sizeof l.interface->globals);
    list_uniforms(&l, original);
    list_ports(&l, original);
    module->interface = l.interface;
    if (moves) report_places(moves, plan, original->dialect.stage);
    return module;
}
