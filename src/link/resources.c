/* resources.c - counts what the stages use, against the device's limits.
 *
 * Only what the source uses counts, and as tightly as a driver could pack it, so a program that
 * fails here fits no device with those limits unless its uses are dead code. */
#include "lang/memory_layout.h"
#include "link/match.h"

typedef struct Tally {
    uint64_t amount[LIMIT_COUNT];
} Tally;

/* The limits that hold for each stage and for all together. */
static const struct {
    Limit vertex;
    Limit combined;
} COMBINED_LIMITS[] = {
    {LIMIT_MAX_VERTEX_UNIFORM_BLOCKS, LIMIT_MAX_COMBINED_UNIFORM_BLOCKS},
    {LIMIT_MAX_VERTEX_STORAGE_BLOCKS, LIMIT_MAX_COMBINED_STORAGE_BLOCKS},
    {LIMIT_MAX_VERTEX_TEXTURE_IMAGE_UNITS, LIMIT_MAX_COMBINED_TEXTURE_IMAGE_UNITS},
    {LIMIT_MAX_VERTEX_IMAGE_UNIFORMS, LIMIT_MAX_COMBINED_IMAGE_UNIFORMS},
    {LIMIT_MAX_VERTEX_ATOMIC_COUNTERS, LIMIT_MAX_COMBINED_ATOMIC_COUNTERS},
    {LIMIT_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS, LIMIT_MAX_COMBINED_ATOMIC_COUNTER_BUFFERS},
    {LIMIT_MAX_VERTEX_STORAGE_BLOCKS, LIMIT_MAX_COMBINED_SHADER_OUTPUT_RESOURCES},
    {LIMIT_MAX_VERTEX_IMAGE_UNIFORMS, LIMIT_MAX_COMBINED_SHADER_OUTPUT_RESOURCES},
};

static void add(Tally *tally, Limit vertex_limit, Stage stage, uint64_t amount)
{
    tally->amount[limit_for_stage(vertex_limit, stage)] += amount;
}

static void at_least(Tally *tally, Limit limit, uint64_t amount)
{
    tally->amount[limit] = MAX(tally->amount[limit], amount);
}

/* A 64-bit value takes two components. */
static uint64_t component_count(const Type *type)
{
    return feedback_size(type) / 4;
}

static void count_uniform(Tally *tally, Stage stage, const Type *type, uint64_t copies)
{
    if (!(type->traits & HOLDS_OPAQUE)) {
        add(tally, LIMIT_MAX_VERTEX_UNIFORM_COMPONENTS, stage, copies * component_count(type));
    } else if (type->kind == TYPE_ARRAY) {
        count_uniform(tally, stage, type->element, copies * type->length);
    } else if (type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->record->member_count; i++)
            count_uniform(tally, stage, type->record->members[i].type, copies);
    } else if (type->kind == TYPE_SAMPLER) {
        add(tally, LIMIT_MAX_VERTEX_TEXTURE_IMAGE_UNITS, stage, copies);
    } else if (type->kind == TYPE_IMAGE) {
        add(tally, LIMIT_MAX_VERTEX_IMAGE_UNIFORMS, stage, copies);
    } else if (type->kind == TYPE_ATOMIC_COUNTER) {
        add(tally, LIMIT_MAX_VERTEX_ATOMIC_COUNTERS, stage, copies);
    }
}

static void count_block(Tally *tally, Stage stage, const Variable *variable, MemoryLayouts *layouts)
{
    bool is_storage = variable->qualifiers.storage == STORAGE_BUFFER;
    add(tally, is_storage ? LIMIT_MAX_VERTEX_STORAGE_BLOCKS : LIMIT_MAX_VERTEX_UNIFORM_BLOCKS,
        stage, type_instance_count(variable->type));
    at_least(tally, is_storage ? LIMIT_MAX_STORAGE_BLOCK_SIZE : LIMIT_MAX_UNIFORM_BLOCK_SIZE,
             memory_layout_of_block(layouts, variable->type, variable->qualifiers.layout)->size);
}

static void count_counter_buffers(Linker *linker, Tally *tally, const Unit *unit)
{
    Table bindings = {0};
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (!variable->usage || type_innermost(variable->type)->kind != TYPE_ATOMIC_COUNTER)
            continue;
        TableProbe probe = table_probe(&bindings, (uint32_t)variable->placement.binding);
        if (!table_next(&probe)) table_add(&linker->scratch, &bindings, probe.hash, 1);
    }
    add(tally, LIMIT_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS, unit_stage(unit), bindings.count);
}

/* An output that feeds a linked stage is counted there, where it is known whether it is read. */
static void count_varying(Tally *tally, const Program *program, Stage stage,
                          const Variable *variable)
{
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    if (storage_is_outermost(variable->qualifiers.storage, stage) || stage == STAGE_COMPUTE) return;
    uint64_t components = component_count(variable_vertex_type(variable, stage));
    if (variable_is_patch(variable)) {
        if (!is_input || !program->stages[STAGE_TESS_CONTROL])
            tally->amount[LIMIT_MAX_TESS_PATCH_COMPONENTS] += components;
    } else if (is_input) {
        add(tally, LIMIT_MAX_VERTEX_INPUT_COMPONENTS, stage, components);
    } else if (stage == STAGE_TESS_CONTROL || !program_stage_from(program, stage + 1)) {
        add(tally, LIMIT_MAX_VERTEX_OUTPUT_COMPONENTS, stage, components);
    }
}

