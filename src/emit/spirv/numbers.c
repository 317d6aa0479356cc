/* numbers.c - gives the uniforms of a plan their bindings and locations, and subroutines their
 * indices.  Vulkan has one space of bindings for all kinds of resource, so some that the source
 * gives may have to move. */
#include "emit/spirv/plan.h"

#include "lang/location.h"

/* The spaces before this one are those of bindings. */
enum { LOCATION_SPACE = DESCRIPTOR_COUNT };

/* Keeps the numbers of a few spaces from being given twice. */
typedef struct Numbering {
    Arena *arena;
    Table taken; /* from a number to its space, plus one */
    uint32_t next[LOCATION_SPACE + 1];
} Numbering;

static bool take(Numbering *numbering, uint32_t space, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        TableProbe probe = table_probe(&numbering->taken, first + i);
        for (uint32_t found; (found = table_next(&probe)) != 0;)
            if (found == space + 1) return false;
    }
    for (uint32_t i = 0; i < count; i++)
        table_add(numbering->arena, &numbering->taken, first + i, space + 1);
    return true;
}

static uint32_t take_next(Numbering *numbering, uint32_t space, uint32_t least, uint32_t count)
{
    uint32_t first = MAX(numbering->next[space], least);
    while (!take(numbering, space, first, count))
        first++;
    numbering->next[space] = first + count;
    return first;
}

/* In OpenGL, each kind has a space of its own, and each element of an array takes a binding. */
static uint32_t binding_space(const Plan *plan, const Variable *variable)
{
    ShaleDescriptor descriptor = plan->is_vulkan ? SHALE_DESCRIPTOR_NONE : descriptor_of(variable);
    if (descriptor == SHALE_DESCRIPTOR_UNIFORM_TEXEL_BUFFER)
        return SHALE_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    return descriptor == SHALE_DESCRIPTOR_STORAGE_TEXEL_BUFFER ? SHALE_DESCRIPTOR_STORAGE_IMAGE
                                                               : descriptor;
}

/* The first round keeps what the source gives, where it can, and the second chooses the rest. */
static void give_binding(Plan *plan, Numbering *numbering, Variable *variable, bool chooses)
{
    ShaleSpirvKind kind = spirv_kind_of(variable);
    if (kind == SHALE_SPIRV_UNIFORM || kind == SHALE_SPIRV_PUSH_CONSTANTS) return;
    bool is_for_vulkan = program_stage_from(plan->program, 0)->interface.dialect.vulkan;
    uint32_t space = binding_space(plan, variable);
    uint32_t count = plan->is_vulkan ? 1 : type_instance_count(variable->type);
    int32_t *binding = &variable->placement.binding;
    if (!chooses) {
        *binding = layout_get(variable->qualifiers.layout, LAYOUT_BINDING, *binding);
        bool clashes = *binding >= 0 && !take(numbering, space, (uint32_t)*binding, count);
        if (clashes && plan->is_vulkan && !is_for_vulkan) *binding = -1;
        return;
    }
    if (*binding < 0)
        *binding = (int32_t)take_next(numbering, space, plan->options.first_binding, count);
    plan_give(variable, LAYOUT_BINDING, (uint32_t)*binding);
    if (plan->is_vulkan && !is_for_vulkan) plan_give(variable, LAYOUT_SET, plan->options.set);
}

/* Only OpenGL has locations for uniforms. */
static void give_location(const Plan *plan, Numbering *numbering, Variable *variable, bool chooses)
{
    int32_t *location = &variable->placement.location;
    uint32_t count = location_count(variable->type, LOCATION_UNIFORM);
    ((Layout *)variable->qualifiers.layout)->given &= ~LAYOUT_BIT(LAYOUT_LOCATION);
    if (plan->is_vulkan) return;
    if (!chooses && *location >= 0) take(numbering, LOCATION_SPACE, (uint32_t)*location, count);
    if (chooses && *location < 0 && spirv_kind_of(variable) == SHALE_SPIRV_UNIFORM)
        *location = (int32_t)take_next(numbering, LOCATION_SPACE, 0, count);
    if (*location >= 0) plan_give(variable, LAYOUT_LOCATION, (uint32_t)*location);
}

static void number_uniform(Plan *plan, Numbering *numbering, const Home *home, bool chooses)
{
    if (home->member >= 0) return;
    give_binding(plan, numbering, home->variable, chooses);
    give_location(plan, numbering, home->variable, chooses);
}

static void number_uniforms(Plan *plan, Arena *scratch)
{
    Numbering numbering = {.arena = scratch};
    for (int chooses = 0; chooses < 2; chooses++) {
        if (plan->gathered) number_uniform(plan, &numbering, plan->gathered, chooses);
        ARRAY_FOR(i, &plan->uniforms) {
            const Home *home = plan->uniforms.items[i];
            if (home != plan->gathered) number_uniform(plan, &numbering, home, chooses);
        }
    }
}

/* GLSL 4.60 section 4.4.4. */
static void number_subroutines(Plan *plan, const Unit *unit, Arena *scratch)
{
    StagePlan *stage = &plan->stages[unit_stage(unit)];
    Numbering numbering = {.arena = scratch};
    ARRAY_FOR(i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        if (!function->is_defined || !function->signature.subroutine_types.count) continue;
        int32_t index = layout_get(function->signature.qualifiers.layout, LAYOUT_INDEX, -1);
        if (index >= 0) take(&numbering, 0, (uint32_t)index, 1);
        ARRAY_PUSH(&plan->context->arena, &stage->subroutines,
                   (Subroutine){&function->signature, (uint32_t)index});
    }
    ARRAY_FOR(i, &stage->subroutines) {
        uint32_t *index = &stage->subroutines.items[i].index;
        if (*index == UINT32_MAX) *index = take_next(&numbering, 0, 0, 1);
    }
}

void plan_numbers(Plan *plan)
{
    Arena scratch = arena_open(plan->context->heap);
    number_uniforms(plan, &scratch);
    FOR_EACH_STAGE(unit, plan->program) {
        number_subroutines(plan, unit, &scratch);
    }
    arena_close(&scratch);
}
