/* link.c - the order of the linker's steps.  A step that finds a mistake ends the link, since the
 * later ones would only repeat it in other words. */
#include "link/linker.h"

Variable *unit_find_builtin(const Unit *unit, BuiltinVariableId id, Storage storage)
{
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        if (variable->builtin == id && variable->qualifiers.storage == storage) return variable;
    }
    return NULL;
}

Unit *program_stage_from(const Program *program, unsigned stage)
{
    while (stage < STAGE_COUNT && !program->stages[stage])
        stage++;
    return stage < STAGE_COUNT ? program->stages[stage] : NULL;
}

/* GLSL 4.60 section 3.3 lets desktop versions mix; ES 3.20 section 3.3 keeps 1.00 apart. */
static bool versions_can_mix(const Dialect *a, const Dialect *b)
{
    if (a->vulkan || b->vulkan) return a->vulkan == b->vulkan;
    return a->es == b->es && (a->version == 100) == (b->version == 100);
}

static void refuse_version(Linker *linker, const Unit *unit, const Dialect *other)
{
    const Dialect *dialect = &unit->interface.dialect;
    Text text = text_open(&linker->scratch);
    if (dialect->vulkan) text_add(&text, "Vulkan ");
    version_print(&text, dialect->version, dialect->es);
    text_add(&text, other->vulkan ? " with Vulkan " : " with ");
    version_print(&text, other->version, other->es);
    diag_error(linker->diag, unit_span(unit), "cannot link %s", text_string(&text));
}

/* The units of a stage become one text, so they must agree even where the stages need not. */
static void choose_version(Linker *linker, Unit *const *units, uint32_t count)
{
    const Dialect *of_stage[STAGE_COUNT] = {0};
    linker->dialect = units[0]->interface.dialect;
    for (uint32_t i = 0; i < count; i++) {
        const Dialect *dialect = &units[i]->interface.dialect;
        const Dialect *fellow = of_stage[dialect->stage];
        bool is_apart = linker_keeps_stages_apart(linker);
        if (!is_apart && !versions_can_mix(dialect, &linker->dialect)) {
            refuse_version(linker, units[i], &linker->dialect);
            return;
        }
        if (fellow && (fellow->es != dialect->es || !versions_can_mix(dialect, fellow))) {
            refuse_version(linker, units[i], fellow);
            return;
        }
        of_stage[dialect->stage] = dialect;
        if (!is_apart && dialect->version > linker->dialect.version) linker->dialect = *dialect;
    }
}

static void join_stages(Linker *linker, Unit *const *units, uint32_t count)
{
    Unit **of_stage = ARENA_TAKE_N(&linker->scratch, Unit *, count);
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (unit_stage(units[i]) == stage) of_stage[found++] = units[i];
        }
        /* OpenGL ES 3.2 section 7.3: a program takes one shader of each stage. */
        if (found > 1 && linker->dialect.es && linker->options->mode == LINK_COMPLETE)
            diag_error(linker->diag, unit_span(of_stage[0]),
                       "an OpenGL ES program has only one %s shader", stage_name(stage));
        if (found > 1) builtins_match_units(linker, of_stage, found);
        if (found)
            linker->program->stages[stage] =
                found > 1 ? join_units(linker, of_stage, found) : of_stage[0];
    }
}

static void need_stage(Linker *linker, Stage stage, Stage needed)
{
    Unit *const *stages = linker->program->stages;
    if (stages[stage] && !stages[needed])
        diag_error(linker->diag, unit_span(stages[stage]),
                   "a program with a %s shader needs a %s shader", stage_name(stage),
                   stage_name(needed));
}

/* OpenGL 4.6 and OpenGL ES 3.2, section 7.3. */
static void check_set_of_stages(Linker *linker)
{
    const Unit *first = program_stage_from(linker->program, STAGE_VERTEX);
    const Unit *compute = linker->program->stages[STAGE_COMPUTE];
    if (compute && compute != first) {
        diag_error(linker->diag, unit_span(compute),
                   "cannot link a compute shader with a %s shader", stage_name(unit_stage(first)));
        return;
    }
    if (compute || linker->options->mode != LINK_COMPLETE || linker->options->is_separable) return;
    if (linker->dialect.es || unit_stage(first) != STAGE_FRAGMENT)
        need_stage(linker, unit_stage(first), STAGE_VERTEX);
    need_stage(linker, STAGE_TESS_CONTROL, STAGE_TESS_EVALUATION);
    if (linker->dialect.es) {
        need_stage(linker, STAGE_TESS_EVALUATION, STAGE_TESS_CONTROL);
        need_stage(linker, STAGE_VERTEX, STAGE_FRAGMENT);
    }
}