static void count_stage(Linker *linker, Tally *tally, const Unit *unit)
{
    Stage stage = unit_stage(unit);
    MemoryLayouts layouts = {.arena = &linker->scratch};
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        Storage storage = variable->qualifiers.storage;
        if (!variable->usage || variable->builtin || !storage_is_interface(storage)) continue;
        if (storage_is_in_or_out(storage))
            count_varying(tally, linker->program, stage, variable);
        else if (storage == STORAGE_SHARED)
            tally->amount[LIMIT_MAX_COMPUTE_SHARED_MEMORY_SIZE] +=
                4 * component_count(variable->type);
        else if (linker->dialect.vulkan) /* the limits on descriptors are not OpenGL's */
            continue;
        else if (variable_block(variable))
            count_block(tally, stage, variable, &layouts);
        else
            count_uniform(tally, stage, variable->type, 1);
    }
    count_counter_buffers(linker, tally, unit);
    for (size_t i = 0; i < COUNT_OF(COMBINED_LIMITS); i++)
        tally->amount[COMBINED_LIMITS[i].combined] +=
            tally->amount[limit_for_stage(COMBINED_LIMITS[i].vertex, stage)];
    uint64_t subroutines = 0;
    ARRAY_FOR(i, &unit->functions)
        subroutines += unit->functions.items[i]->signature.subroutine_types.count != 0;
    at_least(tally, LIMIT_MAX_SUBROUTINES, subroutines);
}

/* What a stage reads, the one before it has to write. */
static void count_traffic(Tally *tally, const Unit *producer, const Unit *consumer)
{
    Stage stage = unit_stage(producer);
    Limit outputs = limit_for_stage(LIMIT_MAX_VERTEX_OUTPUT_COMPONENTS, stage);
    if (consumer)
        at_least(tally, outputs,
                 tally->amount[limit_for_stage(LIMIT_MAX_VERTEX_INPUT_COMPONENTS,
                                               unit_stage(consumer))]);
    const Layout *layout = &producer->interface.output_layout;
    if (stage == STAGE_GEOMETRY)
        at_least(tally, LIMIT_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS,
                 tally->amount[outputs] * (uint32_t)layout_get(layout, LAYOUT_MAX_VERTICES, 0));
    if (stage == STAGE_TESS_CONTROL)
        at_least(tally, LIMIT_MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS,
                 tally->amount[outputs] * (uint32_t)layout_get(layout, LAYOUT_VERTICES, 0) +
                     tally->amount[LIMIT_MAX_TESS_PATCH_COMPONENTS]);
}

static void report_excess(Linker *linker, const Tally *tally, Span span)
{
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!tally->amount[limit] || tally->amount[limit] <= linker_limit(linker, limit)) continue;
        Text amount = text_open(&linker->scratch);
        text_add_unsigned(&amount, tally->amount[limit]);
        diag_error(linker->diag, span, "the program needs %s to be %s, but it is %u",
                   limit_name(limit), text_string(&amount), linker_limit(linker, limit));
        return;
    }
}

void resources_check(Linker *linker)
{
    const Program *program = linker->program;
    uint32_t errors = linker->diag->error_count;
    Tally *tally = ARENA_NEW(&linker->scratch, Tally);
    const Unit *previous = NULL;
    FOR_EACH_STAGE(unit, program) {
        count_stage(linker, tally, unit);
        if (previous) count_traffic(tally, previous, unit);
        if (!program_stage_from(program, unit_stage(unit) + 1) && unit_stage(unit) < STAGE_FRAGMENT)
            count_traffic(tally, unit, NULL);
        report_excess(linker, tally, unit_span(unit));
        if (linker->diag->error_count != errors) return;
        previous = unit;
    }
}

/* How many types a walk meets in this one, taking one element of each array. */
static uint64_t count_parts(Linker *linker, PointerMap *known, const Type *type)
{
    type = type_innermost(type);
    if (!type_has_members(type)) return 1;
    uint64_t *count = pointer_map_get(known, type);
    if (count) return *count;
    count = ARENA_NEW(&linker->scratch, uint64_t);
    for (uint32_t i = 0; i < type->record->member_count; i++)
        *count += count_parts(linker, known, type->record->members[i].type);
    pointer_map_put(&linker->scratch, known, type, count);
    return *count;
}

/* The later steps walk the type of each interface variable, and a few lines of structs that each
 * hold the last one twice make a type of millions of parts. */
void resources_check_complexity(Linker *linker)
{
    PointerMap known = {0};
    uint64_t total = 0;
    uint32_t most = linker_limit(linker, LIMIT_MAX_TYPE_COMPONENTS);
    FOR_EACH_STAGE(unit, linker->program) {
        ARRAY_FOR(i, &unit->interface.globals) {
            const Variable *variable = unit->interface.globals.items[i];
            if (!storage_is_interface(variable->qualifiers.storage)) continue;
            total += count_parts(linker, &known, variable->type);
            if (total <= most) continue;
            diag_error(linker->diag, variable->span,
                       "the program's interface has more than %u parts (%s)", most,
                       limit_name(LIMIT_MAX_TYPE_COMPONENTS));
            return;
        }
    }
}