static void check_calls(Linker *linker)
{
    FOR_EACH_STAGE(unit, linker->program) {
        calls_check(linker, unit);
    }
}

static void check_stages(Linker *linker)
{
    FOR_EACH_STAGE(unit, linker->program) {
        stage_check_layout(linker, unit);
    }
}

static void settle_sizes(Linker *linker)
{
    FOR_EACH_STAGE(unit, linker->program) {
        sizes_settle(linker, unit);
    }
}

static void check_outputs(Linker *linker)
{
    FOR_EACH_STAGE(unit, linker->program) {
        stage_check_outputs(linker, unit);
    }
}

static void connect_stages(Linker *linker)
{
    Unit *const *stages = linker->program->stages;
    const Unit *producer = NULL;
    FOR_EACH_STAGE(consumer, linker->program) {
        /* A partial program's missing tessellation stage may come between the two. */
        bool has_gap = linker->options->mode == LINK_PARTIAL && producer &&
                       producer == stages[STAGE_TESS_CONTROL] && !stages[STAGE_TESS_EVALUATION];
        if (producer && !has_gap) {
            builtins_match_stages(linker, producer, consumer);
            varyings_match(linker, producer, consumer);
        } else {
            if (producer) locations_assign(linker, producer, NULL, NULL);
            locations_assign(linker, NULL, consumer, NULL);
        }
        producer = consumer;
    }
    locations_assign(linker, producer, NULL, NULL);
}

/* Only the last stage before the rasterizer feeds transform feedback. */
static void lay_out_feedback(Linker *linker)
{
    const Unit *last = NULL;
    FOR_EACH_STAGE(unit, linker->program) {
        if (unit_stage(unit) < STAGE_FRAGMENT && unit_stage(unit) != STAGE_TESS_CONTROL)
            last = unit;
    }
    if (last) feedback_lay_out(linker, last);
}

/* What a step works on. */
typedef enum Subject {
    SUBJECT_LOWERING, /* all links need it */
    SUBJECT_CODE,
    SUBJECT_INTERFACE,
} Subject;

/* clang-format off */
static const struct {
    void (*run)(Linker *linker);
    Subject subject;
} STEPS[] = {
    {check_set_of_stages,        SUBJECT_INTERFACE},
    {resources_check_complexity, SUBJECT_INTERFACE},
    {check_calls,                SUBJECT_LOWERING},
    {check_stages,               SUBJECT_CODE},
    {uniforms_match,             SUBJECT_INTERFACE},
    {settle_sizes,               SUBJECT_LOWERING},
    {check_outputs,              SUBJECT_CODE},
    {connect_stages,             SUBJECT_INTERFACE},
    {uniforms_place,             SUBJECT_INTERFACE},
    {lay_out_feedback,           SUBJECT_INTERFACE},
    {resources_check,            SUBJECT_INTERFACE},
};
/* clang-format on */

static bool takes_step(const Linker *linker, Subject subject)
{
    if (linker->options->is_interface_only) return subject == SUBJECT_INTERFACE;
    return subject == SUBJECT_LOWERING || !linker_keeps_stages_apart(linker);
}

bool link_program(Context *context, Types *types, Unit *const *units, uint32_t unit_count,
                  const LinkOptions *options, Program *program)
{
    *program = (Program){0};
    if (!unit_count) return true;
    Linker linker = {.context = context,
                     .diag = &context->diag,
                     .types = types,
                     .scratch = arena_open(context->heap),
                     .options = options,
                     .program = program};
    uint32_t errors = context->diag.error_count;
    choose_version(&linker, units, unit_count);
    if (context->diag.error_count == errors) join_stages(&linker, units, unit_count);
    for (size_t i = 0; i < COUNT_OF(STEPS) && context->diag.error_count == errors; i++) {
        if (takes_step(&linker, STEPS[i].subject)) STEPS[i].run(&linker);
    }
    arena_close(&linker.scratch);
    return context->diag.error_count == errors;
}
